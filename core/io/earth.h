/* From degrees on the Earth to metres on the ground. */
#pragma once

#include "base/maths.h"
#include "wayberm/base.h"

/* The length of a degree of longitude (x) and of latitude (z), on the WGS 84 ellipsoid. */
static inline wbm_xz wbm_metres_per_degree(double latitude) {
    const double radius = 6378137, eccentricity_squared = 6.69437999014e-3;
    const wbm_sincos turn = wbm_sincos_of_degrees(latitude);
    const double squeeze = 1 - eccentricity_squared * turn.sin * turn.sin, across = wbm_radians(radius) / sqrt(squeeze);
    return (wbm_xz){across * turn.cos, across * (1 - eccentricity_squared) / squeeze};
}
