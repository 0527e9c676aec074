/* A snapshot as an OpenDRIVE file: lists the spans of its roads, joins them at their nodes, and writes the result. */
#include "wayberm/export.h"

#include "base/files/output.h"
#include "io/export_area.h"
#include "io/opendrive/write/elements.h"
#include "io/opendrive/write/exporter.h"
#include "network/rules/road_rules.h"
#include "road/problem_prefix.h"
#include "world/query/lane_queries.h"
#include "world/snapshot.h"

#include <string.h>

/* Metres: less of a bridge or a tunnel is not written. */
#define SHORTEST_STRUCTURE 0.01
/* An arm, what lies in the junction, and another arm. */
enum { NODES_OF_A_TURN = 3, PARTS_OF_A_TURN = 3 };

/* An arm, and the node at which it ends. */
typedef struct node_arm {
    const wbm_road_node *node;
    wbm_odr_arm arm;
} node_arm;

typedef WBM_ARRAY(wbm_structure) structures;
typedef WBM_ARRAY(wbm_lane_section) lane_sections;

typedef struct export_job {
    wbm_odr_exporter exporter;
    wbm_export_desc desc;
    wbm_arena arena, scratch;
    WBM_ARRAY(const wbm_built_road *) roads;
    WBM_ARRAY(node_arm) arms;

    /* The step in hand. */
    const wbm_built_road *road;
    size_t proxy;
    structures structures;
    bool is_short_of_memory;
    size_t first_arm, arm_count;
} export_job;

void wbm_odr_warn(wbm_odr_exporter *exporter, const wbm_odr_span *span, double s, const char *code,
                  const char *message) {
    const wbm_aligned_road *road = span->built->aligned;
    for (size_t i = 0; i < exporter->warnings.list.count; i++) {
        const wbm_problem *known = &exporter->warnings.list.items[i];
        if (known->road.id == road->id.id && strcmp(known->code, code) == 0) return;
    }
    const char *name = wbm_aligned_desc(road)->name;
    wbm_problem *added = wbm_problems_add(&exporter->warnings, code, wbm_built_road_centre(span->built, s), "%s%s",
                                          wbm_problem_prefix_of(name).text, message);
    if (added) added->road = road->id;
}

/* The order of adding does not show in it. */
static int compare_roads(const void *first, const void *second) {
    const wbm_aligned_road *a = (*(const wbm_built_road *const *)first)->aligned,
                           *b = (*(const wbm_built_road *const *)second)->aligned;
    const int by_name = strcmp(wbm_aligned_desc(a)->name, wbm_aligned_desc(b)->name);
    return by_name ? by_name : wbm_compare_roads(a, b);
}

static void list_roads(export_job *job) {
    wbm_table_cursor cursor = {0};
    for (const wbm_table_entry *entry; (entry = wbm_table_next(&job->exporter.world.network->roads, &cursor));) {
        const wbm_aligned_road *road = ((const wbm_planned_road *)entry->object)->aligned;
        if (!wbm_areas_touch(road->area, job->desc.area)) continue;
        const wbm_built_road *built =
            wbm_required(&job->arena, wbm_network_built_road(job->exporter.world.network, road->id));
        WBM_APPEND(&job->arena, &job->roads, built);
    }
    wbm_sort((void *)job->roads.items, job->roads.count, sizeof *job->roads.items, compare_roads);
}

/* A road's spans are asked about in their order. */
static bool is_in_area(export_job *job, wbm_range range) {
    const wbm_aligned_road *road = job->road->aligned;
    while (job->proxy + 1 < road->proxies.count && road->proxies.items[job->proxy + 1]->points->s <= range.from)
        job->proxy++;
    for (size_t i = job->proxy; i < road->proxies.count && road->proxies.items[i]->points->s < range.to; i++) {
        if (wbm_areas_touch(road->proxies.items[i]->located.area, job->desc.area)) return true;
    }
    return false;
}

/* The snapshot is in the middle of a call, so this must not leave by a jump. */
static void note_structure(void *user, const wbm_structure *structure) {
    export_job *job = user;
    if (structure->kind < WBM_STRUCTURE_WALL && !WBM_PUSH(job->arena.allocator, &job->structures, *structure))
        job->is_short_of_memory = true;
}

