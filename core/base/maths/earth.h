/* The figure of the Earth. */
#pragma once

#include "base/maths/maths.h"
#include "wayberm/base.h"

/* WGS 84. */
#define WBM_EARTH_RADIUS 6378137.0
#define WBM_EARTH_FLATTENING (1 / 298.257223563)

/* The length of a degree of longitude (x) and of latitude (z). */
static inline wbm_xz wbm_metres_per_degree(double latitude) {
    const double eccentricity_squared = 6.69437999014e-3;
    const wbm_sincos turn = wbm_sincos_of_degrees(latitude);
    const double squeeze = 1 - eccentricity_squared * turn.sin * turn.sin;
    const double across = wbm_radians(WBM_EARTH_RADIUS) / sqrt(squeeze);
    return (wbm_xz){across * turn.cos, across * (1 - eccentricity_squared) / squeeze};
}

/* The same meridian, within half a turn of `near`. */
static inline double wbm_longitude_near(double longitude, double near) {
    return longitude + (longitude - near > 180 ? -360 : longitude - near < -180 ? 360 : 0);
}
