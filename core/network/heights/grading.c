/* Fits a junction's ribbons to one another in height, on top of what their group has done, if they have one. They are
 * ranked, and the major road keeps its line. The others are lifted and banked onto its ground, and ease back to their
 * own lines along their arms, in vertical curves.
 *
 * One other road is draped on it exactly: at each slice that lies on the major road, the gaps at its two edges give
 * a lift and a bank. Several would pass their errors on to the last, so height_solver.c fits those all at once. */
#include "network/heights/grading.h"

#include "network/heights/couplings.h"

/* Metres: a lift, or the rise of an edge by a bank, is eased out in vertical curves of this radius. */
#define EASING_RADIUS 500.0
/* Metres of road to ease out each unit of grade. More would stray far from the road's own line. */
#define EASE_PER_GRADE 600.0
#define SHORTEST_EASE 12.0
/* Rise over run: the steepest that fitting makes a road, and that a crossing road banks the major one. */
#define STEEPEST_FIT 0.3
#define STEEPEST_SHARED 0.12
/* Metres: less is not worth a lift. */
#define NEGLIGIBLE 0.0005
/* Metres: the step by which a slope is measured, and the least between two knots. */
#define PROBE_STEP 0.5
#define KNOT_SPACING 2.0

static double width_of(const wbm_ribbon *ribbon) {
    const wbm_slice *slice = &ribbon->slices.items[ribbon->slices.count / 2];
    return wbm_slice_car_edge(slice, 1) - wbm_slice_car_edge(slice, 0);
}

/* Rings come first, then roads that pass through, then the wider, and then the one with priority. */
static double priority_of(const wbm_ribbon *ribbon) {
    const bool has_end = !ribbon->member->has_arm[0] || !ribbon->member->has_arm[1];
    return -1e6 * ribbon->is_guest + 4e4 * ribbon->alignment->spec->desc.closed + 2e4 * ribbon->goes_through +
           1e4 * !has_end + 1.5e4 * (ribbon->has_crossovers[0] || ribbon->has_crossovers[1]) +
           round(2 * width_of(ribbon)) + 1 - 1 / (1 + (double)ribbon->member->precedence);
}

static bool measure_fit(const wbm_node_plan *plan, const wbm_ribbon *ribbon, const wbm_slice *slice, wbm_fit *needed) {
    double gaps[2], ahead = 0;
    for (int side = 0; side < 2; side++) {
        const double height = wbm_plan_height(plan, slice->edges[side]);
        gaps[side] = height - slice->deck[side ? slice->deck_count - 1 : 0].h;
        ahead += wbm_plan_height(plan, wbm_xz_along(slice->edges[side], slice->forward, PROBE_STEP)) - height;
    }
    if (fabs(gaps[0] + gaps[1]) > 2 * wbm_storey_of(ribbon)) return false;
    const double left = wbm_slice_edge(slice, 0), width = wbm_slice_edge(slice, 1) - left;
    const double tilt = wbm_frame_tilt(&slice->station.frame), grade = wbm_frame_grade(&slice->station.frame);
    const double most_tilt = wbm_max(fabs(tilt), WBM_STEEPEST_TILT), most_grade = wbm_max(fabs(grade), STEEPEST_FIT);
    const double twist = wbm_clamp(tilt + (gaps[1] - gaps[0]) / wbm_max(width, 1), -most_tilt, most_tilt) - tilt;
    *needed = (wbm_fit){slice->s, (gaps[0] + gaps[1]) / 2 - twist * (left + width / 2),
                        wbm_clamp(ahead / (2 * PROBE_STEP), -most_grade, most_grade) - grade,
                        wbm_bank_of_tilt(tilt + twist) - wbm_bank_of_tilt(tilt), width};
    return true;
}

/* A road that its group has brought to the others already is draped only where it touches them. Beyond that it has its
 * vertical curve, which the grade limit may need. */
static bool lies_on_others(const wbm_node_plan *plan, const wbm_ribbon *ribbon, const wbm_slice *slice) {
    const wbm_xz middle = wbm_xz_between(slice->edges[0], slice->edges[1], 0.5);
    if (plan->node->group) {
        const wbm_xz places[] = {middle, slice->edges[0], slice->edges[1]};
        for (size_t i = 0; i < WBM_COUNT_OF(places); i++) {
            if (wbm_plan_nearest_other(plan, ribbon, places[i]).distance < WBM_SLICE_SPACING / 2) return true;
        }
        return false;
    }
    const double reach = wbm_xz_distance(middle, slice->edges[0]) + PROBE_STEP;
    return wbm_plan_nearest_other(plan, ribbon, middle).distance < wbm_max(reach, WBM_SLICE_SPACING);
}

