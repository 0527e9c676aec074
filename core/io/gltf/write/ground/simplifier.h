/* Simplified ground at several levels, for tiles that come row by row. Any two of them meet with no crack. */
#pragma once

#include "io/gltf/write/ground/mesh.h"
#include "io/gltf/write/ground/tin.h"

typedef struct wbm_simplified_tile wbm_simplified_tile;

/* Fill in all but the last field. */
typedef struct wbm_ground_simplifier {
    const wbm_snapshot *snapshot;
    size_t columns;        /* Of the tiles that it will be given. */
    double seam_tolerance; /* No more than any level's. 0 if its meshes must also meet whole tiles. */
    wbm_tin_tolerance levels[WBM_MAX_EXPORT_LEVELS + 1];
    size_t level_count;
    wbm_simplified_tile **window; /* Three rows, with a column more on each side. */
} wbm_ground_simplifier;

/* Inside a run on the arena. Gives a mesh for each level, of the whole tile. */
wbm_status wbm_simplify_ground(wbm_ground_simplifier *simplifier, wbm_arena *arena, const wbm_tile_data *tile,
                               wbm_ground_mesh *meshes, wbm_error *error);
void wbm_ground_simplifier_free(wbm_ground_simplifier *simplifier);

/* The ground that the meshes of an area depend on. `spacing` is that of its tiles. */
wbm_area wbm_simplified_reach(wbm_area area, double spacing);
