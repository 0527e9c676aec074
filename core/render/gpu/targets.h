/* The pictures that a frame is drawn through. */
#pragma once

#include "render/gpu/gpu.h"

typedef struct wbm_target {
    GLuint framebuffer, color, depth;
    int width, height, samples;
    size_t bytes;
} wbm_target;

/* Makes a zeroed target, or remakes one that differs. Only a `color_format` of GL_RGBA8 comes with depth, and only
 * GL_RGBA16F with smaller levels. False on failure. */
bool wbm_target_fit(wbm_gpu *gpu, wbm_target *target, int width, int height, int samples, GLenum color_format);
void wbm_target_bind(const wbm_gpu *gpu, const wbm_target *target);
/* Copies the colour, averaging its samples, or the depth, to a target of the same size or of half. */
void wbm_target_copy(const wbm_gpu *gpu, const wbm_target *from, const wbm_target *to, GLbitfield buffer);
void wbm_target_free(wbm_gpu *gpu, wbm_target *target);

/* Square layers of depth, which the shaders compare with. */
typedef struct wbm_shadow_maps {
    GLuint framebuffer, array;
    int size, layers;
} wbm_shadow_maps;

void wbm_shadow_maps_fit(wbm_gpu *gpu, wbm_shadow_maps *maps, int size, int layers);
/* Also clears the layer. */
void wbm_shadow_maps_bind(const wbm_gpu *gpu, const wbm_shadow_maps *maps, int layer);
void wbm_shadow_maps_free(wbm_gpu *gpu, wbm_shadow_maps *maps);
