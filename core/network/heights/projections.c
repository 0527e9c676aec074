/* Where a place lies on a junction's ribbons, and how high their ground is there.
 *
 * A place is projected onto the steps between slices that a grid finds near it, and each ribbon keeps its nearest.
 * The height is a mean of those ribbons' own, by inverse distance weighting. A ribbon's weight fades to nothing on a
 * higher-ranking one, so the major road keeps its crown; and near its own mouth it takes over, so the ground meets
 * the arm. */
#include "network/heights/plan.h"

/* Metres: ribbons further from a place than this do not count there, if any is nearer. */
#define PROJECTION_RANGE 10.0
/* Metres: covers what a fitted bank has moved an edge by since the ribbons were indexed. */
#define ON_THE_EDGE 0.25
/* Metres over which a ribbon's height gives way to a lower-ranking one's beside it, and takes over before its mouth. */
#define SIDE_FADE 3.0
#define MOUTH_FADE 4.0
/* Metres before or after a step from which its neighbour is plainly nearer. */
#define STEP_OVERLAP (WBM_SLICE_SPACING / 8)
/* Up to so many steps are quicker to walk along than to look up, and the second where each look-up finds many. */
enum { FEW_STEPS = 96, FEW_DENSE_STEPS = 1024, FEW_RIBBONS = 4 };

void wbm_plan_index_ribbons(wbm_node_plan *plan) {
    size_t count = 0;
    for (size_t i = 0; i < plan->ribbon_count; i++) count += plan->ribbons[i].slices.count - 1;
    plan->steps = wbm_arena_alloc(plan->arena, count, sizeof *plan->steps);
    wbm_area *areas = wbm_arena_alloc(plan->arena, count, sizeof *areas);
    count = 0;
    for (wbm_ribbon *ribbon = plan->ribbons; ribbon < plan->ribbons + plan->ribbon_count; ribbon++) {
        ribbon->first_step = count;
        for (const wbm_slice *slice = ribbon->slices.items; slice + 1 < ribbon->slices.items + ribbon->slices.count;
             slice++) {
            plan->steps[count] = (wbm_projection){ribbon, slice};
            areas[count++] = wbm_area_union(wbm_area_between(slice[0].edges[0], slice[0].edges[1]),
                                            wbm_area_between(slice[1].edges[0], slice[1].edges[1]));
        }
    }
    plan->near_steps = wbm_buckets_make(plan->arena, areas, count);
}

static inline wbm_projection project(const wbm_ribbon *ribbon, const wbm_slice *slice, wbm_xz place) {
    const wbm_xz from[2] = {wbm_xz_sub(place, slice[0].centre), wbm_xz_sub(place, slice[1].centre)};
    const double past = wbm_xz_dot(from[0], slice[0].forward), short_of = -wbm_xz_dot(from[1], slice[1].forward);
    wbm_projection found = {ribbon, slice, past <= 0 ? 0 : short_of <= 0 ? 1 : past / (past + short_of)};
    found.beyond = past <= 0 ? past : short_of <= 0 ? -short_of : 0;
    found.s = wbm_lerp(slice[0].s, slice[1].s, found.share) + found.beyond;
    found.offset =
        wbm_lerp(wbm_xz_cross(slice[0].forward, from[0]), wbm_xz_cross(slice[1].forward, from[1]), found.share);
    const double aside = wbm_max(
        0, wbm_max(wbm_projection_edge(&found, 0) - found.offset, found.offset - wbm_projection_edge(&found, 1)));
    found.distance = found.beyond == 0 ? aside : sqrt(aside * aside + found.beyond * found.beyond);
    return found;
}

wbm_projection wbm_projection_between(const wbm_ribbon *ribbon, const wbm_slice *slice, wbm_xz place) {
    return project(ribbon, slice, place);
}

static bool is_nearer(const wbm_projection *a, const wbm_projection *b) {
    if (a->distance != b->distance) return a->distance < b->distance;
    return a->ribbon != b->ribbon ? a->ribbon < b->ribbon : a->slice < b->slice;
}

