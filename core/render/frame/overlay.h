/* Markers and the overlay: flat triangles over the finished picture, as a rule in one draw. */
#pragma once

#include "render/gpu/glyphs.h"
#include "render/gpu/programs.h"

/* As shaders/overlay.vert reads it. */
typedef struct wbm_overlay_vertex {
    float position[2];
    float texel[2]; /* In the atlas; negative where there is no glyph. */
    float edge[2];  /* Pixels from a line's middle, and half its width. */
    uint8_t color[4];
} wbm_overlay_vertex;

/* A zeroed one is empty. */
typedef struct wbm_overlay {
    wbm_glyphs glyphs;
    WBM_ARRAY(wbm_overlay_vertex) vertices;
    wbm_stream_buffer stream;
    GLuint vertex_array;
} wbm_overlay;

/* Into the framebuffer that is bound. */
void wbm_overlay_draw(wbm_gpu *gpu, wbm_overlay *overlay, wbm_shader_variants *programs, const wbm_frame *frame);
void wbm_overlay_free(wbm_gpu *gpu, wbm_overlay *overlay);
