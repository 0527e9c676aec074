/* How far the ground may move at each vertex of a tile before it harms what stands on it. */
#pragma once

#include "wayberm/tiles.h"

/* How far round a tile it looks for pieces. */
#define WBM_LEEWAY_CELLS 2

/* Metres by vertex, and infinite in open country. */
typedef struct wbm_leeway {
    float rise[WBM_TILE_VERTICES];
    /* The two tiles on an edge have the same bits for these. */
    float fall[WBM_TILE_VERTICES];
    float seam_rise[WBM_TILE_VERTICES]; /* Never more than `rise`. */
} wbm_leeway;

wbm_status wbm_find_leeway(const wbm_snapshot *snapshot, const wbm_tile_data *tile, wbm_leeway *leeway,
                           wbm_error *error);

/* Of the water that it reads in an area. */
uint64_t wbm_leeway_waters_hash(const wbm_snapshot *snapshot, wbm_area area);

/* Of a tile's own triangles, at a place in cells from its corner. */
double wbm_tile_height_in(const wbm_tile_data *tile, wbm_xz place);
