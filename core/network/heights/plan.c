/* Lays a node's ribbons. Each takes its road's claim, and at either end an apron: the length of road that a corner
 * needs for its fillet, its crossing or its taper. */
#include "network/heights/plan.h"

#include "base/assert.h"
#include "network/rules/rules.h"
#include "network/widening/crossovers.h"
#include "network/widening/splitters.h"

/* Metres of road beyond its claim that a junction would like: more than its radius, and room for a merge's taper. */
#define APRON_BEYOND_RADIUS 0.5
#define LEAST_APRON 3.0
#define CROSSING_APRON 6.5
#define MERGE_APRON 20.0
/* Metres: a shorter road may well lie within a junction of others. */
#define LONGEST_LINK 30.0

static bool has_parking(const wbm_ribbon *ribbon, int end) {
    const double s = wbm_alignment_wrap(ribbon->alignment, wbm_range_end(ribbon->member->claim, end));
    const wbm_cross_section *ends = wbm_zone_at(&ribbon->alignment->zones, s)->morph->ends;
    for (size_t i = 0; i < 2 * ends->strips.count; i++) {
        if (ends[i % 2].strips.items[i / 2].slot->section->data->is_parking) return true;
    }
    return false;
}

static double apron_of(const wbm_node_plan *plan, const wbm_ribbon *ribbon) {
    const wbm_arm_rules *rules = ribbon->member->rules;
    double apron = wbm_member_has_crossing(ribbon->member) ? CROSSING_APRON : LEAST_APRON;
    /* A corner needs road from both of its arms. */
    for (size_t i = 0; i < ribbon->ties.count; i++) {
        const wbm_tie *tie = ribbon->ties.items[i];
        const wbm_arm_rules *others = plan->node->members.items[tie->members[!wbm_tie_side(plan, tie, ribbon)]].rules;
        apron = wbm_max(apron, wbm_max(others[0].radius, others[1].radius) + APRON_BEYOND_RADIUS);
    }
    apron = wbm_max(apron, wbm_max(rules[0].radius, rules[1].radius) + APRON_BEYOND_RADIUS);
    if (has_parking(ribbon, 0) || has_parking(ribbon, 1)) apron += WBM_PARKING_TAPER;
    for (size_t i = 0; i < ribbon->ties.count; i++) {
        if (ribbon->ties.items[i]->is_merge) apron = wbm_max(apron, MERGE_APRON);
    }
    return apron;
}

/* Whether a ribbon ends on its end (0 or 1) with no road to carry on from there. */
static bool stops_at(const wbm_node_plan *plan, const wbm_ribbon *ribbon, int end) {
    bool is_tied = false;
    for (size_t i = 0; i < ribbon->ties.count; i++) {
        const wbm_tie *tie = ribbon->ties.items[i];
        const int own = wbm_tie_side(plan, tie, ribbon);
        if (!tie->is_end[own] || (tie->s[own] > 0) != end) continue;
        if (tie->is_gentle) return false;
        is_tied = true;
    }
    return is_tied || (!ribbon->member->has_arm[end] && !ribbon->alignment->spec->desc.closed);
}

static void lay_ribbons(wbm_node_plan *plan, const double *extensions) {
    wbm_road_node *node = plan->node;
    plan->ribbon_count = node->members.count;
    plan->ribbons = WBM_ARENA_NEW(plan->arena, wbm_ribbon, plan->ribbon_count);
    for (size_t k = 0; k < node->ties.count; k++) {
        const wbm_tie *tie = &node->ties.items[k];
        for (int i = tie->members[0] == tie->members[1]; i < 2; i++)
            WBM_APPEND(plan->arena, &plan->ribbons[tie->members[i]].ties, tie);
    }
    for (size_t i = 0; i < plan->ribbon_count; i++) {
        wbm_ribbon *ribbon = &plan->ribbons[i];
        ribbon->member = &node->members.items[i];
        ribbon->alignment = ribbon->member->road->alignment;
        const double apron = apron_of(plan, ribbon);
        const wbm_arm_rules *rules = ribbon->member->rules;
        const double aprons[2] = {wbm_max(apron, wbm_splitter_apron(&rules[0])),
                                  wbm_max(apron, wbm_splitter_apron(&rules[1]))};
        wbm_ribbon_lay(plan->arena, ribbon, aprons, &extensions[2 * i]);
        ribbon->goes_through = !stops_at(plan, ribbon, 0) && !stops_at(plan, ribbon, 1);
    }
}