static void add_structures(export_job *job, wbm_odr_span *span) {
    for (size_t i = 0; i < job->structures.count; i++) {
        const wbm_structure *structure = &job->structures.items[i];
        const wbm_range part = wbm_range_intersection(span->range, (wbm_range){structure->from, structure->to});
        if (wbm_range_length(part) < SHORTEST_STRUCTURE) continue;
        for (int end = 0; end < 2; end++)
            span->is_in[end][structure->kind] |=
                fabs(wbm_range_end(part, end) - wbm_range_end(span->range, end)) < SHORTEST_STRUCTURE;
        WBM_APPEND(&job->arena, &span->road->structures,
                   (wbm_odr_structure){wbm_odr_next_id(&job->exporter),
                                       structure->kind,
                                       {wbm_odr_s_of(span, part.from), wbm_odr_s_of(span, part.to)}});
    }
}

/* The turns of a declared junction start a little way up its arms. An arm gets that back, and so stays whole however
 * often it is imported, unless some turn has no connecting road and would be left with nothing. */
static bool takes_its_stub(const export_job *job, const wbm_road_node *node) {
    if (!node || node->kind == WBM_NODE_JOINT) return false;
    bool has_connecting_road = false;
    for (size_t i = 0; i < node->members.count; i++)
        has_connecting_road |= wbm_aligned_desc(node->members.items[i].road)->exact.connects;
    if (!has_connecting_road) return false;
    const wbm_right_of_way *rules = NULL;
    wbm_odr_require(&job->exporter, wbm_lanes_right_of_way(&job->exporter.world, node, &rules, NULL));
    for (size_t i = 0; i < rules->turns.count; i++) {
        const wbm_lane *turn = rules->turns.items[i].lane;
        if (!turn->footway && !turn->lane_changes && turn->movement.count < PARTS_OF_A_TURN) return false;
    }
    return true;
}

static const wbm_odr_span *add_span(export_job *job, const wbm_lane_section *first, size_t count) {
    wbm_odr_exporter *exporter = &job->exporter;
    wbm_odr_span *span = WBM_ARENA_NEW(&job->arena, wbm_odr_span, 1);
    *span = (wbm_odr_span){job->road, first, count, {first->ends[0], first[count - 1].ends[1]}};
    if (!is_in_area(job, span->mouths)) return NULL;
    span->range.from = takes_its_stub(job, first->nodes[0]) ? 0 : span->mouths.from;
    span->range.to =
        takes_its_stub(job, first[count - 1].nodes[1]) ? wbm_aligned_length(job->road->aligned) : span->mouths.to;
    span->road = WBM_ARENA_NEW(&job->arena, wbm_odr_road, 1);
    span->road->id = wbm_odr_next_id(exporter);
    span->road->name = wbm_aligned_desc(job->road->aligned)->name;
    WBM_APPEND(&job->arena, &exporter->document.roads, span->road);
    if (!wbm_odr_can_hold(span->road->name))
        wbm_odr_warn(exporter, span, span->range.from, "unfit_name",
                     "its name has control characters or is not UTF-8, which XML cannot hold; they are replaced");
    wbm_odr_lay_reference_line(exporter, span);
    wbm_odr_lay_lane_sections(exporter, span);
    add_structures(job, span);
    return span;
}

static void join(const wbm_odr_exporter *exporter, wbm_odr_arm first, wbm_odr_arm second) {
    first.span->road->links[first.end] = (wbm_odr_link){second.span->road->id, false, second.end};
    second.span->road->links[second.end] = (wbm_odr_link){first.span->road->id, false, first.end};
    wbm_odr_link_lanes(exporter, wbm_odr_arm_section(&first), first.end, wbm_odr_arm_section(&second), second.end);
}

/* A closed road that runs on over its seam is joined to itself there. */
static void note_arms(export_job *job, const lane_sections *all, const wbm_odr_span *span, wbm_odr_arm seam[2]) {
    const wbm_aligned_road *road = job->road->aligned;
    const bool has_seam = wbm_aligned_desc(road)->closed && all->items->ends[0] < WBM_SAME_LANE_PLACE &&
                          all->items[all->count - 1].ends[1] > wbm_aligned_length(road) - WBM_SAME_LANE_PLACE;
    for (int end = 0; end < 2; end++) {
        const wbm_lane_section *last = &span->lane_sections[end ? span->count - 1 : 0];
        if (has_seam && last == &all->items[end ? all->count - 1 : 0]) {
            seam[end] = (wbm_odr_arm){span, end};
        } else if (last->nodes[end]) {
            WBM_APPEND(&job->arena, &job->arms, (node_arm){last->nodes[end], {span, end}});
        }
    }
}

