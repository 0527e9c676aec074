/* A watertight test of a line against a triangle, by the signs of three edge functions in the line's own frame. A
 * line that only grazes the triangle is moved onto its nearest edge. */
#include "geometry/triangle.h"

#define TOLERANCE_SQUARED (WBM_RIM_TOLERANCE * WBM_RIM_TOLERANCE)

/* Moves weights that name a point outside the triangle onto an edge, if one is near enough. */
static bool pull_onto_edge(const wbm_vec3 corners[3], double weights[3]) {
    const wbm_vec3 point = wbm_weighted(corners, weights);
    for (int i = 0; i < 3; i++) {
        if (weights[i] >= 0) continue;
        const int from = (i + 1) % 3, to = (i + 2) % 3;
        const wbm_vec3 edge = wbm_sub(corners[to], corners[from]), offset = wbm_sub(point, corners[from]);
        const double t = wbm_clamp(wbm_dot(offset, edge) / wbm_dot(edge, edge), 0, 1);
        const wbm_vec3 gap = wbm_along(offset, edge, -t);
        if (wbm_dot(gap, gap) > TOLERANCE_SQUARED) continue;
        weights[i] = 0;
        weights[from] = 1 - t;
        weights[to] = t;
        return true;
    }
    return false;
}

bool wbm_triangle_pierced(const wbm_vec3 corners[3], bool grazing, double weights[3]) {
    double areas[3];
    wbm_triangle_areas(corners, areas);
    const double whole = areas[0] + areas[1] + areas[2];
    bool is_outside = false;
    for (int i = 0; i < 3; i++) {
        if (areas[i] * whole >= 0) continue;
        const wbm_xz edge = wbm_xz_of(wbm_sub(corners[(i + 1) % 3], corners[(i + 2) % 3]));
        if (!grazing || areas[i] * areas[i] > TOLERANCE_SQUARED * wbm_xz_dot(edge, edge)) return false;
        is_outside = true;
    }
    if (whole == 0) return false;
    for (int i = 0; i < 3; i++) weights[i] = areas[i] / whole;
    /* The areas of a triangle that is seen edge on are only rounding, and may name any of its points. */
    const wbm_xz miss = wbm_xz_of(wbm_weighted(corners, weights));
    return wbm_xz_dot(miss, miss) <= TOLERANCE_SQUARED && (!is_outside || pull_onto_edge(corners, weights));
}
