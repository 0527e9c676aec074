/* Runs the steps from a map to sampled polylines, and describes a road for each.
 *
 * Every corner becomes a point of the road. A sample between corners becomes one only where the profile narrows or
 * widens, so a plain street keeps the map's own points. Its heights come from its grade line. */
#include "base/assert.h"
#include "io/osm/graph.h"
#include "io/osm/widths.h"
#include "io/unmapped_bridge.h"
#include "road/alignment/grading/plan.h"

#include <stdio.h>

/* Metres of fill or of cut from which a way is built as the bridge or the tunnel that it is mapped as. */
#define MAPPED_BRIDGE 1.0
#define MAPPED_TUNNEL 5.0
/* The same fill for a way on an upper layer that is mapped as no bridge. No cut makes a tunnel. */
#define RAISED_BRIDGE 4.0
/* Metres: a change of profile at a junction hides within it. */
#define JUNCTION_TRANSITION 2.0
/* The most that a transition takes of the way since the last. */
#define ROOM_SHARE 0.9
/* A change of lanes within so many metres after a junction takes this share of them. */
#define LONGEST_SQUEEZED 80.0
#define SQUEEZED_SHARE 0.7

typedef struct stored_layout {
    wbm_osm_layout layout;
    wbm_arena arena;
    WBM_ARRAY(wbm_osm_narrowing) narrowings;
    wbm_grading_plan *grading; /* Held. */
} stored_layout;

typedef struct layout_job {
    wbm_osm_graph graph;
    stored_layout *stored;
} layout_job;

static wbm_status narrowed(stored_layout *stored, wbm_profile *original, const size_t kept[2], wbm_profile **profile,
                           wbm_error *error) {
    const size_t counts[2] = {wbm_osm_side_count(original, 0), wbm_osm_side_count(original, 1)};
    *profile = original;
    if (kept[0] == counts[0] && kept[1] == counts[1]) return WBM_OK;
    for (size_t i = 0; i < stored->narrowings.count; i++) {
        const wbm_osm_narrowing *known = &stored->narrowings.items[i];
        *profile = known->profile;
        if (known->original == original && known->left_count == kept[0] && known->right_count == kept[1]) return WBM_OK;
    }
    wbm_section *sides[2][WBM_MAX_SIDE_SECTIONS];
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < kept[side]; i++) sides[side][i] = wbm_osm_side_section(original, side, i)->section;
    }
    wbm_section *center =
        counts[0] + counts[1] < original->places.count ? original->places.items[counts[0]].section : NULL;
    WBM_ARENA_RESERVE(&stored->arena, &stored->narrowings, 1);
    WBM_TRY(wbm_profile_create(original->registry,
                               &(wbm_profile_desc){original->name, sides[0], kept[0], sides[1], kept[1], center},
                               profile, error));
    WBM_APPEND(&stored->arena, &stored->narrowings, (wbm_osm_narrowing){*profile, original, kept[0], kept[1]});
    return WBM_OK;
}

/* Whether a narrowing or a junction needs a point at a sample, or has waited for the end of an arc to have one. */
static bool needs_point(const wbm_osm_sample *sample) {
    if (sample->is_corner || sample->is_in_corner) return sample->is_corner;
    for (const wbm_osm_sample *before = sample - 1;; before--) {
        if (before->sections[0] != sample->sections[0] || before->sections[1] != sample->sections[1]) return true;
        if (before->is_in_junction != sample->is_in_junction) return true;
        if (!before->is_in_corner) return false;
    }
}

static wbm_road_point point_at(const wbm_osm_graph *graph, const wbm_osm_sample *sample, bool is_end) {
    const bool is_shared = &graph->samples.items[sample->next_at_node] != sample;
    WBM_ASSERT(sample->node != WBM_OSM_MISSING || !(is_shared || is_end));
    return (wbm_road_point){.position = {sample->corner.x, sample->corner.z},
                            .radius = is_end ? 0 : sample->radius,
                            .node = is_shared || is_end ? (uint64_t)graph->map->nodes.items[sample->node].id : 0};
}