/* The part of a lane section within a range, with no lanes. */
static wbm_lane_section closed_part(wbm_arena *arena, wbm_lane_section whole, wbm_range range) {
    const size_t first = wbm_last_at_or_below(whole.zones, whole.zone_count, sizeof *whole.zones, range.from);
    size_t count = 1;
    while (first + count < whole.zone_count && whole.zones[first + count].ends[0] < range.to) count++;
    wbm_lane_zone *zones = wbm_arena_copy(arena, whole.zones + first, count, sizeof *zones);
    whole.ends[0] = zones[0].ends[0] = range.from;
    whole.ends[1] = zones[count - 1].ends[1] = range.to;
    whole.zones = zones;
    whole.zone_count = count;
    whole.count = 0;
    return whole;
}

/* Those for cars, and where the road is closed to them, some with no lanes. */
static lane_sections list_lane_sections(export_job *job) {
    const wbm_lane_world *world = &job->exporter.world;
    const wbm_lane_set *cars = wbm_required(&job->arena, wbm_road_lanes(job->road, wbm_traffic_of(world, NULL)));
    const wbm_lane_section *open = cars->lane_sections.items;
    lane_sections all = {0};
    for (size_t i = 0; i < cars->lane_sections.count; i++) WBM_APPEND(&job->arena, &all, open[i]);
    if (!job->road->aligned->rules.count) return all;
    const wbm_lane_set *any =
        wbm_required(&job->arena, wbm_road_lanes(job->road, wbm_traffic_of(world, WBM_NO_LANE_KIND)));
    for (size_t i = 0, k = 0; i < any->lane_sections.count; i++) {
        const wbm_lane_section *whole = &any->lane_sections.items[i];
        for (double s = whole->ends[0]; s < whole->ends[1];) {
            while (k < cars->lane_sections.count && open[k].ends[1] <= s) k++;
            const bool has_more = k < cars->lane_sections.count;
            const double end = has_more ? wbm_min(open[k].ends[0], whole->ends[1]) : whole->ends[1];
            if (end > s + WBM_SAME_LANE_PLACE)
                WBM_APPEND(&job->arena, &all, closed_part(&job->arena, *whole, (wbm_range){s, end}));
            s = has_more ? open[k].ends[1] : end;
        }
    }
    wbm_sort(all.items, all.count, sizeof *all.items, wbm_compare_doubles);
    return all;
}

static void warn_of_restrictions(export_job *job, const wbm_odr_span *span) {
    const wbm_road_desc *desc = wbm_aligned_desc(job->road->aligned);
    for (size_t i = 0; i < desc->rule_count; i++) {
        if (desc->rules[i].path_count > NODES_OF_A_TURN)
            wbm_odr_warn(&job->exporter, span, span->range.from, "turn_restriction",
                         "OpenDRIVE cannot ban a sequence of turns, so a restriction by way holds only if all of it "
                         "lies in one junction");
    }
}

static wbm_status add_road(void *user, wbm_error *error) {
    export_job *job = user;
    job->structures.count = job->proxy = 0;
    WBM_TRY(wbm_snapshot_visit_structures(job->exporter.snapshot, job->road->aligned->id, note_structure, job, error));
    if (job->is_short_of_memory) return wbm_fail_memory(error);
    const lane_sections all = list_lane_sections(job);
    wbm_odr_arm seam[2] = {0};
    for (size_t first = 0, end = 1; first < all.count; first = end++) {
        while (end < all.count && all.items[end].ends[0] - all.items[end - 1].ends[1] < 2 * WBM_SAME_LANE_PLACE) end++;
        const wbm_odr_span *span = add_span(job, all.items + first, end - first);
        if (!span) continue;
        note_arms(job, &all, span, seam);
        warn_of_restrictions(job, span);
    }
    if (seam[0].span && seam[1].span) join(&job->exporter, seam[1], seam[0]);
    return WBM_OK;
}

static wbm_status add_node(void *user, wbm_error *error) {
    (void)error;
    export_job *job = user;
    const node_arm *first = &job->arms.items[job->first_arm];
    if (first->node->kind == WBM_NODE_JOINT) {
        if (job->arm_count == 2) join(&job->exporter, first[0].arm, first[1].arm);
        return WBM_OK;
    }
    wbm_odr_arm *arms = WBM_ARENA_NEW(&job->scratch, wbm_odr_arm, job->arm_count);
    for (size_t i = 0; i < job->arm_count; i++) arms[i] = first[i].arm;
    wbm_odr_add_junctions(&job->exporter, first->node, arms, job->arm_count);
    return WBM_OK;
}

