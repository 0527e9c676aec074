/* Whether a line passes through a triangle: the one test behind probes and rays. The corners come in the line's own
 * frame, in which it is the Y axis. Triangles that share an edge compute the same products for it, with the sign
 * turned, so no line slips between them. */
#pragma once

#include "base/maths/vector.h"

/* Metres: the vertex grid may have moved a rim this far from where it was asked to be. */
#define WBM_RIM_TOLERANCE (1 / WBM_GRID_STEPS_PER_METRE)

/* Twice the area that the line makes with the edge opposite each corner: all positive within a triangle that faces +Y.
 */
static inline void wbm_triangle_areas(const wbm_vec3 corners[3], double areas[3]) {
    areas[0] = corners[1].z * corners[2].x - corners[1].x * corners[2].z;
    areas[1] = corners[2].z * corners[0].x - corners[2].x * corners[0].z;
    areas[2] = corners[0].z * corners[1].x - corners[0].x * corners[1].z;
}

static inline wbm_vec3 wbm_weighted(const wbm_vec3 corners[3], const double weights[3]) {
    return wbm_along(wbm_along(corners[0], wbm_sub(corners[1], corners[0]), weights[1]),
                     wbm_sub(corners[2], corners[0]), weights[2]);
}

/* Gives the corners' weights where the line passes through the triangle, or with `grazing` within the rim's tolerance
 * of it, measured in the triangle's plane. */
bool wbm_triangle_pierced(const wbm_vec3 corners[3], bool grazing, double weights[3]);
