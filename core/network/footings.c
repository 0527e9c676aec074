/* Where a place lies on a junction's ribbons, and how high their ground is there. */
#include "network/junction.h"

/* Metres: ribbons further from a place than this do not count there, if any is nearer. */
#define FOOTING_RANGE 10.0
/* Metres: covers what a fitted bank has moved an edge by since the ribbons were indexed. */
#define ON_THE_EDGE 0.25
/* Metres over which a ribbon's height gives way to a lower-ranking one's beside it, and takes over before its mouth. */
#define SIDE_FADE 3.0
#define MOUTH_FADE 4.0

void wbm_junction_index_ribbons(wbm_junction_work *work) {
    size_t count = 0;
    for (size_t i = 0; i < work->ribbon_count; i++) count += work->ribbons[i].rungs.count - 1;
    work->steps = wbm_arena_alloc(work->arena, count, sizeof *work->steps);
    wbm_area *areas = wbm_arena_alloc(work->arena, count, sizeof *areas);
    count = 0;
    for (const wbm_ribbon *ribbon = work->ribbons; ribbon < work->ribbons + work->ribbon_count; ribbon++) {
        for (const wbm_rung *rung = ribbon->rungs.items; rung + 1 < ribbon->rungs.items + ribbon->rungs.count; rung++) {
            work->steps[count] = (wbm_footing){ribbon, rung};
            areas[count++] = wbm_area_union(wbm_area_between(rung[0].edges[0], rung[0].edges[1]),
                                            wbm_area_between(rung[1].edges[0], rung[1].edges[1]));
        }
    }
    work->near_steps = wbm_buckets_make(work->arena, areas, count);
}

static bool is_nearer(const wbm_footing *a, const wbm_footing *b) {
    if (a->distance != b->distance) return a->distance < b->distance;
    return a->ribbon != b->ribbon ? a->ribbon < b->ribbon : a->rung < b->rung;
}

static void keep_if_near(wbm_footings *found, const wbm_footing *footing) {
    size_t at = 0;
    while (at < found->count && found->items[at].ribbon != footing->ribbon) at++;
    if (at == WBM_MOST_FOOTINGS) at--;
    if (at < found->count && !is_nearer(footing, &found->items[at])) return;
    found->count += at == found->count;
    for (; at > 0 && is_nearer(footing, &found->items[at - 1]); at--) found->items[at] = found->items[at - 1];
    found->items[at] = *footing;
}

/* Whether a neighbouring step of the same ribbon is plainly nearer. */
static bool lies_elsewhere(const wbm_footing *step, wbm_xz place) {
    const wbm_rung *rung = step->rung, *rungs = step->ribbon->rungs.items;
    if (rung > rungs && wbm_xz_dot(wbm_xz_sub(place, rung->centre), rung->forward) < -WBM_RUNG_SPACING / 8) return true;
    return rung + 2 < rungs + step->ribbon->rungs.count &&
           wbm_xz_dot(wbm_xz_sub(place, rung[1].centre), rung[1].forward) > WBM_RUNG_SPACING / 8;
}

/* Within a range, on `only`, or with NULL on all that have a rank. It looks further until it finds one. */
static void find(const wbm_junction_work *work, wbm_xz place, double range, const wbm_ribbon *only,
                 wbm_footings *found) {
    found->count = 0;
    for (int64_t widening = 1; !found->count; widening *= 3) {
        const double reach = range * (double)widening;
        const size_t count = wbm_buckets_find(&work->near_steps, wbm_area_around(place, reach));
        for (size_t i = 0; i < count; i++) {
            const wbm_footing *step = &work->steps[work->near_steps.found[i]];
            if (only ? step->ribbon != only : !step->ribbon->rank) continue;
            if (reach <= FOOTING_RANGE && lies_elsewhere(step, place)) continue;
            const wbm_footing footing = wbm_footing_between(step->ribbon, step->rung, place);
            keep_if_near(found, &footing);
        }
    }
}

void wbm_junction_footings(const wbm_junction_work *work, wbm_xz place, wbm_footings *found) {
    find(work, place, FOOTING_RANGE, NULL, found);
}

/* How far from a place a ribbon still counts, where the nearest is so far away. */
static double sway_of(double nearest) { return SIDE_FADE + 3 * nearest; }

void wbm_junction_close_footings(const wbm_junction_work *work, wbm_xz place, wbm_footings *found) {
    const double first = sway_of(ON_THE_EDGE);
    find(work, place, first, NULL, found);
    if (found->items->distance > ON_THE_EDGE) find(work, place, sway_of(found->items->distance), NULL, found);
}

wbm_footing wbm_junction_footing_on(const wbm_junction_work *work, const wbm_ribbon *ribbon, wbm_xz place) {
    wbm_footings found;
    find(work, place, ON_THE_EDGE, ribbon, &found);
    if (found.items->distance > ON_THE_EDGE) find(work, place, found.items->distance, ribbon, &found);
    return found.items[0];
}

wbm_footing wbm_junction_other(const wbm_junction_work *work, const wbm_ribbon *own, wbm_xz place) {
    wbm_footings found;
    find(work, place, FOOTING_RANGE, NULL, &found);
    const size_t first = found.items->ribbon == own;
    return first < found.count ? found.items[first] : (wbm_footing){.distance = INFINITY};
}

bool wbm_junction_covers(const wbm_junction_work *work, const wbm_ribbon *own, wbm_xz place, double margin) {
    for (size_t i = own->rank > 1 ? wbm_buckets_find(&work->near_steps, wbm_area_around(place, margin + ON_THE_EDGE))
                                  : 0;
         i-- > 0;) {
        const wbm_footing *step = &work->steps[work->near_steps.found[i]];
        if (step->ribbon->rank < own->rank && wbm_footing_between(step->ribbon, step->rung, place).distance <= margin)
            return true;
    }
    return false;
}

/* How far a ribbon must have its own way, so that the ground arrives at its mouth as its arm leaves. */
static double hold_of_mouths(const wbm_footing *footing) {
    const wbm_range middle = wbm_ribbon_middle(footing->ribbon);
    double hold = 0;
    for (int end = 0; end < 2; end++) {
        const double inside = end ? middle.to - footing->s : footing->s - middle.from;
        if (footing->ribbon->member->has_arm[end]) hold = wbm_max(hold, wbm_ease(1 - inside / MOUTH_FADE));
    }
    return hold * wbm_ease(1 - footing->distance / SIDE_FADE);
}

double wbm_junction_height(const wbm_junction_work *work, wbm_xz place) {
    wbm_footings found;
    wbm_junction_close_footings(work, place, &found);
    const wbm_footing *items = found.items;
    const double base = wbm_footing_height(items);
    double weighted[2] = {0, 0}, weights[2] = {0, 0}, free = 1;
    for (size_t i = 0; i < found.count; i++) {
        const double rise = i ? wbm_footing_height(&items[i]) - base : 0, hold = hold_of_mouths(&items[i]);
        const double away = 1 + items[i].distance - items[0].distance,
                     fade = wbm_ease(2 - 2 * (away - 1) / (sway_of(items->distance) - items->distance));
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
