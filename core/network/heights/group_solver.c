/* Regrades the roads of a group so that they meet, each within its grade limit and in vertical curves.
 *
 * A span is a length of one road: a run of the group's claims, the links between them, and the arm at either end. Its
 * lift is a quadratic B-spline, which is a chain of parabolic vertical curves. Its grade changes evenly from knot to
 * knot, so a limit that holds at the knots holds everywhere. Its tilt changes evenly too.
 *
 * All lifts and tilts are found together, by least squares with inequalities. Each span is an elastic beam on springs
 * that draw it back to its own line, and is clamped to that line at the ends of its arms. Couplings pull the beams onto
 * one plane where they meet. The limits are penalties, so that where they cannot all be kept the excess is spread
 * evenly. Their weights put them in order, the strongest first:
 *
 *   ties, and the radius of vertical curves
 *   pinned points
 *   a grade that a car can climb
 *   the clearance at an overpass
 *   the line between two pinned points
 *   the road's max_grade
 *   the line of a major road, then that of a minor one
 *
 * A stiff road still gives a little to any pull. So a first solve holds the major roads on their lines exactly, and
 * they are let go only if the others then break their limits. */
#include "base/assert.h"
#include "base/weak.h"
#include "geometry/least_squares.h"
#include "network/heights/couplings.h"
#include "network/heights/group.h"
#include "network/heights/limits.h"
#include "registry/context.h"

/* Metres: the most between two knots, and between two couplings. */
#define KNOT_SPACING 5.0
enum { LEAST_INTERVALS = 6 };
/* Metres over which a lift dies away, where no limit holds it: it falls to a tenth in about four times this. */
#define FADING 30.0
/* Metres beyond a claim within which a road's bank may change. */
#define RUNOFF 25.0
/* Metres: the tightest vertical curve that is added. Its grade changes by one point a metre. */
#define TIGHTEST_CURVE 100.0
/* Rise over run: the steepest that a road is banked to meet another, and the grade at which even a pinned line gives
 * way, unless the road's own limit is higher. */
#define STEEPEST_TILT 0.1
#define CLIMBABLE_GRADE 0.17
/* Rise over run: even a limit of 0 is a limit, and no equation. */
#define LEAST_LIMIT 1e-6
/* Metres between two roads' surfaces that an overpass needs. */
#define CLEARANCE 5.5
/* Metres: less is not worth a regrade. */
#define NEGLIGIBLE 0.002
/* Rise over run by which a road may pass its limit before a major road moves for it. */
#define BEARABLE_EXCESS 0.01

/* Metres: a road is as much stiffer as the square of its width over this. */
#define PLAIN_WIDTH 7.0
/* Factors on that: for a road that passes through a node, a ring, and a pinned line. */
#define THROUGH_STIFFNESS 30.0
#define RING_STIFFNESS 2.0
#define PINNED_STIFFNESS 4e3
/* A major road is so many times as stiff as all that it meets. */
#define MAJOR_RATIO 2.5

/* Weights for each metre of road, where bending it by a grade of 1 a metre weighs 1, */
#define TWIST_WEIGHT 2.0
#define TILT_WEIGHT 1e-3
#define GRADE_WEIGHT 20.0
#define CLIMB_WEIGHT 3e3
#define CURVE_WEIGHT 1e6
#define GAP_WEIGHT 3.0
#define KINK_WEIGHT 100.0
/* and for single places. Those of a tie are those of so many metres of coupling. */
#define PIN_WEIGHT 1e4
#define OVERPASS_WEIGHT 100.0
#define TIE_LENGTH 3e4

/* The cosine of the widest angle at which one road runs along with another. */
#define GENTLE_COSINE 0.75

#define NO_UNKNOWN SIZE_MAX

typedef struct span {
    const wbm_aligned_road *road;
    WBM_ARRAY(struct part *) parts; /* By rising `s`. */
    wbm_range range;
    bool is_ring, is_clamped[2], is_held;
    size_t count; /* Of intervals. */
    double step;
    size_t *lifts; /* The unknown of each control point. Interval i has i, i + 1 and i + 2. */
    size_t *tilts; /* The unknown of each knot. */
} span;

