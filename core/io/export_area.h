/* What the exports share: their settings, and which of the terrain's cells an area covers. */
#pragma once

#include "wayberm/export.h"
#include "wayberm/tiles.h"

/* A copy of `desc`, checked and with its area filled in. */
wbm_status wbm_export_resolve_desc(const wbm_snapshot *snapshot, const wbm_export_desc *desc, wbm_export_desc *resolved,
                                   wbm_error *error);

/* The area that `desc` gives, or else everywhere: a world's own area is there to bound its terrain, which has no edge.
 */
wbm_area wbm_export_area_of_roads(const wbm_export_desc *desc);

/* From the last dot of a file's name, or "" at its end. */
const char *wbm_export_ending_of(const char *path);

static inline bool wbm_export_covers(wbm_area area, wbm_vec3 p) {
    return p.x >= area.x0 && p.x <= area.x1 && p.z >= area.z0 && p.z <= area.z1;
}

/* The vertices from {i0, j0} to {i1, j1}, both included, of a grid that has one at the origin. */
typedef struct wbm_grid_range {
    int64_t i0, j0, i1, j1;
} wbm_grid_range;

/* The corners of the cells that cover part of the area. */
wbm_grid_range wbm_grid_range_of(wbm_area area, double spacing);
/* The part of a range that a tile holds, counted from the tile's own corner. */
wbm_grid_range wbm_grid_range_in_tile(wbm_grid_range range, wbm_tile_place place);
