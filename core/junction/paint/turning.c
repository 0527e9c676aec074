/* Finds, for each arm that leaves a road within a box, the furthest lane of that road that its cars use. That is the
 * outermost on its side. If they may turn across the oncoming traffic it is the first that runs the other way, and if
 * they may go straight over they cross everything. A driveway or a path breaks no line. */
#include "junction/paint/turning.h"

#include "network/rules/boxes.h"
#include "network/rules/rules.h"

typedef struct side_arm {
    wbm_road road;
    double s; /* On the ribbon that it leaves. */
    int side;
    bool arrives, leaves; /* It has lanes for cars that do. */
} side_arm;

typedef WBM_ARRAY(side_arm) side_arms;

static side_arms arms_within(const wbm_node_plan *plan, const wbm_ribbon *ribbon, wbm_range box) {
    side_arms found = {0};
    for (size_t i = 0; i < 2 * ribbon->ties.count; i++) {
        const wbm_tie *tie = ribbon->ties.items[i / 2];
        const int own = wbm_tie_side(plan, tie, ribbon), end = (int)(i % 2);
        const wbm_ribbon *other = &plan->ribbons[tie->members[!own]];
        const wbm_member *member = other->member;
        if (tie->is_merge || tie->is_gentle || !wbm_range_holds(box, tie->s[own]) ||
            !wbm_member_leads_away(plan->node, tie->members[!own], end) || member->rules[end].carried & WBM_USE_FOOT)
            continue;
        const double turn = wbm_xz_cross(wbm_ribbon_slice_at(ribbon, tie->s[own])->forward,
                                         wbm_ribbon_slice_at(other, tie->s[!own])->forward);
        const side_arm arm = {member->road->id, tie->s[own], (turn > 0) == end ? 1 : -1,
                              wbm_arm_car_lanes(plan, member, end, true).count > 0,
                              wbm_arm_car_lanes(plan, member, end, false).count > 0};
        if (arm.arrives || arm.leaves) WBM_APPEND(plan->arena, &found, arm);
    }
    return found;
}

static bool allows(const wbm_node_plan *plan, wbm_road from, wbm_road to, wbm_turn turn) {
    return wbm_first_ban(wbm_node_desc(plan->node), (wbm_forbidden_turn){from, to, turn}, 0) == SIZE_MAX;
}

/* The offset of that furthest lane. */
static double furthest_used(const wbm_node_plan *plan, const wbm_ribbon *ribbon, side_arms all, const side_arm *arm) {
    for (const side_arm *other = all.items; other < all.items + all.count; other++) {
        if (other->side != arm->side && arm->arrives && other->leaves &&
            allows(plan, arm->road, other->road, WBM_TURN_STRAIGHT))
            return copysign(INFINITY, -arm->side);
    }
    const wbm_road own = ribbon->member->road->id;
    const wbm_turn far = wbm_far_turn(plan->world->settings.drive_on);
    const bool turns_across =
        (arm->arrives && allows(plan, arm->road, own, far)) || (arm->leaves && allows(plan, own, arm->road, far));
    const wbm_layout *layout = wbm_ribbon_slice_at(ribbon, arm->s)->layout;
    const wbm_zone_lanes lanes = wbm_zone_lanes_of(plan->arena, layout->zone->morph, wbm_plan_cars(plan));
    if (!lanes.count) return copysign(INFINITY, arm->side);
    const wbm_zone_lane *outermost = &lanes.items[arm->side > 0 ? lanes.count - 1 : 0], *used = outermost;
    for (size_t i = 1; turns_across && used == outermost && i < lanes.count; i++) {
        const wbm_zone_lane *lane = arm->side > 0 ? outermost - i : outermost + i;
        if (lane->way != outermost->way) used = lane;
    }
    return wbm_zone_lane_offset(used, layout->zone, arm->s - layout->lap);
}

wbm_crossed_list wbm_find_crossed_lines(const wbm_node_plan *plan, const wbm_ribbon *ribbon) {
    wbm_crossed_list list = {0};
    const wbm_boxes *boxes = wbm_boxes_of(plan, plan->boxes, ribbon);
    for (size_t i = 0; i < boxes->count; i++) {
        const wbm_range box = boxes->items[i].range;
        const side_arms arms = boxes->items[i].ends_lines ? (side_arms){0} : arms_within(plan, ribbon, box);
        for (size_t k = 0; k < arms.count; k++)
            WBM_APPEND(plan->arena, &list,
                       (wbm_crossed_lines){box, arms.items[k].side, furthest_used(plan, ribbon, arms, &arms.items[k])});
    }
    return list;
}

bool wbm_line_is_crossed(wbm_crossed_list list, double s, double offset) {
    for (size_t i = 0; i < list.count; i++) {
        const wbm_crossed_lines *lines = &list.items[i];
        if (wbm_range_holds(lines->range, s) && lines->side * (offset - lines->beyond) > 0) return true;
    }
    return false;
}
