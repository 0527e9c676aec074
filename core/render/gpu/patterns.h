/* The built-in patterns. Each is drawn once, when a material first asks for it, into two layers of an array: fine
 * grain and broad variation. Mipmaps then keep them from shimmering, and all cost the same to draw. */
#pragma once

#include "render/gpu/gpu.h"

/* A zeroed one is empty. */
typedef struct wbm_patterns {
    GLuint array;
    unsigned wanted, drawn; /* A bit for each wbm_pattern. */
} wbm_patterns;

/* Uploads those that are newly wanted. Unless `fine`, a
 * read takes the nearest level and not two. */
void wbm_patterns_bind(wbm_gpu *gpu, wbm_patterns *patterns, bool fine);
void wbm_patterns_free(wbm_gpu *gpu, wbm_patterns *patterns);
