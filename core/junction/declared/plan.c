/* Plans a declared node.
 *
 * Each arm gives the node a short apron, for its stop line and its crossing. Where other ground lies against the arm,
 * as in a fork, the apron is drawn out until the arm is clear of it.
 *
 * The arms do not touch, so the rules of the road are given ties of their own: one for each two arms, which is gentle
 * where one carries on from the other. */
#include "junction/declared/declared.h"

#include "network/declared.h"
#include "network/rules/rules.h"
#include "network/rules/stop_lines.h"
#include "road/strips/strips.h"

/* Metres of apron: for any arm, for one with a sign or a signal, and for one with a crossing. */
#define PLAIN_APRON 0.75
#define SIGNED_APRON 2.5
#define CROSSING_APRON 6.5
/* An apron is drawn out by so many metres at first, then by a share of itself, and no further than the last. */
#define APRON_STEP 0.5
#define APRON_GROWTH 0.2
#define LONGEST_APRON 90.0
/* Metres by which a mouth keeps clear of other ground, unless that lies further above or below than the second. */
#define CLEARANCE 0.1
#define STOREY 2.0
/* Metres back from an arm's end: to its stop line, and with a crossing to the two edges of that and to its line. */
#define STOP_LINE 0.5
#define CROSSING_START 0.3
#define CROSSING_END 3.3
#define STOP_BEFORE_CROSSING 4.5

/* The part of a member that may come near to another's mouth. */
static wbm_range reach_of(const wbm_member *member) {
    return (wbm_range){member->claim.from - member->room[0], member->claim.to + member->room[1]};
}

static wbm_xz proxy_edge(const wbm_proxy_point *point, int side) {
    return wbm_xz_along(point->place, point->right, point->edges[side]);
}

static bool touches_step(const wbm_proxy_point *point, const wbm_convex *line, double height) {
    if (fabs(point->height + point[1].height - 2 * height) > 2 * STOREY + fabs(point->height - point[1].height))
        return false;
    const wbm_convex step = {
        {proxy_edge(point, 0), proxy_edge(point, 1), proxy_edge(point + 1, 1), proxy_edge(point + 1, 0)}, 4};
    return wbm_areas_touch(wbm_area_between(line->corners[0], line->corners[2]),
                           wbm_area_union(wbm_area_between(step.corners[0], step.corners[2]),
                                          wbm_area_between(step.corners[1], step.corners[3]))) &&
           wbm_convex_overlap(&step, line, 0);
}

static bool touches(const wbm_member *member, const wbm_convex *line, double height) {
    const wbm_range reach = reach_of(member);
    for (size_t i = 0; i < member->road->proxies.count; i++) {
        const wbm_proxy *proxy = member->road->proxies.items[i];
        if (!wbm_areas_touch(proxy->located.area, wbm_area_between(line->corners[0], line->corners[2]))) continue;
        for (const wbm_proxy_point *point = proxy->points; point + 1 < proxy->points + proxy->count; point++) {
            if (wbm_ranges_overlap(reach, (wbm_range){point->s, point[1].s}) && touches_step(point, line, height))
                return true;
        }
    }
    return false;
}

static bool is_clear(const wbm_road_node *node, const wbm_member *arm, double s) {
    const wbm_alignment *alignment = arm->road->alignment;
    const wbm_path_point point = wbm_path_at(&alignment->path, s);
    const wbm_zone *zone = wbm_zone_at(&alignment->zones, s);
    const wbm_cross_section *ends = zone->morph->ends;
    const double weight = wbm_zone_blend(zone, s).weight;
    const double left = wbm_lerp(wbm_cross_section_left(ends), wbm_cross_section_left(ends + 1), weight) - CLEARANCE,
                 right = wbm_lerp(wbm_cross_section_right(ends), wbm_cross_section_right(ends + 1), weight) + CLEARANCE;
    const wbm_xz centre = wbm_xz_of(point.position), across = wbm_xz_right(point.direction),
                 ahead = wbm_xz_along(centre, point.direction, WBM_FINEST_DETAIL);
    const wbm_convex line = {{wbm_xz_along(centre, across, left), wbm_xz_along(centre, across, right),
                              wbm_xz_along(ahead, across, right), wbm_xz_along(ahead, across, left)},
                             4};
    for (const wbm_member *other = node->members.items; other < node->members.items + node->members.count; other++) {
        if (other != arm && touches(other, &line, point.position.y)) return false;
    }
    return true;
}

