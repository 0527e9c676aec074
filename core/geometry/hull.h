/* Convex bodies in space: a moving box against one, and the top of one. */
#pragma once

#include "base/maths/vector.h"

typedef enum wbm_hull_kind { WBM_HULL_BOX, WBM_HULL_CYLINDER, WBM_HULL_TRIANGLE } wbm_hull_kind;

typedef struct wbm_hull {
    wbm_hull_kind kind;
    union {
        /* From its middle, with axes that reach to its faces and may be sheared. A cylinder stands along `y`. */
        wbm_transform frame;
        wbm_vec3 corners[3];
    };
} wbm_hull;

typedef struct wbm_hull_touch {
    double share; /* Of the motion. */
    double depth; /* Of an overlap at the start; else 0. */
    wbm_vec3 normal;
    wbm_bounds patch; /* Round where they touch. */
} wbm_hull_touch;

/* Whether `box`, which is a hull's frame, touches the hull on its way. The normal points to the box. */
bool wbm_hull_sweep(const wbm_hull *hull, const wbm_transform *box, wbm_vec3 motion, wbm_hull_touch *touch);

/* The rows of the matrix that takes an offset from a frame's origin into its own axes. False if the frame is flat. */
bool wbm_transform_inverse_rows(const wbm_transform *frame, wbm_vec3 rows[3]);

/* Where a line that falls through `place` enters a box or a cylinder. False if it misses. */
bool wbm_hull_top(const wbm_hull *hull, wbm_xz place, double *height, wbm_vec3 *normal);

/* The distance from a place to the furthest corner of an area. */
static inline double wbm_area_reach(wbm_area area, wbm_xz from) {
    return wbm_xz_length(
        (wbm_xz){wbm_max(from.x - area.x0, area.x1 - from.x), wbm_max(from.z - area.z0, area.z1 - from.z)});
}