/* A lane that opens or closes does so after the last junction, whose turns need the lanes that are mapped there. */
static wbm_optional transition_to(const wbm_osm_sample *sample, const wbm_osm_sample *first) {
    const wbm_osm_style *own = sample->style, *before = sample[-1].style;
    bool do_lanes_change = own->is_one_way != before->is_one_way;
    for (int side = 0; side < 2; side++)
        do_lanes_change |= wbm_osm_least_width(own->profile, side) != wbm_osm_least_width(before->profile, side);
    const wbm_osm_sample *start = sample - 1;
    while (start > first && !start->is_junction && start[-1].style->profile == before->profile) start--;
    const double room = sample->station - start->station;
    return (wbm_optional){do_lanes_change && start->is_junction && room < LONGEST_SQUEEZED,
                          wbm_max(room * SQUEEZED_SHARE, wbm_min(JUNCTION_TRANSITION, room / 2))};
}

static wbm_status describe_points(const layout_job *work, const wbm_osm_polyline *polyline, wbm_road_desc *road,
                                  wbm_error *error) {
    const wbm_osm_sample *first = &work->graph.samples.items[polyline->first], *last = first + polyline->count - 1;
    wbm_road_point *points = WBM_ARENA_NEW(&work->stored->arena, wbm_road_point, polyline->count);
    wbm_profile *current = NULL, *original = NULL;
    double changed = 0;
    for (const wbm_osm_sample *sample = first, *next = NULL; sample < last; sample = next) {
        size_t kept[2] = {sample->sections[0], sample->sections[1]};
        for (next = sample + 1; !needs_point(next); next++) {
            for (int side = 0; side < 2; side++)
                kept[side] = next->sections[side] < kept[side] ? next->sections[side] : kept[side];
        }
        wbm_road_point *point = &points[road->point_count++];
        *point = point_at(&work->graph, sample, sample == first && !polyline->is_closed);
        point->in_junction = sample->is_in_junction || next[-1].is_in_junction;
        wbm_profile *profile = NULL;
        WBM_TRY(narrowed(work->stored, sample->style->profile, kept, &profile, error));
        if (sample == first) {
            road->profile = profile;
        } else if (profile != current) {
            const bool is_narrowing = sample->style->profile == original;
            point->change = (wbm_profile_change){
                profile,
                {sample->is_junction || is_narrowing, sample->is_junction ? JUNCTION_TRANSITION : WBM_OSM_SAMPLE_STEP}};
            if (!point->change.transition.set) point->change.transition = transition_to(sample, first);
            point->change.transition.value =
                wbm_min(point->change.transition.value, ROOM_SHARE * (sample->station - changed));
            changed = sample->station;
        }
        current = profile;
        original = sample->style->profile;
    }
    if (!polyline->is_closed) points[road->point_count++] = point_at(&work->graph, last, true);
    WBM_ASSERT(road->point_count <= polyline->count);
    road->points = points;
    return WBM_OK;
}

static double steepest_class(const wbm_osm_graph *graph, const wbm_osm_polyline *polyline) {
    double most = 0;
    for (size_t i = 0; i < polyline->count; i++)
        most = wbm_max(most, graph->samples.items[polyline->first + i].style->kind.max_grade);
    return most;
}

static wbm_status describe_road(const layout_job *work, const wbm_osm_polyline *polyline, wbm_road_desc *road,
                                wbm_error *error) {
    const wbm_osm_style *style = work->graph.samples.items[polyline->first].style;
    const wbm_grade_line *line = &work->stored->grading->lines.items[polyline - work->graph.polylines.items];
    char unnamed[32];
    snprintf(unnamed, sizeof unnamed, "way %lld", (long long)wbm_osm_get_way(work->graph.map, style->way)->id);
    *road = (wbm_road_desc){.name = style->name ? style->name : wbm_arena_text(&work->stored->arena, unnamed),
                            .closed = polyline->is_closed,
                            .curve = style->is_roundabout ? WBM_CURVE_SMOOTH : WBM_CURVE_ARCS,
                            .max_grade = WBM_SOME(steepest_class(&work->graph, polyline)),
                            .grade_line = line,
                            .level = style->layer,
                            .bridge = WBM_SOME(style->is_bridge   ? MAPPED_BRIDGE
                                               : style->layer > 0 ? RAISED_BRIDGE
                                                                  : WBM_UNMAPPED_BRIDGE),
                            .tunnel = WBM_SOME(style->is_tunnel ? MAPPED_TUNNEL : WBM_NEVER)};
    return describe_points(work, polyline, road, error);
}

