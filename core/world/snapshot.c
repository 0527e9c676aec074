/* Copies and counts snapshots. Their tables are persistent, so a draft shares all that a commit leaves alone. */
#include "world/snapshot.h"

#include "base/error.h"
#include "world/chunks/walks.h"

/* Metres around the origin, where there are no roads. */
#define EMPTY_AREA 512.0

static void destroy_snapshot(void *object) {
    wbm_snapshot *snapshot = object;
    wbm_plot_index_free(&snapshot->lot_rows);
    wbm_decor_set_free(&snapshot->decor);
    wbm_land_free(&snapshot->land);
    for (int layer = 0; layer < WBM_LAYER_COUNT; layer++) wbm_table_free(&snapshot->chunks[layer]);
    for (size_t i = 0; i < WBM_RECENT_PIECES; i++) wbm_drop(atomic_load(&snapshot->recent[i]));
    wbm_network_free(&snapshot->network);
    wbm_drop(snapshot->built);
    wbm_table_free(&snapshot->lent_props);
    pthread_mutex_destroy(&snapshot->lock);

    wbm_free(snapshot->context->allocator, snapshot);
}

static void destroy_count(void *count) { wbm_free(((wbm_build_count *)count)->allocator, count); }

static wbm_build_count *create_count(const wbm_allocator *allocator) {
    wbm_build_count *count = WBM_NEW(allocator, wbm_build_count);
    if (!count) return NULL;
    wbm_counted_init(&count->counted, destroy_count);
    count->allocator = allocator;
    return count;
}

wbm_snapshot *wbm_snapshot_draft(wbm_context *context, const wbm_snapshot *last) {
    wbm_build_count *built = last ? wbm_hold(last->built) : create_count(context->allocator);
    wbm_snapshot *draft = built ? WBM_NEW(context->allocator, wbm_snapshot) : NULL;
    if (!draft) {
        wbm_drop(built);
        return NULL;
    }
    wbm_counted_init(&draft->counted, destroy_snapshot);
    draft->context = context;
    draft->serial = wbm_context_serial(context);
    draft->built = built;
    pthread_mutex_init(&draft->lock, NULL);
    if (!last) return draft;
    draft->settings = last->settings;
    draft->commit_seconds = last->commit_seconds;
    draft->land = wbm_land_copy(&last->land);
    draft->network = wbm_network_copy(&last->network);
    draft->decor = wbm_decor_set_copy(&last->decor);
    draft->lot_rows = wbm_plot_index_copy(&last->lot_rows);
    for (int layer = 0; layer < WBM_LAYER_COUNT; layer++) draft->chunks[layer] = wbm_table_copy(&last->chunks[layer]);
    return draft;
}

wbm_snapshot *wbm_snapshot_retain(wbm_snapshot *snapshot) { return wbm_hold(snapshot); }
void wbm_snapshot_release(wbm_snapshot *snapshot) { wbm_drop(snapshot); }
wbm_context *wbm_snapshot_context(const wbm_snapshot *snapshot) { return snapshot->context; }
uint64_t wbm_snapshot_serial(const wbm_snapshot *snapshot) { return snapshot->serial; }

wbm_area wbm_snapshot_area(const wbm_snapshot *snapshot) {
    wbm_area area = snapshot->settings.area;
    if (area.x0 < area.x1) return area;
    area = snapshot->network.roads.count ? wbm_area_of(WBM_NO_BOUNDS)
                                         : wbm_area_around((wbm_xz){0}, EMPTY_AREA - WBM_AREA_MARGIN);
    wbm_table_cursor cursor = {0};
    for (const wbm_table_entry *entry; (entry = wbm_table_next(&snapshot->network.roads, &cursor));)
        area = wbm_area_union(area, ((const wbm_planned_road *)entry->object)->aligned->area);
    area = wbm_area_grown(wbm_decor_set_cover(&snapshot->decor, area), WBM_AREA_MARGIN);
    return (wbm_area){floor(area.x0), floor(area.z0), ceil(area.x1), ceil(area.z1)};
}

void wbm_snapshot_log_failure(const wbm_snapshot *snapshot, const char *call, const wbm_error *error) {
    char message[sizeof error->message + 128];
    wbm_format(message, sizeof message, "%s has left out some pieces: %s", call, error->message);
    wbm_context_log(snapshot->context, WBM_LOG_ERROR, message);
}

wbm_stats wbm_snapshot_plan_stats(const wbm_snapshot *snapshot) {
    wbm_stats stats = {.roads = snapshot->network.roads.count,
                       .junctions = snapshot->network.junction_count,
                       .road_metres = snapshot->network.metres,
                       .pieces_built = atomic_load_explicit(&snapshot->built->patches, memory_order_relaxed),
                       .road_seconds = snapshot->commit_seconds};
    wbm_land_add_stats(snapshot, &stats);
    return stats;
}

static wbm_status summarise(void *snapshot, wbm_chunk_slot *slot, wbm_error *error) {
    const wbm_chunk_summary *summary = NULL;
    return wbm_chunk_summarise(snapshot, slot, &summary, error);
}

static wbm_status add_summary(void *user, wbm_chunk_slot *slot, wbm_error *error) {
    (void)error;
    wbm_stats *stats = user;
    const wbm_chunk_summary *summary = atomic_load(&slot->summary);
    if (!summary) return WBM_OK;
    stats->pieces += summary->stats.pieces;
    stats->props += summary->stats.props;
    stats->lights += summary->stats.lights;
    stats->road_triangles += summary->stats.road_triangles;
    return WBM_OK;
}

wbm_status wbm_snapshot_count_stats(const wbm_snapshot *snapshot, wbm_stats *stats, wbm_error *error) {
    const wbm_status status = wbm_for_all_slots(snapshot, summarise, (void *)snapshot, error);
    *stats = wbm_snapshot_plan_stats(snapshot);
    for (int layer = 0; layer < WBM_LAYER_COUNT; layer++)
        wbm_visit_slots_in(&snapshot->chunks[layer], wbm_area_around((wbm_xz){0}, INFINITY), add_summary, stats, NULL);
    return status;
}

wbm_stats wbm_snapshot_stats(const wbm_snapshot *snapshot) {
    wbm_stats stats;
    wbm_error error;
    if (wbm_snapshot_count_stats(snapshot, &stats, &error) != WBM_OK)
        wbm_snapshot_log_failure(snapshot, __func__, &error);
    return stats;
}
