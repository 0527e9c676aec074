#include "render/frame/overlay.h"

#include "base/maths/vector.h"
#include "scene/text.h"

/* Below the top of a line, as a share of the font's size. */
#define BASELINE 0.97

/* Markers, in units of the overlay. */
#define MARKER_WIDTH 2.0
#define ARROW_LENGTH 11.0
#define PIN_HEIGHT 22.0
#define LABEL_SIZE 13.0
/* Metres in front of the camera at which a marker's line is cut off. */
#define MARKER_NEAR 0.2

typedef struct painter {
    wbm_gpu *gpu;
    wbm_overlay *overlay;
    const wbm_frame *frame;
    uint8_t color[4];
} painter;

static void pick_color(painter *paint, wbm_color color, double opacity) {
    const double parts[] = {color.r, color.g, color.b, opacity};
    for (int i = 0; i < 4; i++) paint->color[i] = (uint8_t)(wbm_clamp(parts[i], 0, 1) * 255 + 0.5);
}

static void flush(const painter *paint) {
    wbm_overlay *overlay = paint->overlay;
    const GladGLContext *gl = &paint->gpu->gl;
    if (!overlay->vertices.count) return;
    wbm_stream_buffer_fill(paint->gpu, &overlay->stream, overlay->vertices.items,
                           overlay->vertices.count * sizeof(wbm_overlay_vertex));
    gl->VertexArrayVertexBuffer(overlay->vertex_array, 0, overlay->stream.buffer, 0, sizeof(wbm_overlay_vertex));
    gl->DrawArrays(GL_TRIANGLES, 0, (GLsizei)overlay->vertices.count);
    paint->gpu->stats.draw_calls++;
    overlay->vertices.count = 0;
}

static wbm_overlay_vertex corner_at(const painter *paint, double x, double y) {
    const uint8_t *color = paint->color;
    return (wbm_overlay_vertex){{(float)wbm_clamp(x, -1e9, 1e9), (float)wbm_clamp(y, -1e9, 1e9)},
                                {-1, -1},
                                {0, 1},
                                {color[0], color[1], color[2], color[3]}};
}

/* A strip of one triangle or two. */
static void add_strip(const painter *paint, const wbm_overlay_vertex *corners, size_t count) {
    wbm_overlay *overlay = paint->overlay;
    if (!WBM_GPU_RESERVE(paint->gpu, &overlay->vertices, 6)) return;
    for (size_t i = 0; i < 3 * (count - 2); i++) {
        overlay->vertices.items[overlay->vertices.count++] = corners[i / 3 + i % 3];
    }
}

static void add_triangle(const painter *paint, wbm_pixel a, wbm_pixel b, wbm_pixel c) {
    add_strip(
        paint,
        (wbm_overlay_vertex[]){corner_at(paint, a.x, a.y), corner_at(paint, b.x, b.y), corner_at(paint, c.x, c.y)}, 3);
}

static void add_rect(const painter *paint, wbm_pixel a, wbm_pixel b) {
    wbm_overlay_vertex corners[4];
    for (int i = 0; i < 4; i++) corners[i] = corner_at(paint, i & 1 ? b.x : a.x, i & 2 ? b.y : a.y);
    add_strip(paint, corners, 4);
}

/* A pixel wider than asked on each side, over which the shader fades it. */
static void add_line(const painter *paint, wbm_pixel a, wbm_pixel b, double width) {
    const wbm_xz across = wbm_xz_right(wbm_xz_unit((wbm_xz){b.x - a.x, b.y - a.y}));
    const double half = wbm_clamp(width / 2, 0, WBM_MAX_FRAME_SIZE);
    wbm_overlay_vertex corners[4];
    for (int i = 0; i < 4; i++) {
        const wbm_pixel end = i & 2 ? b : a;
        const double out = i & 1 ? half + 1 : -half - 1;
        corners[i] = corner_at(paint, end.x + across.x * out, end.y + across.z * out);
        corners[i].edge[0] = (float)out;
        corners[i].edge[1] = (float)half;
    }
    add_strip(paint, corners, 4);
}

