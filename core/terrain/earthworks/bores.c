/* Opens the cells of the terrain that would stand in a tunnel.
 *
 * The ground over a tunnel is held above its roof, but it must also keep under every open road. Where such a road runs
 * close beside a tunnel, or just over it, the terrain falls from the one height to the other within a cell, and may do
 * so across the bore. No heightfield can do better there, so that cell becomes a hole. */
#include "terrain/heightfield.h"

/* Metres: terrain that comes no further than this into a bore, from its floor or its roof, is in nobody's way. */
#define HARMLESS 0.15
/* A cell is looked at on so many lines each way. */
enum { LINES = 5 };

/* `corners` are the north-west, north-east, south-west and south-east. The diagonal joins the first and the last. */
static double height_within(const double corners[4], double u, double v) {
    return corners[0] * (1 - wbm_max(u, v)) + corners[u > v ? 1 : 2] * fabs(u - v) + corners[3] * wbm_min(u, v);
}

/* Whether the part of a cell that lies over a bore is neither all above its roof nor all under its floor. */
static bool blocks(const wbm_bay *bore, wbm_xz origin, wbm_xz north_west, double cell, const double corners[4]) {
    bool is_above = true, is_below = true;
    for (int j = 0; j < LINES; j++) {
        for (int i = 0; i < LINES; i++) {
            const double u = i / (LINES - 1.0), v = j / (LINES - 1.0);
            const wbm_xz place = {north_west.x + u * cell, north_west.z + v * cell};
            if (!wbm_bay_holds(bore, origin, place, 0)) continue;
            const wbm_xz from = wbm_xz_sub(wbm_xz_sub(place, origin), (wbm_xz){bore->x, bore->z});
            const wbm_xz along = {bore->along_x, bore->along_z};
            const double roof =
                wbm_bay_point(bore, origin, wbm_xz_dot(from, along) / bore->length, wbm_xz_cross(along, from)).y;
            const double height = height_within(corners, u, v);
            is_above &= height > roof - HARMLESS;
            is_below &= height < roof - bore->sag + HARMLESS;
        }
    }
    return !is_above && !is_below;
}

static void open_bore(wbm_heightfield *ground, const wbm_bay *bore, wbm_xz origin) {
    const wbm_field_lattice *lattice = &ground->lattice;
    const wbm_area area = wbm_bay_area(bore, origin);
    const double cell = lattice->cell, west = (double)lattice->first_column, north = (double)lattice->first_row;
    const double highest =
        wbm_max(bore->y[0], bore->y[1]) + bore->half_width * wbm_max(fabsf(bore->tilt[0]), fabsf(bore->tilt[1]));
    const double last = WBM_HEIGHTFIELD_ROWS - 2;
    const int64_t i0 = (int64_t)wbm_max(floor(area.x0 / cell) - west, 0),
                  i1 = (int64_t)wbm_min(floor(area.x1 / cell) - west, last);
    const int64_t j0 = (int64_t)wbm_max(floor(area.z0 / cell) - north, 0),
                  j1 = (int64_t)wbm_min(floor(area.z1 / cell) - north, last);
    for (int64_t j = j0; j <= j1; j++) {
        for (int64_t i = i0; i <= i1; i++) {
            const size_t first = (size_t)(j * WBM_HEIGHTFIELD_STRIDE + i);
            const size_t at[4] = {first, first + 1, first + WBM_HEIGHTFIELD_STRIDE, first + WBM_HEIGHTFIELD_STRIDE + 1};
            const double corners[4] = {ground->heights[at[0]], ground->heights[at[1]], ground->heights[at[2]],
                                       ground->heights[at[3]]};
            if (wbm_min(wbm_min(corners[0], corners[1]), wbm_min(corners[2], corners[3])) > highest) continue;
            if (!blocks(bore, origin, (wbm_xz){(west + (double)i) * cell, (north + (double)j) * cell}, cell, corners))
                continue;
            for (int k = 0; k < 4; k++) ground->opened[at[k]] = 1;
        }
    }
}

void wbm_heightfield_open_bores(wbm_heightfield *ground) {
    for (size_t i = 0; i < ground->footprints->count; i++) {
        const wbm_footprint *footprint = ground->footprints->items[i];
        for (size_t k = 0; footprint->has_tunnel && k < footprint->bay_count; k++) {
            if (footprint->bays[k].roles & WBM_BAY_BORED) open_bore(ground, &footprint->bays[k], footprint->origin);
        }
    }
}
