/* Reads a junction's settings and its roads' rules for each of its arms, and reports settings that do not fit it. */
#include "network/rules/rules.h"

#include "base/hash.h"
#include "network/contacts/contact.h"
#include "network/rules/road_rules.h"
#include "network/widening/splitters.h"

/* Metres. */
#define ROUNDABOUT_ISLAND 12.0
#define LONGEST_ROUNDABOUT 500.0 /* A closed road that is longer is a circuit or a ring road. */

/* Whether a member is a two-way road that meets a roundabout. */
static bool enters_roundabout(const wbm_node_plan *plan, size_t index, int end) {
    const wbm_road_node *node = plan->node;
    const wbm_member *member = &node->members.items[index];
    bool meets = false;
    for (size_t i = 0; i < 2 * node->ties.count; i++) {
        const size_t *tied = node->ties.items[i / 2].members;
        meets |= tied[i % 2] == index && node->members.items[tied[!(i % 2)]].is_roundabout;
    }
    if (!meets || member->is_roundabout) return false;
    const wbm_traffic cars = wbm_plan_cars(plan);
    const double s = wbm_range_end(member->claim, end);
    const wbm_zone_lanes ways[2] = {wbm_member_lanes(plan->arena, member, s, 0, -1, cars),
                                    wbm_member_lanes(plan->arena, member, s, 0, 1, cars)};
    /* One lane that runs both ways has no middle to put an island on. */
    return ways[0].count && ways[1].count && ways[0].items->offsets[0] != ways[1].items->offsets[0];
}

static void apply(wbm_arm_rules *rules, const wbm_arm_desc *asked, bool keeps_control) {
    if (asked->control != WBM_CONTROL_NONE && !keeps_control) {
        rules->control = asked->control;
        rules->is_control_asked = true;
    }
    if (asked->crossing.set) rules->has_crossing = asked->crossing.value;
    rules->radius = wbm_or(asked->radius, rules->radius);
    rules->is_radius_asked |= asked->radius.set;
    if (asked->driveway.set) rules->driveway = asked->driveway;
    rules->is_island_asked |= asked->island.set;
    rules->island = wbm_or(asked->island, rules->island);
    if (!asked->turn_count) return;
    rules->turns = asked->turns;
    rules->turn_count = asked->turn_count;
    rules->are_turns_guides = false;
}

/* Whether a rule is for the traffic that arrives by one end of a member: it lies within the claim or on the way there.
 * A member's room reaches at most half way to the next node, so no rule is for two. */
static bool is_for_arm(const wbm_planned_member *member, int end, const wbm_placed_rule *placed) {
    const double s = wbm_on_lap_of(member->road->alignment, member->claim, placed->range.from);
    const double before[2] = {member->claim.from - s, s - member->claim.to};
    return wbm_rule_faces(placed->rule, end ? -1 : 1) && before[!end] <= WBM_SAME_S &&
           before[end] <= wbm_min(member->room[end], WBM_RULE_REACH) + WBM_SAME_S;
}

bool wbm_member_has_rules(const wbm_planned_member *member) {
    for (size_t i = 0; i < 2 * member->road->rules.count; i++) {
        const wbm_placed_rule *placed = &member->road->rules.items[i / 2];
        const wbm_road_rule *rule = placed->rule;
        const bool shows = rule->control || rule->crossing.value || rule->turn_count || rule->island.value > 0;
        if (shows && is_for_arm(member, (int)(i % 2), placed)) return true;
    }
    return false;
}

/* Signals win over an all-way stop, and that over priority. */
wbm_junction_control wbm_rules_control(const wbm_planned_node *node) {
    const wbm_junction_desc *desc = node->settings ? &node->settings->desc : NULL;
    if (desc && (desc->control != WBM_JUNCTION_PRIORITY || desc->priority_count || desc->ignores_road_rules))
        return desc->control;
    wbm_rule_control most = WBM_RULE_CONTROL_NONE;
    for (const wbm_planned_member *member = node->members; member < node->members + node->member_count; member++) {
        for (size_t i = 0; i < 2 * member->road->rules.count; i++) {
            const wbm_placed_rule *placed = &member->road->rules.items[i / 2];
            if (placed->rule->control > most && is_for_arm(member, (int)(i % 2), placed)) most = placed->rule->control;
        }
    }
    return most == WBM_RULE_SIGNALS    ? WBM_JUNCTION_SIGNALS
           : most == WBM_RULE_ALL_STOP ? WBM_JUNCTION_ALL_STOP
                                       : WBM_JUNCTION_PRIORITY;
}

