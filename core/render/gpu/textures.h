/* Every texture in use as a layer of one array, so that a change of texture is no new draw call. */
#pragma once

#include "render/gpu/gpu.h"

#define WBM_MAX_TEXTURE_LAYERS 2047

typedef enum wbm_texture_usage {
    WBM_USAGE_DATA,            /* Linear, like a normal map. */
    WBM_USAGE_COLOR,           /* sRGB, and wanted even where it is clear. */
    WBM_USAGE_COLOR_AND_ALPHA, /* sRGB, and of no account where it is clear. */
} wbm_texture_usage;

/* All that decides a layer's texels. */
typedef struct wbm_texture_key {
    wbm_texture texture; /* Without a count; null in a free layer. */
    wbm_texture_usage usage;
    bool repeats[2]; /* Along u and v, so that resampling may read across that edge. */
} wbm_texture_key;

typedef struct wbm_texture_layer {
    wbm_texture_key key;
    bool is_uploaded;
} wbm_texture_layer;

/* A zeroed one is empty. */
typedef struct wbm_textures {
    WBM_ARRAY(wbm_texture_layer) layers;
    bool changed;
    GLuint array, srgb_view;
    uint32_t size, capacity;
} wbm_textures;

/* The texture's layer counting from 1, or 0 for a null one. Its pixels arrive with the next wbm_textures_bind. */
uint32_t wbm_textures_layer(wbm_gpu *gpu, wbm_textures *textures, wbm_texture_key key);
void wbm_textures_forget(wbm_gpu *gpu, wbm_textures *textures, wbm_texture texture);
void wbm_textures_bind(wbm_gpu *gpu, wbm_textures *textures);
void wbm_textures_free(wbm_gpu *gpu, wbm_textures *textures);
