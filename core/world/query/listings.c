/* Lists a snapshot's junctions and problems, in an order that no table's layout shows through. */
#include "network/contact.h"
#include "network/heights/steepness.h"
#include "network/misses.h"
#include "world/query/lane_queries.h"
#include "world/query/overlaps.h"

#include <string.h>

/* A table's objects, sorted. The caller frees them. NULL when out of memory. */
static const void **sorted_objects(const wbm_snapshot *snapshot, const wbm_table *table,
                                   int (*compare)(const void *, const void *)) {
    const void **objects = (const void **)wbm_alloc(snapshot->context->allocator, table->count, sizeof *objects);
    if (!objects) return NULL;
    wbm_table_cursor cursor = {0};
    for (size_t i = 0; i < table->count; i++) objects[i] = wbm_table_next(table, &cursor)->object;
    wbm_sort((void *)objects, table->count, sizeof *objects, compare);
    return objects;
}

static int compare_nodes(const void *a, const void *b) {
    const wbm_road_node *first = *(const void *const *)a, *second = *(const void *const *)b;
    const wbm_vec3 p = first->position, q = second->position;
    if (p.x != q.x) return WBM_COMPARE(p.x, q.x);
    if (p.z != q.z) return WBM_COMPARE(p.z, q.z);
    return p.y != q.y ? WBM_COMPARE(p.y, q.y) : WBM_COMPARE(first->id, second->id);
}

static int compare_roads(const void *a, const void *b) {
    const wbm_built_road *first = *(const void *const *)a, *second = *(const void *const *)b;
    return WBM_COMPARE(first->aligned->id.id, second->aligned->id.id);
}

static wbm_junction_info info_of(const wbm_road_node *node) {
    return (wbm_junction_info){node->binding.junction, node->position, node->arms.items, node->arms.count};
}

wbm_status wbm_snapshot_visit_junctions(const wbm_snapshot *snapshot,
                                        void (*visit)(void *user, const wbm_junction_info *junction), void *user,
                                        wbm_error *error) {
    const void **nodes = sorted_objects(snapshot, &snapshot->network.nodes, compare_nodes);
    if (!nodes) return wbm_fail_memory(error);
    for (size_t i = 0; i < snapshot->network.nodes.count; i++) {
        const wbm_road_node *node = nodes[i];
        const wbm_junction_info info = info_of(node);
        if (node->kind == WBM_NODE_JUNCTION) visit(user, &info);
    }
    wbm_free(snapshot->context->allocator, (void *)nodes);
    return WBM_OK;
}

wbm_status wbm_snapshot_junction(const wbm_snapshot *snapshot, wbm_junction junction, wbm_junction_info *info,
                                 wbm_error *error) {
    const wbm_road_node *node = wbm_table_get(&snapshot->network.identities, junction.id);
    if (!node || node->kind != WBM_NODE_JUNCTION)
        return wbm_fail(error, WBM_ERROR_STALE, "", "the junction is gone, since its roads no longer meet");
    *info = info_of(node);
    return WBM_OK;
}

typedef struct reporter {
    void (*visit)(void *user, const wbm_problem *problem);
    void *user;
} reporter;

static void report_of(reporter to, const wbm_aligned_road *road, wbm_problem problem) {
    const char *name = wbm_aligned_desc(road)->name;
    char message[512];
    wbm_format(message, sizeof message, "road \"%.100s\": %s", name, problem.message);
    if (*name) problem.message = message;
    problem.road = road->id;
    to.visit(to.user, &problem);
}

/* An alignment cannot know that its end, though off the ground, leads on to another road. */
static bool is_moot(const wbm_network *network, const wbm_aligned_road *road, const wbm_problem *problem) {
    if (strcmp(problem->code, "off_ground") != 0) return false;
    const wbm_path_point *ends = road->alignment->path.ends;
    const bool end =
        wbm_distance(problem->position, ends[1].position) < wbm_distance(problem->position, ends[0].position);
    return wbm_end_is_joined(network, road, end);
}

static void report_road(reporter to, const wbm_network *network, const wbm_aligned_road *road) {
    const wbm_problems *problems = &road->alignment->problems;
    for (size_t i = 0; i < problems->list.count; i++) {
        if (!is_moot(network, road, &problems->list.items[i])) report_of(to, road, problems->list.items[i]);
    }
}

static void report_misses(reporter to, const wbm_network *network, const wbm_built_road *built) {
    const wbm_aligned_road *road = built->aligned;
    for (wbm_miss miss = {.s = -INFINITY}; wbm_next_miss(network, road, &miss);) {
        char message[256];
        if (miss.is_short) {
            wbm_format(message, sizeof message,
                       "the road stops %.1f m short of another's edge, so they do not join; end it on that road",
                       miss.gap);
        } else {
            wbm_format(message, sizeof message,
                       "the road %s another, but is built %.1f m %s that one, so they do not join; give both "
                       "a point with the same height, or if they should not join, a different level",
                       miss.is_end ? "ends on" : "meets", miss.gap, miss.is_above ? "above" : "below");
        }
        report_of(to, road, (wbm_problem){"missed_junction", message, wbm_built_road_centre(built, miss.s)});
    }
}

