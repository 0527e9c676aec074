/* What the exports share: their settings, and which of the terrain's cells an area covers. */
#pragma once

#include "wayberm/export.h"
#include "wayberm/tiles.h"

/* A copy of `desc`, checked and with its area filled in. */
wbm_status wbm_export_settle(const wbm_snapshot *snapshot, const wbm_export_desc *desc, wbm_export_desc *settled,
                             wbm_error *error);

static inline bool wbm_export_covers(wbm_area area, wbm_vec3 p) {
    return p.x >= area.x0 && p.x <= area.x1 && p.z >= area.z0 && p.z <= area.z1;
}

/* The vertices from {i0, j0} to {i1, j1}, both included, of a grid that has one at the origin. */
typedef struct wbm_lattice_span {
    int64_t i0, j0, i1, j1;
} wbm_lattice_span;

/* The corners of the cells that cover part of the area. */
wbm_lattice_span wbm_lattice_span_of(wbm_area area, double spacing);
/* The part of a span that a tile holds, counted from the tile's own corner. */
wbm_lattice_span wbm_lattice_span_in_tile(wbm_lattice_span span, wbm_tile_place place);
