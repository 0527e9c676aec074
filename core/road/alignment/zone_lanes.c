/* Finds the lanes of a zone. A lane lies on the edge of ground that holds its middle, and moves with that edge.
 * Where the two ends of a zone have different lanes, each leads to the nearest at the other end that runs the same
 * way.
 *
 * In a lane section a lane keeps to its own ground. Only as a lane for cars narrows to nothing does it draw in to its
 * neighbour. */
#include "road/alignment/zone_lanes.h"

#include <string.h>

/* Metres: a lane in the centre whose middle is this near to the road's belongs to neither side. */
#define ASTRIDE 0.25
/* A lane that is narrowed is of use while it has this share of its own width, or so many metres. */
#define USABLE_SHARE 0.45
#define USABLE_WIDTH 2.0
/* Metres: in a lane section, a lane that is nowhere wider is of no use, unless it is opening beside another. */
#define NARROWEST_SHAPED 0.5
/* Of a lane's width: how far aside it may go on over a step. */
#define STEP_REACH 0.75

wbm_direction wbm_lane_runs(const wbm_lane_desc *lane, const wbm_section *section, int side, wbm_side drive_on) {
    const double offset = side ? side : (lane->from + lane->to - section->data->width) / (section->mirrored ? -2 : 2);
    if (lane->direction == WBM_DIRECTION_BY_SIDE && fabs(offset) < ASTRIDE) return WBM_DIRECTION_BOTH;
    return wbm_lane_direction(lane, offset < 0, drive_on == WBM_SIDE_LEFT);
}

/* Rounding must not show in a lane that has its own width. */
static double share_of(const wbm_line *ground, size_t i, double drawn) {
    const double across = ground->points[i + 1].u - ground->points[i].u;
    return fabs(across - fabs(drawn)) < WBM_FINEST_DETAIL ? 1 : across / fabs(drawn);
}

/* Adds the lanes whose middles lie on an edge of the ground at one end of the morph, and follows them to the other. */
static void add_lanes_on_edge(wbm_arena *arena, wbm_zone_lanes *lanes, const wbm_morph *morph, int end, size_t i,
                              wbm_traffic traffic) {
    const wbm_line *ground = &morph->ends[end].ground;
    const wbm_edge *edge = &ground->edges[i];
    const double drawn = edge->u[1] - edge->u[0];
    const bool may_open = morph->is_shaped && !morph->is_step;
    if ((ground->points[i + 1].u <= ground->points[i].u && !may_open) || drawn == 0) return;
    const double share = share_of(ground, i, drawn);
    const wbm_section *section = edge->slot->section;
    /* A joint may show a profile from its road's other end. */
    const bool is_turned = (drawn > 0) != ((edge->slot->side >= 0) != section->mirrored);
    for (size_t k = 0; k < section->data->lane_count; k++) {
        const wbm_lane_desc *lane = &section->data->lanes[k].desc;
        const double middle = (lane->from + lane->to) / 2;
        if (middle < wbm_min(edge->u[0], edge->u[1]) || middle >= wbm_max(edge->u[0], edge->u[1])) continue;
        if (strcmp(lane->kind, traffic.kind) != 0) continue;
        wbm_zone_lane found = {.width = share * (lane->to - lane->from)};
        if (share < USABLE_SHARE && found.width < USABLE_WIDTH && !morph->is_shaped) continue;
        for (int at = 0; at < 2; at++) {
            const wbm_line *there = &morph->ends[morph->is_step ? end : at].ground;
            found.offsets[at] = wbm_lerp(there->points[i].u, there->points[i + 1].u, (middle - edge->u[0]) / drawn);
            found.widths[at] = share_of(there, i, drawn) * (lane->to - lane->from);
        }
        const wbm_direction runs = wbm_lane_runs(lane, section, edge->slot->side, traffic.drive_on);
        for (found.way = -1; found.way <= 1; found.way += 2) {
            const bool is_forward = (found.way > 0) != is_turned;
            if (runs != (is_forward ? WBM_DIRECTION_BACKWARD : WBM_DIRECTION_FORWARD)) WBM_APPEND(arena, lanes, found);
        }
    }
}

