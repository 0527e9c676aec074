/* The built-in patterns. shaders/pattern.frag draws each once, when a material first asks for it, into two layers of
 * an array: fine grain and broad variation. Mipmaps then keep them from shimmering, and all cost the same to draw. */
#pragma once

#include "render/programs.h"

/* A zeroed one is empty. */
typedef struct wbm_patterns {
    GLuint array;
    unsigned wanted, drawn; /* A bit for each wbm_pattern. */
} wbm_patterns;

/* Draws those that are newly wanted, which changes the framebuffer, the viewport and the program. Unless `fine`, a
 * read takes the nearest level and not two. */
void wbm_patterns_bind(wbm_gpu *gpu, wbm_patterns *patterns, wbm_shader_variants *programs, bool fine);
void wbm_patterns_free(wbm_gpu *gpu, wbm_patterns *patterns);