static void add_glyph(const painter *paint, uint32_t character, wbm_pixel pen, double size) {
    const wbm_frame *frame = paint->frame;
    if (!(pen.x > -2 * size && pen.x < frame->width + size && pen.y > -size && pen.y < frame->height + 2 * size))
        return;
    wbm_glyphs *glyphs = &paint->overlay->glyphs;
    const int drawn_size = (int)wbm_clamp(size + 0.5, 1, WBM_MAX_GLYPH_SIZE);
    const double zoom = size > WBM_MAX_GLYPH_SIZE ? size / drawn_size : 1;
    const wbm_glyph *glyph = NULL;
    while (!(glyph = wbm_glyphs_find(paint->gpu, glyphs, character, drawn_size))) {
        flush(paint);
        wbm_glyphs_clear(paint->gpu, glyphs);
    }
    wbm_overlay_vertex corners[4];
    for (int i = 0; i < 4; i++) {
        const int x = i & 1 ? glyph->width : 0, y = i & 2 ? glyph->height : 0;
        /* On whole pixels, where it is sharp. */
        corners[i] = corner_at(paint, round(pen.x) + (glyph->left + x) * zoom, round(pen.y) + (glyph->top + y) * zoom);
        corners[i].texel[0] = (float)(glyph->x + x);
        corners[i].texel[1] = (float)(glyph->y + y);
    }
    add_strip(paint, corners, 4);
}

static void add_text(const painter *paint, const char *text, wbm_pixel at, double size) {
    for (wbm_pixel cell = {0}; text && *text;) {
        const uint32_t character = wbm_next_character(&text);
        const wbm_pixel pen = {at.x + cell.x * size * WBM_TEXT_PITCH,
                               at.y + (cell.y * WBM_TEXT_LEADING + BASELINE) * size};
        if (character > ' ') add_glyph(paint, character, pen, size);
        cell = wbm_text_advance(cell, character);
    }
}

static void add_text_shadow(const painter *paint, const char *text, wbm_pixel at, double size) {
    painter dark = *paint;
    pick_color(&dark, (wbm_color){0}, paint->color[3] / 255.0 * 0.8);
    const double drop = wbm_max(1, round(size / 20));
    add_text(&dark, text, (wbm_pixel){at.x + drop, at.y + drop}, size);
}

static void add_item(painter *paint, const wbm_overlay_item *item, double scale) {
    const wbm_pixel a = {item->a.x * scale, item->a.y * scale}, b = {item->b.x * scale, item->b.y * scale};
    const double size = wbm_nonzero_or(item->size, item->kind == WBM_OVERLAY_TEXT ? WBM_DEFAULT_TEXT_SIZE : 1) * scale;
    pick_color(paint, item->color, wbm_or(item->opacity, 1));
    switch (item->kind) {
    case WBM_OVERLAY_TEXT:
        if (item->shadow) add_text_shadow(paint, item->text, a, size);
        add_text(paint, item->text, a, size);
        break;
    case WBM_OVERLAY_RECT: add_rect(paint, a, b); break;
    case WBM_OVERLAY_LINE: add_line(paint, a, b, size); break;
    case WBM_OVERLAY_TRIANGLE: add_triangle(paint, a, b, (wbm_pixel){item->c.x * scale, item->c.y * scale}); break;
    }
}

static void add_pointer(const painter *paint, wbm_pixel tip, wbm_xz direction, double length) {
    const wbm_xz base = wbm_xz_along((wbm_xz){tip.x, tip.y}, direction, -length);
    const wbm_xz side = wbm_xz_scale(wbm_xz_right(direction), length * 0.4);
    add_triangle(paint, tip, (wbm_pixel){base.x + side.x, base.z + side.z},
                 (wbm_pixel){base.x - side.x, base.z - side.z});
}

static bool project(const wbm_frame *frame, wbm_vec3 position, wbm_pixel *pixel) {
    return wbm_camera_project(&frame->camera, frame->width, frame->height, position, pixel);
}

