/* The contacts of declared roads. Two ends with one name are in contact. A connecting road gives its whole length to
 * that, and any other only its end. They are also tied if one carries on from the other. */
#include "network/declared.h"

#include "road/strips/strips.h"

/* Metres: ends that are further apart along their roads, or across them, are not tied. */
#define WIDEST_GAP 1.0
/* Metres: two centrelines that end this near to each other can share a ring. */
#define SAME_END 0.03

bool wbm_node_is_declared(const wbm_road_node *node) {
    for (size_t i = 0; i < node->members.count; i++) {
        if (!wbm_road_is_declared(node->members.items[i].road)) return false;
    }
    return true;
}

/* Of the middle of an arm's ground at its very end, seen from the node. */
static double bearing_of(const wbm_road_node *node, const wbm_member *arm) {
    const int end = !arm->has_arm[1];
    const wbm_path_point *point = &arm->road->alignment->path.ends[end];
    const wbm_cross_section *across = &wbm_alignment_end_zone(arm->road->alignment, end)->morph->ends[end];
    const double middle = (wbm_cross_section_left(across) + wbm_cross_section_right(across)) / 2;
    return wbm_heading_of(
        wbm_xz_along(wbm_xz_of(wbm_sub(point->position, node->position)), wbm_xz_right(point->direction), middle));
}

const wbm_member *wbm_next_arm(const wbm_road_node *node, const wbm_member *arm) {
    const wbm_member *next = NULL;
    const double own = bearing_of(node, arm);
    double least = INFINITY;
    for (const wbm_member *other = node->members.items; other < node->members.items + node->members.count; other++) {
        if (other == arm || (!other->has_arm[0] && !other->has_arm[1])) continue;
        double turn = bearing_of(node, other) - own;
        if (turn < 0 || (turn == 0 && other < arm)) turn += 2 * WBM_PI;
        if (turn < least) next = other, least = turn;
    }
    return next;
}

static const wbm_line *end_ground(const wbm_aligned_road *road, int end) {
    return &wbm_alignment_end_zone(road->alignment, end)->morph->ends[end].ground;
}

static bool carries_on(const wbm_aligned_road *const roads[2], const int ends[2]) {
    const wbm_path_point *first = &roads[0]->alignment->path.ends[ends[0]],
                         *second = &roads[1]->alignment->path.ends[ends[1]];
    const double way = ends[0] != ends[1] ? 1 : -1;
    const wbm_xz apart = wbm_xz_of(wbm_sub(second->position, first->position));
    if (way * wbm_xz_dot(first->direction, second->direction) <= 0 ||
        fabs(wbm_xz_dot(first->direction, apart)) > WIDEST_GAP)
        return false;
    const wbm_line *own = end_ground(roads[0], ends[0]), *other = end_ground(roads[1], ends[1]);
    const double aside = wbm_xz_cross(first->direction, apart);
    const wbm_range theirs =
        wbm_range_between(aside + way * other->points->u, aside + way * other->points[other->count - 1].u);
    return wbm_ranges_overlap((wbm_range){own->points->u, own->points[own->count - 1].u},
                              wbm_range_grown(theirs, WIDEST_GAP));
}

static void add_part(wbm_arena *arena, const wbm_aligned_road *const roads[2], const int ends[2],
                     wbm_contact_parts *list) {
    wbm_contact_part part = {{roads[0], roads[1]}, .kind = WBM_CONTACT_DECLARED, .is_tie = carries_on(roads, ends)};
    double s[2];
    for (int i = 0; i < 2; i++) {
        const double length = wbm_aligned_length(roads[i]);
        s[i] = ends[i] ? length : 0;
        part.ranges[i] = wbm_road_connects(roads[i]) ? (wbm_range){0, length} : (wbm_range){s[i], s[i]};
    }
    if (part.is_tie) part.tie = wbm_tie_at(roads, s);
    /* One part is enough to bring two connecting roads together. */
    const bool is_idle = (ends[0] && wbm_road_connects(roads[0])) || (ends[1] && wbm_road_connects(roads[1]));
    if (part.is_tie || !is_idle) WBM_APPEND(arena, list, part);
}

void wbm_collide_declared(wbm_arena *arena, const wbm_aligned_road *a, const wbm_aligned_road *b,
                          wbm_contact_parts *list) {
    const uint64_t *own = wbm_aligned_desc(a)->exact.nodes, *other = wbm_aligned_desc(b)->exact.nodes;
    for (int i = 0; i < 4; i++) {
        const int ends[2] = {i / 2, i % 2};
        if (a == b && (wbm_road_connects(a) || ends[0] >= ends[1])) continue;
        if (own[ends[0]] && own[ends[0]] == other[ends[1]])
            add_part(arena, (const wbm_aligned_road *[]){a, b}, ends, list);
    }
}

bool wbm_declared_ends_match(const wbm_aligned_road *const roads[2], const wbm_tie *tie) {
    const int ends[2] = {tie->s[0] > 0, tie->s[1] > 0};
    const wbm_morph *morphs[2];
    wbm_vec3 places[2];
    for (int i = 0; i < 2; i++) {
        morphs[i] = wbm_alignment_end_zone(roads[i]->alignment, ends[i])->morph;
        places[i] = roads[i]->alignment->path.ends[ends[i]].position;
        if (wbm_road_connects(roads[i])) return false;
    }
    return wbm_distance(places[0], places[1]) <= SAME_END && wbm_rings_meet(morphs, ends);
}
