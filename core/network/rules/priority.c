/* Decides who gives way.
 *
 * The members are sorted by a list of criteria, of which the first that differs decides. Then roads that carry on from
 * one another are paired, end to end and the best pairs first, and a chain of them shares the precedence of its best.
 * So a main road that is drawn in pieces is still one. Traffic gives way where it meets a greater precedence. */
#include "network/rules/rules.h"

#include "base/assert.h"

/* From the weightiest. The last only makes sure that one of two equal roads is the major one. */
enum { LISTED, UNSIGNED, RANK, HAS_CARS, ROUNDABOUT, GOES_THROUGH, CAR_LANES, WIDTH, EAST_WEST, CRITERIA };

/* Metres along a member: a tie this near to a range counts as within it. */
#define TIE_SLACK 1.0

typedef struct standing {
    double criteria[CRITERIA];
    size_t member;
} standing;

/* By the settings, or by a rule of its own. */
static bool is_listed(const wbm_road_node *node, const wbm_member *member) {
    const wbm_junction_desc *desc = wbm_node_desc(node);
    for (size_t i = 0; i < desc->priority_count; i++) {
        if (desc->priority[i].id == member->road->id.id) return true;
    }
    for (int end = 0; end < 2; end++) {
        if (member->rules[end].is_control_asked && member->rules[end].control == WBM_CONTROL_PRIORITY) return true;
    }
    return false;
}

/* Whether the settings have every arm of it give way or stop. */
static bool is_signed(const wbm_member *member) {
    return (member->has_arm[0] || member->has_arm[1]) && (!member->has_arm[0] || member->rules[0].is_control_asked) &&
           (!member->has_arm[1] || member->rules[1].is_control_asked);
}

/* One that runs both ways counts once. */
static double count_car_lanes(const wbm_node_plan *plan, const wbm_slice *slice) {
    const wbm_traffic cars = wbm_plan_cars(plan);
    const wbm_zone_lanes lanes = wbm_zone_lanes_of(plan->arena, slice->layout->zone->morph, cars);
    double count = 0;
    for (size_t i = 0; i < lanes.count; i++)
        count += i == 0 || lanes.items[i].offsets[0] != lanes.items[i - 1].offsets[0];
    return count;
}

static standing standing_of(const wbm_node_plan *plan, size_t index) {
    const wbm_ribbon *ribbon = &plan->ribbons[index];
    const wbm_member *member = ribbon->member;
    const wbm_slice *first = ribbon->slices.items, *last = first + ribbon->slices.count - 1;
    /* Of its two ends the lesser counts, so that a turn pocket gives a road no priority. */
    double lanes = count_car_lanes(plan, first);
    if (last->layout != first->layout) lanes = wbm_min(lanes, count_car_lanes(plan, last));
    const double width =
        wbm_min(wbm_slice_edge(first, 1) - wbm_slice_edge(first, 0), wbm_slice_edge(last, 1) - wbm_slice_edge(last, 0));
    return (standing){{[LISTED] = is_listed(plan->node, member),
                       [UNSIGNED] = !is_signed(member),
                       [RANK] = wbm_aligned_desc(member->road)->rank,
                       [HAS_CARS] = lanes > 0,
                       [ROUNDABOUT] = member->is_roundabout,
                       [GOES_THROUGH] = ribbon->goes_through,
                       [CAR_LANES] = lanes,
                       [WIDTH] = round(10 * width),
                       [EAST_WEST] = fabs(first[ribbon->slices.count / 2].forward.x)},
                      index};
}

/* The first criterion in which two differ, or CRITERIA. */
static int first_difference(const standing *a, const standing *b) {
    int i = 0;
    while (i < CRITERIA && a->criteria[i] == b->criteria[i]) i++;
    return i;
}

static int compare_standings(const void *first, const void *second) {
    const standing *a = first, *b = second;
    const int i = first_difference(a, b);
    return i < CRITERIA ? WBM_COMPARE(a->criteria[i], b->criteria[i]) : WBM_COMPARE(b->member, a->member);
}

/* Two ends that might be one road. */
typedef struct pairing {
    const wbm_tie *tie;
    size_t lesser;       /* The lower of the two precedences. */
    int likeness;        /* In how many criteria the two agree. */
    double straightness; /* A cosine. */
} pairing;

static int compare_pairings(const void *first, const void *second) {
    const pairing *a = first, *b = second;
    if (a->likeness != b->likeness) return WBM_COMPARE(b->likeness, a->likeness);
    if (a->straightness != b->straightness) return WBM_COMPARE(b->straightness, a->straightness);
    return a->lesser != b->lesser ? WBM_COMPARE(b->lesser, a->lesser) : WBM_COMPARE(a->tie, b->tie);
}

