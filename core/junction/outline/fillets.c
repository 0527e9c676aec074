/* Rounds each corner of a kerb with a circular fillet.
 *
 * A fillet of radius r that is tangent to the kerb on both sides of a corner has its centre where the kerb's offset
 * curve, r to the side, crosses itself. So the offset curve is searched outward from the corner for its first
 * crossing whose circle is clear of the whole kerb. That works where the edges are curved, or made of many short
 * sides. The middle lies to the kerb's left, so a street corner turns right and its fillet adds ground, and a tip
 * turns left and its fillet takes some away.
 *
 * Where the radius that was asked for has no room, it shrinks. In a sharp fork it stops at the nose: the radius
 * round which both verges can still turn. The sharpest corners go first, because their fillets may swallow their
 * neighbours. */
#include "base/assert.h"
#include "junction/outline/outline.h"

#include <string.h>

/* Radians: a smaller turn is no corner, between two roads' edges and within one curve, whose chords turn by up to 0.3.
 */
#define LEAST_TURN 0.03
#define LEAST_CURVE_TURN 0.4
/* Radians: a corner that turns more doubles back. */
#define NEEDLE_TURN 2.8
/* Radians: the most that one chord of a fillet turns. */
#define CHORD_TURN 0.3
/* Metres: how far a fillet's chords may stray from it, and the shortest side of a kerb. */
#define ARC_ERROR 0.025
#define SHORTEST_SIDE 0.08
#define SMALLEST_RADIUS 0.2
#define LARGEST_RADIUS 80.0
/* Each try takes this share of the last one's radius. So 12 tries reach from 14 m to the smallest, and 8 from 2.4 m. */
#define SHRINK 0.7
enum { CORNER_TRIES = 12, TIP_TRIES = 8 };
/* The share of its radius that a fillet keeps clear of chords, which lie inside their curves. */
#define CLEAR_SHARE 0.97
/* Metres from a tip to where its fillet starts: where it hardly turns, and where it turns by a right angle or more. */
#define BLUNT_TIP_TANGENT 3.0
#define SHARP_TIP_TANGENT 0.8
/* Radians just short of a half turn, at which the tangent of half the turn would be infinite. */
#define SHARPEST_TIP 3.0
#define SHARPEST_CORNER 3.14
/* A verge may fill only 92% of the radius that it turns round (verge/room.c). So a nose has this many times the verge's
 * width, and some metres for the chords. With no verge, its radius is the third, in metres. */
#define NOSE_PER_VERGE 1.12
#define NOSE_MARGIN 0.1
#define BARE_NOSE 0.5
/* Metres: how far along a fork its nose may lie. A little more than a fork may be long (network/contacts/contacts.c).
 */
#define FURTHEST_NOSE 700.0
/* Metres: the longest side of a kerb, and of one along which a parking strip may have to close. */
#define LONGEST_SIDE (1.25 * WBM_SLICE_SPACING)
#define LONGEST_PARKED_SIDE 1.0

typedef struct filleter {
    const wbm_node_plan *plan;
    wbm_kerb_points points;
    bool closed;
} filleter;

/* A fillet, and where it touches the kerb before and after a corner: on which side, and how far along that. */
typedef struct fillet {
    double radius; /* Negative inside. */
    wbm_xz centre;
    size_t sides[2];
    double shares[2];
} fillet;

static wbm_xz place_at(const filleter *kerb, size_t i) { return kerb->points.items[i].place; }
static wbm_xz run_of(const filleter *kerb, size_t side) {
    return wbm_xz_sub(place_at(kerb, side + 1), place_at(kerb, side));
}

/* The sides of the offset curve: even ones run beside a side of the kerb, odd ones round the point after that. */
static wbm_xz offset_point(const filleter *kerb, size_t i, double radius) {
    const size_t side = i / 2;
    return wbm_xz_along(place_at(kerb, side + i % 2), wbm_xz_right(wbm_xz_unit(run_of(kerb, side))), radius);
}

