/* Regrades the roads of a group so that they meet, each within its grade limit and in vertical curves.
 *
 * The lifts and tilts of all its spans are found together, by least squares with inequalities. Each span is an elastic
 * beam on springs that draw it back to its own line, and is clamped to that line at the ends of its arms. Couplings
 * pull the beams onto one plane where they meet. The limits are penalties, so that where they cannot all be kept the
 * excess is spread evenly. Their weights put them in order, the strongest first:
 *
 *   ties, and the radius of vertical curves
 *   pinned points
 *   a grade that a car can climb
 *   the clearance at an overpass, and a grade line
 *   the line between two pinned points
 *   the road's max_grade
 *   the line of a major road, then that of a minor one
 *
 * A stiff road still gives a little to any pull. So a first solve holds the major roads on their lines exactly, and
 * they are let go only if the others then break their limits. */
#include "base/weak.h"
#include "network/heights/couplings.h"
#include "network/heights/limits.h"
#include "network/heights/spans.h"
#include "registry/context.h"

/* Metres over which a lift dies away, where no limit holds it: it falls to a tenth in about four times this. */
#define FADING 30.0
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
/* Metres that a road may leave its grade line by, or twice that where it ends. That has seen to its headroom. */
#define GRADED_LIFT 0.2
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
#define GRADED_WEIGHT 30.0
#define CURVE_WEIGHT 1e6
#define GAP_WEIGHT 3.0
#define KINK_WEIGHT 100.0
/* and for single places. Those of a tie are those of so many metres of coupling. */
#define PIN_WEIGHT 1e4
#define OVERPASS_WEIGHT 100.0
#define TIE_LENGTH 3e4

typedef struct solver {
    wbm_arena *arena;
    const wbm_height_group *group;
    wbm_graded_spans spans;
    wbm_residuals residuals;
} solver;

static double stiffness_of(const wbm_claim *claim) {
    const wbm_alignment *alignment = claim->road->aligned->alignment;
    const wbm_range edges = wbm_carriageway_at(alignment, wbm_range_middle(claim->range));
    const double size = wbm_clamp(wbm_range_length(edges) / PLAIN_WIDTH, 0.25, 2);
    return size * size * (wbm_claim_goes_through(claim) ? THROUGH_STIFFNESS : 1) *
           (alignment->spec->desc.closed ? RING_STIFFNESS : 1);
}

static bool is_pinned(const wbm_road_point *point) { return point->position.y.set || point->above.set; }

static void add_residual(solver *work, const wbm_residual *residual) {
    if (residual->count || residual->tolerance > 0) WBM_APPEND(work->arena, &work->residuals, *residual);
}