/* A member, as its span has it. */
typedef struct part {
    const wbm_claim *claim;
    span *span;
    double lap; /* What the span's count of `s` is ahead of the claim's by. */
    double stiffness;
    bool is_minor;        /* It meets a major road. */
    double borrowed_tilt; /* The steepest bank that it takes on from a road beside it. */
    bool is_crossed;      /* Traffic comes onto it from the side, and so has to climb its bank. */
} part;

typedef struct solver {
    wbm_arena *arena;
    const wbm_height_group *group;
    part *parts;
    WBM_ARRAY(span *) spans;
    size_t unknown_count;
    wbm_residuals residuals;
} solver;

static double knot_s(const span *of, double knot) { return of->range.from + knot * of->step; }

static double distance_to(const part *to, double s) {
    const wbm_range range = wbm_range_moved(to->claim->range, to->lap);
    s = wbm_on_lap_of(to->span->road->alignment, range, s);
    return fabs(s - wbm_clamp(s, range.from, range.to));
}

static const part *part_nearest(const span *of, double s) {
    const part *best = of->parts.items[0];
    for (size_t i = 1; i < of->parts.count; i++) {
        if (distance_to(of->parts.items[i], s) < distance_to(best, s)) best = of->parts.items[i];
    }
    return best;
}

static double stiffness_of(const wbm_claim *claim) {
    const wbm_alignment *alignment = claim->road->aligned->alignment;
    const wbm_range edges = wbm_carriageway_at(alignment, wbm_range_middle(claim->range));
    const double size = wbm_clamp(wbm_range_length(edges) / PLAIN_WIDTH, 0.25, 2);
    return size * size * (wbm_claim_goes_through(claim) ? THROUGH_STIFFNESS : 1) *
           (alignment->spec->desc.closed ? RING_STIFFNESS : 1);
}

/* The member that a link leads to, which on a closed road may be its first. */
static size_t member_after(const wbm_height_group *group, size_t member) {
    const wbm_group_member *members = group->members.items;
    if (member + 1 < group->members.count && members[member + 1].claim == members[member].claim + 1) return member + 1;
    while (member > 0 && members[member - 1].claim->road == members[member].claim->road) member--;
    return member;
}

static bool is_pinned(const wbm_road_point *point) { return point->position.y.set || point->above.set; }

/* Whether a road only overshoots its claim, to an end that leaves its height to the terrain. */
static bool ends_loosely(const wbm_claim *claim, int end) {
    const wbm_aligned_road *road = claim->road->aligned;
    const double s = end ? wbm_aligned_length(road) : 0, left = fabs(s - wbm_range_end(claim->range, end));
    return !wbm_aligned_desc(road)->closed && left == claim->room[end] && left < WBM_OVERSHOOT &&
           wbm_road_follows_terrain_at(road, s);
}

/* Its ends lie where its arms are their own again, or where its road ends within a node. */
static void measure_span(span *made) {
    const double length = wbm_aligned_length(made->road);
    for (int end = 0; end < 2 && !made->is_ring; end++) {
        const part *outer = made->parts.items[end ? made->parts.count - 1 : 0];
        const double room = wbm_min(outer->claim->room[end], WBM_LONGEST_EASE);
        *(end ? &made->range.to : &made->range.from) =
            outer->lap + wbm_range_end(outer->claim->range, end) + (end ? room : -room);
        made->is_clamped[end] = wbm_claim_has_arm(outer->claim, end) && !ends_loosely(outer->claim, end);
    }
    if (made->is_ring) made->range = wbm_range_moved((wbm_range){0, length}, made->parts.items[0]->claim->range.from);
    made->count = (size_t)wbm_max(ceil(wbm_range_length(made->range) / KNOT_SPACING), LEAST_INTERVALS);
    made->step = wbm_range_length(made->range) / (double)made->count;
}

static void number_unknowns(solver *work, span *made) {
    const size_t count = made->count;
    made->lifts = wbm_arena_alloc(work->arena, count + 2, sizeof(size_t));
    made->tilts = wbm_arena_alloc(work->arena, count + 1, sizeof(size_t));
    for (size_t i = 0; i < count + 2; i++) {
        const bool is_held = made->is_held || (made->is_clamped[0] && i < 2) || (made->is_clamped[1] && i >= count);
        const bool is_repeated = made->is_ring && i >= count;
        made->lifts[i] = is_repeated ? made->lifts[i - count] : is_held ? NO_UNKNOWN : work->unknown_count++;
        if (i > count) break;
        const double s = knot_s(made, (double)i);
        const bool is_own = made->is_held || (made->is_clamped[0] && i == 0) || (made->is_clamped[1] && i == count) ||
                            distance_to(part_nearest(made, s), s) > RUNOFF;
        made->tilts[i] = is_repeated ? made->tilts[0] : is_own ? NO_UNKNOWN : work->unknown_count++;
    }
}

