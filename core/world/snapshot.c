/* Copies, counts and lists snapshots. Their tables are persistent, so a draft shares all that a commit leaves alone. */
#include "world/snapshot.h"

#include "base/assert.h"

/* Metres around the origin, where there are no roads. */
#define EMPTY_AREA 512.0

static void destroy_snapshot(void *object) {
    wbm_snapshot *snapshot = object;
    wbm_decor_set_free(&snapshot->decor);
    wbm_land_free(&snapshot->land);
    wbm_table_free(&snapshot->pieces);
    wbm_table_free(&snapshot->bound);
    wbm_network_free(&snapshot->network);

    wbm_free(snapshot->context->allocator, snapshot);
}

wbm_snapshot *wbm_snapshot_draft(wbm_context *context, const wbm_snapshot *last) {
    wbm_snapshot *draft = WBM_NEW(context->allocator, wbm_snapshot);
    if (!draft) return NULL;
    wbm_counted_init(&draft->counted, destroy_snapshot);
    draft->context = context;
    draft->serial = wbm_context_serial(context);
    if (!last) return draft;
    draft->settings = last->settings;
    draft->stats = last->stats;
    draft->head_count = last->head_count;
    draft->land = wbm_land_copy(&last->land);
    draft->pieces = wbm_table_copy(&last->pieces);
    draft->bound = wbm_table_copy(&last->bound);
    draft->network = wbm_network_copy(&last->network);
    draft->decor = wbm_decor_set_copy(&last->decor);
    return draft;
}

/* `sign` is 1, or SIZE_MAX, which is -1 in unsigned arithmetic, to take the piece away. */
static void count_piece(wbm_snapshot *draft, const wbm_bound_piece *piece, size_t sign) {
    wbm_stats *stats = &draft->stats;
    draft->head_count += sign * piece->head_count;
    stats->pieces += sign;
    stats->props += sign * (piece->patch ? piece->prop_count : piece->piece.instance_count);
    stats->lights += sign * piece->piece.light_count;
    if (piece->mesh) stats->road_triangles += sign * (piece->mesh->index_count / 3);
}

wbm_status wbm_snapshot_add_piece(wbm_snapshot *draft, const wbm_bound_piece *piece, wbm_error *error) {
    if (!wbm_grid_add(&draft->pieces, draft->context->allocator, &piece->located)) return wbm_fail_memory(error);
    count_piece(draft, piece, 1);
    return WBM_OK;
}

wbm_status wbm_snapshot_remove_piece(wbm_snapshot *draft, const wbm_bound_piece *piece, wbm_error *error) {
    WBM_ASSERT(draft->stats.pieces > 0);
    count_piece(draft, piece, SIZE_MAX);
    wbm_hold(piece);
    const bool removed = wbm_grid_remove(&draft->pieces, draft->context->allocator, &piece->located);
    wbm_drop(piece);
    return removed ? WBM_OK : wbm_fail_memory(error);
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
        area = wbm_area_union(area, ((const wbm_built_road *)entry->object)->aligned->area);
    area = wbm_area_grown(wbm_decor_set_cover(&snapshot->decor, area), WBM_AREA_MARGIN);
    return (wbm_area){floor(area.x0), floor(area.z0), ceil(area.x1), ceil(area.z1)};
}

typedef struct visitor {
    bool (*visit)(void *user, const wbm_piece *piece);
    void *user;
    wbm_area area;
} visitor;

/* The grid has a piece by its colliders too, which may reach past its bounds. */
static bool visit_piece(void *user, void *object) {
    const visitor *listener = user;
    const wbm_piece *piece = &((const wbm_bound_piece *)object)->piece;
    return !wbm_areas_touch(wbm_area_of(piece->bounds), listener->area) || listener->visit(listener->user, piece);
}

void wbm_snapshot_visit_pieces_in(const wbm_snapshot *snapshot, wbm_area area,
                                  bool (*visit)(void *user, const wbm_piece *piece), void *user) {
    if (area.x0 <= area.x1 && area.z0 <= area.z1)
        wbm_grid_visit(&snapshot->pieces, area, visit_piece, &(visitor){visit, user, area});
}

void wbm_snapshot_visit_pieces(const wbm_snapshot *snapshot, bool (*visit)(void *user, const wbm_piece *piece),
                               void *user) {
    wbm_snapshot_visit_pieces_in(snapshot, wbm_area_around((wbm_xz){0}, INFINITY), visit, user);
}

wbm_stats wbm_snapshot_stats(const wbm_snapshot *snapshot) {
    wbm_stats stats = snapshot->stats;
    stats.roads = snapshot->network.roads.count;
    stats.junctions = snapshot->network.junction_count;
    stats.road_metres = snapshot->network.metres;
    wbm_land_add_stats(snapshot, &stats);
    return stats;
}
