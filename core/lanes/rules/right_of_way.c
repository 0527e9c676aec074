/* Makes a node's right of way when it is first asked for, and answers from it. */
#include "lanes/rules/right_of_way.h"

#include "base/assert.h"

#include <string.h>

/* Metres. */
#define BEFORE_CONFLICT 1.0 /* Where a turn with no stop line waits. */
#define STOP_ERROR 0.005
#define STOP_SLACK 3.0 /* By which a turn may be longer than its road, up to its stop line. */

static void add_kinds(wbm_arena *arena, wbm_lane_kinds *found, const wbm_cross_section *cross_section) {
    for (size_t i = 0; i < cross_section->strips.count; i++) {
        const wbm_section *section = cross_section->strips.items[i].slot->section;
        for (size_t k = 0; k < section->data->lane_count; k++) {
            const char *kind = section->data->lanes[k].desc.kind;
            size_t known = 0;
            while (known < found->count && strcmp(found->items[known], kind) != 0) known++;
            if (known == found->count) WBM_APPEND(arena, found, kind);
        }
    }
}

static int compare_kinds(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void wbm_add_lane_kinds(wbm_arena *arena, wbm_lane_kinds *kinds, const wbm_aligned_road *road) {
    const wbm_zones *zones = &road->alignment->zones;
    for (size_t k = 0; k < 2 * zones->count; k++) add_kinds(arena, kinds, &zones->items[k / 2].morph->ends[k % 2]);
    wbm_sort((void *)kinds->items, kinds->count, sizeof *kinds->items, compare_kinds);
}

wbm_ruled_turn *wbm_ruled_turn_of(const wbm_right_of_way *rules, const wbm_lane *lane) {
    size_t first = 0, i = 0;
    for (; i < rules->sets.count && rules->sets.items[i] != lane->set; i++) first += rules->sets.items[i]->lanes.count;
    WBM_ASSERT(i < rules->sets.count);
    return &rules->turns.items[first + (size_t)(lane - lane->set->lanes.items)];
}

static double first_conflict(const wbm_ruled_turn *turn) {
    double first = INFINITY;
    for (size_t i = 0; i < turn->conflicts.count; i++) first = wbm_min(first, turn->conflicts.items[i].from);
    return first;
}

/* Where a turn first passes over a line square to its road, by bisection. */
static double crossing_of(const wbm_route *line, wbm_path_point across, double reach) {
    double before = 0, after = wbm_min(reach, wbm_route_length(line));
    while (after - before > STOP_ERROR) {
        const double s = (before + after) / 2;
        const wbm_xz ahead = wbm_xz_of(wbm_sub(wbm_route_at(line, s, 0).position, across.position));
        *(wbm_xz_dot(ahead, across.direction) < 0 ? &before : &after) = s;
    }
    return before;
}

/* At the arm's stop line. A merge has none, and a footway waits at its kerb. */
static double stop_of(const wbm_ruled_turn *turn) {
    const wbm_lane *lane = turn->lane;
    if (!lane->footway) {
        const wbm_movement_part *part = lane->movement.parts;
        const wbm_arm_rules arm = wbm_branch_rules(lane->set, part->member, part->way < 0);
        if (arm.has_box || !turn->conflicts.count)
            return crossing_of(turn->line, wbm_member_point(part->member, arm.stop, part->way),
                               fabs(arm.stop - part->from) + STOP_SLACK);
    }
    const bool waits_at_once = !turn->conflicts.count || lane->footway == WBM_FOOTWAY_CROSSING;
    return waits_at_once ? 0 : wbm_max(first_conflict(turn) - BEFORE_CONFLICT, 0);
}

static void report_useless_bans(wbm_right_of_way *rules) {
    const wbm_junction_desc *desc = wbm_node_desc(rules->node);
    for (size_t i = 0; i < desc->forbid_count; i++) {
        bool is_used = false;
        for (size_t k = 0; k < rules->sets.count; k++)
            is_used |= rules->sets.items[k]->used_bans && rules->sets.items[k]->used_bans[i];
        if (!is_used)
            wbm_problems_add(&rules->problems, "unused_settings", rules->node->position,
                             "forbid[%zu] of this junction's settings names a turn that it does not have", i + 1);
    }
}

static void report_useless_arrows(wbm_right_of_way *rules, const wbm_lane_set *cars, const wbm_member *branch,
                                  int end) {
    static const char *const words[] = {"", "straight", "left", "right", "back"};
    const wbm_arm_rules arm = wbm_branch_rules(cars, branch, end);
    wbm_turns missing = 0;
    for (size_t i = 0; i < arm.turn_count && !arm.are_turns_guides; i++) missing |= arm.turns[i];
    for (size_t i = 0; i < cars->lanes.count; i++) {
        const wbm_movement_part *start = cars->lanes.items[i].movement.parts;
        if (start->member == branch && (start->way < 0) == end) missing &= ~WBM_TURNS(cars->lanes.items[i].turn);
    }
    for (wbm_turn turn = WBM_TURN_STRAIGHT; turn <= WBM_TURN_BACK; turn++) {
        if (!(missing & WBM_TURNS(turn))) continue;
        wbm_problems_add(&rules->problems, "unused_settings", rules->node->position,
                         "a lane of %s has the arrow \"%s\" on its %s arm, but no such turn leads from there",
                         wbm_member_title(branch).text, words[turn], end ? "forward" : "backward");
    }
}

typedef struct rules_job {
    const wbm_lane_world *world;
    wbm_right_of_way *rules;
} rules_job;

static wbm_status fill(void *user, wbm_error *error) {
    (void)error;
    const rules_job *job = user;
    wbm_right_of_way *rules = job->rules;
    wbm_arena *scratch = wbm_arena_scratch(&rules->arena);
    wbm_lane_kinds all = {0};
    for (size_t i = 0; i < rules->node->members.count; i++)
        wbm_add_lane_kinds(scratch, &all, rules->node->members.items[i].road);
    for (size_t i = 0; i < all.count; i++) {
        const wbm_lane_set *set =
            wbm_required(scratch, wbm_node_lanes(rules->node, wbm_traffic_of(job->world, all.items[i])));
        WBM_APPEND(&rules->arena, &rules->sets, set);
        for (size_t k = 0; k < set->lanes.count; k++) {
            const wbm_lane *lane = &set->lanes.items[k];
            const wbm_route *line = wbm_lane_line(scratch, job->world, lane);
            WBM_APPEND(&rules->arena, &rules->turns, (wbm_ruled_turn){lane, line, wbm_is_for_vehicles(set)});
        }
        for (size_t k = 0; wbm_lane_use_of(all.items[i]) == WBM_USE_CAR && k < 2 * set->branches.count; k++)
            report_useless_arrows(rules, set, &set->branches.items[k / 2], (int)(k % 2));
    }
    report_useless_bans(rules);
    rules->cycle_offset = wbm_node_desc(rules->node)->cycle_offset;
    wbm_find_conflicts(rules, scratch);
    for (size_t i = 0; i < rules->turns.count; i++) {
        wbm_ruled_turn *turn = &rules->turns.items[i];

        turn->stop_s = stop_of(turn);
        turn->stop_line = wbm_route_at(turn->line, turn->stop_s, 0).position;
    }
    if (rules->node->control == WBM_JUNCTION_SIGNALS) wbm_plan_signals(rules, scratch);
    return WBM_OK;
}

static void destroy_rules(void *object) {
    wbm_right_of_way *rules = object;
    wbm_arena_free(&rules->arena);
    wbm_free(rules->arena.allocator, rules);
}

wbm_status wbm_lanes_right_of_way(const wbm_lane_world *world, const wbm_road_node *node,
                                  const wbm_right_of_way **rules, wbm_error *error) {
    _Atomic(void *) *slot = &((wbm_road_node *)node)->right_of_way;
    *rules = atomic_load_explicit(slot, memory_order_acquire);
    if (*rules) return WBM_OK;
    wbm_right_of_way *made = WBM_NEW(node->arena.allocator, wbm_right_of_way);
    if (!made) return wbm_fail_memory(error);
    *made = (wbm_right_of_way){.arena.allocator = node->arena.allocator,
                               .node = node,
                               .drive_on = world->drive_on,
                               .problems.arena = &made->arena};
    wbm_counted_init(&made->counted, destroy_rules);
    const wbm_status status = wbm_arena_run(&made->arena, fill, &(rules_job){world, made}, error);
    if (status != WBM_OK) {
        wbm_drop(made);
        return status;
    }
    *rules = wbm_publish(slot, made);
    return WBM_OK;
}

wbm_status wbm_lanes_turn_rules(const wbm_lane_world *world, const wbm_lane *lane, wbm_turn_rules *rules,
                                wbm_error *error) {
    *rules = (wbm_turn_rules){0};
    if (lane->lane_section) return WBM_OK;
    const wbm_right_of_way *all = NULL;
    WBM_TRY(wbm_lanes_right_of_way(world, lane->set->node, &all, error));
    const wbm_ruled_turn *turn = wbm_ruled_turn_of(all, lane);
    *rules = (wbm_turn_rules){turn->stop_line, turn->stop_s, turn->conflicts.items, turn->conflicts.count};
    return WBM_OK;
}

wbm_status wbm_lanes_signal(const wbm_lane_world *world, const wbm_lane *lane, double time, wbm_signal *signal,
                            wbm_error *error) {
    *signal = WBM_SIGNAL_NONE;
    WBM_TRY(wbm_check_finite(time, "time", error));
    if (lane->control != WBM_CONTROL_SIGNALS) return WBM_OK;
    const wbm_right_of_way *rules = NULL;
    WBM_TRY(wbm_lanes_right_of_way(world, lane->set->node, &rules, error));
    *signal = wbm_group_signal(rules, wbm_ruled_turn_of(rules, lane)->group, time);
    return WBM_OK;
}

wbm_status wbm_lanes_arm_signal(const wbm_lane_world *world, const wbm_road_node *node, size_t arm, wbm_turns turns,
                                double time, wbm_signal *signal, wbm_error *error) {
    const wbm_right_of_way *rules = NULL;
    WBM_TRY(wbm_lanes_right_of_way(world, node, &rules, error));
    *signal = WBM_SIGNAL_RED;
    for (size_t i = 0; i < rules->groups.count; i++) {
        const wbm_turn_group *group = &rules->groups.items[i];
        const wbm_lane *lane = group->first->lane;
        if (group->member != &node->members.items[arm / 2] || group->end != (int)(arm % 2)) continue;
        if (turns ? lane->footway || !(turns & WBM_TURNS(lane->turn)) : lane->footway != WBM_FOOTWAY_CROSSING) continue;
        const wbm_signal own = wbm_group_signal(rules, i, time);
        if (own < *signal) *signal = own;
    }
    return WBM_OK;
}

wbm_status wbm_lanes_problems(const wbm_lane_world *world, const wbm_road_node *node, const wbm_problems **problems,
                              wbm_error *error) {
    static const wbm_problems none = {0};
    *problems = &none;
    const wbm_junction_desc *desc = wbm_node_desc(node);
    bool may_have_some = desc->phase_count > 0 || desc->forbid_count > 0;
    for (size_t i = 0; i < desc->arm_count; i++) may_have_some |= desc->arms[i].turn_count > 0;
    const wbm_right_of_way *rules = NULL;
    if (may_have_some) WBM_TRY(wbm_lanes_right_of_way(world, node, &rules, error));
    if (rules) *problems = &rules->problems;
    return WBM_OK;
}