/* The nearest lane of a usable width that runs the same way and touches this one at an end. */
static const wbm_zone_lane *wide_neighbour(const wbm_zone_lanes *lanes, const wbm_zone_lane *lane, int end) {
    const wbm_zone_lane *nearest = NULL;
    double least = NARROWEST_SHAPED;
    for (const wbm_zone_lane *other = lanes->items; other < lanes->items + lanes->count; other++) {
        const double gap =
            fabs(other->offsets[end] - lane->offsets[end]) - (other->widths[end] + lane->widths[end]) / 2;
        if (other->way == lane->way && other->widths[end] >= USABLE_WIDTH && gap < least) nearest = other, least = gap;
    }
    return nearest;
}

static void settle_shaped(wbm_zone_lanes *lanes, bool merges) {
    for (wbm_zone_lane *lane = lanes->items; lane && lane < lanes->items + lanes->count; lane++) {
        const double widest = wbm_max(lane->widths[0], lane->widths[1]);
        bool is_opening = false;
        for (int end = 0; merges && end < 2; end++) {
            const wbm_zone_lane *into = lane->widths[end] < USABLE_WIDTH ? wide_neighbour(lanes, lane, end) : NULL;
            if (into)
                lane->offsets[end] = wbm_lerp(into->offsets[end], lane->offsets[end], lane->widths[end] / USABLE_WIDTH);
            is_opening |= into && lane->widths[0] != lane->widths[1];
        }
        const double least = wbm_min(lane->widths[0], lane->widths[1]);
        lane->width = is_opening                  ? wbm_max(least, USABLE_WIDTH)
                      : widest > NARROWEST_SHAPED ? wbm_max(least, wbm_min(widest, USABLE_WIDTH))
                                                  : 0;
    }
    size_t kept = 0;
    for (size_t i = 0; i < lanes->count; i++) {
        if (lanes->items[i].width > 0) lanes->items[kept++] = lanes->items[i];
    }
    lanes->count = kept;
}

static wbm_zone_lanes lanes_at_end(wbm_arena *arena, const wbm_morph *morph, int end, wbm_traffic traffic) {
    wbm_zone_lanes lanes = {0};
    for (size_t i = 0; i + 1 < morph->ends[end].ground.count; i++)
        add_lanes_on_edge(arena, &lanes, morph, end, i, traffic);
    if (morph->is_shaped) settle_shaped(&lanes, wbm_lane_use_of(traffic.kind) == WBM_USE_CAR);
    return lanes;
}

/* Of the lanes at one end, the one that runs the same way and lies nearest to where the morph takes `lane`. */
static const wbm_zone_lane *counterpart(const wbm_zone_lane *lane, const wbm_zone_lanes *others, int end,
                                        double reach) {
    const wbm_zone_lane *nearest = NULL;
    for (const wbm_zone_lane *other = others->items; other && other < others->items + others->count; other++) {
        if (other->way != lane->way ||
            fabs(other->offsets[end] - lane->offsets[end]) > reach * wbm_max(lane->width, other->width))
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
    if (morph->is_steady || (morph->is_shaped && !morph->is_step)) return ends[0];
    const double reach = morph->is_step ? STEP_REACH : WBM_LANE_REACH;
    ends[1] = lanes_at_end(arena, morph, 1, traffic);
    for (int end = 0; end < 2; end++) {
        for (size_t i = 0; i < ends[end].count; i++) {
            wbm_zone_lane lane = ends[end].items[i];
            const wbm_zone_lane *other = counterpart(&lane, &ends[!end], !end, reach);
            /* Two lanes that choose each other are one. */
            if (!other || (end == 1 && counterpart(other, &ends[1], 1, reach) == &ends[1].items[i])) continue;
            lane.offsets[!end] = other->offsets[!end];
            lane.width = wbm_min(lane.width, other->width);
            WBM_APPEND(arena, &lanes, lane);
        }
    }
    wbm_sort(lanes.items, lanes.count, sizeof *lanes.items, compare_lanes);
    return lanes;
}