/* Whether the kerb bends the fillet's way between its two touches. Round a small island or junction, a fillet that is
 * too large for a corner may come to rest on the far side, and its arc would replace nearly the whole kerb. */
static bool bends_round(const filleter *kerb, const fillet *found) {
    double turn = 0;
    for (size_t i = found->sides[0]; i < found->sides[1]; i++)
        turn += wbm_xz_turn(run_of(kerb, i), run_of(kerb, i + 1));
    return (found->radius > 0 ? turn : -turn) > -WBM_PI / 2;
}

static bool is_clear(const filleter *kerb, const fillet *found) {
    const double least = CLEAR_SHARE * fabs(found->radius);
    for (size_t i = 0; i + 1 < kerb->points.count; i++) {
        const wbm_xz nearest = wbm_nearest_on_segment(place_at(kerb, i), place_at(kerb, i + 1), found->centre);
        const wbm_xz apart = wbm_xz_sub(nearest, found->centre);
        if (wbm_xz_dot(apart, apart) < least * least) return false;
    }
    return true;
}

/* How many sides lie within a distance before (0) or after (1) a point. */
static size_t sides_within(const filleter *kerb, size_t corner, int after, double distance) {
    size_t count = 0;
    for (const size_t most = after ? kerb->points.count - 1 - corner : corner; count < most && distance > 0; count++)
        distance -= wbm_xz_length(run_of(kerb, after ? corner + count : corner - 1 - count));
    return count;
}

static bool fit_fillet(const filleter *kerb, size_t corner, double radius, double distance, fillet *found) {
    const size_t before = 2 * sides_within(kerb, corner, 0, distance) - 1,
                 after = 2 * sides_within(kerb, corner, 1, distance) - 1;
    const size_t first = 2 * corner - 1 - before;
    wbm_xz *offset = wbm_arena_alloc(kerb->plan->arena, before + after + 2, sizeof *offset);
    for (size_t i = 0; i < before + after + 2; i++) offset[i] = offset_point(kerb, first + i, radius);
    for (size_t sum = 0; sum + 1 < before + after; sum++) {
        for (size_t back = sum < after ? 0 : sum - after + 1; back <= sum && back < before; back++) {
            const size_t steps[2] = {before - 1 - back, before + 1 + sum - back};
            const wbm_xz *a = &offset[steps[0]], *b = &offset[steps[1]];
            double shares[2];
            if (!wbm_areas_touch(wbm_area_grown(wbm_area_between(a[0], a[1]), 1e-6), wbm_area_between(b[0], b[1])) ||
                !wbm_segments_meet(a[0], a[1], b[0], b[1], shares))
                continue;
            *found = (fillet){radius, wbm_xz_between(a[0], a[1], shares[0])};
            for (int i = 0; i < 2; i++) {
                found->sides[i] = (first + steps[i]) / 2;
                found->shares[i] = (first + steps[i]) % 2 ? 1 : wbm_clamp(shares[i], 0, 1);
            }
            if (is_clear(kerb, found) && bends_round(kerb, found)) return true;
        }
    }
    return false;
}

static bool find_tip_fillet(const filleter *kerb, size_t corner, double turn, fillet *found) {
    const double tangent = wbm_lerp(BLUNT_TIP_TANGENT, SHARP_TIP_TANGENT, wbm_min(turn / (WBM_PI / 2), 1));
    double radius = wbm_min(tangent / wbm_tan(wbm_min(turn, SHARPEST_TIP) / 2), LARGEST_RADIUS);
    for (int tries = 0; tries < TIP_TRIES && radius >= SMALLEST_RADIUS; tries++, radius *= SHRINK) {
        if (fit_fillet(kerb, corner, -radius, 2 * tangent, found)) return true;
    }
    return false;
}

