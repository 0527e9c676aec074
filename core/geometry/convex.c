/* Sutherland-Hodgman clipping: a convex polygon is cut by one half-plane at a time, which adds at most one corner. */
#include "geometry/convex.h"

static inline void keep_into(const wbm_convex *polygon, const double *values, wbm_convex *kept) {
    const size_t count = polygon->count;
    wbm_xz *out = kept->corners;
    for (size_t i = 0; i < count && out + 2 <= kept->corners + WBM_MAX_CONVEX; i++) {
        const size_t next = i + 1 < count ? i + 1 : 0;
        const double value = values[i], beyond = values[next];
        *out = polygon->corners[i];
        out += value >= 0;
        if (value * beyond < 0)
            *out++ = wbm_xz_between(polygon->corners[i], polygon->corners[next], value / (value - beyond));
    }
    kept->count = (size_t)(out - kept->corners);
}

void wbm_convex_keep(wbm_convex *polygon, const double *values) {
    const wbm_convex old = *polygon;
    keep_into(&old, values, polygon);
}

const wbm_convex *wbm_convex_left_of(const wbm_convex *polygon, wbm_xz from, wbm_xz to, wbm_convex room[2]) {
    const wbm_xz side = wbm_xz_sub(to, from);
    double values[WBM_MAX_CONVEX], least = 0;
    for (size_t k = 0; k < polygon->count; k++) {
        values[k] = wbm_xz_cross(wbm_xz_sub(polygon->corners[k], from), side);
        least = wbm_min(least, values[k]);
    }
    if (least == 0) return polygon;
    wbm_convex *kept = &room[polygon == room];
    keep_into(polygon, values, kept);
    return kept;
}

void wbm_convex_clip(wbm_convex *polygon, const wbm_xz *corners, size_t count) {
    wbm_convex room[2];
    const wbm_convex *clipped = polygon;
    for (size_t i = 0; i < count && clipped->count; i++)
        clipped = wbm_convex_left_of(clipped, corners[i], corners[i + 1 < count ? i + 1 : 0], room);
    polygon->count = clipped->count;
    for (size_t i = 0; i < clipped->count; i++) polygon->corners[i] = clipped->corners[i];
}

static bool has_separating_side(const wbm_convex *own, const wbm_convex *other, double tolerance) {
    for (size_t i = 0; i < own->count; i++) {
        const wbm_xz side = wbm_xz_sub(own->corners[i + 1 < own->count ? i + 1 : 0], own->corners[i]);
        double deepest = -INFINITY;
        for (size_t k = 0; k < other->count; k++)
            deepest = wbm_max(deepest, -wbm_xz_cross(side, wbm_xz_sub(other->corners[k], own->corners[i])));
        if (deepest < tolerance * wbm_xz_length(side)) return true;
    }
    return false;
}

bool wbm_convex_overlap(const wbm_convex *a, const wbm_convex *b, double tolerance) {
    return !has_separating_side(a, b, tolerance) && !has_separating_side(b, a, tolerance);
}
