/* Draws the lines of lanes: those of roads, and by one of four methods those of turns. */
#include "lanes/lane_lines.h"

#include "lanes/declared_turns.h"

#include <string.h>

/* Metres. */
#define LONGEST_STEP 32.0 /* Between the points of a straight lane. */
#define SHORTEST_TRACE 0.5

typedef struct lane_change {
    const wbm_lane *lanes[2];
    double start, length; /* Of the change, in the road's `s`. */
} lane_change;

static wbm_route_sample point_across(const wbm_lane *lane, double s, double offset) {
    const wbm_corridor *corridor = lane->lane_section->corridor;
    const wbm_road_sample sample = corridor ? wbm_corridor_sample(corridor, s, offset)
                                            : wbm_alignment_sample(lane->set->road->aligned->alignment, s, offset);
    return (wbm_route_sample){.position = sample.position,
                              .forward = wbm_scale(sample.forward, lane->ends->way),
                              .up = sample.up,
                              .road = lane->ends->road,
                              .road_s = s};
}

static wbm_route_sample steady_point(const void *lane, double s) {
    return point_across(lane, s, wbm_lane_offset(lane, s));
}

wbm_route_sample wbm_place_point(wbm_arena *arena, const wbm_lane_world *world, wbm_lane_place place) {
    return place.lane->lane_section ? steady_point(place.lane, place.at)
                                    : wbm_route_at(wbm_lane_line(arena, world, place.lane), place.at, 0);
}

static wbm_route_sample changing_point(const void *user, double s) {
    const lane_change *change = user;
    const double weight = wbm_ease((s - change->start) / change->length);
    return point_across(change->lanes[0], s,
                        wbm_lerp(wbm_lane_offset(change->lanes[0], s), wbm_lane_offset(change->lanes[1], s), weight));
}

/* A trace may step over a short swerve or dip, so it stops where a change of lanes, a merge, a zone or a junction's
 * pull starts or ends. */
static void trace_road_lane(wbm_route_line *line, wbm_lane_place from, wbm_lane_place to, double step) {
    const int way = from.lane->ends->way;
    const double middle = (from.at + to.at) / 2;
    const double across = fabs(wbm_lane_offset(to.lane, middle) - wbm_lane_offset(from.lane, middle));
    const double length = way * wbm_min(fabs(to.at - from.at), WBM_LANE_CHANGE_PER_METRE * wbm_max(across, 1));
    const lane_change change = {{from.lane, to.lane}, middle - length / 2, length};
    const bool changes = from.lane != to.lane;
    double stops[8] = {changes ? change.start : to.at, changes ? change.start + length : to.at, to.at, to.at};
    for (int i = 0; i < 4; i++) {
        const wbm_lane_merge *merge = change.lanes[i / 2]->merges[i % 2];
        stops[4 + i] = merge ? merge->start : to.at;
    }
    const wbm_lane_section *own = from.lane->lane_section;
    const wbm_corridor *corridor = own->corridor;
    for (int end = 0; corridor && end < 2; end++) {
        const wbm_corridor_end *pull = &corridor->desc.ends[end];
        stops[2 + end] = wbm_alignment_wrap(corridor->desc.alignment, pull->s + (end ? -pull->reach : pull->reach));
    }
    double s = from.at;
    do {
        const double ahead = s + 2 * way * SHORTEST_TRACE;
        const double zone_end =
            own->zones[wbm_last_at_or_below(own->zones, own->zone_count, sizeof *own->zones, ahead)].ends[way > 0];
        double next =
            (zone_end - s) * way > SHORTEST_TRACE && (to.at - zone_end) * way > SHORTEST_TRACE ? zone_end : to.at;
        for (size_t i = 0; i < WBM_COUNT_OF(stops); i++) {
            if ((stops[i] - s) * way > SHORTEST_TRACE && (next - stops[i]) * way > SHORTEST_TRACE) next = stops[i];
        }
        wbm_line_trace(line, changes ? changing_point : steady_point, changes ? (const void *)&change : from.lane, s,
                       next, step);
        s = next;
    } while (s != to.at);
}

void wbm_draw_road_lane(wbm_route_line *line, const wbm_lane_world *world, wbm_lane_place from, wbm_lane_place to) {
    const wbm_lane_section *lane_section = from.lane->lane_section;
    wbm_route_line drawn = {line->arena};
    trace_road_lane(lane_section->corridor ? line : &drawn, from, to,
                    lane_section->corridor ? LONGEST_STEP : WBM_GROUND_STEP);
    if (!lane_section->corridor) wbm_lay_on_node(line, &drawn, world, lane_section->nodes[0]);
}

bool wbm_section_has_kind(const wbm_section *section, const char *kind) {
    for (size_t i = 0; i < section->data->lane_count; i++) {
        if (strcmp(section->data->lanes[i].desc.kind, kind) == 0) return true;
    }
    return false;
}

bool wbm_is_on_own_ground(const wbm_ground_reader *ground, wbm_xz place) {
    const wbm_ground_sample found = ground->world->sample(ground->ground, place);
    if (found.height == -INFINITY) return false;
    return !found.section || wbm_section_has_kind(found.section, ground->kind) ||
           (found.is_between_kerbs && wbm_lane_use_of(ground->kind) == WBM_USE_CAR);
}

void wbm_draw_turn(wbm_route_line *line, const wbm_lane_world *world, const wbm_lane *turn) {
    const wbm_road_node *node = turn->set->node;
    const wbm_ground_reader ground = {world, wbm_arena_keep(line->arena, world->ground_of(world->user, node)),
                                      turn->set->traffic.kind};
    const wbm_movement_part *parts = turn->movement.parts;
    wbm_route_line drawn = {line->arena};
    if (turn->footway) {
        wbm_draw_footway(&drawn, &ground, turn);
    } else if (parts->pieces) {
        wbm_draw_declared_turn(&drawn, turn);
    } else if (turn->turn == WBM_TURN_BACK && turn->movement.count == 2 && parts[0].member == parts[1].member) {
        wbm_draw_u_turn(&drawn, &ground, turn);
    } else {
        wbm_draw_movement(&drawn, &ground, turn, (double[]){turn->ends[0].offset, turn->ends[1].offset});
    }
    for (size_t i = 0; i < drawn.points.count; i++) drawn.points.items[i].turn = turn->turn;
    wbm_lay_on_node(line, &drawn, world, node);
}

const wbm_route *wbm_lane_line(wbm_arena *arena, const wbm_lane_world *world, const wbm_lane *lane) {
    _Atomic(void *) *slot = &((wbm_lane *)lane)->line;
    const wbm_route *known = atomic_load_explicit(slot, memory_order_acquire);
    if (known) return known;
    wbm_route_line line = {arena};
    if (lane->lane_section) {
        wbm_draw_road_lane(&line, world, (wbm_lane_place){lane, lane->ends[0].s},
                           (wbm_lane_place){lane, lane->ends[1].s});
    } else {
        wbm_draw_turn(&line, world, lane);
    }
    return wbm_publish(slot, wbm_line_finish(&line, &lane, 1, world->context->registry));
}
