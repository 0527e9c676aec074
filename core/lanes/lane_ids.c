/* The ids of lanes. A road's lane is named after its road, the junctions between which it runs, the number of its lane
 * section from the first of those, and its own number from the centre. A turn is named after the mouths that it joins.
 * So an id outlasts every edit that leaves those as they are. */
#include "lanes/lanes.h"

#include "base/hash.h"

/* A joint counts as a dead end does, so that a road keeps its lanes when another is added to carry on from it. */
static uint64_t identity_of(const wbm_road_node *node) {
    return node && node->kind != WBM_NODE_JOINT ? node->identity : 0;
}

static void name_lanes(wbm_lane *lanes, size_t count, uint64_t lane_section) {
    uint64_t numbers[2] = {0, 0};
    for (size_t i = 0; i < count; i++) {
        wbm_lane *rightward = &lanes[i], *leftward = &lanes[count - 1 - i];
        if (rightward->ends->way > 0) rightward->id = wbm_hash_u64(lane_section, 2 * numbers[0]++);
        if (leftward->ends->way < 0) leftward->id = wbm_hash_u64(lane_section, 2 * numbers[1]++ + 1);
    }
}

void wbm_name_road_lanes(wbm_lane_set *set, wbm_arena *scratch) {
    const wbm_lane_section *all = set->lane_sections.items;
    const uint64_t road = wbm_hash_text(set->road->aligned->identity, set->traffic.kind);
    WBM_ARRAY(uint64_t) links = {0};
    for (size_t first = 0, end = 1; first < set->lane_sections.count; first = end++) {
        while (end < set->lane_sections.count && all[end].ends[0] - all[end - 1].ends[1] < WBM_SAME_LANE_PLACE) end++;
        const uint64_t link =
            wbm_hash_u64(wbm_hash_u64(road, identity_of(all[first].nodes[0])), identity_of(all[end - 1].nodes[1]));
        uint64_t repeats = 0;
        for (size_t i = 0; i < links.count; i++) repeats += links.items[i] == link;
        WBM_APPEND(scratch, &links, link);
        for (size_t i = first; i < end; i++) {
            name_lanes(set->lanes.items + (all[i].lanes - set->lanes.items), all[i].count,
                       wbm_hash_u64(wbm_hash_u64(link, repeats), i - first));
        }
    }
}

uint64_t wbm_mouth_identity(const wbm_lane_set *set, const wbm_member *branch, int end) {
    uint64_t number = 0;
    for (const wbm_member *other = set->branches.items; other < branch; other++) number += other->road == branch->road;
    const uint64_t road = wbm_hash_u64(wbm_hash_text(set->node->identity, set->traffic.kind), branch->road->identity);
    return wbm_hash_u64(road, 2 * number + (uint64_t)end);
}