static void apply_road_rules(const wbm_road_node *node, wbm_member *member, int end) {
    const wbm_planned_member planned = {member->road, member->claim, {member->room[0], member->room[1]}};
    static const wbm_control controls[WBM_RULE_SIGNALS + 1] = {[WBM_RULE_PRIORITY] = WBM_CONTROL_PRIORITY,
                                                               [WBM_RULE_GIVE_WAY] = WBM_CONTROL_GIVE_WAY,
                                                               [WBM_RULE_STOP] = WBM_CONTROL_STOP};
    const wbm_junction_desc *desc = wbm_node_desc(node);
    const bool is_settled = node->control != WBM_JUNCTION_PRIORITY || desc->priority_count;
    wbm_arm_rules *rules = &member->rules[end];
    for (size_t i = 0; i < member->road->rules.count && !desc->ignores_road_rules; i++) {
        const wbm_road_rule *rule = member->road->rules.items[i].rule;
        if (!is_for_arm(&planned, end, &member->road->rules.items[i])) continue;
        const wbm_arm_desc asked = {.control = controls[rule->control],
                                    .crossing = rule->crossing,
                                    .driveway = rule->driveway,
                                    .island = rule->island,
                                    .turns = rule->turns,
                                    .turn_count = rule->turn_count};
        apply(rules, &asked, is_settled);
        rules->are_turns_guides = rules->turn_count > 0;
    }
}

void wbm_rules_from_settings(const wbm_node_plan *plan) {
    static const wbm_control controls[] = {[WBM_JUNCTION_PRIORITY] = WBM_CONTROL_NONE,
                                           [WBM_JUNCTION_ALL_STOP] = WBM_CONTROL_STOP,
                                           [WBM_JUNCTION_SIGNALS] = WBM_CONTROL_SIGNALS};
    const wbm_junction_desc *desc = wbm_node_desc(plan->node);
    wbm_member *members = plan->node->members.items;
    const size_t count = plan->node->members.count;
    const wbm_junction_control control = plan->node->control;
    for (size_t i = 0; i < count; i++) {
        members[i].is_roundabout =
            wbm_aligned_desc(members[i].road)->closed && wbm_aligned_length(members[i].road) <= LONGEST_ROUNDABOUT;
    }
    for (size_t i = 0; i < 2 * count; i++) {
        wbm_member *member = &members[i / 2];
        const int end = (int)(i % 2);
        member->rules[end] = (wbm_arm_rules){.control = controls[control],
                                             .is_control_asked = control != WBM_JUNCTION_PRIORITY,
                                             .has_crossing = desc->crossings && !member->is_roundabout,
                                             .radius = wbm_or(desc->radius, WBM_DEFAULT_RADIUS),
                                             .island = enters_roundabout(plan, i / 2, end) ? ROUNDABOUT_ISLAND : 0};
        apply_road_rules(plan->node, member, end);
        for (const wbm_arm_desc *arm = desc->arms; arm && arm < desc->arms + desc->arm_count; arm++) {
            if (wbm_names_arm(arm->arm, member->road->id, end))
                apply(&member->rules[end], arm, control == WBM_JUNCTION_SIGNALS);
        }
    }
}

size_t wbm_first_ban(const wbm_junction_desc *desc, wbm_forbidden_turn turn, size_t first) {
    for (size_t i = first; i < desc->forbid_count; i++) {
        const wbm_forbidden_turn *ban = &desc->forbid[i];
        if (ban->from.id == turn.from.id && ban->to.id == turn.to.id &&
            (ban->turn == WBM_TURN_NONE || ban->turn == turn.turn))
            return i;
    }
    return SIZE_MAX;
}

uint64_t wbm_rules_hash(uint64_t hash, const wbm_road_node *node) {
    for (size_t i = 0; i < 2 * node->members.count; i++) {
        const wbm_member *member = &node->members.items[i / 2];
        const wbm_arm_rules *rules = &member->rules[i % 2];
        const double numbers[] = {(double)member->precedence,
                                  rules->control,
                                  rules->is_control_asked,
                                  rules->has_crossing,
                                  rules->radius,
                                  rules->island,
                                  (double)rules->turn_count,
                                  rules->protected_turns,
                                  rules->is_radius_asked,
                                  rules->carried};
        hash = wbm_hash_bytes(hash, numbers, sizeof numbers);
        for (size_t k = 0; k < rules->turn_count; k++) hash = wbm_hash_u64(hash, rules->turns[k]);
    }
    const wbm_junction_desc *desc = wbm_node_desc(node);
    for (size_t i = 0; i < desc->forbid_count; i++) {
        const wbm_forbidden_turn *ban = &desc->forbid[i];
        for (size_t k = 0; k < node->members.count; k++) {
            const uint64_t road = node->members.items[k].road->id.id;
            hash = wbm_hash_u64(hash + ban->turn, (road == ban->from.id) + 2u * (road == ban->to.id));
        }
    }
    return hash;
}