static void add_span(solver *work, size_t first) {
    const wbm_group_member *members = work->group->members.items;
    span *made = WBM_ARENA_NEW(work->arena, span, 1);
    made->road = members[first].claim->road->aligned;
    double lap = 0;
    for (size_t i = first; !made->is_ring;) {
        work->parts[i] = (part){members[i].claim, made, lap, stiffness_of(members[i].claim)};
        WBM_APPEND(work->arena, &made->parts, &work->parts[i]);
        if (!members[i].is_linked) break;
        const size_t next = member_after(work->group, i);
        if (next <= i) lap += wbm_aligned_length(made->road);
        made->is_ring = next == first;
        i = next;
    }
    measure_span(made);
    WBM_APPEND(work->arena, &work->spans, made);
}

/* A span starts at each member that no link leads to. Those that are left lie in rings. */
static void lay_spans(solver *work) {
    const size_t count = work->group->members.count;
    bool *is_led_to = WBM_ARENA_NEW(work->arena, bool, count);
    for (size_t i = 0; i < count; i++) {
        if (work->group->members.items[i].is_linked) is_led_to[member_after(work->group, i)] = true;
    }
    for (size_t i = 0; i < 2 * count; i++) {
        if (!work->parts[i % count].span && (i >= count || !is_led_to[i])) add_span(work, i % count);
    }
}

static void add_term(wbm_residual *residual, size_t unknown, double factor) {
    if (unknown != NO_UNKNOWN && factor != 0) residual->terms[residual->count++] = (wbm_term){unknown, factor};
}

static void add_residual(solver *work, const wbm_residual *residual) {
    if (residual->count || residual->tolerance > 0) WBM_APPEND(work->arena, &work->residuals, *residual);
}

/* The factors of what a residual reads at one place. */
typedef struct reading {
    double lift, slope, bend, tilt, twist;
} reading;

/* At a place that is counted in knots. */
static void add_reading(wbm_residual *residual, const span *of, double knot, reading factors) {
    const size_t i = (size_t)wbm_clamp(floor(knot), 0, (double)of->count - 1);
    const double t = wbm_clamp(knot - (double)i, 0, 1), step = of->step;
    const double lifts[3] = {(1 - t) * (1 - t) / 2, 0.5 + t * (1 - t), t * t / 2};
    const double slopes[3] = {t - 1, 1 - 2 * t, t}, bends[3] = {1, -2, 1};
    for (size_t k = 0; k < 3; k++) {
        add_term(residual, of->lifts[i + k],
                 factors.lift * lifts[k] + (factors.slope * slopes[k] + factors.bend * bends[k] / step) / step);
    }
    add_term(residual, of->tilts[i], factors.tilt * (1 - t) - factors.twist / step);
    add_term(residual, of->tilts[i + 1], factors.tilt * t + factors.twist / step);
}

/* That a road's own value and a reading add up to within a tolerance of 0. */
static void ask(solver *work, const span *of, double knot, reading factors, double weight, double own,
                double tolerance) {
    wbm_residual residual = {weight, own, tolerance};
    add_reading(&residual, of, knot, factors);
    add_residual(work, &residual);
}

/* An `s` of any lap, counted in knots. */
static double knot_at(const part *near, double s) {
    const span *of = near->span;
    s = wbm_on_lap_of(of->road->alignment, near->claim->range, s) + near->lap;
    const double knot = (s - of->range.from) / of->step, count = (double)of->count;
    return of->is_ring ? knot - count * floor(knot / count) : knot;
}

/* Whether the road takes no notice of the terrain at a place, as the points before and after it are both pinned. */
static bool is_designed_at(const wbm_alignment *alignment, double s) {
    const wbm_road_desc *desc = &alignment->spec->desc;
    const size_t before = wbm_last_at_or_below(alignment->point_s, desc->point_count, sizeof(double), s);
    const wbm_road_point *from = &desc->points[before], *to = &desc->points[(before + 1) % desc->point_count];
    return is_pinned(from) && is_pinned(to) &&
           (from->position.y.set || to->position.y.set || from->above.value != 0 || to->above.value != 0);
}

