#include "canvas.h"

#include <math.h>
#include <string.h>

#define ELLIPSIS "\xe2\x80\xa6"
#define NOTE_SIZE 13.0
#define NOTE_WIDTH 380.0
#define NOTE_PADDING 5.0
#define NOTE_OFFSET 16.0

void canvas_begin(canvas *paper, double width, double height) {
    for (size_t i = 0; i < paper->texts.count; i++) free(paper->texts.items[i]);
    paper->items.count = paper->markers.count = paper->texts.count = 0;
    paper->width = width;
    paper->height = height;
}

void canvas_free(canvas *paper) {
    canvas_begin(paper, 0, 0);
    free(paper->items.items);
    free(paper->markers.items);
    free((void *)paper->texts.items);
}

const char *canvas_keep(canvas *paper, char *text) {
    APPEND(&paper->texts, text);
    return text;
}

void canvas_rect(canvas *paper, wbm_pixel a, wbm_pixel b, wbm_color color, double opacity) {
    APPEND(&paper->items, (wbm_overlay_item){WBM_OVERLAY_RECT, a, b, .color = color, .opacity = WBM_SOME(opacity)});
}

void canvas_line(canvas *paper, wbm_pixel a, wbm_pixel b, wbm_color color, double width) {
    APPEND(&paper->items, (wbm_overlay_item){WBM_OVERLAY_LINE, a, b, .color = color, .size = width});
}

void canvas_triangle(canvas *paper, wbm_pixel a, wbm_pixel b, wbm_pixel c, wbm_color color) {
    APPEND(&paper->items, (wbm_overlay_item){WBM_OVERLAY_TRIANGLE, a, b, c, color});
}

void canvas_text(canvas *paper, wbm_pixel at, double align, double size, wbm_color color, const char *text) {
    at.x -= align * wbm_text_extent(text, size).x;
    APPEND(&paper->items, (wbm_overlay_item){WBM_OVERLAY_TEXT, at, .color = color, .size = size, .text = text});
}

bool canvas_project(const canvas *paper, const wbm_camera *camera, wbm_vec3 place, wbm_pixel *at) {
    return wbm_camera_project(camera, (int)ceil(paper->width), (int)ceil(paper->height), place, at) && at->x >= 0 &&
           at->x <= paper->width && at->y >= 0 && at->y <= paper->height;
}

void canvas_note(canvas *paper, const wbm_camera *camera, wbm_vec3 place, wbm_color color, const char *text) {
    wbm_pixel at;
    if (!canvas_project(paper, camera, place, &at)) return;
    text = canvas_fit(paper, text, NOTE_SIZE, fmin(NOTE_WIDTH, paper->width - 4 * NOTE_PADDING), paper->height / 3);
    const wbm_pixel extent = wbm_text_extent(text, NOTE_SIZE);
    at.x = fmin(at.x + NOTE_OFFSET, paper->width - extent.x - 2 * NOTE_PADDING);
    at.y = fmax(at.y - extent.y - NOTE_PADDING, NOTE_PADDING);
    canvas_rect(paper, (wbm_pixel){at.x - NOTE_PADDING, at.y - NOTE_PADDING / 2},
                (wbm_pixel){at.x + extent.x + NOTE_PADDING, at.y + extent.y + NOTE_PADDING / 2}, PANEL_COLOR,
                PANEL_OPACITY);
    canvas_text(paper, at, 0, NOTE_SIZE, color, text);
}

static bool continues_character(char byte) { return (byte & 0xc0) == 0x80; }

/* Where a line of at most `columns` characters ends. */
static const char *end_of_line(const char *start, size_t columns) {
    const char *at = start, *space = NULL;
    for (size_t used = 0; *at && *at != '\n'; used++) {
        if (*at == ' ' && used > columns / 2) space = at;
        if (used == columns) return space ? space : at;
        do at++;
        while (continues_character(*at));
    }
    return at;
}

const char *canvas_fit(canvas *paper, const char *text, double size, double width, double height) {
    const size_t columns = (size_t)fmax(1, width / (size * WBM_TEXT_PITCH) + 1e-6);
    const size_t rows = (size_t)fmax(1, height / (size * WBM_TEXT_LEADING));
    LIST(char) fitted = {0};
    for (size_t row = 0; *text && row < rows; row++) {
        if (row) APPEND(&fitted, '\n');
        for (const char *end = end_of_line(text, columns); text < end; text++) {
            APPEND(&fitted, (char)(*text == '\t' ? ' ' : *text));
        }
        if (*text == ' ' || *text == '\n') text++;
    }
    if (*text) {
        /* The ellipsis takes the last character's place. */
        while (fitted.count && continues_character(fitted.items[--fitted.count])) {}
        for (const char *byte = ELLIPSIS; *byte; byte++) APPEND(&fitted, *byte);
    }
    APPEND(&fitted, '\0');
    return canvas_keep(paper, fitted.items);
}
