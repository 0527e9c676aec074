/* A layer's texels as the maps that other renderers read. */
#pragma once

#include "pattern/layers.h"
#include "registry/color.h"

typedef enum wbm_map_kind {
    WBM_MAP_COLOR,
    WBM_MAP_NORMAL,
    WBM_MAP_ROUGHNESS,
    WBM_MAP_ALPHA,
    WBM_MAP_COUNT
} wbm_map_kind;

typedef struct wbm_drawn_layer {
    wbm_pattern pattern;
    const uint8_t *texels;
    size_t count;
    wbm_rgb color; /* That it varies. */
} wbm_drawn_layer;

/* Writes RGBA for each texel. */
void wbm_pattern_map(const wbm_drawn_layer *layer, wbm_map_kind kind, uint8_t *pixels);
