/* Finds the lanes that are nearest to a position.
 *
 * The search visits the roads' proxies from the position outward, and stops once none can be nearer than the best
 * lane so far (branch and bound). */
#include "lanes/lane_lines.h"

#include "network/nearest.h"

/* Metres. */
#define ONE_SPOT 0.15      /* Places on two lanes that are this near are as good as each other, */
#define AS_NEAR 0.01       /* and so are two whose distances differ by no more. */
#define FURTHEST_TURN 25.0 /* From a position on a junction, to another of its turns that will do. */

void wbm_visit_proxy_lanes(wbm_arena *arena, const wbm_lane_world *world, wbm_traffic traffic, const wbm_proxy *proxy,
                           wbm_proxy_visitor visitor) {
    const wbm_lane_set *set =
        wbm_required(arena, wbm_road_lanes(wbm_network_built_road(world->network, proxy->road->id), traffic));
    const wbm_built_road *road = set->road;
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
    const wbm_xz place = {work->position.x, work->position.z};
    if (!wbm_areas_touch(turns->node->located.area,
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

static void add_other_turns(const nearest_search *work, const candidate *nearest, wbm_lane_places *places) {
    const wbm_lane *own = nearest->place.lane;
    if (own->lane_section || own->footway || !own->movement.parts->member->rules->has_box) return;
    const size_t known = places->count;
    for (const wbm_lane *turn = own->set->lanes.items; turn < own->set->lanes.items + own->set->lanes.count; turn++) {
        const wbm_route *line = wbm_lane_line(work->arena, work->world, turn);
        const wbm_route_place near = wbm_route_nearest(line, work->position, 0, INFINITY);
        const double aside = wbm_max(near.distance - nearest->distance, 0);
        bool is_good =
            aside < FURTHEST_TURN && wbm_xz_dot(work->facing, wbm_xz_of(wbm_route_at(line, near.s, 0).forward)) >= 0;
        for (size_t k = 0; k < known; k++) is_good &= places->items[k].lane != turn;
        if (is_good) WBM_APPEND(work->arena, places, (wbm_lane_place){turn, near.s, aside});
    }
}

wbm_lane_places wbm_nearest_lanes(wbm_arena *arena, const wbm_lane_world *world, wbm_traffic traffic,
                                  wbm_position position, wbm_optional heading) {
    nearest_search work = {arena, world, traffic, position, wbm_facing_of(heading), .reach = INFINITY};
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
    if (places.count) add_other_turns(&work, found, &places);
    return places;
}
