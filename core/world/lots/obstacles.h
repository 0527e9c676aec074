/* What a plot may not overlap: roads, junctions, water and other plots. */
#pragma once

#include "base/containers/map.h"
#include "world/lots/row.h"

/* The caller sets the first four, and frees it. It runs on `scratch`. */
typedef struct wbm_lot_obstacles {
    const wbm_snapshot *draft;
    const wbm_land_plan *land;
    const wbm_lot_row *row; /* With the plots that it has so far. */
    wbm_arena *scratch;
    wbm_map junctions; /* By the id of a node, its rim. */
    WBM_ARRAY(wbm_xz) places;
    WBM_ARRAY(double) values;
} wbm_lot_obstacles;

/* Metres: no junction's ground lies further from a road of its own. */
#define WBM_JUNCTION_OVERHANG 32.0

/* Whether nothing reaches into a simple polygon. */
wbm_status wbm_is_land_free(wbm_lot_obstacles *obstacles, const wbm_xz *outline, size_t count, bool *is_free,
                            wbm_error *error);

/* Metres from a pad to the nearest shore of a river, or `most` if that is less. */
double wbm_room_beside_rivers(const wbm_land_plan *land, const wbm_lot_pad *pad, double most);

void wbm_lot_obstacles_free(wbm_lot_obstacles *obstacles);
