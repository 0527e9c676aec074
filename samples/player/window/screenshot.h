/* Finished pictures of what a viewer shows. */
#pragma once

#include "window/viewer.h"

/* A renderer that needs no display. */
typedef struct offscreen {
    wbm_headless *headless;
    wbm_renderer *renderer;
} offscreen;

/* Gives 0, or complains and gives an exit status. Either way, end with offscreen_close. */
int offscreen_open(offscreen *output, wbm_context *context);
void offscreen_close(offscreen *output);

/* RGBA, the top row first, for the caller to free. Complains and gives NULL after a failure. */
uint8_t *screenshot_of(wbm_renderer *renderer, const wbm_frame *frame);
/* The same of what a viewer shows. */
uint8_t *screenshot_take(wbm_renderer *renderer, viewer *view, picture_size size);

/* Saves a picture under the first free name in the working folder, and has the viewer say so. */
void screenshot_save_next(wbm_renderer *renderer, viewer *view, picture_size size);

/* Writes and frees `pixels`, which may be NULL after a failure, and gives an exit status. */
int screenshot_save(wbm_context *context, const char *path, picture_size size, uint8_t *pixels);
