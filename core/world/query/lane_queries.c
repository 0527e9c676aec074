/* Lends a snapshot's network and ground to the lanes. */
#include "world/query/lane_queries.h"

#include "lanes/lanes.h"
#include "world/chunks/grounds.h"
#include "world/query/ground_index.h"
#include "world/snapshot.h"

static const void *ground_of(const void *snapshot, const wbm_road_node *node) {
    const wbm_bound_piece *piece = NULL;
    if (wbm_node_piece(snapshot, node, &piece, NULL) == WBM_OK && wbm_ground_index_of(piece)) return piece;
    wbm_drop(piece);
    return NULL;
}

static wbm_ground_sample sample_ground(const void *ground, wbm_xz place) {
    const wbm_bound_piece *piece = ground;
    wbm_mesh_point point;
    const double height = wbm_ground_index_find(wbm_ground_index_of(piece), place, INFINITY, &point);
    if (height == -INFINITY) return (wbm_ground_sample){height};
    return (wbm_ground_sample){height, point.normal, piece->sources[point.slot].section,
                               point.slot < piece->patch->roadway_slots};
}

wbm_lane_world wbm_lane_world_of(const wbm_snapshot *snapshot) {
    return (wbm_lane_world){snapshot->context, &snapshot->network, snapshot->settings.drive_on,
                            ground_of,         sample_ground,      snapshot};
}

wbm_status wbm_snapshot_lane_line(const wbm_snapshot *snapshot, const wbm_lane *lane, const wbm_route **line,
                                  wbm_error *error) {
    const wbm_lane_world world = wbm_lane_world_of(snapshot);
    return wbm_lanes_line(&world, lane, line, error);
}

wbm_status wbm_snapshot_visit_next_lanes(const wbm_snapshot *snapshot, const wbm_lane *lane, wbm_lane_visitor *visit,
                                         void *user, wbm_error *error) {
    return wbm_visit_next_lanes(&snapshot->network, lane, visit, user) ? WBM_OK : wbm_fail_memory(error);
}

const wbm_aligned_road *wbm_aligned_road_of(const wbm_snapshot *snapshot, wbm_road road) {
    return ((const wbm_planned_road *)wbm_table_get(&snapshot->network.roads, road.id))->aligned;
}

wbm_status wbm_snapshot_visit_lanes(const wbm_snapshot *snapshot, const wbm_area *area, const char *kind,
                                    wbm_lane_visitor *visit, void *user, wbm_error *error) {
    const wbm_lane_world world = wbm_lane_world_of(snapshot);
    return wbm_lanes_visit(&world, area, kind, visit, user, error);
}

wbm_status wbm_snapshot_nearest_lane(const wbm_snapshot *snapshot, wbm_position position, const char *kind,
                                     const wbm_lane **lane, double *s, wbm_error *error) {
    const wbm_lane_world world = wbm_lane_world_of(snapshot);
    return wbm_lanes_nearest(&world, position, kind, lane, s, error);
}

wbm_status wbm_snapshot_allows(const wbm_snapshot *snapshot, const wbm_lane *const *lanes, size_t count,
                               bool *is_allowed, wbm_error *error) {
    const wbm_lane_world world = wbm_lane_world_of(snapshot);
    return wbm_lanes_allow(&world, lanes, count, is_allowed, error);
}

wbm_status wbm_snapshot_route(const wbm_snapshot *snapshot, const wbm_route_desc *desc, wbm_route **route,
                              const char **reason, wbm_error *error) {
    const wbm_lane_world world = wbm_lane_world_of(snapshot);
    return wbm_lanes_route(&world, desc, route, reason, error);
}

wbm_status wbm_snapshot_visit_previous_lanes(const wbm_snapshot *snapshot, const wbm_lane *lane,
                                             wbm_lane_visitor *visit, void *user, wbm_error *error) {
    return wbm_visit_previous_lanes(&snapshot->network, lane, visit, user) ? WBM_OK : wbm_fail_memory(error);
}

wbm_status wbm_snapshot_turn_rules(const wbm_snapshot *snapshot, const wbm_lane *lane, wbm_turn_rules *rules,
                                   wbm_error *error) {
    const wbm_lane_world world = wbm_lane_world_of(snapshot);
    return wbm_lanes_turn_rules(&world, lane, rules, error);
}

wbm_status wbm_snapshot_lane_signal(const wbm_snapshot *snapshot, const wbm_lane *lane, double time, wbm_signal *signal,
                                    wbm_error *error) {
    const wbm_lane_world world = wbm_lane_world_of(snapshot);
    return wbm_lanes_signal(&world, lane, time, signal, error);
}