static wbm_fits fit_to_others(const wbm_node_plan *plan, const wbm_ribbon *ribbon) {
    wbm_fits list = {0};
    for (size_t i = ribbon->inner[0]; i <= ribbon->inner[1]; i++) {
        const wbm_slice *slice = &ribbon->slices.items[i];
        const bool is_crowded = list.count && slice->s - list.items[list.count - 1].s < KNOT_SPACING;
        wbm_fit needed;
        if (!is_crowded && lies_on_others(plan, ribbon, slice) && measure_fit(plan, ribbon, slice, &needed))
            WBM_APPEND(plan->arena, &list, needed);
    }
    /* Within a row of knots, the slope that each was measured with would make the road ripple. */
    for (size_t i = 1; i + 1 < list.count; i++) {
        const wbm_fit *here = &list.items[i];
        const double before = here->s - here[-1].s, after = here[1].s - here->s;
        if (wbm_max(before, after) > 2 * WBM_SLICE_SPACING) continue;
        list.items[i].slope = wbm_monotone_slope((here->lift - here[-1].lift) / before, before,
                                                 (here[1].lift - here->lift) / after, after);
    }
    return list;
}

/* The major road meets one of its own size that crosses it halfway, and takes on its grade as a bank. */
static wbm_fits meet_halfway(const wbm_node_plan *plan, const wbm_ribbon *ribbon) {
    wbm_fits list = {0};
    for (size_t i = 0; i < ribbon->ties.count && !list.count; i++) {
        const wbm_tie *tie = ribbon->ties.items[i];
        const int own = wbm_tie_side(plan, tie, ribbon);
        const wbm_ribbon *other = &plan->ribbons[tie->members[!own]];
        if (other == ribbon || other->is_guest || !other->goes_through || width_of(other) < 0.6 * width_of(ribbon))
            continue;
        const wbm_road_frame here = wbm_alignment_station(ribbon->alignment, tie->s[own]).frame;
        const wbm_road_frame there = wbm_alignment_station(other->alignment, tie->s[!own]).frame;
        const wbm_xz forward = wbm_xz_unit(wbm_xz_of(here.forward)), across = wbm_xz_unit(wbm_xz_of(there.forward));
        const double sine = wbm_xz_cross(forward, across);
        if (fabs(sine) < 0.5) continue;
        const double tilt = (wbm_frame_grade(&there) - wbm_frame_grade(&here) * wbm_xz_dot(forward, across)) / sine;
        const double bank =
            wbm_frame_tilt(&here) == 0 ? wbm_bank_of_tilt(wbm_clamp(tilt, -STEEPEST_SHARED, STEEPEST_SHARED)) : 0;
        const wbm_range middle = wbm_ribbon_middle(ribbon);
        const double half = (width_of(other) / 2 + WBM_SLICE_SPACING) / fabs(sine);
        for (int end = 0; end < 2; end++) {
            const double s = wbm_clamp(tie->s[own] + (end ? half : -half), middle.from, middle.to);
            WBM_APPEND(plan->arena, &list,
                       (wbm_fit){s, (there.centre.y - here.centre.y) / 2, 0, bank, width_of(ribbon)});
        }
    }
    return list;
}

static double twist_of(const wbm_fit *needed) { return wbm_radians(fabs(needed->bank)) * needed->width / 2; }

static void add_knots(wbm_arena *arena, wbm_ribbon *ribbon, wbm_fit needed) {
    WBM_APPEND(arena, &ribbon->fit.lift, (wbm_knot){needed.s, needed.lift, needed.slope});
    WBM_APPEND(arena, &ribbon->fit.bank, (wbm_knot){needed.s, needed.bank, needed.bank_slope});
}

/* Adds the knot at which the road is itself again. */
static void ease_out(wbm_arena *arena, wbm_ribbon *ribbon, const wbm_fit *last, int end) {
    const wbm_member *member = ribbon->member;
    const double wanted =
        sqrt(6 * EASING_RADIUS * (fabs(last->lift) + twist_of(last))) + EASE_PER_GRADE * fabs(last->slope);
    double length = wbm_clamp(wanted, SHORTEST_EASE, WBM_LONGEST_EASE);
    if (member->has_arm[end]) length = wbm_min(length, wbm_room_to_ease(member, end, last->s));
    add_knots(arena, ribbon, (wbm_fit){last->s + (end ? length : -length)});
}