/* Of the arm that a kerb comes from, or with `leaves` goes on to. It runs along a right edge by rising `s`. */
static const wbm_arm_rules *arm_along(const wbm_edge_source *source, bool leaves) {
    const wbm_member *member = source->ribbon->member;
    const int end = source->side == leaves;
    return &member->rules[member->has_arm[end] || !member->has_arm[!end] ? end : !end];
}

/* Of the corner from one road's edge to another's. If both arms ask for a radius, it has the smaller. */
static double radius_between(const wbm_node_plan *plan, const wbm_edge_source *a, const wbm_edge_source *b) {
    const wbm_arm_rules *arms[2] = {arm_along(a, false), arm_along(b, true)};
    for (size_t i = 0; i < 2 * plan->crossovers.count; i++) {
        const wbm_crossover *crossover = &plan->crossovers.items[i / 2];
        const wbm_edge_source *host = i % 2 ? a : b, *arm = i % 2 ? b : a;
        if (crossover->host == host->ribbon && crossover->side == host->side && crossover->arm == arm->ribbon)
            return crossover->radius;
    }
    if (arms[0]->is_radius_asked != arms[1]->is_radius_asked) return arms[arms[1]->is_radius_asked]->radius;
    return wbm_min(arms[0]->radius, arms[1]->radius);
}