/* Nodes from west to east, and the arms of each by their roads' ids. */
static int compare_arms(const void *first, const void *second) {
    const node_arm *a = first, *b = second;
    const wbm_vec3 p = a->node->position, q = b->node->position;
    if (p.x != q.x) return WBM_COMPARE(p.x, q.x);
    if (p.z != q.z) return WBM_COMPARE(p.z, q.z);
    if (p.y != q.y) return WBM_COMPARE(p.y, q.y);
    if (a->node != b->node) return WBM_COMPARE(a->node->id, b->node->id);
    return WBM_COMPARE(2 * a->arm.span->road->id + (size_t)a->arm.end, 2 * b->arm.span->road->id + (size_t)b->arm.end);
}

/* Runs one step with a fresh scratch arena, once progress has been told. */
static wbm_status take_step(export_job *job, wbm_status (*step)(void *user, wbm_error *error), size_t done,
                            wbm_error *error) {
    const wbm_progress *progress = &job->desc.progress;
    if (progress->report && !progress->report(progress->user, done, 2 * job->roads.count))
        return wbm_fail(error, WBM_ERROR_CANCELLED, "", "the export was cancelled");
    const wbm_status status = wbm_arena_run_child(&job->arena, &job->scratch, step, job, error);
    wbm_arena_free(&job->scratch);
    return status;
}

static void warn_of_the_rest(export_job *job) {
    wbm_problems *warnings = &job->exporter.warnings;
    const wbm_decor_set *decor = &job->exporter.snapshot->decor;
    const wbm_area area = job->desc.area;
    const wbm_vec3 middle = {(area.x0 + area.x1) / 2, 0, (area.z0 + area.z1) / 2};
    if (!job->exporter.document.roads.count)
        wbm_problems_add(warnings, "no_roads", middle, "the area has no roads, so the file has only a header");
    if (decor->paints.count || decor->models.count)
        wbm_problems_add(warnings, "left_out", middle,
                         "the world's free paint (%zu) and placed models (%zu) are left out of the OpenDRIVE file",
                         decor->paints.count, decor->models.count);
}

static wbm_status make_document(void *user, wbm_error *error) {
    export_job *job = user;
    wbm_odr_document *document = &job->exporter.document;
    document->is_on_earth = wbm_snapshot_projection(job->exporter.snapshot, &document->projection);
    list_roads(job);
    const size_t count = job->roads.count;
    for (size_t i = 0; i < count; i++) {
        job->road = job->roads.items[i];
        WBM_TRY(take_step(job, add_road, i, error));
    }
    const node_arm *arms = job->arms.items;
    wbm_sort(job->arms.items, job->arms.count, sizeof *arms, compare_arms);
    for (size_t first = 0, end = 1; first < job->arms.count; first = end++) {
        while (end < job->arms.count && arms[end].node == arms[first].node) end++;
        job->first_arm = first;
        job->arm_count = end - first;
        WBM_TRY(take_step(job, add_node, count + (size_t)((uint64_t)count * first / job->arms.count), error));
    }
    warn_of_the_rest(job);
    wbm_odr_check_limits(&job->exporter);
    return WBM_OK;
}

wbm_status wbm_export_opendrive(const wbm_snapshot *snapshot, const wbm_export_desc *desc, const char *path,
                                void (*warn)(void *user, const wbm_problem *warning), void *user, wbm_error *error) {
    const wbm_allocator *allocator = wbm_context_allocator(wbm_snapshot_context(snapshot));
    export_job job = {.arena.allocator = allocator, .scratch.allocator = allocator};
    job.exporter = (wbm_odr_exporter){snapshot, wbm_lane_world_of(snapshot), &job.arena, &job.scratch,
                                      .warnings.arena = &job.arena};
    WBM_TRY(wbm_export_resolve_desc(snapshot, desc, &job.desc, error));
    job.desc.area = wbm_export_area_of_roads(desc);
    wbm_output output;
    WBM_TRY(wbm_output_open(&output, path, error));
    wbm_status status = wbm_arena_run(&job.arena, make_document, &job, error);
    if (status == WBM_OK) {
        wbm_odr_write(&output, &job.exporter.document);
        status = wbm_output_commit(&output, error);
    } else {
        wbm_output_abandon(&output);
    }
    for (size_t i = 0; status == WBM_OK && warn && i < job.exporter.warnings.list.count; i++)
        warn(user, &job.exporter.warnings.list.items[i]);
    WBM_ARRAY_FREE(allocator, &job.structures);
    wbm_arena_free(&job.arena);
    return status;
}
