/* A declared node's ground, seen from above: one triangulation, with the band that shows in each triangle. */
#pragma once

#include "geometry/triangulation.h"
#include "junction/declared/bands.h"
#include "junction/surface/surface.h"

typedef struct wbm_mosaic {
    const wbm_node_plan *plan;
    bool is_level; /* All its carriageways lie at the node's height. */
    /* The sides that run along a mouth, with the ground on their left, have their ribbon's index plus 1 as their tag.
     */
    wbm_triangulation mesh;
    wbm_band_step *owners; /* For each triangle. */
} wbm_mosaic;

static inline bool wbm_mosaic_has_ground(const wbm_mosaic *mosaic, uint32_t edge) {
    const wbm_band *band = edge == WBM_NO_EDGE ? NULL : mosaic->owners[edge / 3].band;
    return band && band->kind != WBM_BAND_MASK;
}

static inline wbm_xz wbm_mosaic_place(const wbm_mosaic *mosaic, uint32_t edge) {
    return wbm_int_point_place(mosaic->plan->origin, mosaic->mesh.points[mosaic->mesh.edges[edge].from]);
}

/* An arm's last row in the mosaic, from which its collar leads to its ring. */
wbm_ground_row wbm_mouth_row(const wbm_node_plan *plan, const wbm_ribbon *ribbon);

/* False if the bands' edges cannot be told apart. */
bool wbm_mosaic_lay(const wbm_bands *bands, wbm_mosaic *mosaic);

typedef struct wbm_sheet_triangle {
    uint32_t corners[3];
    wbm_band_step owner; /* Its band is NULL in a kerb's face. */
    const wbm_slot *slot;
} wbm_sheet_triangle;

/* The mosaic in three dimensions. */
typedef struct wbm_sheet {
    WBM_ARRAY(wbm_vec3) vertices;
    WBM_ARRAY(wbm_sheet_triangle) triangles;
} wbm_sheet;

/* It gives the builder the rim, and a note for each arm that it could not join. */
wbm_sheet wbm_sheet_raise(const wbm_mosaic *mosaic, wbm_builder *builder);