/* That a road's own value and a reading add up to within a tolerance of 0. */
static void ask(solver *work, const wbm_graded_span *of, double knot, wbm_span_reading factors, double weight,
                double own, double tolerance) {
    wbm_residual residual = {weight, own, tolerance};
    wbm_span_add_terms(&residual, of, knot, factors);
    add_residual(work, &residual);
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
static void add_beam(solver *work, const wbm_graded_span *of) {
    const wbm_alignment *alignment = of->road->alignment;
    for (size_t i = 0; i < of->count; i++) {
        const double middle = (double)i + 0.5, s = wbm_span_s(of, middle);
        const double weight = of->step * wbm_span_part_nearest(of, s)->stiffness, spring = 1 / (FADING * FADING);
        const double held =
            weight * (is_designed_at(alignment, wbm_alignment_wrap(alignment, s)) ? PINNED_STIFFNESS : 1);
        ask(work, of, middle, (wbm_span_reading){.bend = 1}, held, 0, 0);
        ask(work, of, middle, (wbm_span_reading){.slope = 1}, 2 * spring * held, 0, 0);
        ask(work, of, middle, (wbm_span_reading){.lift = 1}, spring * spring * held, 0, 0);
        ask(work, of, middle, (wbm_span_reading){.twist = 1}, TWIST_WEIGHT * weight, 0, 0);
        ask(work, of, middle, (wbm_span_reading){.tilt = 1}, TILT_WEIGHT * weight, 0, 0);
        ask(work, of, middle, (wbm_span_reading){.bend = 1}, CURVE_WEIGHT * of->step, 0, 1 / TIGHTEST_CURVE);
    }
}

/* A road may stay as steep as it was laid, and as steeply banked unless another crosses it. */
static void add_limits(solver *work, const wbm_graded_span *of) {
    const wbm_alignment *alignment = of->road->alignment;
    for (size_t i = of->is_ring; i <= of->count; i++) {
        const double knot = (double)i, s = wbm_alignment_wrap(alignment, wbm_span_s(of, knot));
        const double grade = wbm_path_at(&alignment->path, s).grade, tilt = wbm_own_tilt(alignment, s);
        /* A grade line may be at its limit already, and should not push a greater road off its own for that. */
        const double limit = wbm_max(wbm_max(wbm_alignment_max_grade(alignment),
                                             fabs(grade) + (alignment->spec->desc.grade_line ? BEARABLE_EXCESS : 0)),
                                     LEAST_LIMIT);
        ask(work, of, knot, (wbm_span_reading){.slope = 1}, GRADE_WEIGHT * of->step, grade, limit);
        ask(work, of, knot, (wbm_span_reading){.slope = 1}, CLIMB_WEIGHT * of->step, grade,
            wbm_max(limit + WBM_GRADE_SLACK, CLIMBABLE_GRADE));
        const wbm_span_part *near = wbm_span_part_nearest(of, wbm_span_s(of, knot));
        if (alignment->spec->desc.grade_line)
            ask(work, of, knot, (wbm_span_reading){.lift = 1}, GRADED_WEIGHT * of->step, 0,
                wbm_claim_goes_through(near->claim) ? GRADED_LIFT : 2 * GRADED_LIFT);
        const bool is_crossed = near->is_crossed && wbm_span_part_distance(near, wbm_span_s(of, knot)) == 0;
        ask(work, of, knot, (wbm_span_reading){.tilt = 1}, CLIMB_WEIGHT * of->step, tilt,
            wbm_max(is_crossed ? 0 : wbm_max(fabs(tilt), near->borrowed_tilt),
                    wbm_max(near->borrowed_grade, STEEPEST_TILT)));
    }
}

/* A point that lies on a major road takes that road's height, whatever it is pinned to. */
static void add_pins(solver *work, const wbm_graded_span *of) {
    const wbm_alignment *alignment = of->road->alignment;
    const wbm_road_desc *desc = &alignment->spec->desc;
    for (size_t i = 0; i < desc->point_count; i++) {
        const double s = wbm_on_lap_of(alignment, of->range, alignment->point_s[i]);
        if (!is_pinned(&desc->points[i]) || s < of->range.from || s > of->range.to) continue;
        const wbm_span_part *near = wbm_span_part_nearest(of, s);
        if (near->is_minor && wbm_span_part_distance(near, s) == 0) continue;
        ask(work, of, (s - of->range.from) / of->step, (wbm_span_reading){.lift = 1},
            PIN_WEIGHT * near->stiffness / THROUGH_STIFFNESS, 0, WBM_NEGLIGIBLE_LIFT);
    }
}

/* Each of the two roads may use up half of the room that is to spare, and may move away as far as it likes. */
static void add_overpass(solver *work, const wbm_overpass *at) {
    const wbm_span_part *near = &work->spans.parts[at->member];
    const double spare = wbm_max(fabs(at->rise) - CLEARANCE, 0) / 2, far = 1000;
    ask(work, near->span, wbm_span_knot(near, at->s), (wbm_span_reading){.lift = copysign(1, at->rise)},
        OVERPASS_WEIGHT, spare - far, far);
}

/* A road that may be steeper than most stays so through a junction, and banks the lesser roads there. */
static void borrow_slopes(wbm_span_part *own, const wbm_span_part *other, const wbm_coupling *coupling, int side) {
    const wbm_coupled_place *there = &coupling->on[!side];
    const double cosine = fabs(wbm_xz_dot(coupling->on[side].forward, there->forward));
    own->borrowed_tilt = wbm_max(own->borrowed_tilt, cosine * fabs(there->tilt));
    own->is_crossed |= coupling->is_tie && cosine < WBM_GENTLE_COSINE;
    const double steepest = wbm_max(wbm_alignment_max_grade(other->span->road->alignment),
                                    fabs(wbm_xz_dot(there->gradient, there->forward)));
    if (steepest > STEEPEST_TILT + WBM_GRADE_SLACK && own->stiffness < MAJOR_RATIO * other->stiffness)
        own->borrowed_grade = wbm_max(own->borrowed_grade, steepest);
}

static void add_coupling(solver *work, const size_t members[2], const wbm_coupling *coupling) {
    const double length = coupling->is_tie ? TIE_LENGTH : coupling->length;
    wbm_residual gap = {GAP_WEIGHT * length}, east = {KINK_WEIGHT * length}, south = {KINK_WEIGHT * length};
    for (int side = 0; side < 2; side++) {
        wbm_span_part *own = &work->spans.parts[members[side]];
        borrow_slopes(own, &work->spans.parts[members[!side]], coupling, side);
        const wbm_coupled_place *at = &coupling->on[side];
        const double sign = side ? -1 : 1, knot = wbm_span_knot(own, at->s);
        const wbm_xz forward = wbm_xz_scale(at->forward, sign), right = wbm_xz_right(forward);
        gap.constant += sign * at->height;
        east.constant += sign * at->gradient.x;
        south.constant += sign * at->gradient.z;
        wbm_span_add_terms(&gap, own->span, knot,
                           (wbm_span_reading){sign, sign * at->beyond, .tilt = sign * at->offset});
        wbm_span_add_terms(&east, own->span, knot, (wbm_span_reading){.slope = forward.x, .tilt = right.x});
        wbm_span_add_terms(&south, own->span, knot, (wbm_span_reading){.slope = forward.z, .tilt = right.z});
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
        wbm_couple_ground(work->arena, listed->contact, WBM_SPAN_STEP, &list);
        for (size_t k = 0; k < list.count; k++) add_coupling(work, listed->members, &list.items[k]);
    }
}

/* False if the group has no major road. */
static bool hold_major_roads(const solver *work) {
    for (size_t i = 0; i < work->spans.list.count; i++) work->spans.list.items[i]->is_held = true;
    for (size_t i = 0; i < 2 * work->group->contacts.count; i++) {
        const size_t *members = work->group->contacts.items[i / 2].members;
        wbm_span_part *own = &work->spans.parts[members[i % 2]], *other = &work->spans.parts[members[1 - i % 2]];
        const bool is_major = own->stiffness >= MAJOR_RATIO * other->stiffness;
        own->span->is_held &= is_major;
        other->is_minor |= is_major;
    }
    bool any = false;
    for (size_t i = 0; i < work->spans.list.count; i++) any |= work->spans.list.items[i]->is_held;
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
    const size_t unknowns = wbm_spans_number(work->arena, &work->spans);
    work->residuals.count = 0;
    add_contacts(work);
    for (size_t i = 0; i < work->spans.list.count; i++) {
        add_beam(work, work->spans.list.items[i]);
        add_limits(work, work->spans.list.items[i]);
        add_pins(work, work->spans.list.items[i]);
    }
    for (size_t i = 0; i < work->group->overpasses.count; i++) add_overpass(work, &work->group->overpasses.items[i]);
    return wbm_least_squares(work->arena, &work->residuals, unknowns);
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
    work.spans = wbm_spans_lay(work.arena, group);
    for (size_t i = 0; i < group->members.count; i++)
        work.spans.parts[i].stiffness = stiffness_of(work.spans.parts[i].claim);
    const double *values = hold_major_roads(&work) ? solve_spans(&work) : NULL;
    if (!values || !keeps_limits(&work, values)) {
        for (size_t i = 0; i < work.spans.list.count; i++) work.spans.list.items[i]->is_held = false;
        values = solve_spans(&work);
    }
    solution->regrades = WBM_ARENA_NEW(&solution->arena, wbm_regrade, group->members.count);
    for (size_t i = 0; values && i < group->members.count; i++)
        solution->regrades[i] = wbm_span_regrade(&solution->arena, &work.spans.parts[i], values);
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
