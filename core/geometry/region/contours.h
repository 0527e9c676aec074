/* Closed rings of points on the ground, in an arena: what regions, prisms and roofs are made of. What a ring encloses
 * lies on its left, seen from above. */
#pragma once

#include "geometry/polygon_union.h"
#include "geometry/stroke.h"
#include "wayberm/region.h"

typedef WBM_ARRAY(wbm_contour) wbm_contours;

static inline wbm_xz wbm_contour_point(wbm_contour ring, size_t index) { return ring.points[index % ring.point_count]; }

/* Positive if it runs counter-clockwise. */
WBM_INTERNAL_API double wbm_contour_area(wbm_contour ring);
static inline wbm_area wbm_contour_bounds(wbm_contour ring) { return wbm_area_round(ring.points, ring.point_count); }
/* By the even-odd rule. */
bool wbm_contour_contains(wbm_contour ring, wbm_xz place);
WBM_INTERNAL_API wbm_contour wbm_contour_reversed(wbm_arena *arena, wbm_contour ring);

/* At most `limit` points, each within `reach` of the origin along either axis. */
wbm_status wbm_contour_check(wbm_contour ring, size_t limit, double reach, wbm_error *error);

/* Its outline, and then its holes. */
wbm_contours wbm_polygon_contours(wbm_arena *arena, const wbm_polygon *polygon);

/* Whether two sides cross, at a point that is an end of neither. If so, `near` is the start of one. */
bool wbm_contours_cross(wbm_arena *arena, const wbm_contours *rings, wbm_xz *near);

/* Replaces the rings by the boundary of what they fill, which has no crossing and no corner that is straight. */
WBM_INTERNAL_API wbm_status wbm_contours_resolve(wbm_arena *arena, wbm_contours *rings, wbm_winding_rule rule,
                                                 wbm_error *error);

/* The corners of triangles that fill resolved rings, counter-clockwise from above. */
wbm_polyline wbm_contours_triangulate(wbm_arena *arena, const wbm_contours *rings);
