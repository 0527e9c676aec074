/* Mends the normals and slopes of a tile beside retaining walls.
 *
 * A wall hides a step in the heights. Central differences across that would shade the level verge and the hillside
 * next to it as cliffs, and paint them as rock. So near a wall each axis takes the gentler of its two one-sided
 * differences, as slope limiters do at a shock: that is the one which does not cross the step. */
#include "terrain/kernels.h"

static double gentler_rise(const float *at, ptrdiff_t step) {
    const double before = (double)*at - at[-step], after = (double)at[step] - *at;
    return fabs(before) < fabs(after) ? before : after;
}

static void mend_vertex(const float *at, double spacing, size_t vertex, wbm_relief *relief) {
    const double east = gentler_rise(at, 1) / spacing, south = gentler_rise(at, WBM_HEIGHTFIELD_STRIDE) / spacing;
    const double squared = east * east + south * south, scale = -WBM_NORMAL_SCALE / sqrt(squared + 1);
    relief->normals[2 * vertex] = (int16_t)(east * scale);
    relief->normals[2 * vertex + 1] = (int16_t)(south * scale);
    if (relief->slopes) relief->slopes[vertex] = (float)(wbm_atan2(sqrt(squared), 1) * (180 / WBM_PI));
}

static void mend_near(const wbm_tile_data *tile, const float *corner, const wbm_footprint *footprint,
                      const wbm_bay *bay, wbm_relief *relief) {
    const double reach = WBM_TRIANGLE_REACH * tile->spacing;
    const wbm_area area = wbm_area_grown(wbm_bay_area(bay, footprint->origin), 2 * reach);
    const int west = (int)wbm_clamp((area.x0 - tile->origin.x) / tile->spacing, 0, WBM_TILE_SIDE),
              east = (int)wbm_clamp((area.x1 - tile->origin.x) / tile->spacing + 1, 0, WBM_TILE_SIDE),
              north = (int)wbm_clamp((area.z0 - tile->origin.z) / tile->spacing, 0, WBM_TILE_SIDE),
              south = (int)wbm_clamp((area.z1 - tile->origin.z) / tile->spacing + 1, 0, WBM_TILE_SIDE);
    for (int b = north; b < south; b++) {
        for (int a = west; a < east; a++) {
            const wbm_xz place = {tile->origin.x + a * tile->spacing, tile->origin.z + b * tile->spacing};
            if (!wbm_bay_holds(bay, footprint->origin, place, reach)) continue;
            mend_vertex(corner + (ptrdiff_t)b * WBM_HEIGHTFIELD_STRIDE + a, tile->spacing,
                        (size_t)b * WBM_TILE_SIDE + (size_t)a, relief);
        }
    }
}

void wbm_mend_wall_normals(const wbm_tile_data *tile, const float *corner, const wbm_footprint_list *footprints,
                           wbm_relief *relief) {
    for (size_t k = 0; k < footprints->count; k++) {
        const wbm_footprint *footprint = footprints->items[k];
        for (size_t i = 0; footprint->verge_count && i < footprint->bay_count; i++) {
            if (footprint->bays[i].roles & WBM_BAY_WALLED)
                mend_near(tile, corner, footprint, &footprint->bays[i], relief);
        }
    }
}
