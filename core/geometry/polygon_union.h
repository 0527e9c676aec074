/* The outline of the union of any polygons on the vertex grid. It never crosses itself: where sides cross, all that
 * pass through that step of the grid are bent to meet there (snap rounding). */
#pragma once

#include "geometry/triangulation.h"

/* A side of a polygon whose inside is on its left. */
typedef struct wbm_side_of_polygon {
    wbm_int_point from, to;
    uint32_t tag; /* Where sides coincide, the greatest is kept. */
} wbm_side_of_polygon;

/* At a point that is an end of neither. */
bool wbm_sides_cross(const wbm_side_of_polygon *a, const wbm_side_of_polygon *b);

/* Triangulates any sides, with each as fixed edges. Each must end where another starts, which may be one with no
 * length. False if fragments still cross after a few rounds of snapping. */
bool wbm_arrangement_of(wbm_arena *arena, const wbm_side_of_polygon *sides, size_t count, wbm_triangulation *mesh);

/* Closed loops, one after the other, each side starting where the last ended. The union is on their left. */
typedef struct wbm_union {
    WBM_ARRAY(wbm_side_of_polygon) sides;
    WBM_ARRAY(size_t) loop_ends;
} wbm_union;

/* False if fragments still cross after a few rounds of snapping. */
bool wbm_union_of(wbm_arena *arena, const wbm_side_of_polygon *sides, size_t count, wbm_union *outline);

/* Which winding numbers count as inside: those above 0, as in a union; the odd ones; or those above 1. */
typedef enum wbm_winding_rule { WBM_WINDING_POSITIVE, WBM_WINDING_ODD, WBM_WINDING_TWICE } wbm_winding_rule;

/* The same by any rule. */
bool wbm_outline_by_winding(wbm_arena *arena, const wbm_side_of_polygon *sides, size_t count, wbm_winding_rule rule,
                            wbm_union *outline);
