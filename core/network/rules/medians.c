/* Decides which medians stay closed, and so which turns do not exist.
 *
 * A median opens for any road that crosses it, but not for a ramp: a road that merges, and lies on one side of the
 * median wherever it leaves the junction. Its last metres may well have been drawn across the median. So at every tie
 * of the two, it reaches only the lanes on the side that it leaves by, and none at all where it lies beyond the median.
 */
#include "network/rules/rules.h"

/* From the left edge of the first median at a place to the right edge of the last. Backwards if it has none. */
static wbm_range medians_at(const wbm_ribbon *ribbon, double s) {
    const wbm_slice *slice = wbm_projection_at(ribbon, s, 0).slice;
    const wbm_layout *layout = slice->layout;
    wbm_range all = {INFINITY, -INFINITY};
    for (size_t i = 0; i < layout->dividers.count; i++) {
        const wbm_strips strips = layout->dividers.items[i];
        if (wbm_divider_place_of(layout, strips) == WBM_IN_MEDIAN)
            all = wbm_range_union(all, wbm_slice_divider(slice, strips));
    }
    return all;
}

/* How far to the right of the middle of another's medians a ribbon's carriageway is at `s`. Without medians there, of
 * its centreline. */
static double offset_from(const wbm_node_plan *plan, const wbm_ribbon *host, const wbm_ribbon *ramp, double s) {
    wbm_projection own = wbm_projection_at(ramp, s, 0);
    own.offset = (wbm_projection_edge(&own, 0) + wbm_projection_edge(&own, 1)) / 2;
    const wbm_projection there = wbm_plan_project_onto(plan, host, wbm_projection_place(&own));
    const wbm_range medians = medians_at(host, there.s);
    return there.offset - (medians.from <= medians.to ? wbm_range_middle(medians) : 0);
}

int wbm_merge_side(const wbm_node_plan *plan, const wbm_ribbon *host, const wbm_ribbon *ramp) {
    bool merges = false;
    for (size_t i = 0; i < ramp->ties.count; i++) {
        const wbm_tie *tie = ramp->ties.items[i];
        const int own = wbm_tie_side(plan, tie, ramp);
        merges |= tie->is_merge && tie->is_end[own] && !tie->is_end[!own] && &plan->ribbons[tie->members[!own]] == host;
    }
    if (!merges || ramp == host) return 0;
    const wbm_member *member = ramp->member;
    /* The end that merges is no arm. One that lies wholly within the junction, as a pit lane does, counts by its
     * middle.
     */
    const double s = member->has_arm[0] || member->has_arm[1] ? wbm_range_end(member->range, member->has_arm[1])
                                                              : wbm_range_middle(member->range);
    const int side = offset_from(plan, host, ramp, s) > 0 ? 1 : -1;
    /* Traffic from a third road that it meets on the other side has to get across. */
    for (size_t i = 0; i < ramp->ties.count; i++) {
        const wbm_tie *tie = ramp->ties.items[i];
        const int own = wbm_tie_side(plan, tie, ramp);
        if (&plan->ribbons[tie->members[!own]] != host && side * offset_from(plan, host, ramp, tie->s[own]) < 0)
            return 0;
    }
    return side;
}

static void shut_tie(const wbm_node_plan *plan, wbm_tie *tie, int k) {
    const wbm_ribbon *host = &plan->ribbons[tie->members[k]], *ramp = &plan->ribbons[tie->members[!k]];
    const wbm_range medians = medians_at(host, tie->s[k]);
    const int side = medians.from <= medians.to ? wbm_merge_side(plan, host, ramp) : 0;
    tie->is_divided[k] = side != 0;
    if (!side) return;
    const bool is_beyond = side * offset_from(plan, host, ramp, tie->s[!k]) < -wbm_range_length(medians) / 2;
    const wbm_traffic cars = wbm_plan_cars(plan);
    for (int way = -1; way <= 1; way += 2) {
        const wbm_zone_lanes lanes = wbm_member_lanes(plan->arena, host->member, tie->s[k], 0, way, cars);
        bool is_reached = false;
        for (size_t i = 0; i < lanes.count; i++)
            is_reached |= side * (lanes.items[i].offsets[0] - wbm_range_middle(medians)) > 0;
        tie->is_shut[k][way > 0] = is_beyond || !is_reached;
    }
}

/* Wide roads on either side of a median may touch across it, and so be tied. Whether that is so of a tie whose member
 * `k` is a ramp. */
static bool spans_median(const wbm_node_plan *plan, const wbm_tie *tie, int k) {
    const wbm_ribbon *ramp = &plan->ribbons[tie->members[k]], *other = &plan->ribbons[tie->members[!k]];
    for (size_t i = 0; i < ramp->ties.count; i++) {
        const wbm_tie *merge = ramp->ties.items[i];
        const int hosts = !wbm_tie_side(plan, merge, ramp);
        const wbm_ribbon *host = &plan->ribbons[merge->members[hosts]];
        if (merge->is_merge && merge->is_divided[hosts] && host != other &&
            wbm_merge_side(plan, host, ramp) * offset_from(plan, host, other, tie->s[!k]) < 0)
            return true;
    }
    return false;
}

void wbm_rules_settle_medians(const wbm_node_plan *plan) {
    for (size_t i = 0; i < 2 * plan->node->ties.count; i++)
        shut_tie(plan, &plan->node->ties.items[i / 2], (int)(i % 2));
    for (size_t i = 0; i < 2 * plan->node->ties.count; i++) {
        wbm_tie *tie = &plan->node->ties.items[i / 2];
        const int k = (int)(i % 2);
        if (spans_median(plan, tie, k)) tie->is_divided[k] = tie->is_shut[k][0] = tie->is_shut[k][1] = true;
    }
}
