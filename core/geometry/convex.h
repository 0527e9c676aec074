/* Small convex polygons on the ground. They run counter-clockwise seen from above, so their inside is on the left. */
#pragma once

#include "base/maths/vector.h"

#define WBM_MAX_CONVEX 12

typedef struct wbm_convex {
    wbm_xz corners[WBM_MAX_CONVEX];
    size_t count;
} wbm_convex;

/* Keeps the part where a linear function, given at each corner, is not below 0. */
void wbm_convex_keep(wbm_convex *polygon, const double *values);

/* Keeps the part that lies within other corners. */
void wbm_convex_clip(wbm_convex *polygon, const wbm_xz *corners, size_t count);

/* The part to the left of a line, with no copying: gives `polygon` if that is all of it, and else one of `room`. */
const wbm_convex *wbm_convex_left_of(const wbm_convex *polygon, wbm_xz from, wbm_xz to, wbm_convex room[2]);

/* Whether neither has a side that keeps the other out, to within `tolerance` metres (the separating axis test). */
bool wbm_convex_overlap(const wbm_convex *a, const wbm_convex *b, double tolerance);

static inline double wbm_convex_area(const wbm_xz *corners, size_t count) {
    double twice = 0;
    for (size_t i = 2; i < count; i++)
        twice += wbm_xz_cross(wbm_xz_sub(corners[i], corners[0]), wbm_xz_sub(corners[i - 1], corners[0]));
    return twice / 2;
}

/* Where the line through `a` and `b` meets that through `c` and `d`, as shares of the way along each. False if they are
 * parallel. */
static inline bool wbm_lines_meet(wbm_xz a, wbm_xz b, wbm_xz c, wbm_xz d, double shares[2]) {
    const wbm_xz first = wbm_xz_sub(b, a), second = wbm_xz_sub(d, c), apart = wbm_xz_sub(c, a);
    const double turn = wbm_xz_cross(first, second);
    if (fabs(turn) < 1e-12) return false;
    shares[0] = wbm_xz_cross(apart, second) / turn;
    shares[1] = wbm_xz_cross(apart, first) / turn;
    return true;
}

/* The same for the segments themselves, with their ends. */
static inline bool wbm_segments_meet(wbm_xz a, wbm_xz b, wbm_xz c, wbm_xz d, double shares[2]) {
    const double half = 0.5 + 1e-7;
    return wbm_lines_meet(a, b, c, d, shares) && fabs(shares[0] - 0.5) <= half && fabs(shares[1] - 0.5) <= half;
}

static inline wbm_xz wbm_xz_between(wbm_xz a, wbm_xz b, double t) {
    return (wbm_xz){wbm_lerp(a.x, b.x, t), wbm_lerp(a.z, b.z, t)};
}

static inline wbm_xz wbm_nearest_on_segment(wbm_xz a, wbm_xz b, wbm_xz place) {
    return wbm_xz_between(a, b, wbm_xz_project(a, b, place));
}
