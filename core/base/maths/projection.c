/* Map projections, from the basic operations alone.
 *
 * The transverse Mercator projection is Krueger's. The ellipsoid is mapped to a sphere by the conformal latitude, the
 * sphere is projected in closed form, and a series in the complex position then makes the central meridian true to
 * length. Each series is a sum of sines, taken by Clenshaw's recurrence, with coefficients in the third flattening n.
 * Four terms leave an error under a micrometre within 1,000 km of the meridian. */
#include "wayberm/earth.h"

#include "base/error.h"
#include "base/maths/earth.h"

#define N (WBM_EARTH_FLATTENING / (2 - WBM_EARTH_FLATTENING))
#define N2 (N * N)
#define N3 (N2 * N)
#define N4 (N3 * N)
/* Of a sphere whose meridians are as long as the ellipsoid's. */
#define RECTIFYING_RADIUS (WBM_EARTH_RADIUS / (1 + N) * (1 + N2 / 4 + N4 / 64))
/* Radians from the meridian, far past WBM_MAX_EASTING. The series diverge beyond, so places there are held to it. */
#define MAX_ETA 2.0
/* Radians of northing: within a millimetre of the poles, which lie at infinity. */
#define MAX_MERCATOR_NORTHING 24.0

enum { TERMS = 4 };

static const double to_conformal[TERMS] = {-2 * N + 2 * N2 / 3 + 4 * N3 / 3 - 82 * N4 / 45,
                                           5 * N2 / 3 - 16 * N3 / 15 - 13 * N4 / 9, -26 * N3 / 15 + 34 * N4 / 21,
                                           1237 * N4 / 630};
static const double from_conformal[TERMS] = {2 * N - 2 * N2 / 3 - 2 * N3 + 116 * N4 / 45,
                                             7 * N2 / 3 - 8 * N3 / 5 - 227 * N4 / 45, 56 * N3 / 15 - 136 * N4 / 35,
                                             4279 * N4 / 630};
static const double from_sphere[TERMS] = {N / 2 - 2 * N2 / 3 + 5 * N3 / 16 + 41 * N4 / 180,
                                          13 * N2 / 48 - 3 * N3 / 5 + 557 * N4 / 1440, 61 * N3 / 240 - 103 * N4 / 140,
                                          49561 * N4 / 161280};
static const double to_sphere[TERMS] = {-N / 2 + 2 * N2 / 3 - 37 * N3 / 96 + N4 / 360,
                                        -N2 / 48 - N3 / 15 + 437 * N4 / 1440, -17 * N3 / 480 + 37 * N4 / 840,
                                        -4397 * N4 / 161280};

/* The complex number xi + i eta: a northing and an easting, in radians. */
typedef struct zeta {
    double xi, eta;
} zeta;

static zeta times(zeta a, zeta b) { return (zeta){a.xi * b.xi - a.eta * b.eta, a.xi * b.eta + a.eta * b.xi}; }

/* The sum of z and each terms[k - 1] * sin(2 k z). */
static zeta add_sines(const double terms[TERMS], zeta z) {
    const wbm_sincos turn = wbm_sincos_of(2 * z.xi);
    const double growth = z.eta != 0 ? wbm_exp(2 * z.eta) : 1;
    const double sinh = (growth - 1 / growth) / 2, cosh = (growth + 1 / growth) / 2;
    const zeta twice_cosine = {2 * turn.cos * cosh, -2 * turn.sin * sinh};
    zeta sum = {0}, last = {0};
    for (int k = TERMS; k-- > 0;) {
        const zeta product = times(twice_cosine, sum), next = {product.xi - last.xi + terms[k], product.eta - last.eta};
        last = sum;
        sum = next;
    }
    sum = times(sum, (zeta){turn.sin * cosh, turn.cos * sinh});
    return (zeta){z.xi + sum.xi, z.eta + sum.eta};
}

/* The inverse of the hyperbolic tangent, held within a limit. */
static double artanh(double x, double limit) {
    return fabs(x) < 1 ? wbm_clamp(wbm_ln((1 + x) / (1 - x)) / 2, -limit, limit) : copysign(limit, x);
}

static double sinh_of(double x, double limit) {
    const double growth = wbm_exp(wbm_clamp(x, -limit, limit));
    return (growth - 1 / growth) / 2;
}

