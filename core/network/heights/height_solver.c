/* Fits all the ribbons of a junction at once, by linear least squares. Fitted in turn, the last ribbon of a loop
 * would have to take up all that the others are out by.
 *
 * Each ribbon is an elastic beam of finite elements, clamped far out along its arms. The unknowns at each knot are a
 * lift, its slope and a tilt. One kind of residual is the beam's energy of bending and twisting. The other couples
 * two ribbons where they lie on or beside each other, as a spring would, on the differences of their heights and
 * slopes. A small weight on every lift and tilt makes the solution unique. */
#include "geometry/solvers/least_squares.h"
#include "network/heights/grading.h"
#include "network/heights/limits.h"

/* Metres: the most between two knots. */
#define KNOT_SPACING 8.0
/* Weights, where bending a metre of road by a grade of 1 weighs 1. They are those of a gap of a metre and of a
 * difference in slope of 1 between two ribbons at one place, */
#define GAP_WEIGHT 0.4
#define KINK_WEIGHT 1.0
/* and for each metre of road, those of its twist, its tilt and its lift. */
#define TWIST_WEIGHT 4.0
#define TILT_WEIGHT 2e-3
#define LIFT_WEIGHT 3e-6
/* The last for a road on a grade line, whose headroom a lift would use up. */
#define GRADED_LIFT_WEIGHT 1e-5
/* The share of its weight that a coupling keeps where a higher-ranking ribbon hides the edge that it is on. */
#define HIDDEN_SHARE 0.1
#define END_COUPLINGS 3

/* The same for all that holds a guest, which then follows the others and does not pull them. */
#define GUEST_SHARE 1e-4

enum { LIFT, SLOPE, TILT, UNKNOWNS_PER_KNOT };

/* A place on a ribbon with unknowns of its own. Between two, the lift is a cubic and the tilt changes evenly. */
typedef struct knot {
    double s;
    wbm_road_frame frame;
    size_t first_unknown;
} knot;

typedef WBM_ARRAY(knot) knots;

typedef struct solver {
    const wbm_node_plan *plan;
    knots *knots;           /* Of each ribbon, evenly from its first slice to its last; none on one that is held. */
    bool smooths_own_lines; /* Else only what is added to them counts as bending. */
    size_t unknown_count;
    wbm_residuals residuals;
} solver;

static bool is_whole_ring(const wbm_ribbon *ribbon) {
    return ribbon->alignment->spec->desc.closed && !ribbon->member->has_arm[0];
}

static knots place_knots(wbm_arena *arena, const wbm_ribbon *ribbon) {
    const double from = ribbon->slices.items->s, to = ribbon->slices.items[ribbon->slices.count - 1].s;
    const size_t steps = (size_t)ceil((to - from) / KNOT_SPACING);
    knots list = {0};
    for (size_t i = 0; i <= steps; i++) {
        const double s = i < steps ? wbm_lerp(from, to, (double)i / (double)steps) : to;
        WBM_APPEND(arena, &list, (knot){s, wbm_member_station(ribbon->member, s).frame});
    }
    return list;
}

/* The last knot of a whole ring is its first. */
static void number_knots(solver *work, const wbm_ribbon *ribbon, knots own) {
    for (size_t i = 0; i < own.count; i++) {
        const bool is_repeated = i + 1 == own.count && is_whole_ring(ribbon);
        own.items[i].first_unknown = is_repeated ? own.items->first_unknown : work->unknown_count;
        if (!is_repeated) work->unknown_count += UNKNOWNS_PER_KNOT;
    }
}

/* A NULL knot stands for the road's own line. */
static void add_term(wbm_residual *residual, const knot *at, size_t which, double factor) {
    if (at && factor != 0) residual->terms[residual->count++] = (wbm_term){at->first_unknown + which, factor};
}

static void add_residual(solver *work, const wbm_residual *residual) {
    WBM_APPEND(work->plan->arena, &work->residuals, *residual);
}