static const char *reason_for(const wbm_overlap *overlap) {
    if (overlap->is_in_junction)
        return "the road's ground lies on that of a junction or a bend, which does not join the two here";
    if (overlap->roads[0] == overlap->roads[1])
        return "the road lies on its own ground, and does not join itself there; move or raise one of the two parts";
    if (!wbm_roads_may_meet(overlap->roads[0], overlap->roads[1]))
        return "the road lies on another's ground, but their level or junctions = false keeps them from joining; "
               "raise one of them";
    return "the road lies on another's ground, but neither ends on the other or crosses its centreline, so they do "
           "not join";
}

static void report_overlap(reporter to, const wbm_overlap *overlap) {
    const wbm_aligned_road *const *roads = overlap->roads;
    wbm_problem problem = {"overlap", reason_for(overlap), overlap->position, roads[0]->id};
    if (!wbm_roads_are_mapped(roads[0], roads[1])) {
        report_of(to, roads[0], problem);
        return;
    }
    char message[400];
    wbm_format(message, sizeof message,
               "the map puts \"%.100s\" and \"%.100s\" closer than their profiles are wide, so they overlap",
               wbm_aligned_desc(roads[0])->name, wbm_aligned_desc(roads[1])->name);
    problem.message = message;
    to.visit(to.user, &problem);
}

static wbm_status report_network(reporter to, const wbm_snapshot *snapshot, const void **roads, const void **nodes,
                                 wbm_overlaps overlaps, wbm_error *error) {
    const wbm_network *network = &snapshot->network;
    for (size_t i = 0, next = 0; i < network->roads.count; i++) {
        const wbm_aligned_road *road = ((const wbm_built_road *)roads[i])->aligned;
        report_road(to, network, road);
        report_misses(to, network, roads[i]);
        wbm_report_steep_places(roads[i], to.visit, to.user);
        for (; next < overlaps.count && overlaps.items[next].roads[0] == road; next++)
            report_overlap(to, &overlaps.items[next]);
    }
    const wbm_lane_world lanes = wbm_lane_world_of(snapshot);
    for (size_t i = 0; i < network->nodes.count; i++) {
        const wbm_road_node *node = nodes[i];
        const wbm_problems *lists[2] = {&node->problems};
        WBM_TRY(wbm_lanes_problems(&lanes, node, &lists[1], error));
        for (int list = 0; list < 2; list++) {
            for (size_t k = 0; k < lists[list]->list.count; k++) to.visit(to.user, &lists[list]->list.items[k]);
        }
    }
    return WBM_OK;
}

static int compare_settings(const void *a, const void *b) {
    return WBM_COMPARE((*(const wbm_settings_spec *const *)a)->order, (*(const wbm_settings_spec *const *)b)->order);
}

static wbm_status report_unused_settings(reporter to, const wbm_snapshot *snapshot, wbm_error *error) {
    const wbm_table *all = &snapshot->network.assignments.settings;
    if (snapshot->network.junction_count || !all->count) return WBM_OK;
    const void **sorted = sorted_objects(snapshot, all, compare_settings);
    if (!sorted) return wbm_fail_memory(error);
    for (size_t i = 0; i < all->count; i++) {
        const wbm_position at = ((const wbm_settings_spec *)sorted[i])->desc.at;
        to.visit(to.user, &(wbm_problem){.code = "unused_settings",
                                         .message = "settings for a junction are given, but the world has none",
                                         .position = {at.x, wbm_or(at.y, 0), at.z}});
    }
    wbm_free(snapshot->context->allocator, (void *)sorted);
    return WBM_OK;
}

typedef struct overlap_job {
    const wbm_snapshot *snapshot;
    wbm_arena arena;
    wbm_overlaps found;
} overlap_job;

static wbm_status find_overlaps(void *user, wbm_error *error) {
    (void)error;
    overlap_job *job = user;
    job->found = wbm_find_overlaps(&job->arena, job->snapshot);
    return WBM_OK;
}

wbm_status wbm_snapshot_visit_road_problems(const wbm_snapshot *snapshot,
                                            void (*visit)(void *user, const wbm_problem *problem), void *user,
                                            wbm_error *error) {
    const void **roads = sorted_objects(snapshot, &snapshot->network.roads, compare_roads);
    const void **nodes = sorted_objects(snapshot, &snapshot->network.nodes, compare_nodes);
    overlap_job job = {snapshot, {.allocator = snapshot->context->allocator}};
    wbm_status status = roads && nodes ? wbm_arena_run(&job.arena, find_overlaps, &job, error) : wbm_fail_memory(error);
    if (status == WBM_OK) status = report_network((reporter){visit, user}, snapshot, roads, nodes, job.found, error);
    wbm_arena_free(&job.arena);
    wbm_free(snapshot->context->allocator, (void *)roads);
    wbm_free(snapshot->context->allocator, (void *)nodes);
    WBM_TRY(status);
    wbm_laid_map_visit_problems(snapshot, visit, user);
    WBM_TRY(report_unused_settings((reporter){visit, user}, snapshot, error));
    return wbm_decor_visit_problems(snapshot, visit, user, error);
}

wbm_status wbm_snapshot_visit_problems(const wbm_snapshot *snapshot,
                                       void (*visit)(void *user, const wbm_problem *problem), void *user,
                                       wbm_error *error) {
    WBM_TRY(wbm_snapshot_visit_road_problems(snapshot, visit, user, error));
    return wbm_land_visit_problems(snapshot, visit, user, error);
}
