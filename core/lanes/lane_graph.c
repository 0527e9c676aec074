/* The lane graph as hosts read it. */
#include "base/containers/map.h"
#include "base/error.h"
#include "lanes/lane_lines.h"

typedef struct graph_query {
    const wbm_lane_world *world;
    wbm_arena arena;
    wbm_traffic traffic;
    wbm_position position;
    const wbm_lane *lane;
    const wbm_route *line;
    double s;

    wbm_area area;
    WBM_ARRAY(const wbm_proxy *) proxies;
    WBM_ARRAY(const wbm_lane *) lanes;
    wbm_map listed; /* The lane sections and sets whose lanes are in that list. */
} graph_query;

static wbm_status run_query(graph_query *work, wbm_status (*query)(void *user, wbm_error *error), wbm_error *error) {
    work->arena.allocator = work->world->context->allocator;
    return wbm_arena_run(&work->arena, query, work, error);
}

wbm_lane_info wbm_lane_describe(const wbm_lane *lane) {
    wbm_lane_info info = {.kind = lane->set->traffic.kind,
                          .width = lane->width,
                          .turn = lane->turn,
                          .changes_lane = lane->lane_changes > 0,
                          .id = lane->id,
                          .speed_limit = lane->speed_limit,
                          .control = lane->control};
    if (lane->lane_section) {
        info.road = lane->ends->road;
        info.left = lane->beside[0];
        info.right = lane->beside[1];
        info.from = lane->ends[0].s;
        info.to = lane->ends[1].s;
    } else {
        info.junction = lane->set->node->binding.junction;
    }
    return info;
}

static wbm_status find_line(void *user, wbm_error *error) {
    (void)error;
    graph_query *work = user;
    work->line = wbm_lane_line(&work->arena, work->world, work->lane);
    return WBM_OK;
}

wbm_status wbm_lanes_line(const wbm_lane_world *world, const wbm_lane *lane, const wbm_route **line, wbm_error *error) {
    *line = atomic_load_explicit(&((wbm_lane *)lane)->line, memory_order_acquire);
    if (*line) return WBM_OK;
    graph_query work = {world, .lane = lane};
    const wbm_status status = run_query(&work, find_line, error);
    wbm_arena_free(&work.arena);
    *line = work.line;
    return status;
}

static void list_once(graph_query *work, const wbm_lane *lanes, size_t count) {
    if (!count || wbm_map_get(&work->listed, (uintptr_t)lanes)) return;
    wbm_arena_require(&work->arena, wbm_map_put(&work->listed, work->arena.allocator, (uintptr_t)lanes, work));
    for (size_t i = 0; i < count; i++) WBM_APPEND(&work->arena, &work->lanes, &lanes[i]);
}

static void list_lane_section(void *user, const wbm_lane_section *lane_section) {
    list_once(user, lane_section->lanes, lane_section->count);
}
static void list_turns(void *user, const wbm_lane_set *turns) {
    list_once(user, turns->lanes.items, turns->lanes.count);
}

static bool list_proxy(void *user, void *proxy) {
    graph_query *work = user;
    WBM_APPEND(&work->arena, &work->proxies, proxy);
    return true;
}

static int compare_proxies(const void *first, const void *second) {
    const wbm_proxy *a = *(const wbm_proxy *const *)first, *b = *(const wbm_proxy *const *)second;
    return a->road != b->road ? wbm_compare_roads(a->road, b->road) : WBM_COMPARE(a->points->s, b->points->s);
}

static wbm_status list_lanes(void *user, wbm_error *error) {
    (void)error;
    graph_query *work = user;
    wbm_grid_visit(&work->world->network->proxies, work->area, list_proxy, work);
    wbm_sort((void *)work->proxies.items, work->proxies.count, sizeof(wbm_proxy *), compare_proxies);
    for (size_t i = 0; i < work->proxies.count; i++) {
        wbm_visit_proxy_lanes(&work->arena, work->world, work->traffic, work->proxies.items[i],
                              (wbm_proxy_visitor){list_lane_section, list_turns, work});
    }
    return WBM_OK;
}

wbm_status wbm_lanes_visit(const wbm_lane_world *world, const wbm_area *area, const char *kind, wbm_lane_visitor *visit,
                           void *user, wbm_error *error) {
    if (area) WBM_TRY(wbm_check_finite(area->x0 + area->z0 + area->x1 + area->z1, "area", error));
    graph_query work = {world, .traffic = wbm_traffic_of(world, kind),
                        .area = area ? *area : wbm_area_grown((wbm_area){0}, INFINITY)};
    const wbm_status status = run_query(&work, list_lanes, error);
    for (size_t i = 0; status == WBM_OK && i < work.lanes.count; i++) visit(user, work.lanes.items[i]);
    wbm_map_free(&work.listed, work.arena.allocator);
    wbm_arena_free(&work.arena);
    return status;
}

static wbm_status find_nearest(void *user, wbm_error *error) {
    (void)error;
    graph_query *work = user;
    const wbm_lane_places places =
        wbm_nearest_lanes(&work->arena, work->world, work->traffic, work->position, (wbm_optional){0});
    if (!places.count) return WBM_OK;
    const wbm_vec3 point = wbm_place_point(&work->arena, work->world, places.items[0]).position;
    const wbm_route *line = wbm_lane_line(&work->arena, work->world, places.items[0].lane);
    work->lane = places.items[0].lane;
    work->s = wbm_route_nearest(line, (wbm_position){point.x, point.z, WBM_SOME(point.y)}, 0, INFINITY).s;
    return WBM_OK;
}

wbm_status wbm_lanes_nearest(const wbm_lane_world *world, wbm_position position, const char *kind,
                             const wbm_lane **lane, double *s, wbm_error *error) {
    WBM_TRY(wbm_check_position(position, "position", error));
    graph_query work = {world, .traffic = wbm_traffic_of(world, kind), .position = position};
    const wbm_status status = run_query(&work, find_nearest, error);
    wbm_arena_free(&work.arena);
    *lane = work.lane;
    *s = work.s;
    return status;
}
