/* Rounds a kerb's corners by rolling a ball into each: from outside for a street corner, from inside for a tip. A ball
 * too large for the room shrinks, and in a sharp fork it stops where the two verges have room, which is the nose. */
#include "network/junction.h"

#include <string.h>

/* Radians: a smaller turn is no corner, between two roads' edges and within a loose curve; a larger
 * one than the third doubles back. */
#define LEAST_TURN 0.03
#define LEAST_LOOSE_TURN 0.4
#define NEEDLE_TURN 2.8
/* Metres: how far an arc's chords may stray from it, and the shortest side of a kerb. */
#define ARC_ERROR 0.025
#define SHORTEST_SIDE 0.08
#define SMALLEST_BALL 0.2
#define LARGEST_BALL 80.0
#define SHRINK 0.7
/* The share of its radius that a ball keeps clear of chords, which cut inside their curves. */
#define CLEAR_SHARE 0.97
/* Metres: how far along a fork its nose may lie. */
#define FURTHEST_NOSE 700.0
/* Metres: the longest side of a kerb, and of one along which a parking strip may have to close. */
#define LONGEST_SIDE (1.25 * WBM_RUNG_SPACING)
#define LONGEST_PARKED_SIDE 1.0

typedef struct rolling {
    const wbm_junction_work *work;
    wbm_kerb_points points; /* A corner that is still to round has `vertex` set. */
    bool closed;
} rolling;

/* A ball, and where it touches the kerb before and after a corner: on which side, and how far along that. */
typedef struct ball {
    double radius; /* Negative inside. */
    wbm_xz centre;
    size_t sides[2];
    double shares[2];
} ball;

static wbm_xz place_at(const rolling *roll, size_t i) { return roll->points.items[i].place; }
static wbm_xz run_of(const rolling *roll, size_t side) {
    return wbm_xz_sub(place_at(roll, side + 1), place_at(roll, side));
}

/* The sides of the ball's track: even ones run beside a side of the kerb, odd ones round the point after that. */
static wbm_xz track_point(const rolling *roll, size_t i, double radius) {
    const size_t side = i / 2;
    return wbm_xz_along(place_at(roll, side + i % 2), wbm_xz_right(wbm_xz_unit(run_of(roll, side))), radius);
}

/* Whether the kerb bends the ball's way between its two touches. Round a small island or junction, a ball that is too
 * large for a corner may come to rest on the far side, and its arc would replace nearly the whole kerb. */
static bool bends_round(const rolling *roll, const ball *found) {
    double turn = 0;
    for (size_t i = found->sides[0]; i < found->sides[1]; i++)
        turn += wbm_xz_turn(run_of(roll, i), run_of(roll, i + 1));
    return (found->radius > 0 ? turn : -turn) > -WBM_PI / 2;
}

static bool is_clear(const rolling *roll, const ball *found) {
    const double least = CLEAR_SHARE * fabs(found->radius);
    for (size_t i = 0; i + 1 < roll->points.count; i++) {
        const wbm_xz nearest = wbm_nearest_on_segment(place_at(roll, i), place_at(roll, i + 1), found->centre);
        const wbm_xz apart = wbm_xz_sub(nearest, found->centre);
        if (wbm_xz_dot(apart, apart) < least * least) return false;
    }
    return true;
}

/* How many sides lie within a distance before (0) or after (1) a point. */
static size_t sides_within(const rolling *roll, size_t corner, int after, double distance) {
    size_t count = 0;
    for (const size_t most = after ? roll->points.count - 1 - corner : corner; count < most && distance > 0; count++)
        distance -= wbm_xz_length(run_of(roll, after ? corner + count : corner - 1 - count));
    return count;
}

static bool roll_ball(const rolling *roll, size_t corner, double radius, double distance, ball *found) {
    const size_t before = 2 * sides_within(roll, corner, 0, distance) - 1,
                 after = 2 * sides_within(roll, corner, 1, distance) - 1;
    const size_t first = 2 * corner - 1 - before;
    wbm_xz *track = wbm_arena_alloc(roll->work->arena, before + after + 2, sizeof *track);
    for (size_t i = 0; i < before + after + 2; i++) track[i] = track_point(roll, first + i, radius);
    for (size_t sum = 0; sum + 1 < before + after; sum++) {
        for (size_t back = sum < after ? 0 : sum - after + 1; back <= sum && back < before; back++) {
            const size_t steps[2] = {before - 1 - back, before + 1 + sum - back};
            const wbm_xz *a = &track[steps[0]], *b = &track[steps[1]];
            double shares[2];
            if (!wbm_areas_touch(wbm_area_grown(wbm_area_between(a[0], a[1]), 1e-6), wbm_area_between(b[0], b[1])) ||
                !wbm_segments_meet(a[0], a[1], b[0], b[1], shares))
                continue;
            *found = (ball){radius, wbm_xz_between(a[0], a[1], shares[0])};
            for (int i = 0; i < 2; i++) {
                found->sides[i] = (first + steps[i]) / 2;
                found->shares[i] = (first + steps[i]) % 2 ? 1 : wbm_clamp(shares[i], 0, 1);
            }
            if (is_clear(roll, found) && bends_round(roll, found)) return true;
        }
    }
    return false;
}

