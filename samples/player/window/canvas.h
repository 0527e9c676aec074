/* What is drawn over one frame: flat shapes, text, and markers in the world. */
#pragma once

#include "common.h"
#include "wayberm/render.h"

#define RGB(hex) ((wbm_color){((hex) >> 16) / 255.0f, ((hex) >> 8 & 255) / 255.0f, ((hex)&255) / 255.0f})

#define PANEL_COLOR RGB(0x14181d)
#define PANEL_OPACITY 0.86

typedef struct picture_size {
    int width, height; /* In pixels; 0 while a window is minimised. */
    double scale;      /* Pixels for each unit of the overlay. */
} picture_size;

typedef struct canvas {
    double width, height; /* In the overlay's units, which on a dense display are more than a pixel. */
    LIST(wbm_overlay_item) items;
    LIST(wbm_marker) markers;
    LIST(char *) texts;
} canvas;

/* Empties it, and keeps its memory. */
void canvas_begin(canvas *overlay, double width, double height);
void canvas_free(canvas *overlay);

/* Takes over a text, which lasts until the canvas is next emptied, and gives it back. */
const char *canvas_keep(canvas *overlay, char *text);

void canvas_rect(canvas *overlay, wbm_pixel a, wbm_pixel b, wbm_color color, double opacity);
void canvas_line(canvas *overlay, wbm_pixel a, wbm_pixel b, wbm_color color, double width);
void canvas_triangle(canvas *overlay, wbm_pixel a, wbm_pixel b, wbm_pixel c, wbm_color color);

/* `at` is on the text's top edge, and `align` says where along it: 0 left, 0.5 the middle, 1 right. It borrows `text`.
 */
void canvas_text(canvas *overlay, wbm_pixel at, double align, double size, wbm_color color, const char *text);

/* False for a place that is out of the picture. */
bool canvas_project(const canvas *overlay, const wbm_camera *camera, wbm_vec3 place, wbm_pixel *at);
/* Words on a dark plate beside a place in the world, if the camera sees that, and wholly in the picture. */
void canvas_note(canvas *overlay, const wbm_camera *camera, wbm_vec3 place, wbm_color color, const char *text);

/* A copy of `text` that fits a box, broken at spaces where it can be, and cut short with an ellipsis. */
const char *canvas_fit(canvas *overlay, const char *text, double size, double width, double height);
