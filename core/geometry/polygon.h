/* Points and polygons in the plane of a cross-section. */
#pragma once

#include "base/maths/maths.h"
#include "wayberm/profile.h"

/* Metres. Points nearer than this are one: it is eight steps of the vertex grid, which finer detail would not survive.
 */
#define WBM_FINEST_DETAIL 0.002

static inline wbm_uh wbm_uh_sub(wbm_uh a, wbm_uh b) { return (wbm_uh){a.u - b.u, a.h - b.h}; }
static inline wbm_uh wbm_uh_along(wbm_uh from, wbm_uh step, double k) {
    return (wbm_uh){from.u + step.u * k, from.h + step.h * k};
}
static inline bool wbm_uh_equal(wbm_uh a, wbm_uh b) { return a.u == b.u && a.h == b.h; }
static inline double wbm_uh_length(wbm_uh v) { return sqrt(v.u * v.u + v.h * v.h); }
static inline double wbm_uh_distance(wbm_uh a, wbm_uh b) { return wbm_uh_length(wbm_uh_sub(a, b)); }
/* Positive where `b` turns clockwise from `a`. */
static inline double wbm_uh_turn(wbm_uh a, wbm_uh b) { return a.h * b.u - a.u * b.h; }

static inline wbm_uh wbm_uh_between(wbm_uh a, wbm_uh b, double t) {
    return (wbm_uh){wbm_lerp(a.u, b.u, t), wbm_lerp(a.h, b.h, t)};
}

static inline wbm_uh wbm_uh_unit_or(wbm_uh v, wbm_uh fallback) {
    const double length = wbm_uh_length(v);
    return length > 1e-12 ? (wbm_uh){v.u / length, v.h / length} : fallback;
}

/* Positive for a clockwise polygon. */
double wbm_polygon_area(const wbm_uh *points, size_t count);
void wbm_polygon_reverse(wbm_uh *points, size_t count);

/* Whether a polygon with no doubled points keeps clear of itself. If not, `crossing` starts a side that is at fault. */
bool wbm_polygon_is_simple(const wbm_uh *points, size_t count, size_t *crossing);

/* The least distance from a corner to a side that it is no part of. */
double wbm_polygon_thinnest(const wbm_uh *points, size_t count);

#define WBM_MAX_POLYGON_CORNERS 4096

/* Cuts a clockwise polygon of up to that many corners into count - 2 clockwise triangles. */
void wbm_polygon_triangulate(const wbm_uh *points, size_t count, uint16_t (*triangles)[3]);