static bool find_tip_ball(const rolling *roll, size_t corner, double turn, ball *found) {
    const double tangent = wbm_lerp(3, 0.8, wbm_min(turn / (WBM_PI / 2), 1));
    double radius = wbm_min(tangent / wbm_tan(wbm_min(turn, 3) / 2), LARGEST_BALL);
    for (int tries = 0; tries < 8 && radius >= SMALLEST_BALL; tries++, radius *= SHRINK) {
        if (roll_ball(roll, corner, -radius, 2 * tangent, found)) return true;
    }
    return false;
}

static bool find_corner_ball(const rolling *roll, size_t corner, double turn, ball *found) {
    const wbm_kerb_point *points = roll->points.items;
    const double verge =
        wbm_max(wbm_source_verge(&points[corner - 1].source), wbm_source_verge(&points[corner].source));
    const double asked = roll->work->meeting->style.radius, nose = wbm_max(1.12 * verge + 0.1, wbm_min(asked, 0.5));
    /* At any angle the curve is about as long as at a right angle. */
    const double half = wbm_tan(wbm_min(turn, 3.14) / 2), near = 1.5 * wbm_max(asked, nose) + 1;
    double radius = wbm_min(half > 1 ? asked / half : asked * wbm_max(1, 0.5 / half), LARGEST_BALL);
    for (int tries = 0; tries < 12 && radius > nose; tries++, radius *= SHRINK) {
        if (roll_ball(roll, corner, radius, near, found)) return true;
    }
    const double far = wbm_min(near + 4 * nose * wbm_max(half, 4), FURTHEST_NOSE);
    if (roll_ball(roll, corner, nose, far, found)) return true;
    radius = nose * SHRINK;
    for (int tries = 0; tries < 12 && radius >= SMALLEST_BALL; tries++, radius *= SHRINK) {
        if (!roll_ball(roll, corner, radius, far, found)) continue;
        /* The largest that fits would eat most of a narrow island. */
        ball smaller;
        if (roll_ball(roll, corner, wbm_max(SHRINK * radius, SMALLEST_BALL), far, &smaller)) *found = smaller;
        return true;
    }
    return false;
}

/* A point part of the way along a side, with what is left of that side. */
static wbm_kerb_point point_along(const wbm_kerb_point *from, double share) {
    wbm_kerb_point point = {wbm_xz_between(from[0].place, from[1].place, share), from->source};
    point.source.s[0] = wbm_lerp(from->source.s[0], from->source.s[1], share);
    return point;
}

static void lay_arc(rolling *roll, const ball *found) {
    const wbm_kerb_point *old = roll->points.items;
    wbm_kerb_point start = point_along(&old[found->sides[0]], found->shares[0]);
    const wbm_kerb_point end = point_along(&old[found->sides[1]], found->shares[1]);
    const wbm_xz from = wbm_xz_sub(start.place, found->centre), to = wbm_xz_sub(end.place, found->centre);
    double turn = wbm_xz_turn(from, to);
    if (turn * found->radius < 0 && fabs(turn) > 1) turn += copysign(2 * WBM_PI, found->radius);
    const double step = wbm_min(sqrt(8 * ARC_ERROR / fabs(found->radius)), 0.3);
    const size_t count = (size_t)wbm_max(1, ceil(fabs(turn) / step));
    const size_t kept = found->sides[0] + 1, rest = roll->points.count - found->sides[1] - 1;
    WBM_ARENA_RESERVE(roll->work->arena, &roll->points, count + 1);
    wbm_kerb_point *points = roll->points.items;
    memmove(points + kept + count + 1, points + found->sides[1] + 1, rest * sizeof *points);
    roll->points.count = kept + count + 1 + rest;
    points[kept - 1].source.s[1] = start.source.s[1] = start.source.s[0];
    start.source.is_loose = true;
    const double growth = wbm_xz_length(to) / wbm_xz_length(from) - 1;
    for (size_t i = 0; i < count; i++) {
        const double t = (double)i / (double)count;
        points[kept + i] = start;
        if (i)
            points[kept + i].place =
                wbm_xz_along(found->centre, wbm_turned(from, wbm_direction_of(t * turn)), 1 + t * growth);
    }
    points[kept + count] = end;
}

/* Closes a slit, or takes off a spike, that is too thin for any ball. Its neighbours become corners. */
static void cut_off(rolling *roll, size_t corner) {
    wbm_kerb_point *points = roll->points.items;
    memmove(points + corner, points + corner + 1, (--roll->points.count - corner) * sizeof *points);
    points[corner - 1].source.is_loose = true;
    points[corner - 1].vertex = points[corner].vertex = 1;
}

/* Takes out the points that stand too near the one before. The ends stay. */
static void thin_out(rolling *roll) {
    wbm_kerb_point *points = roll->points.items;
    size_t kept = 1;
    for (size_t i = 1; i < roll->points.count; i++) {
        const bool is_last = i + 1 == roll->points.count;
        if (wbm_xz_distance(points[kept - 1].place, points[i].place) >= SHORTEST_SIDE || (is_last && kept == 1)) {
            points[kept++] = points[i];
        } else if (is_last) {
            points[kept - 1] = points[i];
        } else {
            points[kept - 1].source = points[i].source;
            points[kept - 1].vertex |= points[i].vertex;
        }
    }
    roll->points.count = kept;
}

