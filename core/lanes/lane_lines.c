/* Draws the lanes of roads, and finds those nearest to a position.
 *
 * The search visits the roads' proxies from the position outward, and stops once none can be nearer than the best
 * lane so far (branch and bound). */
#include "lanes/lane_lines.h"

#include "network/nearest.h"

/* Metres. */
#define LONGEST_STEP 32.0 /* Between the points of a straight lane. */
#define SHORTEST_TRACE 0.5
#define ONE_SPOT 0.15 /* Places on two lanes that are this near are as good as each other, */
#define AS_NEAR 0.01  /* and so are two whose distances differ by no more. */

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
    return wbm_publish(slot, wbm_line_finish(&line, world->context->registry));
}

void wbm_visit_proxy_lanes(wbm_arena *arena, const wbm_lane_world *world, wbm_traffic traffic, const wbm_proxy *proxy,
                           wbm_proxy_visitor visitor) {
    const wbm_built_road *road = wbm_table_get(&world->network->roads, proxy->road->id.id);
    const wbm_lane_set *set = wbm_required(arena, wbm_road_lanes(road, traffic));
    const wbm_range range = {proxy->points[0].s, proxy->points[proxy->count - 1].s};
    size_t i =
        wbm_last_at_or_below(set->lane_sections.items, set->lane_sections.count, sizeof(wbm_lane_section), range.from);
    for (; i < set->lane_sections.count && set->lane_sections.items[i].ends[0] <= range.to; i++) {
        if (set->lane_sections.items[i].ends[1] >= range.from)
            visitor.lane_section(visitor.user, &set->lane_sections.items[i]);
    }
    for (i = 0; i < road->incidences.count; i++) {
        const wbm_incidence *incidence = &road->incidences.items[i];
        const wbm_range own = incidence->member->range;
        const double middle = wbm_on_lap_of(road->aligned->alignment, own, (range.from + range.to) / 2);
        if (fabs(middle - wbm_clamp(middle, own.from, own.to)) > (range.to - range.from) / 2) continue;
        visitor.turns(visitor.user, wbm_required(arena, wbm_node_lanes(incidence->node, traffic)));
    }
}

typedef struct candidate {
    wbm_lane_place place;
    wbm_vec3 position;
    double distance;
} candidate;

typedef struct nearest_search {
    wbm_arena *arena;
    const wbm_lane_world *world;
    wbm_traffic traffic;
    wbm_position position;
    wbm_xz facing; /* Of no length if any direction will do. */
    double s;      /* Where the proxy that is being searched comes nearest. */
    double reach;  /* No candidate lies further. */
    WBM_ARRAY(candidate) found;
    WBM_ARRAY(const wbm_lane_set *) searched;
} nearest_search;

static void consider(nearest_search *work, wbm_lane_place place) {
    const wbm_route_sample point = wbm_place_point(work->arena, work->world, place);
    const double distance = wbm_distance_from(work->position, point.position);
    if (distance > work->reach || wbm_xz_dot(work->facing, wbm_xz_of(point.forward)) < 0) return;
    work->reach = wbm_min(work->reach, distance + ONE_SPOT);
    WBM_APPEND(work->arena, &work->found, (candidate){place, point.position, distance});
}

static void consider_lane_section(void *user, const wbm_lane_section *lane_section) {
    nearest_search *work = user;
    const double s = wbm_clamp(work->s, lane_section->ends[0], lane_section->ends[1]);
    for (size_t i = 0; i < lane_section->count; i++) consider(work, (wbm_lane_place){&lane_section->lanes[i], s});
}

static void consider_turns(void *user, const wbm_lane_set *turns) {
    nearest_search *work = user;
    if (!turns->lanes.count) return;
    const wbm_bounds bounds = wbm_mesh_get(work->world->context->registry, turns->node->binding.patch->mesh)->bounds;
    const wbm_xz place = {work->position.x, work->position.z};
    if (!wbm_areas_touch(wbm_area_of(bounds),
                         wbm_area_grown((wbm_area){place.x, place.z, place.x, place.z}, work->reach)))
        return;
    for (size_t i = 0; i < work->searched.count; i++) {
        if (work->searched.items[i] == turns) return;
    }
    WBM_APPEND(work->arena, &work->searched, turns);
    for (size_t i = 0; i < turns->lanes.count; i++) {
        const wbm_route *line = wbm_lane_line(work->arena, work->world, &turns->lanes.items[i]);
        const double s = wbm_route_nearest(line, work->position, 0, INFINITY).s;
        consider(work, (wbm_lane_place){&turns->lanes.items[i], s});
    }
}

static bool search_proxy(void *user, const wbm_proxy *proxy) {
    nearest_search *work = user;
    work->s = wbm_proxy_nearest(proxy, work->position);
    wbm_visit_proxy_lanes(work->arena, work->world, work->traffic, proxy,
                          (wbm_proxy_visitor){consider_lane_section, consider_turns, work});
    return true;
}

/* By distance, and then by what the lanes are, never by where the search found them. */
static int compare_candidates(const void *first, const void *second) {
    const candidate *a = first, *b = second;
    const wbm_lane *p = a->place.lane, *q = b->place.lane;
    const double keys[][2] = {{a->distance, b->distance}, {p->lane_changes, q->lane_changes},
                              {p->turn, q->turn},         {p->end.x, q->end.x},
                              {p->end.z, q->end.z},       {p->length, q->length}};
    for (size_t i = 0; i < WBM_COUNT_OF(keys); i++) {
        if (keys[i][0] != keys[i][1]) return WBM_COMPARE(keys[i][0], keys[i][1]);
    }
    return WBM_COMPARE(a->place.at, b->place.at);
}

wbm_lane_places wbm_nearest_lanes(wbm_arena *arena, const wbm_lane_world *world, wbm_traffic traffic,
                                  wbm_position position, wbm_optional heading) {
    const wbm_sincos yaw = wbm_sincos_of_degrees(fmod(wbm_or(heading, 0), 360));
    nearest_search work = {
        arena, world, traffic, position, {yaw.cos * heading.set, -yaw.sin * heading.set}, .reach = INFINITY};
    wbm_visit_proxies_outward(world->network, (wbm_xz){position.x, position.z}, &work.reach, search_proxy, &work);
    const candidate *found = work.found.items;
    wbm_sort(work.found.items, work.found.count, sizeof *found, compare_candidates);
    wbm_lane_places places = {0};
    for (size_t i = 0; i < work.found.count; i++) {
        bool is_good = wbm_distance(found[i].position, found->position) <= ONE_SPOT ||
                       found[i].distance <= found->distance + AS_NEAR;
        for (size_t k = 0; k < places.count; k++) is_good &= places.items[k].lane != found[i].place.lane;
        if (is_good) WBM_APPEND(arena, &places, found[i].place);
    }
    return places;
}
