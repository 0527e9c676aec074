/* Evaluates and fits clothoids (Euler spirals).
 *
 * A place on one is the integral of its direction, taken by Gauss-Legendre quadrature over steps that turn little,
 * with the project's own sine and cosine. To join two poses (G1 Hermite interpolation), the curve is scaled to
 * length 1, which leaves one unknown: how its curvature is shared between its halves. The secant method finds the
 * share that ends it on the chord. To match the curvatures as well (G2), a short clothoid is added at each end. */
#include "road/alignment/clothoid.h"

#include "base/maths/short_vectors.h"

/* Of a fit's end from its target, and of a jump in curvature, on a curve of length 1. */
#define FIT_TOLERANCE 1e-11
#define JUMP_TOLERANCE 1e-7
#define FIT_ROUNDS 40
/* A fit may be this many times as long as its chord. */
#define LONGEST_DETOUR 20.0
#define MOST_STEPS 4096

/* The cosines and the sines of two small angles. */
static inline void small_directions(wbm_double2 angles, wbm_double2 *x, wbm_double2 *z) {
    const wbm_double2 a = angles * angles;
    *x = 1 + a * (-1. / 2 +
                  a * (1. / 24 + a * (-1. / 720 + a * (1. / 40320 + a * (-1. / 3628800 + a * (1. / 479001600))))));
    *z = angles * (1 + a * (-1. / 6 + a * (1. / 120 + a * (-1. / 5040 + a * (1. / 362880 + a * (-1. / 39916800))))));
}

wbm_clothoid_end wbm_clothoid_step(double curvature, double sharpness, double length) {
    if (curvature == 0 && sharpness == 0) return (wbm_clothoid_end){{length, 0}, {1, 0}};
    /* Five-point Gauss-Legendre quadrature over 0 to 1, two places at a time. The sixth is the end. */
    static const wbm_double2 places[] = {
        {0.046910077030668004, 0.23076534494715845}, {0.5, 0.7692346550528415}, {0.953089922969332, 1}};
    static const double weights[] = {0.11846344252809454, 0.23931433524968324, 0.28444444444444444, 0.23931433524968324,
                                     0.11846344252809454};
    wbm_double2 x[3], z[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        const wbm_double2 distances = places[i] * length;
        small_directions(distances * (curvature + sharpness * distances / 2), &x[i], &z[i]);
    }
    wbm_xz mean = {0, 0};
#pragma GCC unroll 5
    for (int i = 0; i < 5; i++) mean = wbm_xz_along(mean, (wbm_xz){x[i / 2][i % 2], z[i / 2][i % 2]}, weights[i]);
    return (wbm_clothoid_end){wbm_xz_scale(mean, length), {x[2][1], z[2][1]}};
}

wbm_pose wbm_clothoid_at(const wbm_clothoid *clothoid, double distance) {
    const double first = clothoid->start.curvature, last = first + clothoid->sharpness * distance;
    const int steps =
        1 + (int)wbm_min(wbm_max(fabs(first), fabs(last)) * distance / WBM_CLOTHOID_STEP_TURN, MOST_STEPS);
    wbm_xz offset = {0, 0}, direction = wbm_direction_of(clothoid->start.heading);
    for (int i = 0; i < steps; i++) {
        const wbm_clothoid_end step =
            wbm_clothoid_step(wbm_lerp(first, last, (double)i / steps), clothoid->sharpness, distance / steps);
        offset = wbm_xz_add(offset, wbm_turned(step.offset, direction));
        direction = wbm_turned(step.direction, direction);
    }
    return (wbm_pose){wbm_xz_add(clothoid->start.place, offset),
                      clothoid->start.heading + distance * (first + last) / 2, last};
}

/* A curve of length 1 that should end on the east axis. `bow` moves curvature from its second half to its first. */
typedef struct trial {
    double heading, turn, bow;
    size_t count;    /* Of clothoids: 1, or 3 to meet the next two. */
    double ends[2];  /* Curvatures. */
    double eases[2]; /* The lengths of the first and the last clothoid. */
    wbm_clothoid parts[3];
    wbm_xz reach;
} trial;