/* Starts a closed kerb in the middle of the side that lies opposite a point, so that a ball can roll either way. */
static void turn_away_from(rolling *roll, size_t point) {
    const size_t sides = roll->points.count - 1, far = (point + sides / 2) % sides;
    const wbm_kerb_point *old = roll->points.items;
    wbm_kerb_points turned = {0};
    WBM_ARENA_RESERVE(roll->work->arena, &turned, sides + 2);
    const wbm_kerb_point middle = point_along(&old[far], 0.5);
    turned.items[turned.count++] = middle;
    for (size_t i = 1; i <= sides; i++) turned.items[turned.count++] = old[(far + i) % sides];
    turned.items[sides].source.s[1] = middle.source.s[0];
    turned.items[turned.count++] = middle;
    roll->points = turned;
}

static double turn_at(const rolling *roll, size_t i) {
    return wbm_xz_turn(run_of(roll, i ? i - 1 : roll->points.count - 2), run_of(roll, i));
}

static void mark_corners(const rolling *roll) {
    wbm_kerb_point *points = roll->points.items;
    for (size_t i = !roll->closed; i + 1 < roll->points.count; i++) {
        const wbm_edge_source *a = &points[i ? i - 1 : roll->points.count - 2].source, *b = &points[i].source;
        const bool is_one_curve = a->is_loose == b->is_loose && a->ribbon == b->ribbon && a->side == b->side;
        points[i].vertex = fabs(turn_at(roll, i)) > (is_one_curve ? LEAST_LOOSE_TURN : LEAST_TURN);
    }
}

/* The sharpest street corner that is left, or else the sharpest tip. SIZE_MAX if there is none. */
static size_t next_corner(const rolling *roll) {
    size_t best = SIZE_MAX;
    double most = 0;
    for (size_t i = !roll->closed; i + 1 < roll->points.count; i++) {
        if (!roll->points.items[i].vertex) continue;
        const double turn = turn_at(roll, i), urgency = turn > 0 ? 4 + turn : -turn;
        if (urgency <= most || fabs(turn) < LEAST_TURN) continue;
        most = urgency;
        best = i;
    }
    return best;
}

/* Whether a closed kerb has no room left even for the smallest ball. */
static bool has_collapsed(const rolling *roll) {
    double area = 0;
    for (size_t i = 1; i + 1 < roll->points.count; i++)
        area += wbm_xz_cross(wbm_xz_sub(place_at(roll, i), place_at(roll, 0)), run_of(roll, i)) / 2;
    return fabs(area) < SMALLEST_BALL * SMALLEST_BALL;
}

void wbm_kerb_round(const wbm_junction_work *work, wbm_kerb *kerb) {
    rolling roll = {work, kerb->raw, !kerb->mouths[0]};
    roll.points.items = wbm_arena_copy(work->arena, kerb->raw.items, kerb->raw.count, sizeof(wbm_kerb_point));
    roll.points.capacity = roll.points.count;
    thin_out(&roll);
    if (roll.points.count > 2) mark_corners(&roll);
    for (size_t corner; (corner = next_corner(&roll)) != SIZE_MAX;) {
        const double turn = turn_at(&roll, corner);
        roll.points.items[corner].vertex = 0;
        if (roll.closed) {
            const size_t sides = roll.points.count - 1;
            turn_away_from(&roll, corner);
            corner = sides - sides / 2;
        }
        ball found;
        if (turn > 0 ? find_corner_ball(&roll, corner, turn, &found) : find_tip_ball(&roll, corner, -turn, &found)) {
            lay_arc(&roll, &found);
        } else if (fabs(turn) > NEEDLE_TURN && roll.points.count > 5 * (size_t)roll.closed) {
            cut_off(&roll, corner);
        }
        thin_out(&roll);
    }
    if (roll.closed && has_collapsed(&roll)) roll.points = kerb->raw;
    for (size_t i = 0; i < roll.points.count; i++) {
        const wbm_kerb_point *from = &roll.points.items[i];
        const bool is_last = i + 1 == roll.points.count;
        const bool is_parked_on = !from->source.is_loose && wbm_source_has(&from->source, wbm_is_parking);
        const double longest = is_parked_on ? LONGEST_PARKED_SIDE : LONGEST_SIDE;
        const size_t count = is_last ? 1 : 1 + (size_t)(wbm_xz_length(run_of(&roll, i)) / longest);
        for (size_t k = 0; k < count; k++) {
            wbm_kerb_point point = k ? point_along(from, (double)k / (double)count) : *from;
            point.source.s[1] = wbm_lerp(from->source.s[0], from->source.s[1], ((double)k + 1) / (double)count);
            point.place = wbm_xz_snapped(point.place);
            WBM_APPEND(work->arena, &kerb->points, point);
        }
    }
}
