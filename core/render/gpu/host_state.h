/* The host's GL state: noted before the renderer works, and put back after. */
#pragma once

#include "render/gpu/gpu.h"

enum { WBM_HOST_SWITCHES = 19, WBM_HOST_BINDINGS = 4, WBM_HOST_PIXEL_STORES = 12 };

typedef struct wbm_host_state {
    GLboolean switches[WBM_HOST_SWITCHES];
    GLint buffers[WBM_HOST_BINDINGS], pixel_stores[WBM_HOST_PIXEL_STORES];
    GLint textures[WBM_UNIT_COUNT], samplers[WBM_UNIT_COUNT], active_texture;
    GLint program, vertex_array, draw_framebuffer, read_framebuffer;
    GLint uniforms;
    GLint64 uniforms_start, uniforms_size;
    GLint viewport[4], clip_origin, clip_depth, depth_function, cull_face, front_face, polygon_mode[2];
    GLint blend_factors[4], blend_equations[2];
    GLboolean color_mask[4], depth_mask;
    GLfloat offset_factor, offset_units, line_width;
    GLdouble depth_range[2];
} wbm_host_state;

/* Also sets all of it to GL's defaults, but for depth, which runs from 0 to 1. */
void wbm_host_state_take(const wbm_gpu *gpu, wbm_host_state *state);
void wbm_host_state_restore(const wbm_gpu *gpu, const wbm_host_state *state);
