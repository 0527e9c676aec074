/* Lists a ribbon's side roads from its ties, and follows their edges across it. */
#include "network/rules/side_roads.h"

#include "road/alignment/centreline.h"

/* Metres: a road that ends no further than this beyond the lanes only overshoots them. */
#define OVERSHOOT 1.0

/* Fills in its side. False if it does not come out from under its host's lanes. */
static bool leaves(wbm_side_road *road) {
    const double s = road->tie->s[road->own], arm_s = road->tie->s[!road->own];
    if (road->tie->is_end[!road->own] && (arm_s > 0) == road->end) return false;
    const wbm_path_point host = wbm_centreline_at(road->host->alignment, s);
    const double sine =
        wbm_xz_cross(host.direction, wbm_centreline_at(road->arm->alignment, arm_s).direction) * (road->end ? 1 : -1);
    road->side = sine > 0;
    road->is_square = !road->tie->is_merge && fabs(sine) >= WBM_LEAST_CROSSING;
    if (road->arm->member->has_arm[road->end] || road->arm->alignment->spec->desc.closed) return true;
    const wbm_vec3 last =
        wbm_centreline_at(road->arm->alignment, wbm_range_end(road->arm->member->range, road->end)).position;
    const double offset = wbm_xz_cross(host.direction, wbm_xz_of(wbm_sub(last, host.position)));
    return (offset - wbm_slice_car_edge(wbm_ribbon_slice_at(road->host, s), road->side)) * (road->side ? 1 : -1) >
           OVERSHOOT;
}

wbm_side_roads wbm_side_roads_of(const wbm_node_plan *plan, const wbm_ribbon *host) {
    wbm_side_roads found = {0};
    for (size_t i = 0; i < 2 * host->ties.count; i++) {
        const wbm_tie *tie = host->ties.items[i / 2];
        const int own = wbm_tie_side(plan, tie, host);
        wbm_side_road road = {host, &plan->ribbons[tie->members[!own]], tie, own, .end = (int)(i % 2)};
        if (!tie->is_gentle && leaves(&road)) WBM_APPEND(plan->arena, &found, road);
    }
    return found;
}

/* Where one edge of a side road passes an offset of its host, as the host's `s`. */
static double passing_of(const wbm_node_plan *plan, const wbm_side_road *road, int edge, double offset) {
    const wbm_ribbon *arm = road->arm;
    const wbm_slice *slice = wbm_ribbon_slice_at(arm, road->tie->s[!road->own]) + !road->end;
    const wbm_slice *last = &arm->slices.items[road->end ? arm->slices.count - 1 : 0];
    wbm_projection before, after = wbm_plan_project_onto(plan, road->host, slice->edges[edge]);
    do {
        slice += road->end ? 1 : -1;
        before = after;
        after = wbm_plan_project_onto(plan, road->host, slice->edges[edge]);
    } while (slice != last && (after.offset < offset) == road->side);
    const double across = after.offset - before.offset, along = after.s - before.s;
    const double skew = fabs(across) * 2 > fabs(along) * WBM_LEAST_CROSSING ? along / across : 0;
    return after.s + skew * (offset - after.offset);
}

wbm_range wbm_side_road_passing(const wbm_node_plan *plan, const wbm_side_road *road, const double offsets[2]) {
    wbm_range range = {INFINITY, -INFINITY};
    for (int i = 0; i < 4; i++) {
        const double s = passing_of(plan, road, i % 2, offsets[i / 2]);
        range = wbm_range_union(range, (wbm_range){s, s});
    }
    return range;
}