static void keep_if_near(wbm_projections *found, const wbm_projection *projection) {
    size_t at = 0;
    while (at < found->count && found->items[at].ribbon != projection->ribbon) at++;
    if (at == WBM_MOST_PROJECTIONS) at--;
    if (at < found->count && !is_nearer(projection, &found->items[at])) return;
    found->count += at == found->count;
    for (; at > 0 && is_nearer(projection, &found->items[at - 1]); at--) found->items[at] = found->items[at - 1];
    found->items[at] = *projection;
}

static double ahead_of(const wbm_slice *slice, wbm_xz place) {
    return wbm_xz_dot(wbm_xz_sub(place, slice->centre), slice->forward);
}

/* Whether a neighbouring step of the same ribbon is plainly nearer. */
static bool lies_elsewhere(const wbm_projection *step, wbm_xz place) {
    const wbm_slice *slice = step->slice, *slices = step->ribbon->slices.items;
    if (slice > slices && ahead_of(slice, place) < -STEP_OVERLAP) return true;
    return slice + 2 < slices + step->ribbon->slices.count && ahead_of(slice + 1, place) > STEP_OVERLAP;
}

static void look_up(const wbm_node_plan *plan, wbm_xz place, double reach, const wbm_ribbon *only,
                    const wbm_ribbon *except, wbm_projections *found) {
    const size_t count = wbm_buckets_find(&plan->near_steps, wbm_area_around(place, reach));
    for (size_t i = 0; i < count; i++) {
        const wbm_projection *step = &plan->steps[plan->near_steps.found[i]];
        if (only ? step->ribbon != only : !step->ribbon->rank || step->ribbon == except) continue;
        if (reach <= PROJECTION_RANGE && lies_elsewhere(step, place)) continue;
        const wbm_projection projection = wbm_projection_between(step->ribbon, step->slice, place);
        keep_if_near(found, &projection);
    }
}

/* Finds the same on one ribbon for a reach within PROJECTION_RANGE, and beyond that nearly the same. */
static void walk(const wbm_node_plan *plan, wbm_xz place, double reach, const wbm_ribbon *ribbon,
                 wbm_projections *found) {
    const wbm_area area = wbm_area_around(place, reach), *areas = &plan->near_steps.areas[ribbon->first_step];
    const wbm_slice *first = ribbon->slices.items, *last = first + ribbon->slices.count - 1;
    wbm_projection best = {.distance = INFINITY};
    /* It skips the steps that the place lies past, tries one, and skips those that it lies short of. */
    for (const wbm_slice *slice = first; slice < last;) {
        while (slice + 1 < last && ahead_of(slice + 1, place) > STEP_OVERLAP) slice++;
        if (wbm_areas_touch(areas[slice - first], area)) {
            const wbm_projection projection = project(ribbon, slice, place);
            if (projection.distance < best.distance) best = projection;
        }
        slice++;
        while (slice < last && ahead_of(slice, place) < -STEP_OVERLAP) slice++;
    }
    if (best.ribbon) keep_if_near(found, &best);
}

/* Within a reach, on `only`, or with NULL on all that have a rank but `except`. */
static void find_within(const wbm_node_plan *plan, wbm_xz place, double reach, const wbm_ribbon *only,
                        const wbm_ribbon *except, wbm_projections *found) {
    found->count = 0;
    const size_t few = plan->is_dense ? FEW_DENSE_STEPS : FEW_STEPS;
    if ((reach > PROJECTION_RANGE && !plan->is_dense) || (only ? only->slices.count : plan->near_steps.count) > few) {
        look_up(plan, place, reach, only, except, found);
    } else if (only) {
        walk(plan, place, reach, only, found);
    } else {
        for (const wbm_ribbon *ribbon = plan->ribbons; ribbon < plan->ribbons + plan->ribbon_count; ribbon++) {
            if (ribbon->rank && ribbon != except) walk(plan, place, reach, ribbon, found);
        }
    }
}

/* It looks further until it finds one. */
static void find(const wbm_node_plan *plan, wbm_xz place, double range, const wbm_ribbon *only,
                 wbm_projections *found) {
    found->count = 0;
    for (int64_t widening = 1; !found->count; widening *= 3)
        find_within(plan, place, range * (double)widening, only, NULL, found);
}

void wbm_plan_project(const wbm_node_plan *plan, wbm_xz place, wbm_projections *found) {
    find(plan, place, PROJECTION_RANGE, NULL, found);
}

