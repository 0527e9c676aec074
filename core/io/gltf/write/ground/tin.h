/* One tile as a triangulated irregular network (TIN): few triangles on the tile's own vertices. */
#pragma once

#include "base/arena.h"
#include "io/gltf/write/ground/leeway.h"

/* Vertices of a tile, counter-clockwise from above. */
typedef struct wbm_tin_triangle {
    uint16_t corners[3];
} wbm_tin_triangle;

typedef WBM_ARRAY(wbm_tin_triangle) wbm_tin;

typedef struct wbm_tin_tolerance {
    double height; /* Metres. */
    double weight; /* Of any layer, from 0 to 1. */
} wbm_tin_tolerance;

typedef struct wbm_tin_input {
    const wbm_tile_data *tile;
    const wbm_leeway *leeway;
    /* As wbm_simplify_seams leaves them. */
    float heights[WBM_TILE_VERTICES];
    bool is_required[WBM_TILE_VERTICES];
} wbm_tin_input;

/* Straightens the tile's four edges, from what both tiles know of each. With a tolerance of 0 every vertex stays. */
void wbm_simplify_seams(wbm_tin_input *input, double tolerance);

/* Its height may be no less than that of the seams. The triangles leave out the holes. */
wbm_tin wbm_make_tin(wbm_arena *arena, const wbm_tin_input *input, wbm_tin_tolerance tolerance);
