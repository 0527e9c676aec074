/* The triangles of a tile: all of them, or as few as its shape allows. An index past the tile's vertices names the same
 * vertex again, lowered: the foot of a skirt, which hides the slits between tiles that are simplified. */
#pragma once

#include "wayberm/tiles.h"

#define WBM_TILE_SKIRT_INDICES (4 * WBM_TILE_CELLS * 6)
#define WBM_MAX_TILE_INDICES (WBM_TILE_INDICES + WBM_TILE_SKIRT_INDICES)

typedef struct wbm_tile_mesh {
    uint16_t indices[WBM_MAX_TILE_INDICES];
    uint32_t count, count_without_skirt;
    float errors[WBM_TILE_VERTICES], tolerance;
} wbm_tile_mesh;

/* Every cell but the holes, which may be NULL, and then the skirt. */
void wbm_tile_mesh_whole(wbm_tile_mesh *mesh, const uint8_t *holes);

/* Finds what leaving out each vertex would lose, of heights, slopes and materials. */
void wbm_tile_mesh_measure(wbm_tile_mesh *mesh, const wbm_tile_data *tile);
/* After that: right-angled triangles, each halved until it loses no more than `tolerance`, in cells of height. */
void wbm_tile_mesh_simplify(wbm_tile_mesh *mesh, float tolerance);
