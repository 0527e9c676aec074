/* The little geometry that placing a camera takes. */
#pragma once

#include "wayberm/base.h"

#include <math.h>

#define DEGREE (3.14159265358979323846 / 180)

static inline double within(double value, double low, double high) { return fmin(fmax(value, low), high); }

static inline wbm_vec3 moved(wbm_vec3 from, wbm_vec3 direction, double distance) {
    return (wbm_vec3){from.x + direction.x * distance, from.y + direction.y * distance,
                      from.z + direction.z * distance};
}

static inline wbm_vec3 way_to(wbm_vec3 from, wbm_vec3 to) { return moved(to, from, -1); }
static inline double along(wbm_vec3 way, wbm_vec3 axis) { return way.x * axis.x + way.y * axis.y + way.z * axis.z; }

static inline double distance_to(wbm_vec3 from, wbm_vec3 to) {
    const wbm_vec3 way = way_to(from, to);
    return sqrt(along(way, way));
}

/* In degrees: a yaw of 0 is east and 90 north, and a positive pitch looks up. */
static inline wbm_vec3 direction_of(double yaw, double pitch) {
    return wbm_transform_make((wbm_vec3){0}, (wbm_vec3){0, yaw, pitch}, (wbm_vec3){1, 1, 1}).x;
}