/* Critically damped, so that a lift dies away with no wave. */
static void add_beam(solver *work, const span *of) {
    const wbm_alignment *alignment = of->road->alignment;
    for (size_t i = 0; i < of->count; i++) {
        const double middle = (double)i + 0.5, s = knot_s(of, middle);
        const double weight = of->step * part_nearest(of, s)->stiffness, spring = 1 / (FADING * FADING);
        const double held =
            weight * (is_designed_at(alignment, wbm_alignment_wrap(alignment, s)) ? PINNED_STIFFNESS : 1);
        ask(work, of, middle, (reading){.bend = 1}, held, 0, 0);
        ask(work, of, middle, (reading){.slope = 1}, 2 * spring * held, 0, 0);
        ask(work, of, middle, (reading){.lift = 1}, spring * spring * held, 0, 0);
        ask(work, of, middle, (reading){.twist = 1}, TWIST_WEIGHT * weight, 0, 0);
        ask(work, of, middle, (reading){.tilt = 1}, TILT_WEIGHT * weight, 0, 0);
        ask(work, of, middle, (reading){.bend = 1}, CURVE_WEIGHT * of->step, 0, 1 / TIGHTEST_CURVE);
    }
}

/* A road may stay as steep as it was laid, and as steeply banked unless another crosses it. */
static void add_limits(solver *work, const span *of) {
    const wbm_alignment *alignment = of->road->alignment;
    for (size_t i = of->is_ring; i <= of->count; i++) {
        const double knot = (double)i, s = wbm_alignment_wrap(alignment, knot_s(of, knot));
        const double grade = wbm_path_at(&alignment->path, s).grade, tilt = wbm_own_tilt(alignment, s);
        const double limit = wbm_max(wbm_max(wbm_alignment_max_grade(alignment), fabs(grade)), LEAST_LIMIT);
        ask(work, of, knot, (reading){.slope = 1}, GRADE_WEIGHT * of->step, grade, limit);
        ask(work, of, knot, (reading){.slope = 1}, CLIMB_WEIGHT * of->step, grade,
            wbm_max(limit + WBM_GRADE_SLACK, CLIMBABLE_GRADE));
        const part *near = part_nearest(of, knot_s(of, knot));
        const bool is_crossed = near->is_crossed && distance_to(near, knot_s(of, knot)) == 0;
        ask(work, of, knot, (reading){.tilt = 1}, CLIMB_WEIGHT * of->step, tilt,
            wbm_max(is_crossed ? 0 : wbm_max(fabs(tilt), near->borrowed_tilt), STEEPEST_TILT));
    }
}

/* A point that lies on a major road takes that road's height, whatever it is pinned to. */
static void add_pins(solver *work, const span *of) {
    const wbm_alignment *alignment = of->road->alignment;
    const wbm_road_desc *desc = &alignment->spec->desc;
    for (size_t i = 0; i < desc->point_count; i++) {
        const double s = wbm_on_lap_of(alignment, of->range, alignment->point_s[i]);
        if (!is_pinned(&desc->points[i]) || s < of->range.from || s > of->range.to) continue;
        const part *near = part_nearest(of, s);
        if (near->is_minor && distance_to(near, s) == 0) continue;
        ask(work, of, (s - of->range.from) / of->step, (reading){.lift = 1},
            PIN_WEIGHT * near->stiffness / THROUGH_STIFFNESS, 0, NEGLIGIBLE);
    }
}

/* Each of the two roads may use up half of the room that is to spare, and may move away as far as it likes. */
static void add_overpass(solver *work, const wbm_overpass *at) {
    const part *near = &work->parts[at->member];
    const double spare = wbm_max(fabs(at->rise) - CLEARANCE, 0) / 2, far = 1000;
    ask(work, near->span, knot_at(near, at->s), (reading){.lift = copysign(1, at->rise)}, OVERPASS_WEIGHT, spare - far,
        far);
}

