/* Lists a snapshot's problems, in an order that no table's layout shows through. */
#include "network/contacts/contact.h"
#include "network/contacts/misses.h"
#include "network/nearest.h"
#include "network/road_reader.h"
#include "network/rules/assignment.h"
#include "road/problem_prefix.h"
#include "world/query/problems/findings.h"

#include <string.h>

/* Metres: settings that lie further than this from all the roads within a junction were hardly meant for it. */
#define FURTHEST_SETTINGS 50.0

typedef struct reporter {
    void (*visit)(void *user, const wbm_problem *problem);
    void *user;
} reporter;

static void report_of(reporter to, const wbm_aligned_road *road, wbm_problem problem) {
    const char *name = wbm_aligned_desc(road)->name;
    char message[512];
    wbm_format(message, sizeof message, "%s%s", wbm_problem_prefix_of(name).text, problem.message);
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

static void report_misses(reporter to, wbm_arena *arena, const wbm_network *network, const wbm_aligned_road *road) {
    for (wbm_miss miss = {.s = -INFINITY}; wbm_next_miss(arena, network, road, &miss);) {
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
        wbm_problem problem = {"missed_junction", message};
        wbm_arena_require(arena, wbm_built_centre(network, road->id, miss.s, &problem.position));
        report_of(to, road, problem);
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

static int compare_roads(const void *a, const void *b) {
    const wbm_planned_road *first = *(const void *const *)a, *second = *(const void *const *)b;
    return WBM_COMPARE(first->aligned->id.id, second->aligned->id.id);
}

static int compare_steep_places(const void *first, const void *second) {
    const wbm_steep_place *a = first, *b = second;
    if (a->road != b->road) return WBM_COMPARE(a->road->id.id, b->road->id.id);
    return a->s != b->s ? WBM_COMPARE(a->s, b->s) : WBM_COMPARE(a->grade, b->grade);
}

static int compare_node_problems(const void *first, const void *second) {
    const wbm_node_problem *a = first, *b = second;
    return a->id != b->id ? wbm_compare_node_places(a->node, a->id, b->node, b->id) : WBM_COMPARE(a->order, b->order);
}

typedef struct listing {
    const wbm_snapshot *snapshot;
    reporter to;
    const void **roads;
    wbm_findings all;
} listing;

static wbm_status report_network(void *user, wbm_error *error) {
    (void)error;
    listing *work = user;
    wbm_findings *all = &work->all;
    const wbm_network *network = &work->snapshot->network;
    wbm_gather_findings(work->snapshot, all);
    const wbm_overlaps overlaps = wbm_merge_overlaps(&all->arena, all->overlaps);
    const wbm_steep_place *steep = all->steep_places.items;
    wbm_sort(all->steep_places.items, all->steep_places.count, sizeof *steep, compare_steep_places);
    for (size_t i = 0, next = 0, end = 0; i < network->roads.count; i++) {
        const wbm_aligned_road *road = ((const wbm_planned_road *)work->roads[i])->aligned;
        report_road(work->to, network, road);
        report_misses(work->to, &all->arena, network, road);
        const size_t first = end;
        while (end < all->steep_places.count && steep[end].road == road) end++;
        if (end > first) wbm_report_steep_places(steep + first, end - first, work->to.visit, work->to.user);
        for (; next < overlaps.count && overlaps.items[next].roads[0] == road; next++)
            report_overlap(work->to, &overlaps.items[next]);
    }
    wbm_sort(all->node_problems.items, all->node_problems.count, sizeof(wbm_node_problem), compare_node_problems);
    for (size_t i = 0; i < all->node_problems.count; i++)
        work->to.visit(work->to.user, &all->node_problems.items[i].problem);
    return WBM_OK;
}

static int compare_settings(const void *a, const void *b) {
    return WBM_COMPARE((*(const wbm_settings_spec *const *)a)->order, (*(const wbm_settings_spec *const *)b)->order);
}

/* A long merge reaches far from its junction's position. */
static bool is_far_from(const wbm_planned_node *node, wbm_position at) {
    double reach = 0;
    for (size_t i = 0; i < node->member_count; i++) reach = wbm_max(reach, wbm_range_length(node->members[i].claim));
    return wbm_distance_from(at, node->position) > reach + FURTHEST_SETTINGS;
}

static void report_settings(reporter to, const wbm_network *network, const wbm_settings_spec *spec) {
    const wbm_position at = spec->desc.at;
    const wbm_planned_node *node = wbm_junction_of_settings(network, spec);
    char message[256] = "settings for a junction are given, but the world has none";
    if (node && !is_far_from(node, at)) return;
    if (node) {
        wbm_format(message, sizeof message,
                   "settings for a junction are given where there is none; the nearest, %.0f m away at %.1f, %.1f, %s",
                   wbm_distance_from(at, node->position), node->position.x, node->position.z,
                   node->settings == spec ? "gets them" : "has others");
    }
    to.visit(to.user, &(wbm_problem){"unused_settings", message, {at.x, wbm_or(at.y, 0), at.z}});
}

static wbm_status report_unused_settings(reporter to, const wbm_snapshot *snapshot, wbm_error *error) {
    const wbm_table *all = &snapshot->network.assignments.settings;
    if (!all->count) return WBM_OK;
    const void **sorted = wbm_table_objects(all, snapshot->context->allocator, compare_settings);
    if (!sorted) return wbm_fail_memory(error);
    for (size_t i = 0; i < all->count; i++) report_settings(to, &snapshot->network, sorted[i]);
    wbm_free(snapshot->context->allocator, (void *)sorted);
    return WBM_OK;
}

static wbm_status report_all(listing *work, bool has_land, wbm_error *error) {
    const wbm_snapshot *snapshot = work->snapshot;
    const reporter to = work->to;
    WBM_TRY(wbm_arena_run(&work->all.arena, report_network, work, error));
    wbm_laid_map_visit_problems(snapshot, to.visit, to.user);
    WBM_TRY(report_unused_settings(to, snapshot, error));
    WBM_TRY(wbm_decor_visit_problems(snapshot, to.visit, to.user, error));
    WBM_TRY(wbm_lots_visit_problems(snapshot, to.visit, to.user, error));
    if (!has_land) return WBM_OK;
    if (snapshot->land.landscape.terrain) {
        wbm_report_works_warnings(snapshot, work->all.warnings, to.visit, to.user);
        WBM_TRY(wbm_visit_river_problems(snapshot, to.visit, to.user, error));
        WBM_TRY(wbm_visit_pad_warnings(snapshot, to.visit, to.user, error));
    }
    return wbm_land_visit_faults(snapshot, to.visit, to.user, error);
}

static wbm_status list_problems(const wbm_snapshot *snapshot, reporter to, bool has_land, wbm_error *error) {
    WBM_TRY(wbm_inspect_chunks(snapshot, error));
    const wbm_allocator *allocator = snapshot->context->allocator;
    listing work = {snapshot, to, wbm_table_objects(&snapshot->network.roads, allocator, compare_roads),
                    .all.arena = {allocator}};
    const wbm_status status = work.roads ? report_all(&work, has_land, error) : wbm_fail_memory(error);
    wbm_arena_free(&work.all.arena);
    wbm_free(allocator, (void *)work.roads);
    return status;
}

wbm_status wbm_snapshot_visit_road_problems(const wbm_snapshot *snapshot,
                                            void (*visit)(void *user, const wbm_problem *problem), void *user,
                                            wbm_error *error) {
    return list_problems(snapshot, (reporter){visit, user}, false, error);
}

wbm_status wbm_snapshot_visit_problems(const wbm_snapshot *snapshot,
                                       void (*visit)(void *user, const wbm_problem *problem), void *user,
                                       wbm_error *error) {
    return list_problems(snapshot, (reporter){visit, user}, true, error);
}