/* The longitude is measured from the central meridian. */
static zeta transverse_mercator(double latitude, double longitude) {
    const wbm_sincos conformal = wbm_sincos_of(add_sines(to_conformal, (zeta){wbm_radians(latitude)}).xi);
    const wbm_sincos east = wbm_sincos_of_degrees(longitude);
    return add_sines(from_sphere, (zeta){wbm_atan2(conformal.sin, conformal.cos * east.cos),
                                         artanh(conformal.cos * east.sin, MAX_ETA)});
}

static wbm_coordinates inverse_transverse_mercator(zeta z) {
    z = add_sines(to_sphere, (zeta){z.xi, wbm_clamp(z.eta, -MAX_ETA, MAX_ETA)});
    const wbm_sincos north = wbm_sincos_of(z.xi);
    const double east = sinh_of(z.eta, MAX_ETA);
    const double conformal = wbm_atan2(north.sin, sqrt(east * east + north.cos * north.cos));
    return (wbm_coordinates){wbm_degrees(add_sines(from_conformal, (zeta){conformal}).xi),
                             wbm_degrees(wbm_atan2(east, north.cos))};
}

static double mercator_northing(double latitude) {
    return artanh(wbm_sincos_of_degrees(latitude).sin, MAX_MERCATOR_NORTHING);
}

/* At scale 1, from the origin. */
static wbm_xz offset_of(const wbm_map_projection *projection, double latitude, double east) {
    const double from = projection->origin.latitude;
    if (projection->kind == WBM_PROJECTION_TRANSVERSE_MERCATOR) {
        const zeta z = transverse_mercator(latitude, east);
        return (wbm_xz){RECTIFYING_RADIUS * z.eta, RECTIFYING_RADIUS * (transverse_mercator(from, 0).xi - z.xi)};
    }
    if (projection->kind == WBM_PROJECTION_WEB_MERCATOR) {
        return (wbm_xz){WBM_EARTH_RADIUS * wbm_radians(east),
                        WBM_EARTH_RADIUS * (mercator_northing(from) - mercator_northing(latitude))};
    }
    const wbm_xz degree = projection->kind == WBM_PROJECTION_DEGREES ? (wbm_xz){1, 1} : wbm_metres_per_degree(from);
    return (wbm_xz){east * degree.x, (from - latitude) * degree.z};
}

/* The longitude is measured from the origin's. */
static wbm_coordinates coordinates_of(const wbm_map_projection *projection, wbm_xz offset) {
    const double from = projection->origin.latitude;
    if (projection->kind == WBM_PROJECTION_TRANSVERSE_MERCATOR) {
        return inverse_transverse_mercator(
            (zeta){transverse_mercator(from, 0).xi - offset.z / RECTIFYING_RADIUS, offset.x / RECTIFYING_RADIUS});
    }
    if (projection->kind == WBM_PROJECTION_WEB_MERCATOR) {
        const double tangent = sinh_of(mercator_northing(from) - offset.z / WBM_EARTH_RADIUS, MAX_MERCATOR_NORTHING);
        return (wbm_coordinates){wbm_degrees(wbm_atan2(tangent, 1)), wbm_degrees(offset.x / WBM_EARTH_RADIUS)};
    }
    const wbm_xz degree = projection->kind == WBM_PROJECTION_DEGREES ? (wbm_xz){1, 1} : wbm_metres_per_degree(from);
    return (wbm_coordinates){from - offset.z / degree.z, degree.x > 0 ? offset.x / degree.x : 0};
}

wbm_map_projection wbm_projection_utm(int zone, bool is_southern) {
    return (wbm_map_projection){
        WBM_PROJECTION_TRANSVERSE_MERCATOR, {0, 6.0 * zone - 183}, 0.9996, 5e5, is_southern * 1e7};
}

wbm_xz wbm_project(const wbm_map_projection *projection, wbm_coordinates coordinates) {
    const double meridian = projection->origin.longitude, scale = wbm_nonzero_or(projection->scale, 1);
    const double east = wbm_longitude_near(coordinates.longitude, meridian) - meridian;
    const wbm_xz offset = offset_of(projection, coordinates.latitude, east);
    return (wbm_xz){scale * offset.x + projection->false_easting, scale * offset.z - projection->false_northing};
}

wbm_coordinates wbm_unproject(const wbm_map_projection *projection, wbm_xz position) {
    const double scale = wbm_nonzero_or(projection->scale, 1);
    const wbm_coordinates found =
        coordinates_of(projection, (wbm_xz){(position.x - projection->false_easting) / scale,
                                            (position.z + projection->false_northing) / scale});
    return (wbm_coordinates){wbm_clamp(found.latitude, -90, 90),
                             wbm_longitude_near(fmod(found.longitude + projection->origin.longitude, 360), 0)};
}