static void trace(trial *curve) {
    double curvatures[4] = {curve->turn + curve->bow, curve->turn - curve->bow}, lengths[3] = {1};
    if (curve->count == 3) {
        const double first = curve->eases[0], last = curve->eases[1];
        const double rest = curve->turn - (curve->ends[0] * first + curve->ends[1] * last) / 2;
        curvatures[0] = curve->ends[0];
        curvatures[1] = (rest + curve->bow / 2) / (1 - last);
        curvatures[2] = (rest - curve->bow / 2) / (1 - first);
        curvatures[3] = curve->ends[1];
        lengths[0] = first;
        lengths[1] = 1 - first - last;
        lengths[2] = last;
    }
    wbm_pose pose = {.heading = curve->heading, .curvature = curvatures[0]};
    for (size_t i = 0; i < curve->count; i++) {
        curve->parts[i] = (wbm_clothoid){pose, (curvatures[i + 1] - curvatures[i]) / lengths[i], lengths[i]};
        pose = wbm_clothoid_at(&curve->parts[i], lengths[i]);
    }
    curve->reach = pose.place;
}

/* Finds the bow by the secant method. */
static bool aim(trial *curve) {
    trace(curve);
    double step = -6 * curve->reach.z;
    for (int round = 0; round < FIT_ROUNDS && fabs(curve->reach.z) > FIT_TOLERANCE; round++) {
        const double miss = curve->reach.z;
        curve->bow += step;
        trace(curve);
        if (curve->reach.z == miss) break;
        step = wbm_clamp(step * curve->reach.z / (miss - curve->reach.z), -2, 2);
    }
    return fabs(curve->reach.z) <= FIT_TOLERANCE && curve->reach.x > 1 / LONGEST_DETOUR;
}

static trial fit_headings(wbm_pose from, wbm_pose to, double chord_heading) {
    const double first = wbm_wrapped(from.heading - chord_heading);
    double last = wbm_wrapped(to.heading - chord_heading);
    /* Two headings that both point back would make a circle with no bound; an S does not. */
    if (fabs(last - first) > 1.7 * WBM_PI) last -= copysign(2 * WBM_PI, last);
    trial curve = {.heading = first, .turn = last - first, .bow = -3 * (first + last), .count = 1};
    if (!aim(&curve)) {
        curve = (trial){.count = 1};
        trace(&curve);
    }
    return curve;
}

static wbm_clothoid place_part(const trial *curve, size_t i, wbm_xz origin, wbm_xz chord, double chord_heading) {
    const wbm_clothoid *part = &curve->parts[i];
    const double length = wbm_xz_length(chord) / curve->reach.x;
    const wbm_pose start = {wbm_xz_along(origin, wbm_turned(part->start.place, chord), 1 / curve->reach.x),
                            chord_heading + part->start.heading, part->start.curvature / length};
    return (wbm_clothoid){start, part->sharpness / (length * length), part->length * length};
}

wbm_clothoid wbm_clothoid_fit(wbm_pose from, wbm_pose to) {
    const wbm_xz chord = wbm_xz_sub(to.place, from.place);
    const double heading = wbm_heading_of(chord);
    const trial curve = fit_headings(from, to, heading);
    return place_part(&curve, 0, from.place, chord, heading);
}

/* The curvatures scale with the length, which depends on them in turn: so it goes round until the length settles. */
static bool fit_curvatures(trial *curve, const double curvatures[2], double chord) {
    const double jumps[2] = {fabs(curvatures[0] * chord / curve->reach.x - (curve->turn + curve->bow)),
                             fabs(curvatures[1] * chord / curve->reach.x - (curve->turn - curve->bow))};
    if (jumps[0] + jumps[1] < JUMP_TOLERANCE) return true;
    trial eased = *curve;
    eased.count = 3;
    /* A large jump is eased out over a short way, before it can throw the curve wide. */
    for (int end = 0; end < 2; end++) eased.eases[end] = 1 / (4 + 2 * jumps[end]);
    for (int round = 0; round < FIT_ROUNDS; round++) {
        const double reach = eased.reach.x;
        for (int end = 0; end < 2; end++) eased.ends[end] = curvatures[end] * chord / reach;
        if (!aim(&eased)) return false;
        if (fabs(eased.reach.x - reach) < JUMP_TOLERANCE) {
            *curve = eased;
            return true;
        }
    }
    return false;
}

bool wbm_clothoids_join(wbm_arena *arena, wbm_clothoids *list, wbm_pose from, wbm_pose to) {
    const wbm_xz chord = wbm_xz_sub(to.place, from.place);
    const double heading = wbm_heading_of(chord);
    trial curve = fit_headings(from, to, heading);
    const bool is_smooth = fit_curvatures(&curve, (double[]){from.curvature, to.curvature}, wbm_xz_length(chord));
    for (size_t i = 0; i < curve.count; i++) WBM_APPEND(arena, list, place_part(&curve, i, from.place, chord, heading));
    return is_smooth;
}
