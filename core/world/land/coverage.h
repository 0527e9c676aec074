/* Which tiles a wait, a hash and a search for problems build. */
#pragma once

#include "world/snapshot.h"

/* Tiles of one level, row by row from the north-west. */
typedef WBM_ARRAY(wbm_tile_place) wbm_tile_list;

/* A rectangle of tiles, or a list of them as one row. */
typedef struct wbm_tile_span {
    wbm_tile_place first;
    double columns, rows;
    const wbm_tile_place *list;
} wbm_tile_span;

/* Those that cover part of an area. `width` is a tile's at that level. */
static inline wbm_tile_span wbm_tile_span_of(wbm_area area, double width, int level) {
    const double west = floor(area.x0 / width), north = floor(area.z0 / width);
    return (wbm_tile_span){{level, (int32_t)west, (int32_t)north},
                           wbm_max(ceil(area.x1 / width) - west, 1),
                           wbm_max(ceil(area.z1 / width) - north, 1)};
}

/* The tiles of the snapshot's area that lie near a piece, or on which a road or a pad bears. The list is left empty if
 * they are more than `limit`. The caller frees it. */
wbm_status wbm_list_surroundings(const wbm_snapshot *snapshot, int level, double limit, wbm_tile_list *tiles,
                                 wbm_error *error);

/* The same at the finest level, if the world is sparse. For any other it is left empty, and the whole area counts. */
wbm_status wbm_list_sparse_coverage(const wbm_snapshot *snapshot, wbm_tile_list *tiles, wbm_error *error);
