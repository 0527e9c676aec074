/* Building one region. */
#pragma once

#include "world/regions/regions.h"

/* Gives a count on it. */
wbm_status wbm_region_build(const wbm_snapshot *snapshot, wbm_region_layer layer, wbm_region_place place,
                            wbm_region **region, wbm_error *error);

/* Each layer's part of that. They run on the region's arena, and on its summary's. */
wbm_status wbm_fill_road_region(const wbm_snapshot *snapshot, wbm_region *region, wbm_error *error);
wbm_status wbm_fill_decor_region(const wbm_snapshot *snapshot, wbm_region *region, wbm_error *error);

/* Lists a piece that the region holds, if it touches the region or has its home there. */
void wbm_region_add(wbm_region *region, const wbm_bound_piece *piece, wbm_xz anchor);
