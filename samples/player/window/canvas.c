#include "window/canvas.h"

#include <math.h>
#include <string.h>

#define ELLIPSIS "\xe2\x80\xa6"
#define NOTE_SIZE 13.0
#define NOTE_WIDTH 380.0
#define NOTE_PADDING 5.0
#define NOTE_OFFSET 16.0

void canvas_begin(canvas *overlay, double width, double height) {
    for (size_t i = 0; i < overlay->texts.count; i++) free(overlay->texts.items[i]);
    overlay->items.count = overlay->markers.count = overlay->texts.count = 0;
    overlay->width = width;
    overlay->height = height;
}

void canvas_free(canvas *overlay) {
    canvas_begin(overlay, 0, 0);
    free(overlay->items.items);
    free(overlay->markers.items);
    free((void *)overlay->texts.items);
}

const char *canvas_keep(canvas *overlay, char *text) {
    APPEND(&overlay->texts, text);
    return text;
}

void canvas_rect(canvas *overlay, wbm_pixel a, wbm_pixel b, wbm_color color, double opacity) {
    APPEND(&overlay->items, (wbm_overlay_item){WBM_OVERLAY_RECT, a, b, .color = color, .opacity = WBM_SOME(opacity)});
}

void canvas_line(canvas *overlay, wbm_pixel a, wbm_pixel b, wbm_color color, double width) {
    APPEND(&overlay->items, (wbm_overlay_item){WBM_OVERLAY_LINE, a, b, .color = color, .size = width});
}

void canvas_triangle(canvas *overlay, wbm_pixel a, wbm_pixel b, wbm_pixel c, wbm_color color) {
    APPEND(&overlay->items, (wbm_overlay_item){WBM_OVERLAY_TRIANGLE, a, b, c, color});
}

void canvas_text(canvas *overlay, wbm_pixel at, double align, double size, wbm_color color, const char *text) {
    at.x -= align * wbm_text_extent(text, size).x;
    APPEND(&overlay->items, (wbm_overlay_item){WBM_OVERLAY_TEXT, at, .color = color, .size = size, .text = text});
}

bool canvas_project(const canvas *overlay, const wbm_camera *camera, wbm_vec3 place, wbm_pixel *at) {
    return wbm_camera_project(camera, (int)ceil(overlay->width), (int)ceil(overlay->height), place, at) && at->x >= 0 &&
           at->x <= overlay->width && at->y >= 0 && at->y <= overlay->height;
}

void canvas_note(canvas *overlay, const wbm_camera *camera, wbm_vec3 place, wbm_color color, const char *text) {
    wbm_pixel at;
    if (!canvas_project(overlay, camera, place, &at)) return;
    text =
        canvas_fit(overlay, text, NOTE_SIZE, fmin(NOTE_WIDTH, overlay->width - 4 * NOTE_PADDING), overlay->height / 3);
    const wbm_pixel extent = wbm_text_extent(text, NOTE_SIZE);
    at.x = fmin(at.x + NOTE_OFFSET, overlay->width - extent.x - 2 * NOTE_PADDING);
    at.y = fmax(at.y - extent.y - NOTE_PADDING, NOTE_PADDING);
    canvas_rect(overlay, (wbm_pixel){at.x - NOTE_PADDING, at.y - NOTE_PADDING / 2},
                (wbm_pixel){at.x + extent.x + NOTE_PADDING, at.y + extent.y + NOTE_PADDING / 2}, PANEL_COLOR,
                PANEL_OPACITY);
    canvas_text(overlay, at, 0, NOTE_SIZE, color, text);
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

const char *canvas_fit(canvas *overlay, const char *text, double size, double width, double height) {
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
    return canvas_keep(overlay, fitted.items);
}
