/* Which worlds have far tiles, and which of those tiles an edit has changed. */
#include "base/containers/map.h"
#include "base/error.h"
#include "world/chunks/walks.h"
#include "world/far/far.h"
#include "world/far/reach.h"
#include "world/snapshot.h"

bool wbm_snapshot_is_large(const wbm_snapshot *snapshot) { return snapshot->network.metres > WBM_LARGE_WORLD; }

const wbm_far_source *wbm_far_source_of(const wbm_snapshot *snapshot) {
    static const wbm_far_source source = {wbm_far_footprints_key, wbm_far_gather_footprints};
    return wbm_snapshot_is_large(snapshot) ? &source : NULL;
}

typedef struct comparison {
    const wbm_snapshot *snapshots[2];
    int level;
    void (*visit)(void *user, wbm_area area);
    void *user;
    wbm_map compared; /* A set of tiles. */
} comparison;

static wbm_status compare_tile(comparison *work, wbm_tile_place place, wbm_error *error) {
    const uint64_t id = wbm_grid_key(place.i, place.j);
    if (wbm_map_get(&work->compared, id)) return WBM_OK;
    if (!wbm_map_put(&work->compared, work->snapshots[0]->context->allocator, id, work)) return wbm_fail_memory(error);
    uint64_t keys[2];
    for (int k = 0; k < 2; k++)
        WBM_TRY(wbm_landscape_tile_key(&work->snapshots[k]->land.landscape, place, &keys[k], error));
    const wbm_area area = wbm_tile_area(work->snapshots[0]->land.landscape.terrain->cell, place);
    if (keys[0] != keys[1]) work->visit(work->user, area);
    return WBM_OK;
}

/* Each that may read a chunk. */
static wbm_status compare_tiles(comparison *work, wbm_chunk_place chunk, wbm_error *error) {
    const wbm_terrain *terrain = work->snapshots[0]->land.landscape.terrain;
    const double width = wbm_tile_width(terrain->cell, work->level);
    const double margin = -wbm_far_tile_reach(terrain, (wbm_tile_place){work->level}).x0;
    const wbm_area area = wbm_area_grown(wbm_chunk_area(chunk), margin + WBM_FAR_FOOTPRINT_REACH + WBM_FAR_RUN_REACH);
    for (int32_t j = (int32_t)floor(area.z0 / width); j * width <= area.z1; j++) {
        for (int32_t i = (int32_t)floor(area.x0 / width); i * width <= area.x1; i++)
            WBM_TRY(compare_tile(work, (wbm_tile_place){work->level, i, j}, error));
    }
    return WBM_OK;
}

wbm_status wbm_far_visit_tile_changes(const wbm_snapshot *before, const wbm_snapshot *after, int level,
                                      bool has_new_palette, void (*visit)(void *user, wbm_area area), void *user,
                                      wbm_error *error) {
    comparison work = {{before, after}, level, visit, user};
    wbm_status status = WBM_OK;
    for (int k = 0; k < 2 && status == WBM_OK; k++) {
        const wbm_snapshot *own = work.snapshots[k];
        wbm_slot_list slots = {0};
        status = wbm_list_extra_slots(own, has_new_palette ? NULL : work.snapshots[!k], WBM_ROAD_LAYER, &slots, error);
        for (size_t i = 0; i < slots.count && status == WBM_OK; i++)
            status = compare_tiles(&work, slots.items[i]->place, error);
        WBM_ARRAY_FREE(own->context->allocator, &slots);
    }
    wbm_map_free(&work.compared, before->context->allocator);
    return status;
}
