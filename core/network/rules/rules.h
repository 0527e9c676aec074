/* The rules of a junction: what its settings and its roads' ranks mean for each arm. They are settled before anything
 * is meshed, and both the mesh and the lanes follow them. */
#pragma once

#include "network/heights/plan.h"
#include "network/planned_node.h"

/* Metres, of the kerb at a right-angled corner. */
#define WBM_DEFAULT_RADIUS 6.0

/* Radians, or 34 degrees: a movement that turns less goes straight on, and keeps its lanes side by side. That is a
 * little more than the 30 degrees within which a road merges, so a slip road is no turn. */
#define WBM_LEAST_TURN 0.6

/* `angle` is in radians, and positive to the right. */
static inline wbm_turn wbm_turn_by(double angle) {
    return fabs(angle) < WBM_LEAST_TURN ? WBM_TURN_STRAIGHT : angle > 0 ? WBM_TURN_RIGHT : WBM_TURN_LEFT;
}

/* The turn that crosses the oncoming traffic. */
static inline wbm_turn wbm_far_turn(wbm_side drive_on) {
    return drive_on == WBM_SIDE_LEFT ? WBM_TURN_RIGHT : WBM_TURN_LEFT;
}

/* Whether its road has a rule that may show at this node. */
bool wbm_member_has_rules(const wbm_planned_member *member);
/* As its settings or its roads' rules ask. */
wbm_junction_control wbm_rules_control(const wbm_planned_node *node);

/* Before the ribbons are laid: gives each arm what its road's rules and the settings ask. */
void wbm_rules_from_settings(const wbm_node_plan *plan);

/* Once they are laid: the members' precedence and each arm's control, and the arrows of turn pockets. */
void wbm_rules_settle_priority(const wbm_node_plan *plan);
void wbm_rules_settle_turn_lanes(const wbm_node_plan *plan);

/* Once they are indexed: tells the ties which turns a median leaves no way for. */
void wbm_rules_settle_medians(const wbm_node_plan *plan);

/* The side of its host, -1 or 1, on which a road that merges with it lies. 0 if it does not merge. */
int wbm_merge_side(const wbm_node_plan *plan, const wbm_ribbon *host, const wbm_ribbon *ramp);

/* The index of the first of the settings' bans, from `first` on, that covers a turn. SIZE_MAX if none does. */
size_t wbm_first_ban(const wbm_junction_desc *desc, wbm_forbidden_turn turn, size_t first);

/* Adds to the node's problems each part of its settings that does not fit it. */
void wbm_rules_report(const wbm_node_plan *plan);

/* Of all in the rules that a mesh may show. It depends on no road's id. */
uint64_t wbm_rules_hash(uint64_t hash, const wbm_road_node *node);

/* What traffic that arrives from one end of a member must do, on its way over a range of it. */
wbm_control wbm_control_within(const wbm_road_node *node, const wbm_member *member, int end, wbm_range range);

/* The direction in which an arm leaves its mouth. */
static inline wbm_xz wbm_arm_outward(const wbm_ribbon *ribbon, int end) {
    return wbm_xz_scale(ribbon->slices.items[end ? ribbon->slices.count - 1 : 0].forward, end ? 1 : -1);
}

/* The car lanes at an arm's mouth that arrive, or else those that leave. */
static inline wbm_zone_lanes wbm_arm_car_lanes(const wbm_node_plan *plan, const wbm_member *member, int end,
                                               bool arrives) {
    const int outward = end ? 1 : -1;
    return wbm_member_lanes(plan->arena, member, wbm_range_end(member->range, end), outward,
                            arrives ? -outward : outward, wbm_plan_cars(plan));
}
