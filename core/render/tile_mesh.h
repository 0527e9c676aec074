/* The triangles of a tile: all of them, or as few as its shape allows. An index past the tile's vertices names the same
 * vertex again, lowered: the foot of a skirt, which hides the slits between tiles that are simplified. */
#pragma once

#include "wayberm/tiles.h"

#define WBM_TILE_SKIRT_INDICES (4 * WBM_TILE_CELLS * 6)
#define WBM_MAX_TILE_INDICES (WBM_TILE_INDICES + WBM_TILE_SKIRT_INDICES)

/* How far a vertex that is left out may lie from the triangle that stands for it, in cells. */
#define WBM_TILE_TOLERANCE 0.08f

typedef struct wbm_tile_mesh {
    uint16_t indices[WBM_MAX_TILE_INDICES];
    uint32_t count, count_without_skirt;
    float errors[WBM_TILE_VERTICES]; /* Room to work in. */
} wbm_tile_mesh;

/* Every cell but the holes, which may be NULL, and then the skirt. */
void wbm_tile_mesh_whole(wbm_tile_mesh *mesh, const uint8_t *holes);

/* Right-angled triangles, each halved until heights, slopes and materials are within tolerance. */
void wbm_tile_mesh_simplify(wbm_tile_mesh *mesh, const wbm_tile_data *tile);