static void apply_fits(wbm_arena *arena, wbm_ribbon *ribbon, wbm_fits list) {
    bool matters = false;
    for (size_t i = 0; i < list.count; i++)
        matters |= fabs(list.items[i].lift) + fabs(list.items[i].slope) + twist_of(&list.items[i]) > NEGLIGIBLE;
    if (!matters) return;
    ease_out(arena, ribbon, list.items, 0);
    for (size_t i = 0; i < list.count; i++) add_knots(arena, ribbon, list.items[i]);
    ease_out(arena, ribbon, &list.items[list.count - 1], 1);
    wbm_ribbon_refit(arena, ribbon);
}

/* The next to be fitted is one that is tied to those before it, and of those the one with the highest priority. */
static void put_in_order(wbm_node_plan *plan) {
    const size_t count = plan->ribbon_count;
    plan->ranked = WBM_ARENA_NEW(plan->arena, wbm_ribbon *, count);
    double *priorities = wbm_arena_alloc(plan->arena, count, sizeof *priorities);
    bool *is_reached = WBM_ARENA_NEW(plan->arena, bool, count), *is_taken = WBM_ARENA_NEW(plan->arena, bool, count);
    for (size_t i = 0; i < count; i++) priorities[i] = priority_of(&plan->ribbons[i]);
    for (size_t k = 0; k < count; k++) {
        size_t next = SIZE_MAX;
        for (size_t i = 0; i < count; i++) {
            if (is_taken[i]) continue;
            if (next == SIZE_MAX ||
                (is_reached[i] != is_reached[next] ? is_reached[i] : priorities[i] > priorities[next]))
                next = i;
        }
        const wbm_ribbon *ribbon = plan->ranked[k] = &plan->ribbons[next];
        is_taken[next] = true;
        for (size_t i = 0; i < 2 * ribbon->ties.count; i++)
            is_reached[ribbon->ties.items[i / 2]->members[i % 2]] = true;
    }
}

/* A ribbon sees only those that have a rank. */
void wbm_plan_grade_in_turn(const wbm_node_plan *plan) {
    for (size_t i = 0; i < plan->ribbon_count; i++) plan->ranked[i]->rank = i == 0;
    for (size_t i = 1; i < plan->ribbon_count; i++) {
        apply_fits(plan->arena, plan->ranked[i], fit_to_others(plan, plan->ranked[i]));
        plan->ranked[i]->rank = i + 1;
    }
}

static bool solve(const wbm_node_plan *plan, const wbm_ribbon *held) {
    for (size_t i = 0; i < plan->ribbon_count; i++) plan->ranked[i]->rank = i + 1;
    const wbm_fits *fits = wbm_solve_heights_cached(plan, held);
    for (size_t i = 0; fits && i < plan->ribbon_count; i++) apply_fits(plan->arena, &plan->ribbons[i], fits[i]);
    return fits != NULL;
}

static bool has_designed_line(const wbm_node_plan *plan) {
    for (size_t i = 0; i < plan->ribbon_count; i++) {
        if (plan->ribbons[i].member->road->tolerances.is_designed && !plan->ribbons[i].is_guest) return true;
    }
    return false;
}

/* Gives how many of the others there are. */
static size_t mark_guests(const wbm_node_plan *plan) {
    bool is_mapped = false;
    size_t hosts = 0;
    for (size_t i = 0; i < plan->ribbon_count; i++) is_mapped |= !plan->ribbons[i].member->road->tolerances.is_designed;
    for (wbm_ribbon *ribbon = plan->ribbons; ribbon < plan->ribbons + plan->ribbon_count; ribbon++) {
        const wbm_member *member = ribbon->member;
        ribbon->is_guest =
            is_mapped && member->road->tolerances.is_designed && wbm_is_path(member->road, member->range);
        hosts += !ribbon->is_guest;
    }
    return hosts;
}

bool wbm_plan_grade(wbm_node_plan *plan) {
    const size_t hosts = mark_guests(plan);
    put_in_order(plan);
    /* Where nobody chose a line, none is worth holding: the major road is often a piece a few metres long. */
    if ((hosts > 1 || hosts == plan->ribbon_count) && !has_designed_line(plan) && solve(plan, NULL)) return true;
    wbm_ribbon *major = plan->ranked[0];
    if (!plan->node->group) apply_fits(plan->arena, major, meet_halfway(plan, major));
    if (plan->ribbon_count > 2) return solve(plan, major);
    wbm_plan_grade_in_turn(plan);
    return true;
}