/* The bending of a cubic is that of its change of slope, and that of how far its chord is from its mean slope. */
static void add_element(solver *work, const wbm_ribbon *ribbon, const knot *from, const knot *to, double length) {
    const double held = ribbon->alignment->spec->desc.grade_line ? GRADED_LIFT_WEIGHT : LIFT_WEIGHT;
    wbm_residual arc = {1 / length}, swerve = {12 / length}, twist = {TWIST_WEIGHT / length};
    for (int end = 0; end < 2; end++) {
        const knot *at = end ? to : from;
        const double sign = end ? 1 : -1;
        add_term(&arc, at, SLOPE, sign);
        add_term(&swerve, at, LIFT, sign / length);
        add_term(&swerve, at, SLOPE, -0.5);
        add_term(&twist, at, TILT, sign);
        if (work->smooths_own_lines && from && to) {
            arc.constant += sign * at->frame.forward.y;
            swerve.constant += sign * at->frame.centre.y / length - 0.5 * at->frame.forward.y;
        }
        wbm_residual lift = {held * length / 2}, tilt = {TILT_WEIGHT * length / 2};
        add_term(&lift, at, LIFT, 1);
        add_term(&tilt, at, TILT, 1);
        add_residual(work, &lift);
        add_residual(work, &tilt);
    }
    add_residual(work, &arc);
    add_residual(work, &swerve);
    add_residual(work, &twist);
}

static void add_elements(solver *work, const wbm_ribbon *ribbon, knots own) {
    const size_t first = work->residuals.count;
    for (size_t i = 1; i < own.count; i++)
        add_element(work, ribbon, &own.items[i - 1], &own.items[i], own.items[i].s - own.items[i - 1].s);
    for (int end = 0; own.count && end < 2; end++) {
        if (!ribbon->member->has_arm[end]) continue;
        const knot *last = &own.items[end ? own.count - 1 : 0];
        const double room =
            wbm_clamp(wbm_room_to_ease(ribbon->member, end, last->s), WBM_SHORTEST_STEP, WBM_LONGEST_EASE);
        add_element(work, ribbon, end ? last : NULL, end ? NULL : last, room);
    }
    for (size_t i = first; ribbon->is_guest && i < work->residuals.count; i++)
        work->residuals.items[i].weight *= GUEST_SHARE;
}

/* Adds `sign` times a ribbon's height at a projection to the first residual, and its slopes to the east and south to
 * the other two. */
static void add_ground(const solver *work, const wbm_projection *projection, double sign, wbm_residual residuals[3]) {
    const wbm_road_frame *frames[2] = {&projection->slice[0].station.frame, &projection->slice[1].station.frame};
    const wbm_xz forward = wbm_xz_scale(wbm_projection_forward(projection), sign), right = wbm_xz_right(forward);
    const double grade = wbm_lerp(wbm_frame_grade(frames[0]), wbm_frame_grade(frames[1]), projection->share);
    const double tilt = wbm_lerp(wbm_frame_tilt(frames[0]), wbm_frame_tilt(frames[1]), projection->share);
    residuals[0].constant += sign * wbm_projection_height(projection);
    residuals[1].constant += forward.x * grade + right.x * tilt;
    residuals[2].constant += forward.z * grade + right.z * tilt;

    const knots own = work->knots[projection->ribbon - work->plan->ribbons];
    if (!own.count) return;
    const knot *from = &own.items[wbm_last_at_or_below(own.items, own.count - 1, sizeof *from, projection->s)];
    const double length = from[1].s - from->s, along = wbm_clamp(projection->s - from->s, 0, length);
    const double beyond = projection->s - from->s - along;
    for (int i = 0; i < 4; i++) {
        const wbm_knot unit[2] = {{0, i == 0, i == 1}, {length, i == 2, i == 3}};
        const wbm_cubic lift = wbm_cubic_from(wbm_cubic_between(unit), along);
        const double factors[3] = {sign * (lift.value + beyond * lift.slope), forward.x * lift.slope,
                                   forward.z * lift.slope};
        for (int k = 0; k < 3; k++) add_term(&residuals[k], from + i / 2, i % 2 ? SLOPE : LIFT, factors[k]);
    }
    for (int end = 0; end < 2; end++) {
        const double share = end ? along / length : 1 - along / length;
        const double factors[3] = {sign * projection->offset, right.x, right.z};
        for (int k = 0; k < 3; k++) add_term(&residuals[k], from + end, TILT, share * factors[k]);
    }
}

