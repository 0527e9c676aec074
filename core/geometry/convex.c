/* Sutherland-Hodgman clipping: a convex polygon is cut by one half-plane at a time, which adds at most one corner. */
#include "geometry/convex.h"

void wbm_convex_keep(wbm_convex *polygon, const double *values) {
    const wbm_convex old = *polygon;
    polygon->count = 0;
    for (size_t i = 0; i < old.count && polygon->count + 2 <= WBM_MAX_CONVEX; i++) {
        const size_t next = i + 1 < old.count ? i + 1 : 0;
        if (values[i] >= 0) polygon->corners[polygon->count++] = old.corners[i];
        if (values[i] * values[next] >= 0) continue;
        const double share = values[i] / (values[i] - values[next]);
        polygon->corners[polygon->count++] = wbm_xz_between(old.corners[i], old.corners[next], share);
    }
}

void wbm_convex_clip(wbm_convex *polygon, const wbm_xz *corners, size_t count) {
    for (size_t i = 0; i < count && polygon->count; i++) {
        const wbm_xz side = wbm_xz_sub(corners[i + 1 < count ? i + 1 : 0], corners[i]);
        double values[WBM_MAX_CONVEX] = {0};
        bool is_cut = false;
        for (size_t k = 0; k < polygon->count; k++) {
            values[k] = -wbm_xz_cross(side, wbm_xz_sub(polygon->corners[k], corners[i]));
            is_cut |= values[k] < 0;
        }
        if (is_cut) wbm_convex_keep(polygon, values);
    }
}