static wbm_xz outward_from(const wbm_road_node *node, const wbm_tie *tie, int k) {
    const wbm_path *path = &node->members.items[tie->members[k]].road->alignment->path;
    return wbm_xz_scale(wbm_path_at(path, tie->s[k]).direction, tie->s[k] > 0 ? -1 : 1);
}

typedef WBM_ARRAY(pairing) pairings;

/* One road carries on from another if they are alike in what was asked of them. Round a sharp turn, they must also be
 * alike in size. */
static pairings list_pairings(const wbm_node_plan *plan, const standing *standings) {
    const wbm_road_node *node = plan->node;
    pairings found = {0};
    for (const wbm_tie *tie = node->ties.items; tie && tie < node->ties.items + node->ties.count; tie++) {
        if (!tie->is_end[0] || !tie->is_end[1]) continue;
        const size_t a = tie->members[0], b = tie->members[1];
        const int likeness = first_difference(&standings[a], &standings[b]);
        if (likeness < (tie->is_gentle ? ROUNDABOUT : EAST_WEST)) continue;
        const size_t own = node->members.items[a].precedence, other = node->members.items[b].precedence;
        WBM_APPEND(plan->arena, &found,
                   (pairing){tie, own < other ? own : other, likeness < EAST_WEST ? likeness : EAST_WEST,
                             -wbm_xz_dot(outward_from(node, tie, 0), outward_from(node, tie, 1))});
    }
    wbm_sort(found.items, found.count, sizeof *found.items, compare_pairings);
    return found;
}

static void share_along_chains(const wbm_node_plan *plan, pairings found) {
    wbm_member *members = plan->node->members.items;
    bool *is_paired = WBM_ARENA_NEW(plan->arena, bool, 2 * plan->ribbon_count);
    for (size_t i = 0; i < found.count; i++) {
        const wbm_tie *tie = found.items[i].tie;
        bool *ends[2] = {&is_paired[2 * tie->members[0] + (tie->s[0] > 0)],
                         &is_paired[2 * tie->members[1] + (tie->s[1] > 0)]};
        if (*ends[0] || *ends[1]) continue;
        *ends[0] = *ends[1] = true;
        const size_t a = members[tie->members[0]].precedence, b = members[tie->members[1]].precedence;
        for (size_t k = 0; k < plan->ribbon_count; k++) {
            if (members[k].precedence == (a < b ? a : b)) members[k].precedence = a < b ? b : a;
        }
    }
}

wbm_control wbm_control_within(const wbm_road_node *node, const wbm_member *member, int end, wbm_range range) {
    if (node->kind != WBM_NODE_JUNCTION) return WBM_CONTROL_PRIORITY;
    if (member->rules[end].is_control_asked) return member->rules[end].control;
    if (is_listed(node, member)) return WBM_CONTROL_PRIORITY;
    for (size_t i = 0; i < 2 * node->ties.count; i++) {
        const wbm_tie *tie = &node->ties.items[i / 2];
        if (&node->members.items[tie->members[i % 2]] != member) continue;
        const double s = wbm_on_lap_of(member->road->alignment, range, tie->s[i % 2]);
        if (s > range.from - TIE_SLACK && s < range.to + TIE_SLACK &&
            node->members.items[tie->members[!(i % 2)]].precedence > member->precedence)
            return WBM_CONTROL_GIVE_WAY;
    }
    return WBM_CONTROL_PRIORITY;
}

void wbm_rules_settle_priority(const wbm_node_plan *plan) {
    wbm_road_node *node = plan->node;
    const size_t count = plan->ribbon_count;
    standing *standings = WBM_ARENA_NEW(plan->arena, standing, count);
    for (size_t i = 0; i < count; i++) standings[i] = standing_of(plan, i);
    standing *sorted = wbm_arena_copy(plan->arena, standings, count, sizeof *sorted);
    wbm_sort(sorted, count, sizeof *sorted, compare_standings);
    for (size_t i = 0; i < count; i++) node->members.items[sorted[i].member].precedence = i;
    share_along_chains(plan, list_pairings(plan, standings));
    for (size_t i = 0; i < 2 * count; i++) {
        wbm_member *member = &node->members.items[i / 2];
        member->rules[i % 2].control = wbm_control_within(node, member, (int)(i % 2), member->range);
        WBM_ASSERT(member->rules[i % 2].control != WBM_CONTROL_NONE);
    }
}