static bool has_arm_named(const wbm_road_node *node, wbm_arm_name name) {
    for (size_t i = 0; i < 2 * node->members.count; i++) {
        const wbm_member *member = &node->members.items[i / 2];
        const int end = (int)(i % 2);
        if (wbm_names_arm(name, member->road->id, end) &&
            (member->is_roundabout || wbm_member_leads_away(node, i / 2, end)))
            return true;
    }
    return false;
}

static void report_name(wbm_road_node *node, wbm_arm_name name, const char *list, size_t index) {
    if (has_arm_named(node, name)) return;
    const bool meets = has_arm_named(node, (wbm_arm_name){name.road});
    wbm_problems_add(&node->problems, "unused_settings", node->position, "%s[%zu] of this junction's settings names %s",
                     list, index + 1,
                     meets ? "a direction in which its road does not leave the junction"
                           : "a road that is no arm of the junction");
}

static void report_lane_counts(const wbm_node_plan *plan, const wbm_arm_desc *arm, size_t index) {
    wbm_road_node *node = plan->node;
    for (size_t i = 0; arm->turn_count && i < 2 * node->members.count; i++) {
        const wbm_member *member = &node->members.items[i / 2];
        const int end = (int)(i % 2);
        if (!member->has_arm[end] || !wbm_names_arm(arm->arm, member->road->id, end)) continue;
        const size_t lanes = wbm_arm_car_lanes(plan, member, end, true).count;
        if (lanes == arm->turn_count || (!lanes && arm->arm.direction == WBM_DIRECTION_BY_SIDE)) continue;
        wbm_problems_add(
            &node->problems, "unused_settings", node->position,
            "arms[%zu].turns is for %zu lanes, but %s arrives by its %s arm with %zu, so it is not used there",
            index + 1, arm->turn_count, wbm_member_title(member).text, end ? "forward" : "backward", lanes);
    }
}

static void report_driveway(wbm_road_node *node, const wbm_arm_desc *arm, size_t index) {
    for (size_t i = 0; arm->driveway.set && arm->driveway.value && i < 2 * node->members.count; i++) {
        const wbm_member *member = &node->members.items[i / 2];
        const int end = (int)(i % 2);
        if (!wbm_names_arm(arm->arm, member->road->id, end) || !wbm_member_leads_away(node, i / 2, end) ||
            member->rules[end].carried & WBM_USE_FOOT || !member->rules[end].driveway.value)
            continue;
        wbm_problems_add(&node->problems, "unused_settings", node->position,
                         "arms[%zu].driveway is not used, since no road with priority has a pavement that can run on "
                         "across %s",
                         index + 1, wbm_member_title(member).text);
    }
}

void wbm_rules_report(const wbm_node_plan *plan) {
    wbm_road_node *node = plan->node;
    const wbm_junction_desc *desc = wbm_node_desc(node);
    wbm_plan_report_splitters(plan);
    for (size_t i = 0; i < desc->priority_count; i++)
        report_name(node, (wbm_arm_name){desc->priority[i]}, "priority", i);
    for (size_t i = 0; i < desc->arm_count; i++) {
        report_name(node, desc->arms[i].arm, "arms", i);
        report_lane_counts(plan, &desc->arms[i], i);
        report_driveway(node, &desc->arms[i], i);
        if (desc->arms[i].control != WBM_CONTROL_NONE && node->control == WBM_JUNCTION_SIGNALS) {
            wbm_problems_add(&node->problems, "unused_settings", node->position,
                             "arms[%zu].control is not used, since the junction has signals", i + 1);
        }
    }
    for (size_t i = 0; i < desc->phase_count; i++) {
        for (size_t k = 0; k < desc->phases[i].green_count; k++)
            report_name(node, desc->phases[i].green[k].arm, "phases", i);
    }
}
