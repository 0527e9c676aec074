/* Finds a node's branches: the lengths of its members that turns use.
 *
 * A node may be far larger than its ties: a long fork, or a whole interchange of a map. Each tie takes an interval
 * of both its members, as far as their ground overlaps and a little more, and the intervals of one member are
 * merged. The rest of the member is driven as the road that it is. */
#include "lanes/lanes.h"

#include "network/declared.h"
#include "network/rules/rules.h"

/* Metres. */
#define CORNER_ROOM 12.0     /* For a turn, beyond where two roads have parted. */
#define LONGEST_PARTING 80.0 /* Of two roads at a shallow angle. */
#define SHORTEST_PLAIN 15.0  /* Less of a member than this between two branches, or beside one, is part of them. */
#define SHORTEST_STUB 4.0    /* A dead end that sticks out less from the road that it crosses is no way to go. */

typedef WBM_ARRAY(wbm_range) ranges;

static double half_width(const wbm_member *member, double s) {
    const wbm_alignment *alignment = member->road->alignment;
    const wbm_reach reach = wbm_zone_at(&alignment->zones, wbm_alignment_wrap(alignment, s))->morph->reach;
    return wbm_max(reach.side[0], reach.side[1]);
}

/* What turns at a tie may use of its member `k`. */
static wbm_range around_tie(const wbm_road_node *node, const wbm_tie *tie, int k) {
    const wbm_member *own = &node->members.items[tie->members[k]], *other = &node->members.items[tie->members[!k]];
    const wbm_xz a = wbm_member_point(own, tie->s[k], 1).direction,
                 b = wbm_member_point(other, tie->s[!k], 1).direction;
    /* Two bands that cross at an angle have parted after `across` / its sine. The sine is kept from falling so low that
     * this would be much more than LONGEST_PARTING. */
    const double across = half_width(other, tie->s[!k]) + half_width(own, tie->s[k]) * fabs(wbm_xz_dot(a, b));
    const double reach =
        CORNER_ROOM + across / wbm_max(fabs(wbm_xz_cross(a, b)), across / (across + LONGEST_PARTING) + 1e-9);
    const double s = tie->s[k], ends[2] = {s - own->range.from, own->range.to - s};
    double reaches[2] = {reach, reach};
    for (int end = 0; end < 2; end++) {
        if (!own->has_arm[end] && !wbm_aligned_desc(own->road)->closed &&
            ends[end] > reach - CORNER_ROOM + SHORTEST_STUB)
            reaches[end] = wbm_min(reach, ends[end] - 1);
    }
    return (wbm_range){s - reaches[0], s + reaches[1]};
}

static ranges merged_ranges(wbm_arena *arena, const wbm_road_node *node, const wbm_member *member) {
    ranges all = {0};
    for (size_t i = 0; i < 2 * node->ties.count; i++) {
        const wbm_tie *tie = &node->ties.items[i / 2];
        if (&node->members.items[tie->members[i % 2]] == member)
            WBM_APPEND(arena, &all, around_tie(node, tie, (int)(i % 2)));
    }
    /* Only turns know of a flare. */
    const wbm_range *tapers = member->flare.tapers;
    if (member->flare.width > 0)
        WBM_APPEND(arena, &all, wbm_range_intersection(member->range, (wbm_range){tapers[0].from, tapers[1].to}));
    /* Ranges that start alike are merged, so their order does not matter. */
    wbm_sort(all.items, all.count, sizeof *all.items, wbm_compare_doubles);
    size_t count = 0;
    for (size_t i = 0; i < all.count; i++) {
        if (count && all.items[i].from < all.items[count - 1].to + SHORTEST_PLAIN) {
            all.items[count - 1].to = wbm_max(all.items[count - 1].to, all.items[i].to);
        } else {
            all.items[count++] = all.items[i];
        }
    }
    all.count = count;
    return all;
}

