#include "world/query/problems/findings.h"

#include "junction/junction.h"
#include "world/chunks/grounds.h"
#include "world/chunks/walks.h"
#include "world/query/lane_queries.h"

typedef struct inspection {
    const wbm_snapshot *snapshot;
    wbm_chunk_slot *slot;
    const wbm_chunk *chunk;
    wbm_findings *made;
} inspection;

static void destroy_findings(void *object) {
    wbm_findings *findings = object;
    wbm_arena_free(&findings->arena);
    wbm_free(findings->arena.allocator, findings);
}

static void add_problems(wbm_findings *made, const wbm_road_node *node, const wbm_problems *problems) {
    for (size_t i = 0; i < problems->list.count; i++) {
        wbm_problem problem = problems->list.items[i];
        problem.message = wbm_arena_text(&made->arena, problem.message);
        WBM_APPEND(&made->arena, &made->node_problems,
                   (wbm_node_problem){node->position, node->id, made->node_problems.count, problem});
    }
}

static wbm_status inspect_node(const inspection *work, const wbm_road_node *node, wbm_error *error) {
    wbm_findings *made = work->made;
    for (size_t i = 0; i < node->members.count; i++) {
        wbm_steep_place place;
        wbm_arena_require(&made->arena,
                          wbm_find_steep_place(&work->snapshot->network, node, &node->members.items[i], &place));
        if (place.road) WBM_APPEND(&made->arena, &made->steep_places, place);
    }
    wbm_problems losses = {wbm_arena_scratch(&made->arena)};
    for (size_t i = 0; i < work->chunk->grounds.count; i++) {
        const wbm_ground *ground = &work->chunk->grounds.items[i];
        if (ground->node == node) wbm_junction_report_losses(node, ground->piece->patch, &losses);
    }
    const wbm_lane_world lanes = wbm_lane_world_of(work->snapshot);
    const wbm_problems *of_lanes = NULL;
    WBM_TRY(wbm_lanes_problems(&lanes, node, &of_lanes, error));
    add_problems(made, node, &node->problems);
    add_problems(made, node, &losses);
    add_problems(made, node, of_lanes);
    return WBM_OK;
}

static wbm_status inspect(void *user, wbm_error *error) {
    const inspection *work = user;
    wbm_findings *made = work->made;
    for (size_t i = 0; i < work->chunk->nodes.count; i++)
        WBM_TRY(inspect_node(work, work->chunk->nodes.items[i], error));
    wbm_find_overlaps(&made->arena, &work->snapshot->network, work->chunk, &made->overlaps);
    wbm_find_works_warnings(&made->arena, work->chunk, &made->warnings);
    return WBM_OK;
}

static wbm_status inspect_chunk(void *user, const wbm_chunk *chunk, wbm_error *error) {
    inspection *work = user;
    work->chunk = chunk;
    work->made = WBM_NEW(chunk->arena.allocator, wbm_findings);
    if (!work->made) return wbm_fail_memory(error);
    wbm_counted_init(&work->made->counted, destroy_findings);
    work->made->arena.allocator = chunk->arena.allocator;
    const wbm_status status = wbm_arena_run(&work->made->arena, inspect, work, error);
    if (status == WBM_OK) {
        wbm_publish(&work->slot->findings, work->made);
    } else {
        wbm_drop(work->made);
    }
    return status;
}

static wbm_status inspect_slot(void *snapshot, wbm_chunk_slot *slot, wbm_error *error) {
    const wbm_chunk_summary *summary = NULL;
    if (slot->layer == WBM_DECOR_LAYER) return wbm_chunk_summarise(snapshot, slot, &summary, error);
    if (atomic_load(&slot->findings)) return WBM_OK;
    return wbm_visit_chunk(snapshot, slot, inspect_chunk, &(inspection){snapshot, slot}, error);
}

wbm_status wbm_inspect_chunks(const wbm_snapshot *snapshot, wbm_error *error) {
    return wbm_for_all_slots(snapshot, inspect_slot, (void *)snapshot, error);
}

#define ADD_ALL(all, own, list)                                                                                        \
    for (size_t i = 0; i < (own)->list.count; i++) WBM_APPEND(&(all)->arena, &(all)->list, (own)->list.items[i])

void wbm_gather_findings(const wbm_snapshot *snapshot, wbm_findings *all) {
    wbm_table_cursor cursor = {0};
    for (const wbm_table_entry *entry; (entry = wbm_table_next(&snapshot->chunks[WBM_ROAD_LAYER], &cursor));) {
        const wbm_findings *own = atomic_load(&((wbm_chunk_slot *)entry->object)->findings);
        ADD_ALL(all, own, overlaps);
        ADD_ALL(all, own, steep_places);
        ADD_ALL(all, own, node_problems);
        ADD_ALL(all, own, warnings);
    }
}