void wbm_plan_project_on_others(const wbm_node_plan *plan, const wbm_ribbon *own, wbm_xz place,
                                wbm_projections *found) {
    find_within(plan, place, PROJECTION_RANGE, NULL, own, found);
}

/* How far from a place a ribbon still counts, where the nearest is so far away. */
static double influence_of(double nearest) { return SIDE_FADE + 3 * nearest; }

void wbm_plan_project_close(const wbm_node_plan *plan, wbm_xz place, wbm_projections *found) {
    const double first = influence_of(ON_THE_EDGE);
    find(plan, place, first, NULL, found);
    if (found->items->distance > ON_THE_EDGE) find(plan, place, influence_of(found->items->distance), NULL, found);
}

wbm_projection wbm_plan_project_onto(const wbm_node_plan *plan, const wbm_ribbon *ribbon, wbm_xz place) {
    wbm_projections found;
    find(plan, place, ON_THE_EDGE, ribbon, &found);
    if (found.items->distance > ON_THE_EDGE) find(plan, place, found.items->distance, ribbon, &found);
    return found.items[0];
}

wbm_projection wbm_plan_nearest_other(const wbm_node_plan *plan, const wbm_ribbon *own, wbm_xz place) {
    wbm_projections found;
    /* Among many ribbons, a place mostly lies on a second one too. */
    if (plan->ribbon_count > FEW_RIBBONS) {
        find(plan, place, ON_THE_EDGE, NULL, &found);
        const size_t other = found.items->ribbon == own;
        if (other < found.count && found.items[other].distance == 0) return found.items[other];
    }
    find(plan, place, PROJECTION_RANGE, NULL, &found);
    const size_t first = found.items->ribbon == own;
    return first < found.count ? found.items[first] : (wbm_projection){.distance = INFINITY};
}

bool wbm_plan_covers(const wbm_node_plan *plan, const wbm_ribbon *own, wbm_xz place, double margin) {
    for (size_t i = own->rank > 1 ? wbm_buckets_find(&plan->near_steps, wbm_area_around(place, margin + ON_THE_EDGE))
                                  : 0;
         i-- > 0;) {
        const wbm_projection *step = &plan->steps[plan->near_steps.found[i]];
        if (step->ribbon->rank < own->rank &&
            wbm_projection_between(step->ribbon, step->slice, place).distance <= margin)
            return true;
    }
    return false;
}

/* How far a ribbon must have its own way, so that the ground arrives at its mouth as its arm leaves. */
static double weight_of_mouths(const wbm_projection *projection) {
    const wbm_range middle = wbm_ribbon_middle(projection->ribbon);
    double hold = 0;
    for (int end = 0; end < 2; end++) {
        const double inside = end ? middle.to - projection->s : projection->s - middle.from;
        if (projection->ribbon->member->has_arm[end]) hold = wbm_max(hold, wbm_ease(1 - inside / MOUTH_FADE));
    }
    return hold * wbm_ease(1 - projection->distance / SIDE_FADE);
}

double wbm_plan_height(const wbm_node_plan *plan, wbm_xz place) {
    wbm_projections found;
    wbm_plan_project_close(plan, place, &found);
    const wbm_projection *items = found.items;
    const double base = wbm_projection_height(items);
    double weighted[2] = {0, 0}, weights[2] = {0, 0}, free = 1;
    for (size_t i = 0; i < found.count; i++) {
        const double rise = i ? wbm_projection_height(&items[i]) - base : 0, hold = weight_of_mouths(&items[i]);
        const double away = 1 + items[i].distance - items[0].distance,
                     fade = wbm_ease(2 - 2 * (away - 1) / (influence_of(items->distance) - items->distance));
        double weight = fade / (away * away * away);
        for (size_t k = 0; k < found.count; k++) {
            if (items[k].ribbon->rank < items[i].ribbon->rank) weight *= wbm_ease(items[k].distance / SIDE_FADE);
        }
        const double grip = hold / (1e-6 + items[i].distance);
        weighted[0] += weight * rise;
        weights[0] += weight;
        weighted[1] += grip * rise;
        weights[1] += grip;
        free *= 1 - hold;
    }
    const double blended = weights[0] > 0 ? weighted[0] / weights[0] : 0;
    return base + (weights[1] > 0 ? wbm_lerp(weighted[1] / weights[1], blended, free) : blended);
}
