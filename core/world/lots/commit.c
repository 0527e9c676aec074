/* Keeps a snapshot's lots up to date.
 *
 * A row depends on the roads and the land around it, and on the rows that were added before it. So the rows that an
 * edit may reach are divided again in the order of adding, and each that comes out differently passes that on to the
 * later ones nearby. A plot that comes out the same keeps its pads and its model, so nothing is rebuilt for it. */
#include "world/chunks/invalidation.h"
#include "world/land/plots.h"
#include "world/lots/row.h"

#include <string.h>

typedef struct lots_update {
    const wbm_decor_plan *plan;
    const wbm_land_plan *land;
    wbm_dirty_areas *dirty;
    wbm_plot_index *rows;
    WBM_ARRAY(uint64_t) waiting; /* The ids of rows, falling. */
    uint64_t current;            /* No row up to this one waits again. */
} lots_update;

static void enqueue(lots_update *work, uint64_t id) {
    size_t place = 0;
    for (size_t end = work->waiting.count; place < end;) {
        const size_t middle = (place + end) / 2;
        if (work->waiting.items[middle] > id) {
            place = middle + 1;
        } else {
            end = middle;
        }
    }
    if (id <= work->current || (place < work->waiting.count && work->waiting.items[place] == id)) return;
    WBM_ARENA_RESERVE(work->dirty->arena, &work->waiting, 1);
    uint64_t *slot = work->waiting.items + place;
    memmove(slot + 1, slot, (work->waiting.count++ - place) * sizeof *slot);
    *slot = id;
}

static bool enqueue_row(void *work, void *row) {
    enqueue(work, ((const wbm_plot *)row)->id);
    return true;
}

static void enqueue_within(lots_update *work, wbm_area area) {
    wbm_visit_plots_near(work->rows, area, enqueue_row, work);
}

static wbm_status add_pad(lots_update *work, wbm_divided_lot *lot, int kind, wbm_error *error) {
    wbm_context *context = work->dirty->draft->context;
    const wbm_lot_pad *shape = &lot->pads[kind];
    const wbm_pad_desc desc = {shape->corners, WBM_COUNT_OF(shape->corners), WBM_SOME(lot->lot.position.y),
                               WBM_SOME(shape->blend)};
    wbm_plot *pad = NULL;
    WBM_TRY(wbm_pad_create(context, &desc, &pad, error));
    pad->id = lot->pad_ids[kind] = wbm_context_serial(context);
    pad->order = (wbm_pad_order){kind == WBM_LOT_TERRACE ? WBM_PAD_TERRACE : WBM_PAD_PLATFORM, work->current,
                                 (int)lot->lot.side, lot->lot.s};
    wbm_plot_locate(pad);
    wbm_land_replace_lot_pad(work->dirty, NULL, wbm_arena_keep(work->dirty->arena, pad));
    return WBM_OK;
}

static wbm_status build_lot(lots_update *work, const wbm_lot_row *row, wbm_divided_lot *lot, wbm_error *error) {
    wbm_context *context = work->dirty->draft->context;
    enqueue_within(work, lot->area);
    for (int kind = 0; lot->is_levelled && kind < WBM_LOT_PADS; kind++) WBM_TRY(add_pad(work, lot, kind, error));
    if (!lot->lot.model.id) return WBM_OK;
    const wbm_placed_desc desc = {row->spec->name, lot->lot.model,
                                  .at.position = {lot->origin.x, lot->origin.z, WBM_SOME(lot->origin.y)},
                                  .rotation.y = lot->lot.rotation};
    wbm_decor_spec *spec = NULL;
    WBM_TRY(wbm_placed_spec_create(context, &desc, &spec, error));
    spec->id = lot->lot.placed.id = wbm_context_serial(context);
    wbm_decor_replace(work->dirty, lot->lot.placed.id, wbm_arena_keep(work->dirty->arena, spec));
    return WBM_OK;
}

static void clear_lot(lots_update *work, const wbm_divided_lot *lot) {
    enqueue_within(work, lot->area);
    const wbm_table *pads = &work->dirty->draft->land.landscape.lot_pads.by_id;
    for (int kind = 0; lot->is_levelled && kind < WBM_LOT_PADS; kind++)
        wbm_land_replace_lot_pad(work->dirty, wbm_table_get(pads, lot->pad_ids[kind]), NULL);
    if (lot->lot.placed.id) wbm_decor_replace(work->dirty, lot->lot.placed.id, NULL);
}

/* Both lists go along the road, so they are merged. Either row may be NULL. */
static wbm_status replace_lots(lots_update *work, const wbm_lot_row *old, wbm_lot_row *made, wbm_error *error) {
    const size_t old_count = old ? old->lots.count : 0;
    size_t next = 0;
    for (size_t i = 0; made && i < made->lots.count; i++) {
        wbm_divided_lot *lot = &made->lots.items[i];
        const wbm_divided_lot *same = NULL;
        for (; !same && next < old_count; next++) {
            const wbm_divided_lot *other = &old->lots.items[next];
            if (other->lot.side != lot->lot.side ? other->lot.side > lot->lot.side : other->lot.s > lot->lot.s) break;
            if (other->hash == lot->hash) {
                same = other;
            } else {
                clear_lot(work, other);
            }
        }
        if (same) {
            lot->lot.placed = same->lot.placed;
            memcpy(lot->pad_ids, same->pad_ids, sizeof lot->pad_ids);
        } else {
            WBM_TRY(build_lot(work, made, lot, error));
        }
    }
    for (; next < old_count; next++) clear_lot(work, &old->lots.items[next]);
    return WBM_OK;
}

static wbm_status renew_row(lots_update *work, wbm_error *error) {
    const wbm_decor_entry *entry = wbm_map_get(&work->plan->entries, work->current);
    const wbm_lot_row *old = wbm_table_get(&work->rows->by_id, work->current);
    wbm_lot_row *made = NULL;
    if (entry) WBM_TRY(wbm_divide_row(work->dirty->arena, work->dirty->draft, work->land, entry->spec, &made, error));
    WBM_TRY(replace_lots(work, old, made, error));
    const bool is_done = wbm_plot_index_replace(work->rows, old ? &old->plot : NULL, made ? &made->plot : NULL);
    return is_done ? WBM_OK : wbm_fail_memory(error);
}

wbm_status wbm_lots_commit(const wbm_decor_plan *plan, const wbm_land_plan *land, const wbm_snapshot *last,
                           wbm_dirty_areas *dirty, wbm_error *error) {
    lots_update work = {plan, land, dirty, &dirty->draft->lot_rows};
    for (size_t i = plan->edited.count; i-- > 0;) {
        const wbm_decor_entry *entry = plan->edited.items[i];
        if (entry->spec ? entry->spec->kind == WBM_DECOR_LOTS : wbm_table_get(&work.rows->by_id, entry->id) != NULL)
            enqueue(&work, entry->id);
    }
    /* With no terrain, a change of the water is marked nowhere. */
    if (dirty->is_everywhere || (!land->terrain && last->land.landscape.plots != dirty->draft->land.landscape.plots))
        enqueue_within(&work, wbm_area_around((wbm_xz){0}, INFINITY));
    for (wbm_change_kind kind = WBM_ROAD_CHANGE; kind <= WBM_PLOT_CHANGE; kind++) {
        for (size_t i = 0; i < dirty->areas[kind].count; i++) enqueue_within(&work, *dirty->areas[kind].items[i]);
    }
    while (work.waiting.count) {
        work.current = work.waiting.items[--work.waiting.count];
        WBM_TRY(renew_row(&work, error));
    }
    return WBM_OK;
}