static void add_marker_line(const painter *paint, const wbm_marker *marker, double scale) {
    const wbm_transform pose = wbm_camera_pose(&paint->frame->camera);
    const double from = wbm_dot(wbm_sub(pose.position, marker->at), pose.z) - MARKER_NEAR;
    const double to = wbm_dot(wbm_sub(pose.position, marker->to), pose.z) - MARKER_NEAR;
    if (from <= 0 && to <= 0) return;
    const wbm_vec3 cut = wbm_between(marker->at, marker->to, from == to ? 0 : from / (from - to));
    wbm_pixel a, b;
    if (!project(paint->frame, from > 0 ? marker->at : cut, &a)) return;
    if (!project(paint->frame, to > 0 ? marker->to : cut, &b)) return;
    add_line(paint, a, b, MARKER_WIDTH * scale);
    if (marker->kind != WBM_MARKER_ARROW || to <= 0) return;
    const wbm_xz step = {b.x - a.x, b.y - a.y};
    add_pointer(paint, b, wbm_xz_unit(step), wbm_min(ARROW_LENGTH * scale, wbm_xz_length(step)));
}

static void add_marker(painter *paint, const wbm_marker *marker, double scale) {
    pick_color(paint, marker->color, 1);
    if (marker->kind != WBM_MARKER_PIN) add_marker_line(paint, marker, scale);
    wbm_pixel at;
    if ((marker->kind != WBM_MARKER_PIN && !marker->label) || !project(paint->frame, marker->at, &at)) return;
    if (marker->kind == WBM_MARKER_PIN) add_pointer(paint, at, (wbm_xz){0, 1}, PIN_HEIGHT * scale);
    const wbm_pixel beside = {at.x + PIN_HEIGHT * 0.6 * scale, at.y - PIN_HEIGHT * scale};
    add_text_shadow(paint, marker->label, beside, LABEL_SIZE * scale);
    add_text(paint, marker->label, beside, LABEL_SIZE * scale);
}

void wbm_overlay_draw(wbm_gpu *gpu, wbm_overlay *overlay, wbm_shader_variants *programs, const wbm_frame *frame) {
    static const wbm_attribute attributes[] = {
        {2, GL_FLOAT, WBM_AS_FLOAT, offsetof(wbm_overlay_vertex, position)},
        {2, GL_FLOAT, WBM_AS_FLOAT, offsetof(wbm_overlay_vertex, texel)},
        {2, GL_FLOAT, WBM_AS_FLOAT, offsetof(wbm_overlay_vertex, edge)},
        {4, GL_UNSIGNED_BYTE, WBM_AS_FRACTION, offsetof(wbm_overlay_vertex, color)},
    };
    if (!frame->marker_count && !frame->overlay_count) return;
    if (!wbm_shader_variants_use(gpu, programs, WBM_SHADER_OVERLAY, 0, 0)) return;
    if (!overlay->vertex_array) overlay->vertex_array = wbm_gpu_vertex_array(gpu, attributes, WBM_COUNT_OF(attributes));
    gpu->gl.BindVertexArray(overlay->vertex_array);
    gpu->gl.Enable(GL_BLEND);
    gpu->gl.BlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    wbm_glyphs_bind(gpu, &overlay->glyphs);

    painter paint = {gpu, overlay, frame};
    const double scale = wbm_nonzero_or(frame->pixel_scale, 1);
    for (size_t i = 0; i < frame->marker_count; i++) add_marker(&paint, &frame->markers[i], scale);
    for (size_t i = 0; i < frame->overlay_count; i++) add_item(&paint, &frame->overlay[i], scale);
    flush(&paint);
}

void wbm_overlay_free(wbm_gpu *gpu, wbm_overlay *overlay) {
    wbm_glyphs_free(gpu, &overlay->glyphs);
    wbm_stream_buffer_free(gpu, &overlay->stream);
    gpu->gl.DeleteVertexArrays(1, &overlay->vertex_array);
    WBM_ARRAY_FREE(gpu->allocator, &overlay->vertices);
}
