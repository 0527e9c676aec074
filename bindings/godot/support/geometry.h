/* The little arithmetic that the extension does on the core's vectors and transforms. */
#pragma once

#include "wayberm/base.h"

#include <math.h>

static inline wbm_vec3 plus(wbm_vec3 a, wbm_vec3 b) { return (wbm_vec3){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline wbm_vec3 times(wbm_vec3 v, double k) { return (wbm_vec3){v.x * k, v.y * k, v.z * k}; }
static inline wbm_vec3 minus(wbm_vec3 a, wbm_vec3 b) { return plus(a, times(b, -1)); }
static inline double dot(wbm_vec3 a, wbm_vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline double length_of(wbm_vec3 v) { return sqrt(dot(v, v)); }
static inline double ground_distance(wbm_vec3 a, wbm_vec3 b) { return length_of((wbm_vec3){a.x - b.x, 0, a.z - b.z}); }
static inline wbm_vec3 from_floats(const float v[3]) { return (wbm_vec3){v[0], v[1], v[2]}; }

static inline wbm_vec3 cross(wbm_vec3 a, wbm_vec3 b) {
    return (wbm_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline wbm_vec3 unit_or(wbm_vec3 v, wbm_vec3 fallback) {
    const double length = length_of(v);
    return length > 0 ? times(v, 1 / length) : fallback;
}

static inline wbm_transform translation(wbm_vec3 position) {
    return (wbm_transform){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, position};
}

static inline wbm_vec3 turned(const wbm_transform *by, wbm_vec3 v) {
    return plus(plus(times(by->x, v.x), times(by->y, v.y)), times(by->z, v.z));
}

static inline wbm_vec3 moved(const wbm_transform *by, wbm_vec3 point) { return plus(turned(by, point), by->position); }

static inline wbm_transform composed(const wbm_transform *outer, const wbm_transform *inner) {
    return (wbm_transform){turned(outer, inner->x), turned(outer, inner->y), turned(outer, inner->z),
                           moved(outer, inner->position)};
}

static inline bool is_reflected(const wbm_transform *t) { return dot(cross(t->x, t->y), t->z) < 0; }

static inline double largest_scale(const wbm_transform *t) {
    return sqrt(fmax(dot(t->x, t->x), fmax(dot(t->y, t->y), dot(t->z, t->z))));
}

/* Right-handed axes of length 1, of which `y` is along `up`, and `x` as near to `ahead` as it can be. */
static inline wbm_transform frame_of(wbm_vec3 position, wbm_vec3 up, wbm_vec3 ahead) {
    const wbm_vec3 y = unit_or(up, (wbm_vec3){0, 1, 0});
    const wbm_vec3 any = unit_or(cross((wbm_vec3){1, 0, 0}, y), (wbm_vec3){0, 0, 1});
    const wbm_vec3 z = unit_or(cross(ahead, y), any);
    return (wbm_transform){cross(y, z), y, z, position};
}

/* Without its scale and its reflection. */
static inline wbm_transform rigid_part(const wbm_transform *t) { return frame_of(t->position, t->y, t->x); }

/* Of a rigid transform. */
static inline wbm_transform inverted(const wbm_transform *t) {
    wbm_transform back = {{t->x.x, t->y.x, t->z.x}, {t->x.y, t->y.y, t->z.y}, {t->x.z, t->y.z, t->z.z}};
    back.position = times(turned(&back, t->position), -1);
    return back;
}

#define NO_BOUNDS ((wbm_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline wbm_bounds bounds_with(wbm_bounds box, wbm_vec3 point, double radius) {
    const wbm_vec3 reach = {radius, radius, radius}, low = minus(point, reach), high = plus(point, reach);
    return (wbm_bounds){{fmin(box.low.x, low.x), fmin(box.low.y, low.y), fmin(box.low.z, low.z)},
                        {fmax(box.high.x, high.x), fmax(box.high.y, high.y), fmax(box.high.z, high.z)}};
}

/* From the origin to the furthest corner. */
static inline double reach_of(wbm_bounds box) {
    return length_of(
        (wbm_vec3){fmax(-box.low.x, box.high.x), fmax(-box.low.y, box.high.y), fmax(-box.low.z, box.high.z)});
}

static inline double distance_to_bounds(wbm_vec3 point, wbm_bounds box) {
    const wbm_vec3 below = minus(box.low, point), above = minus(point, box.high);
    return length_of(
        (wbm_vec3){fmax(fmax(below.x, above.x), 0), fmax(fmax(below.y, above.y), 0), fmax(fmax(below.z, above.z), 0)});
}
