/* Gives new slots to the chunks that a commit's changes may reach.
 *
 * A chunk that has been built remembers what it read, and keeps its slot unless a change lies there. Of any other,
 * only a bound on that is known. The road layer comes first, and each of its new slots counts as a change for the
 * decor. */
#include "world/chunks/invalidation.h"

#include "base/error.h"
#include "world/chunks/walks.h"
#include "world/snapshot.h"

/* Metres: the longest patch of a link with its width, and a junction's aprons. */
#define LONGEST_PATCH 200.0
/* Once changes would look at each slot this often, all slots are renewed instead. */
#define MOST_LOOKS 256.0

typedef struct renewal {
    wbm_dirty_areas *dirty;
    wbm_change_kind kind;
    wbm_area area;
} renewal;

void wbm_mark_dirty(wbm_dirty_areas *dirty, wbm_change_kind kind, wbm_area area) {
    const wbm_xz middle = {(area.x0 + area.x1) / 2, (area.z0 + area.z1) / 2};
    const uint64_t key = isfinite(middle.x + middle.z) ? wbm_chunk_key(wbm_chunk_at(middle)) : 0;
    wbm_area *known = wbm_map_get(&dirty->by_chunk[kind], key);
    if (known) {
        *known = wbm_area_union(*known, area);
        return;
    }
    known = wbm_arena_copy(dirty->arena, &area, 1, sizeof area);
    WBM_APPEND(dirty->arena, &dirty->areas[kind], known);
    wbm_arena_require(dirty->arena, wbm_map_put(&dirty->by_chunk[kind], dirty->arena->allocator, key, known));
}

static bool stop(void *user, void *object) {
    (void)user, (void)object;
    return false;
}

static bool has_content(const wbm_snapshot *draft, wbm_chunk_layer layer, wbm_chunk_place place) {
    const wbm_area area = wbm_chunk_area(place);
    if (layer == WBM_ROAD_LAYER)
        return !wbm_grid_visit(&draft->network.proxies, wbm_area_grown(area, wbm_land_influence(&draft->land)), stop,
                               NULL);
    return wbm_chunk_slot_at(draft, WBM_ROAD_LAYER, place) || !wbm_grid_visit(&draft->decor.grid, area, stop, NULL);
}

/* Unless `may_change`, a slot that there is stays in being. */
static void renew(wbm_dirty_areas *dirty, wbm_chunk_layer layer, wbm_chunk_place place, bool may_change) {
    const uint64_t key = wbm_chunk_key(place);
    if (wbm_map_get(&dirty->renewed[layer], key)) return;
    const wbm_allocator *allocator = dirty->arena->allocator;
    wbm_arena_require(dirty->arena, wbm_map_put(&dirty->renewed[layer], allocator, key, dirty));
    wbm_snapshot *draft = dirty->draft;
    wbm_chunk_slot *old = wbm_table_get(&draft->chunks[layer], key);
    const bool exists = (old && !may_change) || has_content(draft, layer, place);
    if (!old && !exists) return;
    wbm_chunk_slot *made = exists ? wbm_chunk_slot_create(draft->context, layer, place, old) : NULL;
    const bool is_done = (made || !exists) && (!old || wbm_table_remove(&draft->chunks[layer], allocator, key, old)) &&
                         (!made || wbm_table_add(&draft->chunks[layer], allocator, key, made));
    wbm_drop(made);
    wbm_arena_require(dirty->arena, is_done);
    if (layer == WBM_DECOR_LAYER) return;
    renew(dirty, WBM_DECOR_LAYER, place, !exists || dirty->areas[WBM_DECOR_CHANGE].count);
}

/* Each chunk in an area, which may have gained its first content or lost its last. */
static void renew_area(wbm_dirty_areas *dirty, wbm_chunk_layer layer, wbm_area area) {
    const wbm_chunk_place first = wbm_chunk_at((wbm_xz){area.x0, area.z0}),
                          last = wbm_chunk_at((wbm_xz){area.x1, area.z1});
    for (int32_t j = first.j; j <= last.j; j++) {
        for (int32_t i = first.i; i <= last.i; i++) renew(dirty, layer, (wbm_chunk_place){i, j}, true);
    }
}

static wbm_status renew_if_reached(void *user, wbm_chunk_slot *slot, wbm_error *error) {
    (void)error;
    const renewal *work = user;
    const wbm_chunk_summary *summary = atomic_load(&slot->summary);
    if (!summary || wbm_areas_touch(work->kind == WBM_PLOT_CHANGE ? summary->plots_read : summary->read, work->area))
        renew(work->dirty, slot->layer, slot->place, false);
    return WBM_OK;
}