static void add_uncapped(wbm_arena *arena, wbm_branches *branches, const wbm_road_node *node,
                         const wbm_member *member) {
    const bool is_ring = wbm_is_ring(member);
    const bool is_small =
        wbm_node_is_declared(node) || (member->has_arm[0] && member->has_arm[1] &&
                                       member->range.to - member->range.from < 2 * CORNER_ROOM + SHORTEST_PLAIN);
    ranges used = is_small ? (ranges){0} : merged_ranges(arena, node, member);
    const double lap = wbm_aligned_length(member->road);
    const bool wraps = is_ring && used.count && used.items->from + lap < used.items[used.count - 1].to + SHORTEST_PLAIN;
    if (is_small || (wraps && used.count == 1)) {
        WBM_APPEND(arena, branches, *member);
        return;
    }
    if (wraps) used.items[used.count - 1].to = wbm_max(used.items[used.count - 1].to, used.items->to + lap);
    for (size_t i = wraps; i < used.count; i++) {
        wbm_member branch = *member;
        branch.range = used.items[i];
        branch.has_arm[0] = branch.has_arm[1] = true;
        if (!is_ring && branch.range.from < member->range.from + (member->has_arm[0] ? SHORTEST_PLAIN : 0.5)) {
            branch.range.from = member->range.from;
            branch.has_arm[0] = member->has_arm[0];
        }
        if (!is_ring && branch.range.to > member->range.to - (member->has_arm[1] ? SHORTEST_PLAIN : 0.5)) {
            branch.range.to = member->range.to;
            branch.has_arm[1] = member->has_arm[1];
        }
        WBM_APPEND(arena, branches, branch);
    }
}

void wbm_add_branches(wbm_arena *arena, wbm_branches *branches, const wbm_road_node *node, const wbm_member *member) {
    const size_t first = branches->count;
    add_uncapped(arena, branches, node, member);
    for (int end = 0; end < 2 && branches->count > first; end++) {
        if (wbm_is_capped(member, end)) branches->items[end ? branches->count - 1 : first].has_arm[end] = false;
    }
}

wbm_arm_rules wbm_branch_rules(const wbm_lane_set *set, const wbm_member *branch, int end) {
    const size_t own = (size_t)(branch - set->branches.items), outer = end ? own + 1 : own - 1;
    const wbm_member *member = set->members[own];
    const double mouth = wbm_range_end(branch->range, end), inward = end ? -1 : 1;
    wbm_arm_rules rules = member->rules[end];
    if (wbm_is_ring(member) || (outer < set->branches.count && set->members[outer] == member) ||
        set->node->kind != WBM_NODE_JUNCTION) {
        const double stop = mouth + inward * wbm_min(CORNER_ROOM, branch->range.to - branch->range.from) / 2;
        rules = (wbm_arm_rules){.stop = stop, .crossing = {stop + inward, stop + inward}};
    }
    rules.control = wbm_control_within(set->node, member, end, branch->range);
    rules.stop = wbm_clamp(rules.stop, branch->range.from, branch->range.to);
    return rules;
}

void wbm_list_branches(wbm_lane_set *set) {
    const wbm_road_node *node = set->node;
    set->ties = wbm_arena_copy(&set->arena, node->ties.items, node->ties.count, sizeof *set->ties);
    /* Most members are one branch, and a list that grew would start with room for eight. */
    set->branches.items = wbm_arena_alloc(&set->arena, node->members.count, sizeof *set->branches.items);
    set->branches.capacity = node->members.count;
    WBM_ARRAY(const wbm_member *) members = {0};
    for (size_t own = 0; own < node->members.count; own++) {
        const size_t first = set->branches.count;
        wbm_add_branches(&set->arena, &set->branches, node, &node->members.items[own]);
        while (members.count < set->branches.count) WBM_APPEND(&set->arena, &members, &node->members.items[own]);
        set->members = members.items;
        for (size_t i = 0; i < 2 * node->ties.count; i++) {
            const wbm_tie *tie = &node->ties.items[i / 2];
            double least = INFINITY;
            for (size_t k = first; tie->members[i % 2] == own && k < set->branches.count; k++) {
                const wbm_member *branch = &set->branches.items[k];
                const double s = wbm_on_lap_of(branch->road->alignment, branch->range, tie->s[i % 2]);
                const double outside = wbm_max(branch->range.from - s, s - branch->range.to);
                if (outside >= least) continue;
                least = outside;
                set->ties[i / 2].members[i % 2] = k;
                set->ties[i / 2].s[i % 2] = s;
            }
        }
    }
}
