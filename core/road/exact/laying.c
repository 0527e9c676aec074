/* Carries a road's exact geometry from the distances that it states to the plan as it is traced, and on to `s`. */
#include "road/exact/laying.h"

#include "road/exact/description.h"
#include "road/exact/polynomials.h"

/* Metres on each side over which a jump or a kink is eased: in height and bank, and in a width. */
#define GRADE_EASE 0.25
#define WIDTH_EASE WBM_SHORTEST_CHANGE
/* Metres, and radians of bank: a smaller jump is none. */
#define LEAST_JUMP 1e-3
#define LEAST_BANK_JUMP 1e-4

double wbm_alignment_s_at(const wbm_alignment *alignment, double distance) {
    const wbm_path *path = &alignment->path;
    const double traced = wbm_plan_traced(&alignment->spec->plan, distance).value;
    return traced <= 0                                      ? 0
           : traced >= path->segments[path->count].distance ? path->length
                                                            : wbm_path_s_of(path, traced);
}

double wbm_alignment_distance_at(const wbm_alignment *alignment, double s) {
    const wbm_path *path = &alignment->path;
    const wbm_traced_plan *plan = &alignment->spec->plan;
    if (s >= path->length && plan->marks.count) return plan->marks.items[plan->marks.count - 1].stated;
    return wbm_plan_stated(plan, wbm_path_distance(path, s));
}

void wbm_exact_lay_plan(const wbm_alignment *alignment, wbm_horizontal_alignment *plan) {
    const wbm_traced_plan *traced = &alignment->spec->plan;
    plan->clothoids = traced->clothoids;
    plan->length = traced->marks.items[traced->marks.count - 1].traced;
    plan->count = 2;
    plan->points = WBM_ARENA_NEW(plan->arena, wbm_waypoint, 2);
    const wbm_clothoid *first = traced->clothoids.items;
    plan->points[0] = (wbm_waypoint){.place = first->start.place};
    /* A closed plan lists its seam only once, so its second point is any other. */
    plan->points[1] =
        plan->closed ? (wbm_waypoint){wbm_clothoid_at(first, first->length / 2).place, .distance = first->length / 2}
                     : (wbm_waypoint){traced->end, .distance = plan->length};
}

/* A closed road ends as it starts. */
static void close_seam(const wbm_alignment *alignment, const wbm_spline *spline) {
    if (!alignment->spec->desc.closed) return;
    spline->items[spline->count - 1].value = spline->items->value;
    spline->items[spline->count - 1].slope = spline->items->slope;
}

static wbm_range whole_of(const wbm_alignment *alignment) {
    return (wbm_range){0, wbm_exact_length(&alignment->spec->desc.exact)};
}

wbm_spline wbm_exact_heights(const wbm_alignment *alignment, wbm_arena *scratch) {
    const wbm_spline heights = wbm_polynomials_spline(scratch, alignment->spec->desc.exact.elevation,
                                                      whole_of(alignment), GRADE_EASE, LEAST_JUMP);
    for (wbm_knot *knot = heights.items; knot < heights.items + heights.count; knot++) {
        const wbm_knot traced = wbm_plan_traced(&alignment->spec->plan, knot->at);
        *knot = (wbm_knot){traced.value, knot->value, knot->slope / traced.slope};
    }
    close_seam(alignment, &heights);
    return heights;
}

/* From distances, counted from `origin`, to `s`. Knots that fall together become one. */
static void carry_to_s(const wbm_alignment *alignment, wbm_spline *spline, double origin, double scale) {
    size_t kept = 0;
    for (const wbm_knot *knot = spline->items; knot < spline->items + spline->count; knot++) {
        const double s = wbm_alignment_s_at(alignment, origin + knot->at);
        double slope = scale * knot->slope;
        if (slope != 0) {
            const double grade = wbm_path_at(&alignment->path, s).grade;
            slope /= wbm_plan_traced(&alignment->spec->plan, origin + knot->at).slope * sqrt(1 + grade * grade);
        }
        const wbm_knot carried = {s, scale * knot->value, slope};
        if (!kept || s > spline->items[kept - 1].at) spline->items[kept++] = carried;
    }
    spline->count = kept;
}

wbm_spline wbm_exact_bank(const wbm_alignment *alignment, wbm_arena *scratch) {
    wbm_spline bank = wbm_polynomials_spline(scratch, alignment->spec->desc.exact.superelevation, whole_of(alignment),
                                             GRADE_EASE, LEAST_BANK_JUMP);
    carry_to_s(alignment, &bank, 0, wbm_degrees(1));
    close_seam(alignment, &bank);
    return bank;
}

wbm_spline wbm_exact_spline(const wbm_alignment *alignment, wbm_arena *scratch, wbm_polynomials list, double origin,
                            wbm_range range) {
    if (!list.count) return (wbm_spline){0};
    wbm_spline spline = wbm_polynomials_spline(scratch, list, wbm_range_moved(range, -origin), WIDTH_EASE, LEAST_JUMP);
    wbm_spline_thin(&spline, LEAST_JUMP);
    if (spline.count > 1) carry_to_s(alignment, &spline, origin, 1);
    return spline;
}