static wbm_status renew_within(wbm_dirty_areas *dirty, const wbm_table *slots, wbm_change_kind kind, double reach,
                               wbm_error *error) {
    const double side = 2 * reach / WBM_CHUNK_SIZE + 2;
    const size_t count = dirty->areas[kind].count;
    const bool is_dense = (double)count * side * side > MOST_LOOKS * (double)slots->count && (double)count > MOST_LOOKS;
    if (is_dense || dirty->is_everywhere) {
        const wbm_area all = wbm_area_around((wbm_xz){0}, INFINITY);
        return wbm_visit_slots_in(slots, all, renew_if_reached, &(renewal){dirty, kind, all}, error);
    }
    for (size_t i = 0; i < count; i++) {
        renewal work = {dirty, kind, *dirty->areas[kind].items[i]};
        WBM_TRY(wbm_visit_slots_in(slots, wbm_area_grown(work.area, reach), renew_if_reached, &work, error));
    }
    return WBM_OK;
}

/* Decor that reaches far past a change is laid from end to end, so all of it has changed. */
static bool mark_if_large(void *user, void *object) {
    const wbm_area area = ((const wbm_located *)object)->area;
    if (wbm_max(area.x1 - area.x0, area.z1 - area.z0) > WBM_CHUNK_SIZE) wbm_mark_dirty(user, WBM_DECOR_CHANGE, area);
    return true;
}

/* What the decor must know of the ground: the chunks of roads that are new, and the pads. */
static void mark_ground_changes(wbm_dirty_areas *dirty) {
    const wbm_snapshot *draft = dirty->draft;
    if (!draft->decor.grid.count) return;
    const wbm_map *renewed = &dirty->renewed[WBM_ROAD_LAYER];
    const wbm_terrain *terrain = draft->land.landscape.terrain;
    for (size_t i = 0; i < renewed->capacity + dirty->areas[WBM_PLOT_CHANGE].count; i++) {
        if (i < renewed->capacity && !renewed->entries[i].value) continue;
        const uint64_t key = i < renewed->capacity ? renewed->entries[i].key : 0;
        wbm_area area = i < renewed->capacity ? wbm_chunk_area((wbm_chunk_place){(int32_t)(key >> 32), (int32_t)key})
                                              : *dirty->areas[WBM_PLOT_CHANGE].items[i - renewed->capacity];
        area = wbm_area_grown(area, terrain ? WBM_HEIGHT_REACH * terrain->cell : 0);
        if (wbm_grid_visit(&draft->decor.grid, area, stop, NULL)) continue;
        wbm_grid_visit(&draft->decor.grid, area, mark_if_large, dirty);
        wbm_mark_dirty(dirty, WBM_DECOR_CHANGE, area);
    }
}

wbm_status wbm_renew_chunks(wbm_dirty_areas *dirty, const wbm_snapshot *last, wbm_error *error) {
    const wbm_snapshot *draft = dirty->draft;
    const double influence = wbm_land_influence(&draft->land), overhang = LONGEST_PATCH + draft->network.widest_node;
    const wbm_land_reach *reach = &draft->land.reach;
    for (size_t i = 0; i < dirty->areas[WBM_ROAD_CHANGE].count; i++)
        renew_area(dirty, WBM_ROAD_LAYER, wbm_area_grown(*dirty->areas[WBM_ROAD_CHANGE].items[i], influence));
    /* A slope reaches the chunk, from a patch that has neighbours, of which one is a junction with its own. */
    const double read = influence + overhang + reach->plan + reach->walls + overhang + reach->twins;
    WBM_TRY(renew_within(dirty, &last->chunks[WBM_ROAD_LAYER], WBM_ROAD_CHANGE, read, error));
    WBM_TRY(renew_within(dirty, &last->chunks[WBM_ROAD_LAYER], WBM_PLOT_CHANGE, read + overhang, error));
    for (size_t i = 0; i < dirty->areas[WBM_DECOR_CHANGE].count; i++)
        renew_area(dirty, WBM_DECOR_LAYER, *dirty->areas[WBM_DECOR_CHANGE].items[i]);
    mark_ground_changes(dirty);
    return renew_within(dirty, &last->chunks[WBM_DECOR_LAYER], WBM_DECOR_CHANGE, overhang + WBM_CHUNK_SIZE, error);
}

void wbm_dirty_areas_free(wbm_dirty_areas *dirty) {
    for (int kind = 0; kind < WBM_CHANGE_KINDS; kind++) wbm_map_free(&dirty->by_chunk[kind], dirty->arena->allocator);
    for (int layer = 0; layer < WBM_LAYER_COUNT; layer++) wbm_map_free(&dirty->renewed[layer], dirty->arena->allocator);
}