wbm_node_plan wbm_plan_lay(wbm_arena *arena, wbm_road_node *node, const wbm_node_environment *world,
                           const double *extensions) {
    wbm_node_plan plan = {arena, node, world};
    wbm_rules_from_settings(&plan);
    wbm_plan_want_splitters(&plan);
    lay_ribbons(&plan, extensions);

    wbm_rules_settle_priority(&plan);
    wbm_plan_carry_verges(&plan);
    wbm_plan_index_ribbons(&plan);
    wbm_plan_list_crossovers(&plan);
    wbm_rules_settle_medians(&plan);
    wbm_rules_settle_turn_lanes(&plan);
    return plan;
}

static void end_arms(const wbm_ribbon *ribbon) {
    for (int end = 0; end < 2; end++) {
        if (!ribbon->member->has_arm[end]) continue;
        const wbm_slice *ring = &ribbon->slices.items[end ? ribbon->slices.count - 1 : 0];
        wbm_corridor_end *goal = &ribbon->member->ends[end];
        *goal = (wbm_corridor_end){.s = wbm_alignment_wrap(ribbon->alignment, ring->s), .beyond.capped = {0, SIZE_MAX}};
        const wbm_spline *lift = &ribbon->fit.lift;
        if (lift->count)
            goal->reach = wbm_max(0, end ? lift->items[lift->count - 1].at - ring->s : ring->s - lift->items->at);
        /* The link counts its regrade on another lap, which may round differently. */
        if (ribbon->member->regrade.lift.count) goal->reach = wbm_max(goal->reach, WBM_SLICE_SPACING);
        if (goal->reach == 0) continue;
        goal->frame = ring->station.frame;
    }
}

void wbm_plan_end_arms(const wbm_node_plan *plan) {
    for (const wbm_ribbon *ribbon = plan->ribbons; ribbon < plan->ribbons + plan->ribbon_count; ribbon++) {
        ribbon->member->fit = (wbm_regrade){0};
        wbm_regrade_append(&plan->node->arena, &ribbon->member->fit, &ribbon->fit, 0);
        end_arms(ribbon);
    }
}

/* Where ramps only merge with one road, that stays a road. */
static const wbm_ribbon *host_of(const wbm_node_plan *plan) {
    const wbm_ribbon *major = plan->ranked[0];
    for (size_t i = 0; i < major->ties.count; i++) {
        const wbm_tie *tie = major->ties.items[i];
        if (!tie->is_merge || tie->is_end[wbm_tie_side(plan, tie, major)]) return NULL;
    }
    return major->ties.count ? major : NULL;
}

void wbm_plan_finish(wbm_node_plan *plan) {
    for (size_t i = 0; i < plan->ribbon_count; i++) WBM_ASSERT(plan->ranked[i]->rank == i + 1);
    wbm_vec3 *position = &plan->node->position;
    plan->host = host_of(plan);

    position->y = wbm_plan_height(plan, wbm_xz_of(*position));
    plan->origin = (wbm_xz){wbm_nearest_whole(position->x), wbm_nearest_whole(position->z)};
}

/* A road that adds no ground at all was most likely added twice. */
void wbm_plan_report_hidden_roads(const wbm_node_plan *plan) {
    for (const wbm_ribbon *ribbon = plan->ribbons; ribbon < plan->ribbons + plan->ribbon_count; ribbon++) {
        const wbm_member *member = ribbon->member;
        bool is_hidden = !member->has_arm[0] && !member->has_arm[1] && member->road->tolerances.is_designed &&
                         member->range.to > LONGEST_LINK;
        for (size_t i = 0; i < 2 * ribbon->slices.count && is_hidden; i++)
            is_hidden = wbm_plan_covers(plan, ribbon, ribbon->slices.items[i / 2].edges[i % 2], WBM_PROXY_ERROR);
        if (!is_hidden) continue;
        wbm_problems_add(&plan->node->problems, "overlap",
                         ribbon->slices.items[ribbon->slices.count / 2].station.frame.centre,
                         "%s lies wholly on other roads, so nothing of it shows", wbm_member_title(member).text);
    }
}

bool wbm_ribbons_merge(const wbm_node_plan *plan, const wbm_ribbon *a, const wbm_ribbon *b) {
    for (size_t i = 0; i < a->ties.count; i++) {
        const wbm_tie *tie = a->ties.items[i];
        if (tie->is_merge && &plan->ribbons[tie->members[!wbm_tie_side(plan, tie, a)]] == b) return true;
    }
    return false;
}