static wbm_status plan_grading(void *user, wbm_error *error) {
    (void)error;
    const layout_job *work = user;
    wbm_osm_plan_grading(&work->graph, work->stored->grading);
    return WBM_OK;
}

static wbm_status lay_out(void *user, wbm_error *error) {
    layout_job *work = user;
    wbm_osm_graph *graph = &work->graph;
    stored_layout *stored = work->stored;
    graph->arena = wbm_arena_scratch(&stored->arena);
    WBM_TRY(wbm_osm_chain_ways(graph, error));
    wbm_osm_index_samples(graph);
    wbm_osm_survey_tunnels(graph);
    wbm_osm_separate_ways(graph);
    wbm_osm_relieve_crowding(graph);
    wbm_osm_mark_junction_areas(graph);
    stored->grading = wbm_grading_plan_create(stored->arena.allocator);
    if (!stored->grading) return wbm_fail_memory(error);
    WBM_TRY(wbm_arena_run_child(&stored->arena, &stored->grading->arena, plan_grading, work, error));
    wbm_road_desc *roads = WBM_ARENA_NEW(&stored->arena, wbm_road_desc, graph->polylines.count);
    size_t *ways = WBM_ARENA_NEW(&stored->arena, size_t, graph->polylines.count);
    for (size_t i = 0; i < graph->polylines.count; i++) {
        WBM_TRY(describe_road(work, &graph->polylines.items[i], &roads[i], error));
        ways[i] = graph->samples.items[graph->polylines.items[i].first].style->way;
    }
    stored->layout =
        (wbm_osm_layout){roads, ways, graph->polylines.count, stored->narrowings.items, stored->narrowings.count};
    wbm_osm_road_nodes *road_nodes = WBM_ARENA_NEW(&stored->arena, wbm_osm_road_nodes, graph->polylines.count);
    for (size_t i = 0; i < graph->polylines.count; i++)
        road_nodes[i] = wbm_osm_road_nodes_of(graph, &graph->polylines.items[i], &stored->arena);
    stored->layout.road_nodes = road_nodes;
    return WBM_OK;
}

static wbm_status check_class(const wbm_osm_class *kind, wbm_error *error) {
    if (kind->max_grade != 0) WBM_TRY(wbm_check_range(kind->max_grade, 0.1, 100, "max_grade", error));
    return wbm_check_range(kind->rank, 0, WBM_MAX_OSM_RANK, "rank", error);
}

wbm_status wbm_osm_lay_out(const wbm_osm_map *map, const wbm_osm_layout_desc *desc, wbm_osm_layout **layout,
                           wbm_error *error) {
    WBM_TRY(wbm_check_list(desc->profiles, map->ways.count, SIZE_MAX, "profiles", error));
    WBM_TRY(wbm_osm_check_placement(map, desc, error));
    for (size_t i = 0; desc->classes && i < map->ways.count; i++)
        WBM_TRY(wbm_within(check_class(&desc->classes[i], error), error, "classes", i));
    const wbm_allocator *allocator = wbm_context_allocator(map->context);
    layout_job work = {{map, desc}, WBM_NEW(allocator, stored_layout)};
    if (!work.stored) return wbm_fail_memory(error);
    work.stored->arena.allocator = allocator;
    const wbm_status status = wbm_arena_run(&work.stored->arena, lay_out, &work, error);
    wbm_map_free(&work.graph.joined, allocator);

    if (status == WBM_OK) {
        *layout = &work.stored->layout;
    } else {
        wbm_osm_layout_destroy(&work.stored->layout);
    }
    return status;
}

void wbm_osm_layout_destroy(wbm_osm_layout *layout) {
    stored_layout *stored = (stored_layout *)layout;
    if (!stored) return;
    for (size_t i = 0; i < stored->narrowings.count; i++) wbm_profile_release(stored->narrowings.items[i].profile);
    wbm_grading_plan_release(stored->grading);
    wbm_arena_free(&stored->arena);
    wbm_free(stored->arena.allocator, stored);
}