static void add_coupling(solver *work, const size_t members[2], const wbm_coupling *coupling) {
    const double length = coupling->is_tie ? TIE_LENGTH : coupling->length;
    wbm_residual gap = {GAP_WEIGHT * length}, east = {KINK_WEIGHT * length}, south = {KINK_WEIGHT * length};
    for (int side = 0; side < 2; side++) {
        part *own = &work->parts[members[side]];
        const double cosine = fabs(wbm_xz_dot(coupling->on[0].forward, coupling->on[1].forward));
        own->borrowed_tilt = wbm_max(own->borrowed_tilt, cosine * fabs(coupling->on[!side].tilt));
        own->is_crossed |= coupling->is_tie && cosine < GENTLE_COSINE;
        const wbm_coupled_place *at = &coupling->on[side];
        const double sign = side ? -1 : 1, knot = knot_at(own, at->s);
        const wbm_xz forward = wbm_xz_scale(at->forward, sign), right = wbm_xz_right(forward);
        gap.constant += sign * at->height;
        east.constant += sign * at->gradient.x;
        south.constant += sign * at->gradient.z;
        add_reading(&gap, own->span, knot, (reading){sign, sign * at->beyond, .tilt = sign * at->offset});
        add_reading(&east, own->span, knot, (reading){.slope = forward.x, .tilt = right.x});
        add_reading(&south, own->span, knot, (reading){.slope = forward.z, .tilt = right.z});
    }
    add_residual(work, &gap);
    add_residual(work, &east);
    add_residual(work, &south);
}

static void add_contacts(solver *work) {
    wbm_couplings list = {0};
    for (size_t i = 0; i < work->group->contacts.count; i++) {
        const wbm_group_contact *listed = &work->group->contacts.items[i];
        list.count = 0;
        wbm_couple_ties(work->arena, listed->contact, &list);
        wbm_couple_ground(work->arena, listed->contact, KNOT_SPACING, &list);
        for (size_t k = 0; k < list.count; k++) add_coupling(work, listed->members, &list.items[k]);
    }
}

static double value_of(const double *values, size_t unknown) { return unknown == NO_UNKNOWN ? 0 : values[unknown]; }

/* Metres: the most that the edge of a plain road would. */
static double how_far_it_moves(const span *of, const double *values) {
    double most = 0;
    for (size_t i = 0; i <= of->count; i++)
        most = wbm_max(most,
                       fabs(value_of(values, of->lifts[i])) + PLAIN_WIDTH / 2 * fabs(value_of(values, of->tilts[i])));
    return most;
}

/* False if the group has no major road. */
static bool hold_major_roads(const solver *work) {
    for (size_t i = 0; i < work->spans.count; i++) work->spans.items[i]->is_held = true;
    for (size_t i = 0; i < 2 * work->group->contacts.count; i++) {
        const size_t *members = work->group->contacts.items[i / 2].members;
        part *own = &work->parts[members[i % 2]], *other = &work->parts[members[1 - i % 2]];
        const bool is_major = own->stiffness >= MAJOR_RATIO * other->stiffness;
        own->span->is_held &= is_major;
        other->is_minor |= is_major;
    }
    bool any = false;
    for (size_t i = 0; i < work->spans.count; i++) any |= work->spans.items[i]->is_held;
    return any;
}

/* One margin serves for all: a point of grade or of bank, a centimetre at a pin, and a curve half as wide. */
static bool keeps_limits(const solver *work, const double *values) {
    for (size_t i = 0; i < work->residuals.count; i++) {
        const wbm_residual *limit = &work->residuals.items[i];
        double value = limit->constant;
        for (size_t k = 0; k < limit->count; k++) value += limit->terms[k].factor * values[limit->terms[k].unknown];
        if (limit->tolerance > 0 && fabs(value) > limit->tolerance + BEARABLE_EXCESS) return false;
    }
    return true;
}

static const double *solve_spans(solver *work) {
    work->unknown_count = work->residuals.count = 0;
    for (size_t i = 0; i < work->spans.count; i++) number_unknowns(work, work->spans.items[i]);
    add_contacts(work);
    for (size_t i = 0; i < work->spans.count; i++) {
        add_beam(work, work->spans.items[i]);
        add_limits(work, work->spans.items[i]);
        add_pins(work, work->spans.items[i]);
    }
    for (size_t i = 0; i < work->group->overpasses.count; i++) add_overpass(work, &work->group->overpasses.items[i]);
    return wbm_least_squares(work->arena, &work->residuals, work->unknown_count);
}

/* Knots are counted on round a ring, and stop at the ends of any other span. */
static size_t knot_index(const span *of, int64_t knot) {
    const int64_t count = (int64_t)of->count;
    return (size_t)(of->is_ring ? (knot % count + count) % count : knot < 0 ? 0 : knot > count ? count : knot);
}