/* 0 if no length clears it. */
static double apron_of(const wbm_road_node *node, const wbm_member *member, int end, double least) {
    const double start = wbm_range_end(member->claim, end), outward = end ? 1 : -1;
    const double most = wbm_min(wbm_longest_apron(member, end), LONGEST_APRON);
    for (double apron = least, last = 0; last < most;) {
        last = apron = wbm_min(apron, most);
        if (is_clear(node, member, start + outward * wbm_mouth_within(apron)) &&
            is_clear(node, member, start + outward * apron))
            return apron;
        apron += wbm_max(APRON_STEP, APRON_GROWTH * apron);
    }
    return 0;
}

/* Which way an arm leaves the node from its very end. */
static wbm_xz outward_of(const wbm_member *member, int end) {
    return wbm_xz_scale(member->road->alignment->path.ends[!end].direction, end ? 1 : -1);
}

/* The same as wbm_arm_end, before the ribbons are laid. */
static int end_of_claim(const wbm_member *member) {
    const bool is_start = member->claim.from == 0, is_end = member->claim.to == wbm_aligned_length(member->road);
    return is_start && is_end ? -1 : is_start;
}

/* Gives whether any two cross. */
static bool tie_arms(wbm_road_node *node) {
    const wbm_member *members = node->members.items;
    size_t arms = 0;
    bool cross = false, connects = false;
    for (size_t i = 0; i < node->members.count; i++) {
        arms += end_of_claim(&members[i]) >= 0;
        connects |= wbm_road_connects(members[i].road);
    }
    node->ties.count = 0;
    for (size_t i = 0; i < node->members.count; i++) {
        for (size_t k = i + 1; end_of_claim(&members[i]) >= 0 && k < node->members.count; k++) {
            const int ends[2] = {end_of_claim(&members[i]), end_of_claim(&members[k])};
            if (ends[1] < 0) continue;
            const wbm_xz first = outward_of(&members[i], ends[0]), second = outward_of(&members[k], ends[1]);
            const wbm_tie tie = {{i, k},
                                 {members[i].claim.from, members[k].claim.from},
                                 {true, true},
                                 .is_gentle = arms == 2 || -wbm_xz_dot(first, second) >= WBM_GENTLE_COSINE,
                                 .position = node->position};
            WBM_APPEND(&node->arena, &node->ties, tie);
            cross |= arms > 2 && fabs(wbm_xz_cross(first, second)) >= WBM_LEAST_CROSSING;
        }
    }
    return cross && connects;
}

static void lay_ribbons(wbm_node_plan *plan, bool has_box) {
    wbm_road_node *node = plan->node;
    plan->ribbon_count = node->members.count;
    plan->ribbons = WBM_ARENA_NEW(plan->arena, wbm_ribbon, plan->ribbon_count);
    for (size_t i = 0; i < 2 * node->ties.count; i++) {
        const wbm_tie *tie = &node->ties.items[i / 2];
        wbm_ribbon *ribbon = &plan->ribbons[tie->members[i % 2]];
        WBM_APPEND(plan->arena, &ribbon->ties, tie);
        ribbon->goes_through |= tie->is_gentle;
    }
    for (size_t i = 0; i < plan->ribbon_count; i++) {
        wbm_ribbon *ribbon = &plan->ribbons[i];
        wbm_member *member = ribbon->member = &node->members.items[i];
        ribbon->alignment = member->road->alignment;
        const int end = end_of_claim(member);
        double apron = 0;
        if (end >= 0) {
            wbm_arm_rules *rules = &member->rules[end];
            rules->has_crossing &= node->kind == WBM_NODE_JUNCTION && member->room[end] > CROSSING_APRON;
            const bool may_wait = has_box || rules->is_control_asked;
            const double least = rules->has_crossing ? CROSSING_APRON : may_wait ? SIGNED_APRON : PLAIN_APRON;
            apron = apron_of(node, member, end, least);
            ribbon->is_crowded = apron == 0;
            if (ribbon->is_crowded) apron = least;
        }
        for (int k = 0; k < 2; k++) member->rules[k].has_crossing &= k == end;
        wbm_ribbon_lay(plan->arena, ribbon, (double[]){apron, apron}, (double[]){0, 0});
    }
}