static bool find_corner_fillet(const filleter *kerb, size_t corner, double turn, fillet *found) {
    const wbm_kerb_point *points = kerb->points.items;
    const double verge =
        wbm_max(wbm_source_verge(&points[corner - 1].source), wbm_source_verge(&points[corner].source));
    const double asked = radius_between(kerb->plan, &points[corner - 1].source, &points[corner].source),
                 nose = wbm_max(NOSE_PER_VERGE * verge + NOSE_MARGIN, wbm_min(asked, BARE_NOSE));
    /* A fillet's tangent length is its radius times `half`. A sharp corner keeps the tangent length that a right angle
     * has, and a blunt one at least half of that. `near` is how far along the kerb it is looked for, with room for
     * curved edges. */
    const double half = wbm_tan(wbm_min(turn, SHARPEST_CORNER) / 2), near = 1.5 * wbm_max(asked, nose) + 1;
    double radius = wbm_min(half > 1 ? asked / half : asked * wbm_max(1, 0.5 / half), LARGEST_RADIUS);
    for (int tries = 0; tries < CORNER_TRIES && radius > nose; tries++, radius *= SHRINK) {
        if (fit_fillet(kerb, corner, radius, near, found)) return true;
    }
    /* In a fork the nose lies many times its radius from the corner, and further still where the roads curve. */
    const double far = wbm_min(near + 4 * nose * wbm_max(half, 4), FURTHEST_NOSE);
    if (fit_fillet(kerb, corner, nose, far, found)) return true;
    radius = nose * SHRINK;
    for (int tries = 0; tries < CORNER_TRIES && radius >= SMALLEST_RADIUS; tries++, radius *= SHRINK) {
        if (!fit_fillet(kerb, corner, radius, far, found)) continue;
        /* The largest that fits would eat most of a narrow island. */
        fillet smaller;
        if (fit_fillet(kerb, corner, wbm_max(SHRINK * radius, SMALLEST_RADIUS), far, &smaller)) *found = smaller;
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

static void lay_arc(filleter *kerb, const fillet *found) {
    const wbm_kerb_point *old = kerb->points.items;
    wbm_kerb_point start = point_along(&old[found->sides[0]], found->shares[0]);
    const wbm_kerb_point end = point_along(&old[found->sides[1]], found->shares[1]);
    const wbm_xz from = wbm_xz_sub(start.place, found->centre), to = wbm_xz_sub(end.place, found->centre);
    double turn = wbm_xz_turn(from, to);
    /* An arc of over a half turn seems to run the other way. */
    if (turn * found->radius < 0 && fabs(turn) > 1) turn += copysign(2 * WBM_PI, found->radius);
    /* A chord that turns by t lies r * t * t / 8 inside its arc. */
    const double step = wbm_min(sqrt(8 * ARC_ERROR / fabs(found->radius)), CHORD_TURN);
    const size_t count = (size_t)wbm_max(1, ceil(fabs(turn) / step));
    const size_t kept = found->sides[0] + 1, rest = kerb->points.count - found->sides[1] - 1;
    WBM_ARENA_RESERVE(kerb->plan->arena, &kerb->points, count + 1);
    wbm_kerb_point *points = kerb->points.items;
    memmove(points + kept + count + 1, points + found->sides[1] + 1, rest * sizeof *points);
    kerb->points.count = kept + count + 1 + rest;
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

/* Closes a slit, or takes off a spike, that is too thin for any fillet. Its neighbours become corners. */
static void cut_off(filleter *kerb, size_t corner) {
    wbm_kerb_point *points = kerb->points.items;
    memmove(points + corner, points + corner + 1, (--kerb->points.count - corner) * sizeof *points);
    points[corner - 1].source.is_loose = true;
    points[corner - 1].is_corner = points[corner].is_corner = true;
}

/* Takes out the points that stand too near the one before. The ends stay. */
static void thin_out(filleter *kerb) {
    wbm_kerb_point *points = kerb->points.items;
    size_t kept = 1;
    for (size_t i = 1; i < kerb->points.count; i++) {
        const bool is_last = i + 1 == kerb->points.count;
        if (wbm_xz_distance(points[kept - 1].place, points[i].place) >= SHORTEST_SIDE || (is_last && kept == 1)) {
            points[kept++] = points[i];
        } else if (is_last) {
            points[kept - 1] = points[i];
        } else {
            points[kept - 1].source = points[i].source;
            points[kept - 1].is_corner |= points[i].is_corner;
        }
    }
    kerb->points.count = kept;
}

/* Starts a closed kerb in the middle of the side that lies opposite a point, so that a fillet can kerb either way. */
static void turn_away_from(filleter *kerb, size_t point) {
    const size_t sides = kerb->points.count - 1, far = (point + sides / 2) % sides;
    const wbm_kerb_point *old = kerb->points.items;
    wbm_kerb_points turned = {0};
    WBM_ARENA_RESERVE(kerb->plan->arena, &turned, sides + 2);
    const wbm_kerb_point middle = point_along(&old[far], 0.5);
    turned.items[turned.count++] = middle;
    for (size_t i = 1; i <= sides; i++) turned.items[turned.count++] = old[(far + i) % sides];
    turned.items[sides].source.s[1] = middle.source.s[0];
    turned.items[turned.count++] = middle;
    kerb->points = turned;
}

static double turn_at(const filleter *kerb, size_t i) {
    return wbm_xz_turn(run_of(kerb, i ? i - 1 : kerb->points.count - 2), run_of(kerb, i));
}

static void mark_corners(const filleter *kerb) {
    wbm_kerb_point *points = kerb->points.items;
    for (size_t i = !kerb->closed; i + 1 < kerb->points.count; i++) {
        const wbm_edge_source *a = &points[i ? i - 1 : kerb->points.count - 2].source, *b = &points[i].source;
        const bool is_one_curve = a->is_loose == b->is_loose && a->ribbon == b->ribbon && a->side == b->side;
        points[i].is_corner = fabs(turn_at(kerb, i)) > (is_one_curve ? LEAST_CURVE_TURN : LEAST_TURN);
    }
}

/* The sharpest street corner that is left, or else the sharpest tip. SIZE_MAX if there is none. */
static size_t next_corner(const filleter *kerb) {
    size_t best = SIZE_MAX;
    double most = 0;
    for (size_t i = !kerb->closed; i + 1 < kerb->points.count; i++) {
        if (!kerb->points.items[i].is_corner) continue;
        /* No turn reaches 4 radians, so every street corner comes before every tip. */
        const double turn = turn_at(kerb, i), urgency = turn > 0 ? 4 + turn : -turn;
        if (urgency <= most || fabs(turn) < LEAST_TURN) continue;
        most = urgency;
        best = i;
    }
    return best;
}

/* A closed kerb keeps a triangle's three points, its first again, and the one that turn_away_from adds. */
enum { FEWEST_CLOSED_POINTS = 5 };

/* False if the corner stays as it is, or is only cut off. */
static bool fillet_corner(filleter *kerb, size_t corner) {
    const double turn = turn_at(kerb, corner);
    kerb->points.items[corner].is_corner = false;
    if (kerb->closed) {
        const size_t sides = kerb->points.count - 1;
        turn_away_from(kerb, corner);
        corner = sides - sides / 2;
    }
    WBM_ASSERT(corner > 0 && corner + 1 < kerb->points.count);
    fillet found;
    const bool fits =
        turn > 0 ? find_corner_fillet(kerb, corner, turn, &found) : find_tip_fillet(kerb, corner, -turn, &found);
    if (fits) {
        lay_arc(kerb, &found);
    } else if (fabs(turn) > NEEDLE_TURN && (!kerb->closed || kerb->points.count > FEWEST_CLOSED_POINTS)) {
        cut_off(kerb, corner);
    }
    thin_out(kerb);
    return fits;
}

wbm_kerb wbm_kerb_fillet(const wbm_node_plan *plan, const wbm_kerb *kerb) {
    wbm_kerb made = *kerb;
    filleter work = {plan, kerb->points, !kerb->mouths[0]};
    work.points.items = wbm_arena_copy(plan->arena, kerb->points.items, kerb->points.count, sizeof(wbm_kerb_point));
    work.points.capacity = work.points.count;
    thin_out(&work);
    if (work.points.count > 2) mark_corners(&work);
    for (size_t corner; (corner = next_corner(&work)) != SIZE_MAX;) made.has_fillets |= fillet_corner(&work, corner);
    made.points = work.points;
    /* Its ends are the mouths' corners, which it shares with their collars. */
    WBM_ASSERT(work.closed || wbm_xz_distance(made.points.items->place, kerb->points.items->place) == 0);
    return made;
}

bool wbm_kerb_has_collapsed(const wbm_kerb *kerb) {
    if (kerb->mouths[0]) return false;
    const wbm_kerb_point *points = kerb->points.items;
    double area = 0;
    for (size_t i = 1; i + 1 < kerb->points.count; i++)
        area +=
            wbm_xz_cross(wbm_xz_sub(points[i].place, points->place), wbm_xz_sub(points[i + 1].place, points[i].place)) /
            2;
    return fabs(area) < SMALLEST_RADIUS * SMALLEST_RADIUS;
}

wbm_kerb wbm_kerb_subdivided(wbm_arena *arena, const wbm_kerb *kerb) {
    wbm_kerb made = *kerb;
    made.points = (wbm_kerb_points){0};
    for (size_t i = 0; i < kerb->points.count; i++) {
        const wbm_kerb_point *from = &kerb->points.items[i];
        const bool is_last = i + 1 == kerb->points.count;
        const bool is_parked_on = !from->source.is_loose && wbm_source_has(&from->source, wbm_is_parking);
        const double longest = is_parked_on ? LONGEST_PARKED_SIDE : LONGEST_SIDE;
        const size_t count = is_last ? 1 : 1 + (size_t)(wbm_xz_distance(from[1].place, from->place) / longest);
        for (size_t k = 0; k < count; k++) {
            wbm_kerb_point point = k ? point_along(from, (double)k / (double)count) : *from;
            point.source.s[1] = wbm_lerp(from->source.s[0], from->source.s[1], ((double)k + 1) / (double)count);
            point.place = wbm_xz_snapped(point.place);
            WBM_APPEND(arena, &made.points, point);
        }
    }
    return made;
}
