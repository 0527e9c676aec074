/* Finds turn pockets, gives the lanes of their arms their turns, and says which turns have a signal of their own.
 *
 * A pocket is a lane at the side of an arm that has opened shortly before the junction, where the way straight on has
 * fewer lanes than arrive. It is found by following its ground back up the road, zone by zone. */
#include "network/rules/rules.h"

/* Metres. */
#define LONGEST_POCKET 200.0
#define RUN_OUT 40.0 /* Past a junction, within which a lane that closes is no way on. */
#define STEP_OVER 1e-3

/* Whether the lane at an offset of an arm's mouth has begun within a pocket's length. */
static bool opens_shortly_before(const wbm_member *member, int end, double offset) {
    const wbm_alignment *alignment = member->road->alignment;
    const double outward = end ? 1 : -1, start = wbm_range_end(member->range, end);
    for (double s = start; fabs(s - start) < LONGEST_POCKET;) {
        const double ahead = s + outward * STEP_OVER, wrapped = wbm_alignment_wrap(alignment, ahead);
        if (wrapped != ahead && !alignment->spec->desc.closed) return false;
        const wbm_zone *zone = wbm_zone_at(&alignment->zones, wrapped);
        const wbm_line *near = &zone->morph->ends[!end].ground, *far = &zone->morph->ends[end].ground;
        const double weight = wbm_zone_blend(zone, wrapped).weight, share = end ? weight : 1 - weight;
        size_t i = 0;
        while (i + 2 < near->count && wbm_lerp(near->points[i + 1].u, far->points[i + 1].u, share) <= offset) i++;
        const wbm_edge *edge = &far->edges[i];
        const wbm_section_lane *lane = wbm_section_lane_at(edge->slot->section, (edge->u[0] + edge->u[1]) / 2);
        const double width = far->points[i + 1].u - far->points[i].u;
        if (!lane || wbm_lane_use_of(lane->desc.kind) != WBM_USE_CAR || 4 * width < fabs(edge->u[1] - edge->u[0]))
            return true;
        offset = far->points[i].u + width / 2;
        s = ahead + outward * fabs((end ? zone->to : zone->from) - wrapped);
    }
    return false;
}

/* The lanes by which traffic can leave an arm for good. */
static size_t count_exits(const wbm_node_plan *plan, const wbm_member *member, int end) {
    const int outward = end ? 1 : -1;
    const size_t near = wbm_arm_car_lanes(plan, member, end, false).count;
    const size_t far = wbm_member_lanes(plan->arena, member, wbm_range_end(member->range, end) + outward * RUN_OUT, 0,
                                        outward, wbm_plan_cars(plan))
                           .count;
    return far && far < near ? far : near;
}

static void find_pockets(const wbm_node_plan *plan, const wbm_ribbon *ribbon, int end, wbm_zone_lanes lanes) {
    size_t exits[WBM_TURN_BACK] = {0};
    const wbm_xz arriving = wbm_xz_scale(wbm_arm_outward(ribbon, end), -1);
    for (size_t i = 0; i < 2 * plan->ribbon_count; i++) {
        const wbm_ribbon *other = &plan->ribbons[i / 2];
        const int other_end = (int)(i % 2);
        if (other->member->has_arm[other_end] && (other != ribbon || other_end != end))
            exits[wbm_turn_by(wbm_xz_turn(arriving, wbm_arm_outward(other, other_end)))] +=
                count_exits(plan, other->member, other_end);
    }
    /* The lanes from `first` up to `last` go straight on. */
    size_t first = 0, last = lanes.count;
    const size_t wanted = exits[WBM_TURN_STRAIGHT];
    if (!wanted) return;
    while (last - first > wanted && exits[WBM_TURN_LEFT] &&
           opens_shortly_before(ribbon->member, end, lanes.items[first].offsets[0]))
        first++;
    while (last - first > wanted && exits[WBM_TURN_RIGHT] &&
           opens_shortly_before(ribbon->member, end, lanes.items[last - 1].offsets[0]))
        last--;
    if (last - first == lanes.count) return;
    wbm_turns *turns = WBM_ARENA_NEW(&plan->node->arena, wbm_turns, lanes.count);
    for (size_t i = 0; i < lanes.count; i++)
        turns[i] = WBM_TURNS(i < first ? WBM_TURN_LEFT : i >= last ? WBM_TURN_RIGHT : WBM_TURN_STRAIGHT);
    if (exits[WBM_TURN_LEFT]) turns[0] |= WBM_TURNS(WBM_TURN_LEFT);
    if (exits[WBM_TURN_RIGHT]) turns[lanes.count - 1] |= WBM_TURNS(WBM_TURN_RIGHT);
    if (wbm_node_desc(plan->node)->u_turns)
        turns[plan->world->settings.drive_on == WBM_SIDE_LEFT ? lanes.count - 1 : 0] |= WBM_TURNS(WBM_TURN_BACK);
    ribbon->member->rules[end].turns = turns;
    ribbon->member->rules[end].turn_count = lanes.count;
    ribbon->member->rules[end].are_turns_guides |= ribbon->member->road->places.count > 0;
}

/* In an automatic plan, the far turn where no lane shares it with another. Else the turns that a phase names alone. */
static wbm_turns protected_turns_of(const wbm_node_plan *plan, const wbm_member *member, int end) {
    const wbm_junction_desc *desc = wbm_node_desc(plan->node);
    const wbm_arm_rules *rules = &member->rules[end];
    const wbm_turns far = WBM_TURNS(wbm_far_turn(plan->world->settings.drive_on)) | WBM_TURNS(WBM_TURN_BACK);
    wbm_turns alone = 0, shared = 0;
    for (size_t i = 0; !desc->phase_count && i < rules->turn_count; i++) {
        const wbm_turns turns = rules->turns[i] ? rules->turns[i] : WBM_TURNS(WBM_TURN_STRAIGHT);
        *(turns & ~far ? &shared : &alone) |= turns;
    }
    for (size_t i = 0; i < desc->phase_count; i++) {
        for (size_t k = 0; k < desc->phases[i].green_count; k++) {
            const wbm_signal_group *group = &desc->phases[i].green[k];
            if (wbm_names_arm(group->arm, member->road->id, end) && !(group->turns & WBM_TURNS(WBM_TURN_STRAIGHT)))
                alone |= group->turns;
        }
    }
    return desc->phase_count || (shared && !(shared & far)) ? alone : 0;
}

void wbm_rules_settle_turn_lanes(const wbm_node_plan *plan) {
    for (size_t i = 0; i < 2 * plan->ribbon_count; i++) {
        const wbm_ribbon *ribbon = &plan->ribbons[i / 2];
        const int end = (int)(i % 2);
        wbm_arm_rules *rules = &ribbon->member->rules[end];
        const bool may_have_pockets = plan->node->kind == WBM_NODE_JUNCTION && ribbon->alignment->zones.count > 1;
        if (!rules->turn_count && !may_have_pockets && rules->control != WBM_CONTROL_SIGNALS) continue;
        const wbm_zone_lanes lanes =
            ribbon->member->has_arm[end] ? wbm_arm_car_lanes(plan, ribbon->member, end, true) : (wbm_zone_lanes){0};
        if (rules->turn_count != lanes.count) rules->turn_count = 0;
        if (!rules->turn_count && lanes.count > 1 && may_have_pockets) find_pockets(plan, ribbon, end, lanes);
        if (rules->control == WBM_CONTROL_SIGNALS)
            rules->protected_turns = protected_turns_of(plan, ribbon->member, end);
    }
}