static int compare_ribbons(const void *first, const void *second) {
    const wbm_ribbon *a = *(const wbm_ribbon *const *)first, *b = *(const wbm_ribbon *const *)second;
    const bool are_arms[2] = {wbm_arm_end(a->member) >= 0, wbm_arm_end(b->member) >= 0};
    if (are_arms[0] != are_arms[1]) return are_arms[0] ? -1 : 1;
    if (are_arms[0] && a->member->precedence != b->member->precedence)
        return WBM_COMPARE(b->member->precedence, a->member->precedence);
    /* Of the others, those that go straight on keep their own heights. */
    const double turns[2] = {wbm_xz_dot(a->alignment->path.ends[0].direction, a->alignment->path.ends[1].direction),
                             wbm_xz_dot(b->alignment->path.ends[0].direction, b->alignment->path.ends[1].direction)};
    return turns[0] != turns[1] ? WBM_COMPARE(turns[1], turns[0]) : WBM_COMPARE(a, b);
}

static void rank_ribbons(wbm_node_plan *plan) {
    plan->ranked = WBM_ARENA_NEW(plan->arena, wbm_ribbon *, plan->ribbon_count);
    for (size_t i = 0; i < plan->ribbon_count; i++) plan->ranked[i] = &plan->ribbons[i];
    wbm_sort((void *)plan->ranked, plan->ribbon_count, sizeof(void *), compare_ribbons);
    for (size_t i = 0; i < plan->ribbon_count; i++) plan->ranked[i]->rank = i + 1;
}

static void place_stop(const wbm_node_plan *plan, const wbm_ribbon *ribbon, bool has_box, wbm_boxes *boxes,
                       wbm_stop_lines *stops) {
    wbm_member *member = ribbon->member;
    const int end = wbm_arm_end(member);
    for (int k = 0; k < 2; k++) member->rules[k].has_box = has_box;
    if (end < 0) return;
    wbm_arm_rules *rules = &member->rules[end];
    const double start = wbm_range_end(member->claim, end), outward = end ? 1 : -1;
    const double back =
        wbm_min(rules->has_crossing ? STOP_BEFORE_CROSSING : STOP_LINE, 0.8 * wbm_range_length(member->range));
    rules->stop = start + outward * back;
    /* Where none is marked, walkers cross ahead of the traffic that waits. */
    const double across = rules->has_crossing ? outward : -outward;
    rules->crossing = wbm_range_between(start + across * CROSSING_START, start + across * CROSSING_END);
    const size_t known = stops->count;
    if (plan->node->kind == WBM_NODE_JUNCTION && rules->control != WBM_CONTROL_PRIORITY &&
        (has_box || rules->is_control_asked))
        wbm_add_stop_line(plan, (wbm_stop_line){ribbon, rules->stop, end, rules->control, true}, stops);
    rules->has_stop_line = stops->count > known;
    rules->has_box |= rules->has_stop_line;
    if (rules->has_stop_line || rules->has_crossing)
        WBM_APPEND(plan->arena, boxes, (wbm_junction_box){wbm_range_between(start, rules->stop), .ends_lines = true});
}

wbm_node_plan wbm_declared_plan(wbm_arena *arena, wbm_road_node *node, const wbm_node_environment *world) {
    wbm_node_plan plan = {arena, node, world, .is_dense = true};
    const bool has_box = tie_arms(node);
    wbm_rules_from_settings(&plan);
    lay_ribbons(&plan, has_box);
    wbm_rules_settle_priority(&plan);
    wbm_rules_settle_turn_lanes(&plan);
    rank_ribbons(&plan);
    wbm_plan_index_ribbons(&plan);
    wbm_plan_end_arms(&plan);
    wbm_plan_finish(&plan);
    wbm_boxes *boxes = WBM_ARENA_NEW(arena, wbm_boxes, plan.ribbon_count);
    wbm_stop_lines *stops = WBM_ARENA_NEW(arena, wbm_stop_lines, 1);
    for (size_t i = 0; i < plan.ribbon_count; i++)
        place_stop(&plan, plan.ranked[i], has_box, &boxes[plan.ranked[i] - plan.ribbons], stops);
    plan.boxes = boxes;
    plan.stop_lines = stops;
    return plan;
}
