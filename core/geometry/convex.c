/* Sutherland-Hodgman clipping: a convex polygon is cut by one half-plane at a time, which adds at most one corner. */
#include "geometry/convex.h"

static inline void keep_into(const wbm_convex *polygon, const double *values, wbm_convex *kept) {
    size_t count = 0;
    for (size_t i = 0; i < polygon->count && count + 2 <= WBM_MAX_CONVEX; i++) {
        const size_t next = i + 1 < polygon->count ? i + 1 : 0;
        if (values[i] >= 0) kept->corners[count++] = polygon->corners[i];
        if (values[i] * values[next] >= 0) continue;
        const double share = values[i] / (values[i] - values[next]);
        kept->corners[count++] = wbm_xz_between(polygon->corners[i], polygon->corners[next], share);
    }
    kept->count = count;
}

void wbm_convex_keep(wbm_convex *polygon, const double *values) {
    const wbm_convex old = *polygon;
    keep_into(&old, values, polygon);
}

const wbm_convex *wbm_convex_clipped(const wbm_convex *polygon, const wbm_xz *corners, size_t count,
                                     wbm_convex room[2]) {
    for (size_t i = 0; i < count && polygon->count; i++) {
        const wbm_xz side = wbm_xz_sub(corners[i + 1 < count ? i + 1 : 0], corners[i]);
        double values[WBM_MAX_CONVEX], least = 0, most = -INFINITY;
        for (size_t k = 0; k < polygon->count; k++) {
            values[k] = -wbm_xz_cross(side, wbm_xz_sub(polygon->corners[k], corners[i]));
            least = wbm_min(least, values[k]);
            most = wbm_max(most, values[k]);
        }
        if (least == 0) continue;
        wbm_convex *kept = &room[polygon == room];
        kept->count = 0;
        if (most >= 0) keep_into(polygon, values, kept);
        polygon = kept;
    }
    return polygon;
}

void wbm_convex_clip(wbm_convex *polygon, const wbm_xz *corners, size_t count) {
    wbm_convex room[2];
    const wbm_convex *clipped = wbm_convex_clipped(polygon, corners, count, room);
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
