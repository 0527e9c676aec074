/* Vectors, bounds and transforms, in doubles. */
#pragma once

#include "base/internal_api.h"
#include "base/maths/maths.h"
#include "wayberm/base.h"

#define WBM_UP ((wbm_vec3){0, 1, 0})
/* Steps of the grid that vertices lie on. Floats hold them exactly up to 4 km from a mesh's origin. */
#define WBM_GRID_STEPS_PER_METRE 4096.0
/* A vector that is shorter has no direction: its square is about to underflow. */
#define WBM_LEAST_LENGTH 1e-150

static inline wbm_vec3 wbm_add(wbm_vec3 a, wbm_vec3 b) { return (wbm_vec3){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline wbm_vec3 wbm_sub(wbm_vec3 a, wbm_vec3 b) { return (wbm_vec3){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline wbm_vec3 wbm_scale(wbm_vec3 v, double k) { return (wbm_vec3){v.x * k, v.y * k, v.z * k}; }
/* `from`, moved by `k` times `step`. */
static inline wbm_vec3 wbm_along(wbm_vec3 from, wbm_vec3 step, double k) { return wbm_add(from, wbm_scale(step, k)); }
static inline double wbm_dot(wbm_vec3 a, wbm_vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline double wbm_length(wbm_vec3 v) { return sqrt(wbm_dot(v, v)); }
static inline double wbm_distance(wbm_vec3 a, wbm_vec3 b) { return wbm_length(wbm_sub(a, b)); }
static inline bool wbm_vec3_equal(wbm_vec3 a, wbm_vec3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

static inline wbm_vec3 wbm_cross(wbm_vec3 a, wbm_vec3 b) {
    return (wbm_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline wbm_vec3 wbm_between(wbm_vec3 a, wbm_vec3 b, double t) {
    return (wbm_vec3){wbm_lerp(a.x, b.x, t), wbm_lerp(a.y, b.y, t), wbm_lerp(a.z, b.z, t)};
}

/* `v` at length 1, or `fallback` if it has no direction. */
static inline wbm_vec3 wbm_unit_or(wbm_vec3 v, wbm_vec3 fallback) {
    const double length = wbm_length(v);
    return length > WBM_LEAST_LENGTH ? wbm_scale(v, 1 / length) : fallback;
}

static inline wbm_vec3 wbm_from_floats(const float v[3]) { return (wbm_vec3){v[0], v[1], v[2]}; }

static inline void wbm_to_floats(wbm_vec3 v, float out[3]) {
    out[0] = (float)v.x;
    out[1] = (float)v.y;
    out[2] = (float)v.z;
}

static inline wbm_xz wbm_xz_of(wbm_vec3 v) { return (wbm_xz){v.x, v.z}; }
static inline wbm_vec3 wbm_xz_at(wbm_xz v, double y) { return (wbm_vec3){v.x, y, v.z}; }
static inline wbm_xz wbm_xz_add(wbm_xz a, wbm_xz b) { return (wbm_xz){a.x + b.x, a.z + b.z}; }
static inline wbm_xz wbm_xz_sub(wbm_xz a, wbm_xz b) { return (wbm_xz){a.x - b.x, a.z - b.z}; }
static inline wbm_xz wbm_xz_scale(wbm_xz v, double k) { return (wbm_xz){v.x * k, v.z * k}; }
static inline wbm_xz wbm_xz_along(wbm_xz from, wbm_xz step, double k) {
    return wbm_xz_add(from, wbm_xz_scale(step, k));
}
static inline double wbm_xz_dot(wbm_xz a, wbm_xz b) { return a.x * b.x + a.z * b.z; }
/* Positive where `b` points to the right of `a`, seen from above. */
static inline double wbm_xz_cross(wbm_xz a, wbm_xz b) { return a.x * b.z - a.z * b.x; }
/* The angle from `a` to `b` in radians, positive to the right. */
static inline double wbm_xz_turn(wbm_xz a, wbm_xz b) { return wbm_atan2(wbm_xz_cross(a, b), wbm_xz_dot(a, b)); }
static inline wbm_xz wbm_xz_right(wbm_xz forward) { return (wbm_xz){-forward.z, forward.x}; }
static inline double wbm_xz_length(wbm_xz v) { return sqrt(wbm_xz_dot(v, v)); }
static inline double wbm_xz_distance(wbm_xz a, wbm_xz b) { return wbm_xz_length(wbm_xz_sub(a, b)); }

/* `v` at length 1, or east if it has no direction. */
static inline wbm_xz wbm_xz_unit(wbm_xz v) {
    const double length = wbm_xz_length(v);
    return length > WBM_LEAST_LENGTH ? wbm_xz_scale(v, 1 / length) : (wbm_xz){1, 0};
}

/* How far from `a` (0) to `b` (1) the point of that segment lies which is nearest to `p`. */
static inline double wbm_xz_project(wbm_xz a, wbm_xz b, wbm_xz p) {
    const wbm_xz step = wbm_xz_sub(b, a);
    const double squared = wbm_xz_dot(step, step);
    return squared > 0 ? wbm_clamp(wbm_xz_dot(wbm_xz_sub(p, a), step) / squared, 0, 1) : 0;
}

/* The nearest point of the vertex grid. A sum of this size has no finer bits. */
static inline wbm_vec3 wbm_snapped(wbm_vec3 p) {
    const double shift = 0x1.8p52 / WBM_GRID_STEPS_PER_METRE;
    return (wbm_vec3){(p.x + shift) - shift, (p.y + shift) - shift, (p.z + shift) - shift};
}

static inline wbm_xz wbm_xz_snapped(wbm_xz place) { return wbm_xz_of(wbm_snapped(wbm_xz_at(place, 0))); }

#define WBM_NO_BOUNDS ((wbm_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline wbm_bounds wbm_bounds_join(wbm_bounds a, wbm_bounds b) {
    return (wbm_bounds){{wbm_min(a.low.x, b.low.x), wbm_min(a.low.y, b.low.y), wbm_min(a.low.z, b.low.z)},
                        {wbm_max(a.high.x, b.high.x), wbm_max(a.high.y, b.high.y), wbm_max(a.high.z, b.high.z)}};
}

static inline wbm_bounds wbm_bounds_with(wbm_bounds bounds, wbm_vec3 p) {
    return wbm_bounds_join(bounds, (wbm_bounds){p, p});
}

static inline wbm_area wbm_area_of(wbm_bounds b) { return (wbm_area){b.low.x, b.low.z, b.high.x, b.high.z}; }

static inline wbm_area wbm_area_grown(wbm_area a, double margin) {
    return (wbm_area){a.x0 - margin, a.z0 - margin, a.x1 + margin, a.z1 + margin};
}

static inline bool wbm_areas_touch(wbm_area a, wbm_area b) {
    return a.x0 <= b.x1 && b.x0 <= a.x1 && a.z0 <= b.z1 && b.z0 <= a.z1;
}

static inline wbm_vec3 wbm_transform_direction(const wbm_transform *t, wbm_vec3 v) {
    return wbm_along(wbm_along(wbm_scale(t->x, v.x), t->y, v.y), t->z, v.z);
}

static inline wbm_vec3 wbm_transform_point(const wbm_transform *t, wbm_vec3 p) {
    return wbm_add(t->position, wbm_transform_direction(t, p));
}

/* `inner` first, then `outer`. */
WBM_INTERNAL_API wbm_transform wbm_transform_compose(const wbm_transform *outer, const wbm_transform *inner);
wbm_bounds wbm_transform_bounds(const wbm_transform *t, wbm_bounds bounds);

static inline wbm_area wbm_area_between(wbm_xz a, wbm_xz b) {
    return (wbm_area){wbm_min(a.x, b.x), wbm_min(a.z, b.z), wbm_max(a.x, b.x), wbm_max(a.z, b.z)};
}

static inline wbm_area wbm_area_around(wbm_xz place, double radius) {
    return wbm_area_grown(wbm_area_between(place, place), radius);
}

/* Inside out where they do not touch. */
static inline wbm_area wbm_area_overlap(wbm_area a, wbm_area b) {
    return (wbm_area){wbm_max(a.x0, b.x0), wbm_max(a.z0, b.z0), wbm_min(a.x1, b.x1), wbm_min(a.z1, b.z1)};
}

static inline wbm_area wbm_area_union(wbm_area a, wbm_area b) {
    return (wbm_area){wbm_min(a.x0, b.x0), wbm_min(a.z0, b.z0), wbm_max(a.x1, b.x1), wbm_max(a.z1, b.z1)};
}

/* Inside out if there are none. */
static inline wbm_area wbm_area_round(const wbm_xz *places, size_t count) {
    wbm_area area = wbm_area_of(WBM_NO_BOUNDS);
    for (size_t i = 0; i < count; i++) area = wbm_area_union(area, wbm_area_around(places[i], 0));
    return area;
}