/* Couples a place on one ribbon to all others that are near. */
static void couple(solver *work, wbm_projection own, double weight) {
    wbm_projections near;
    wbm_plan_project(work->plan, wbm_projection_place(&own), &near);
    for (const wbm_projection *other = near.items; other < near.items + near.count; other++) {
        if (other->ribbon == own.ribbon || other->distance >= WBM_FURTHEST_COUPLING) continue;
        const double apart = other->distance / WBM_LOOSE_COUPLING, slack = 1 + apart * apart;
        const bool is_hidden = other->ribbon->rank < own.ribbon->rank && other->distance == 0;
        const double share = own.ribbon->is_guest || other->ribbon->is_guest ? GUEST_SHARE : 1;
        const double stiffness = weight * share * (is_hidden ? HIDDEN_SHARE : 1) / (slack * slack);
        wbm_residual residuals[3] = {{GAP_WEIGHT * stiffness}, {KINK_WEIGHT * stiffness}, {KINK_WEIGHT * stiffness}};
        add_ground(work, &own, 1, residuals);
        add_ground(work, other, -1, residuals);
        if (fabs(residuals->constant) > wbm_storey_of(own.ribbon)) continue;
        if (other->distance > 0 &&
            wbm_are_graded_apart(own.ribbon->alignment, other->ribbon->alignment, residuals->constant))
            continue;
        for (int i = 0; i < 3; i++) add_residual(work, &residuals[i]);
    }
}

/* Along its edges, and across its ends. */
static void couple_ribbon(solver *work, const wbm_ribbon *ribbon) {
    const wbm_slice *slices = ribbon->slices.items;
    const size_t last = ribbon->slices.count - 1;
    for (size_t i = 0; i <= last; i++) {
        const double length = (slices[i < last ? i + 1 : i].s - slices[i ? i - 1 : i].s) / 2;
        for (int side = 0; side < 2; side++)
            couple(work, wbm_projection_at(ribbon, slices[i].s, wbm_slice_edge(&slices[i], side)),
                   length / WBM_SLICE_SPACING);
    }
    for (int end = 0; end < 2; end++) {
        const wbm_slice *slice = &slices[ribbon->inner[end]];
        for (int i = 1; i <= END_COUPLINGS; i++) {
            const double offset =
                wbm_lerp(wbm_slice_edge(slice, 0), wbm_slice_edge(slice, 1), i / (END_COUPLINGS + 1.0));
            couple(work, wbm_projection_at(ribbon, slice->s, offset), 1);
        }
    }
}

static wbm_fits read_fits(wbm_arena *arena, const wbm_ribbon *ribbon, knots own, const double *values) {
    wbm_fits list = {0};
    for (size_t i = 0; i < own.count; i++) {
        const knot *at = &own.items[i];
        const wbm_projection projection = wbm_projection_at(ribbon, at->s, 0);
        const double *found = &values[at->first_unknown], tilt = wbm_frame_tilt(&at->frame);
        const double most = wbm_max(fabs(tilt), WBM_STEEPEST_TILT);
        WBM_APPEND(arena, &list,
                   (wbm_fit){at->s, found[LIFT], found[SLOPE],
                             wbm_bank_of_tilt(wbm_clamp(tilt + found[TILT], -most, most)) - wbm_bank_of_tilt(tilt),
                             wbm_projection_edge(&projection, 1) - wbm_projection_edge(&projection, 0)});
    }
    for (size_t i = 1; i + 1 < list.count; i++) {
        wbm_fit *here = &list.items[i];
        here->bank_slope = (here[1].bank - here[-1].bank) / (here[1].s - here[-1].s);
    }
    return list;
}

/* Grade lines are smooth already, and smoothing them again would undo their headroom. */
static bool has_grade_line(const wbm_node_plan *plan) {
    for (size_t i = 0; i < plan->ribbon_count; i++) {
        if (plan->ribbons[i].alignment->spec->desc.grade_line) return true;
    }
    return false;
}

const wbm_fits *wbm_solve_heights(const wbm_node_plan *plan, const wbm_ribbon *held) {
    const wbm_ribbon *ribbons = plan->ribbons;
    const size_t count = plan->ribbon_count;
    solver work = {plan, WBM_ARENA_NEW(plan->arena, knots, count), !held && !has_grade_line(plan)};
    for (size_t i = 0; i < count; i++) {
        if (!held || &ribbons[i] != held) work.knots[i] = place_knots(plan->arena, &ribbons[i]);
        number_knots(&work, &ribbons[i], work.knots[i]);
    }
    for (size_t i = 0; i < count; i++) {
        add_elements(&work, &ribbons[i], work.knots[i]);
        couple_ribbon(&work, &ribbons[i]);
    }
    const double *values = wbm_least_squares(plan->arena, &work.residuals, work.unknown_count);
    if (!values) return NULL;
    wbm_fits *fits = WBM_ARENA_NEW(plan->arena, wbm_fits, count);
    for (size_t i = 0; i < count; i++) fits[i] = read_fits(plan->arena, &ribbons[i], work.knots[i], values);
    return fits;
}
