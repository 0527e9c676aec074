/* What a transform does to volumes. */
#pragma once

#include "base/maths/vector.h"

static inline double wbm_transform_determinant(const wbm_transform *transform) {
    return wbm_dot(wbm_cross(transform->x, transform->y), transform->z);
}

static inline bool wbm_transform_reflects(const wbm_transform *transform) {
    return wbm_transform_determinant(transform) < 0;
}
