/* Finds the lanes of a zone. A lane lies on the edge of ground that holds its middle, and moves with that edge.
 * Where the two ends of a zone have different lanes, each leads to the nearest at the other end that runs the same
 * way. */
#include "road/alignment/zone_lanes.h"

#include <string.h>

/* Metres: a lane in the centre whose middle is this near to the road's belongs to neither side. */
#define ASTRIDE 0.25
/* A lane that is narrowed is of use while it has this share of its own width, or so many metres. */
#define USABLE_SHARE 0.45
#define USABLE_WIDTH 2.0

wbm_direction wbm_lane_runs(const wbm_lane_desc *lane, const wbm_section *section, int side, wbm_side drive_on) {
    const double offset = side ? side : (lane->from + lane->to - section->data->width) / (section->mirrored ? -2 : 2);
    if (lane->direction == WBM_DIRECTION_BY_SIDE && fabs(offset) < ASTRIDE) return WBM_DIRECTION_BOTH;
    return wbm_lane_direction(lane, offset < 0, drive_on == WBM_SIDE_LEFT);
}

/* Adds the lanes whose middles lie on an edge of the ground at one end of the morph, and follows them to the other. */
static void add_lanes_on_edge(wbm_arena *arena, wbm_zone_lanes *lanes, const wbm_morph *morph, int end, size_t i,
                              wbm_traffic traffic) {
    const wbm_line *ground = &morph->ends[end].ground;
    const wbm_edge *edge = &ground->edges[i];
    const double across = ground->points[i + 1].u - ground->points[i].u, drawn = edge->u[1] - edge->u[0];
    if (across <= 0 || drawn == 0) return;
    /* Rounding must not show in a lane that has its own width. */
    const double share = fabs(across - fabs(drawn)) < WBM_FINEST_DETAIL ? 1 : across / fabs(drawn);
    const wbm_section *section = edge->slot->section;
    /* A joint may show a profile from its road's other end. */
    const bool is_turned = (drawn > 0) != ((edge->slot->side >= 0) != section->mirrored);
    for (size_t k = 0; k < section->data->lane_count; k++) {
        const wbm_lane_desc *lane = &section->data->lanes[k].desc;
        const double middle = (lane->from + lane->to) / 2;
        if (middle < wbm_min(edge->u[0], edge->u[1]) || middle >= wbm_max(edge->u[0], edge->u[1])) continue;
        if (strcmp(lane->kind, traffic.kind) != 0) continue;
        wbm_zone_lane found = {.width = share * (lane->to - lane->from)};
        if (share < USABLE_SHARE && found.width < USABLE_WIDTH) continue;
        for (int at = 0; at < 2; at++) {
            const wbm_uh *points = morph->ends[at].ground.points + i;
            found.offsets[at] = wbm_lerp(points[0].u, points[1].u, (middle - edge->u[0]) / drawn);
        }
        const wbm_direction runs = wbm_lane_runs(lane, section, edge->slot->side, traffic.drive_on);
        for (found.way = -1; found.way <= 1; found.way += 2) {
            const bool is_forward = (found.way > 0) != is_turned;
            if (runs != (is_forward ? WBM_DIRECTION_BACKWARD : WBM_DIRECTION_FORWARD)) WBM_APPEND(arena, lanes, found);
        }
    }
}

static wbm_zone_lanes lanes_at_end(wbm_arena *arena, const wbm_morph *morph, int end, wbm_traffic traffic) {
    wbm_zone_lanes lanes = {0};
    for (size_t i = 0; i + 1 < morph->ends[end].ground.count; i++)
        add_lanes_on_edge(arena, &lanes, morph, end, i, traffic);
    return lanes;
}

/* Of the lanes at one end, the one that runs the same way and lies nearest to where the morph takes `lane`. */
static const wbm_zone_lane *counterpart(const wbm_zone_lane *lane, const wbm_zone_lanes *others, int end) {
    const wbm_zone_lane *nearest = NULL;
    for (const wbm_zone_lane *other = others->items; other && other < others->items + others->count; other++) {
        if (other->way != lane->way ||
            fabs(other->offsets[end] - lane->offsets[end]) > WBM_LANE_REACH * wbm_max(lane->width, other->width))
            continue;
        if (!nearest ||
            fabs(other->offsets[end] - lane->offsets[end]) < fabs(nearest->offsets[end] - lane->offsets[end]))
            nearest = other;
    }
    return nearest;
}

static int compare_lanes(const void *first, const void *second) {
    const wbm_zone_lane *a = first, *b = second;
    for (int end = 0; end < 2; end++) {
        if (a->offsets[end] != b->offsets[end]) return WBM_COMPARE(a->offsets[end], b->offsets[end]);
    }
    return a->way != b->way ? WBM_COMPARE(a->way, b->way) : WBM_COMPARE(a->width, b->width);
}

wbm_zone_lanes wbm_zone_lanes_of(wbm_arena *arena, const wbm_morph *morph, wbm_traffic traffic) {
    wbm_zone_lanes ends[2] = {lanes_at_end(arena, morph, 0, traffic)}, lanes = {0};
    if (morph->is_steady) return ends[0];
    ends[1] = lanes_at_end(arena, morph, 1, traffic);
    for (int end = 0; end < 2; end++) {
        for (size_t i = 0; i < ends[end].count; i++) {
            wbm_zone_lane lane = ends[end].items[i];
            const wbm_zone_lane *other = counterpart(&lane, &ends[!end], !end);
            /* Two lanes that choose each other are one. */
            if (!other || (end == 1 && counterpart(other, &ends[1], 1) == &ends[1].items[i])) continue;
            lane.offsets[!end] = other->offsets[!end];
            lane.width = wbm_min(lane.width, other->width);
            WBM_APPEND(arena, &lanes, lane);
        }
    }
    wbm_sort(lanes.items, lanes.count, sizeof *lanes.items, compare_lanes);
    return lanes;
}