/* In degrees. */
static double bank_at(const span *of, int64_t knot, const double *values) {
    const size_t i = knot_index(of, knot);
    const double own = wbm_own_tilt(of->road->alignment, knot_s(of, (double)i));
    return wbm_bank_of_tilt(own + value_of(values, of->tilts[i])) - wbm_bank_of_tilt(own);
}

static wbm_regrade read_regrade(wbm_arena *arena, const part *own, const double *values) {
    const span *of = own->span;
    const wbm_claim *claim = own->claim;
    const double start = of->range.from - own->lap;
    wbm_range knots = {floor((claim->range.from - claim->room[0] - start) / of->step),
                       ceil((claim->range.to + claim->room[1] - start) / of->step)};
    if (!of->is_ring) knots = wbm_range_intersection(knots, (wbm_range){0, (double)of->count});
    wbm_regrade made = {0};
    for (int64_t knot = (int64_t)knots.from; knot <= (int64_t)knots.to; knot++) {
        const size_t *lifts = &of->lifts[knot_index(of, knot)];
        const double s = knot_s(of, (double)knot) - own->lap, step = of->step;
        const double before = value_of(values, lifts[0]), after = value_of(values, lifts[1]);
        WBM_APPEND(arena, &made.lift, (wbm_knot){s, (before + after) / 2, (after - before) / step});
        const double bank = bank_at(of, knot, values);
        WBM_APPEND(arena, &made.bank,
                   (wbm_knot){s, bank,
                              wbm_monotone_slope((bank - bank_at(of, knot - 1, values)) / step, step,
                                                 (bank_at(of, knot + 1, values) - bank) / step, step)});
    }
    return made;
}

typedef struct solving {
    const wbm_height_group *group;
    wbm_group_solution *solution;
} solving;

/* A group that is too large to solve keeps its own lines, and leaves all to its junctions. */
static wbm_status solve(void *user, wbm_error *error) {
    (void)error;
    const wbm_height_group *group = ((solving *)user)->group;
    wbm_group_solution *solution = ((solving *)user)->solution;
    solver work = {wbm_arena_scratch(&solution->arena), group};
    work.parts = WBM_ARENA_NEW(work.arena, part, group->members.count);
    lay_spans(&work);
    const double *values = hold_major_roads(&work) ? solve_spans(&work) : NULL;
    if (!values || !keeps_limits(&work, values)) {
        for (size_t i = 0; i < work.spans.count; i++) work.spans.items[i]->is_held = false;
        values = solve_spans(&work);
    }
    solution->regrades = WBM_ARENA_NEW(&solution->arena, wbm_regrade, group->members.count);
    for (size_t i = 0; values && i < group->members.count; i++) {
        if (how_far_it_moves(work.parts[i].span, values) > NEGLIGIBLE)
            solution->regrades[i] = read_regrade(&solution->arena, &work.parts[i], values);
    }
    return WBM_OK;
}

static void destroy_solution(void *object) {
    wbm_group_solution *dead = object;
    wbm_weak_map_forget(dead->cache, dead->key, dead);
    wbm_drop(dead->cache);
    wbm_arena_free(&dead->arena);
    wbm_free(dead->arena.allocator, dead);
}

wbm_status wbm_group_solve(wbm_context *context, const wbm_height_group *group, const wbm_group_solution **solution,
                           wbm_error *error) {
    wbm_weak_map *cache = wbm_context_weak_cache(context, WBM_CACHE_GROUP_SOLUTIONS);
    if (!cache) return wbm_fail_memory(error);
    if ((*solution = wbm_weak_map_find(cache, group->key))) return WBM_OK;
    wbm_group_solution *made = WBM_NEW(context->allocator, wbm_group_solution);
    if (!made) return wbm_fail_memory(error);
    *made = (wbm_group_solution){.arena.allocator = context->allocator, .cache = wbm_hold(cache), .key = group->key};
    wbm_counted_init(&made->counted, destroy_solution);
    wbm_status status = wbm_arena_run(&made->arena, solve, &(solving){group, made}, error);
    if (status == WBM_OK && !wbm_weak_map_put(cache, group->key, made)) status = wbm_fail_memory(error);
    if (status == WBM_OK) {
        *solution = made;
    } else {
        wbm_drop(made);
    }
    return status;
}
