/* Simple polygons, as the shapes of a cross-section are. They are small, so every side is tried against every
 * corner. They are triangulated by ear clipping, which always finds an ear in a simple polygon (the two ears
 * theorem). An ear that is thinner than the finest detail is taken only when there is no better one, since it would
 * not survive the vertex grid. */
#include "geometry/polygon.h"

#include "base/assert.h"

/* Metres: sides nearer than this touch. */
#define TOUCHING 1e-7

double wbm_polygon_area(const wbm_uh *points, size_t count) {
    double twice = 0;
    for (size_t i = 2; i < count; i++)
        twice += wbm_uh_turn(wbm_uh_sub(points[i - 1], points[0]), wbm_uh_sub(points[i], points[0]));
    return twice / 2;
}

void wbm_polygon_reverse(wbm_uh *points, size_t count) {
    for (size_t i = 0; i < count / 2; i++) {
        const wbm_uh swapped = points[i];
        points[i] = points[count - 1 - i];
        points[count - 1 - i] = swapped;
    }
}

static double side_of(wbm_uh a, wbm_uh b, wbm_uh p) { return wbm_uh_turn(wbm_uh_sub(b, a), wbm_uh_sub(p, a)); }

static double distance_to_side(wbm_uh a, wbm_uh b, wbm_uh p) {
    const wbm_uh side = wbm_uh_sub(b, a), to = wbm_uh_sub(p, a);
    const double squared = side.u * side.u + side.h * side.h;
    const double t = squared > 0 ? wbm_clamp((to.u * side.u + to.h * side.h) / squared, 0, 1) : 0;
    return wbm_uh_distance(wbm_uh_along(a, side, t), p);
}

/* From side `i` to the nearest corner that is not one of its ends. */
static double clearance_of(const wbm_uh *points, size_t count, size_t i) {
    const wbm_uh a = points[i], b = points[(i + 1) % count];
    double least = INFINITY;
    for (size_t k = 0; k < count; k++) {
        if (wbm_uh_equal(points[k], a) && (k == i || (k + 1) % count == i)) continue;
        if (k != (i + 1) % count) least = wbm_min(least, distance_to_side(a, b, points[k]));
    }
    return least;
}

bool wbm_polygon_is_simple(const wbm_uh *points, size_t count, size_t *crossing) {
    for (size_t i = 0; i < count; i++) {
        const wbm_uh a = points[i], b = points[(i + 1) % count];
        *crossing = i;
        if (clearance_of(points, count, i) < TOUCHING) return false;
        for (size_t k = i + 2; k < count; k++) {
            const wbm_uh c = points[k], d = points[(k + 1) % count];
            const double margin = TOUCHING * TOUCHING;
            if (side_of(a, b, c) * side_of(a, b, d) < -margin && side_of(c, d, a) * side_of(c, d, b) < -margin)
                return false;
        }
    }
    return true;
}

double wbm_polygon_thinnest(const wbm_uh *points, size_t count) {
    double least = INFINITY;
    for (size_t i = 0; i < count; i++) least = wbm_min(least, clearance_of(points, count, i));
    return least;
}

/* How well corner `at` would do as the next ear: the least of its height and of the other corners' distances from the
 * diagonal, which keeps corners that lie in a line from ending up in one triangle. Negative if it is no ear.
 * It gives up once it falls to `to_beat`. */
static double ear_margin(const wbm_uh *points, const uint16_t *ring, size_t count, size_t at, double to_beat) {
    const wbm_uh a = points[ring[(at + count - 1) % count]], b = points[ring[at]], c = points[ring[(at + 1) % count]];
    const double longest = wbm_max(wbm_uh_distance(a, c), wbm_max(wbm_uh_distance(a, b), wbm_uh_distance(b, c)));
    double margin = side_of(a, b, c) / (longest + TOUCHING);
    for (size_t k = 2; k + 1 < count && margin > wbm_max(to_beat, 0); k++) {
        const wbm_uh p = points[ring[(at + k) % count]];
        if (side_of(a, b, p) >= 0 && side_of(b, c, p) >= 0 && side_of(c, a, p) >= 0) return -1;
        margin = wbm_min(margin, distance_to_side(a, c, p));
    }
    return margin;
}

void wbm_polygon_triangulate(const wbm_uh *points, size_t count, uint16_t (*triangles)[3]) {
    WBM_ASSERT(count <= WBM_MAX_POLYGON_CORNERS);
    uint16_t ring[WBM_MAX_POLYGON_CORNERS];
    for (size_t i = 0; i < count; i++) ring[i] = (uint16_t)i;
    for (; count >= 3; count--) {
        size_t best = 0;
        double best_margin = -INFINITY;
        for (size_t at = 0; at < count && best_margin < WBM_FINEST_DETAIL; at++) {
            const double margin = ear_margin(points, ring, count, at, best_margin);
            if (margin <= best_margin) continue;
            best = at;
            best_margin = margin;
        }
        for (size_t k = 0; k < 3; k++) (*triangles)[k] = ring[(best + count - 1 + k) % count];
        triangles++;
        for (size_t at = best; at + 1 < count; at++) ring[at] = ring[at + 1];
    }
}
