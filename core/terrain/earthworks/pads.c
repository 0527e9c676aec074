#include "terrain/earthworks/pads.h"

#include "base/error.h"
#include "base/hash.h"
#include "registry/context.h"

typedef struct pad_search {
    const wbm_plots *plots;
    const wbm_terrain *terrain;
    wbm_area area;
    wbm_laid_pads *found;
} pad_search;

static bool gather_pad(void *user, void *object) {
    const pad_search *search = user;
    const wbm_plots *plots = search->plots;
    const wbm_plot *pad = object;
    wbm_laid_pad laid = {pad, wbm_area_grown(pad->area, wbm_pad_reach(search->terrain, pad)), pad->height.value};
    if (!wbm_areas_touch(laid.reach, search->area)) return true;
    if (!pad->height.set) laid.height = ((const wbm_pad_height *)wbm_table_get(&plots->pad_heights, pad->id))->height;
    laid.slot = wbm_plot_slot(plots, search->terrain, pad);
    return WBM_PUSH(plots->context->allocator, search->found, laid);
}

static int compare_pads(const void *first, const void *second) {
    const wbm_plot *a = ((const wbm_laid_pad *)first)->plot, *b = ((const wbm_laid_pad *)second)->plot;
    if (a->order.layer != b->order.layer) return WBM_COMPARE(a->order.layer, b->order.layer);
    if (a->order.row != b->order.row) return WBM_COMPARE(a->order.row, b->order.row);
    if (a->order.side != b->order.side) return WBM_COMPARE(a->order.side, b->order.side);
    return a->order.s != b->order.s ? WBM_COMPARE(a->order.s, b->order.s) : WBM_COMPARE(a->id, b->id);
}

wbm_status wbm_pads_within(const wbm_landscape *landscape, wbm_area area, wbm_laid_pads *pads, wbm_error *error) {
    pads->count = 0;
    /* A pad with a short blend reaches as far as its terrain's cells make it. */
    const wbm_area searched = wbm_area_grown(area, wbm_pad_reach(landscape->terrain, &(wbm_plot){0}));
    pad_search search = {landscape->plots, landscape->terrain, area, pads};
    if (!wbm_visit_plots_near(&landscape->plots->pads, searched, gather_pad, &search) ||
        !wbm_visit_plots_near(&landscape->lot_pads, searched, gather_pad, &search))
        return wbm_fail_memory(error);
    wbm_sort(pads->items, pads->count, sizeof *pads->items, compare_pads);
    return WBM_OK;
}

wbm_status wbm_pads_hash(const wbm_landscape *landscape, wbm_area area, uint64_t *hash, wbm_error *error) {
    wbm_laid_pads pads = {0};
    const wbm_status status = wbm_pads_within(landscape, area, &pads, error);
    *hash = 0;
    for (size_t i = 0; i < pads.count; i++)
        *hash =
            wbm_hash_double(wbm_hash_u64(*hash, pads.items[i].plot->hash + pads.items[i].slot), pads.items[i].height);
    WBM_ARRAY_FREE(landscape->terrain->context->allocator, &pads);
    return status;
}

wbm_status wbm_reshaping_hash(const wbm_landscape *landscape, wbm_area area, uint64_t *hash, wbm_error *error) {
    uint64_t landforms = 0;
    WBM_TRY(wbm_landforms_hash(landscape->terrain, &landscape->plots->landforms, area, &landforms, error));
    WBM_TRY(wbm_pads_hash(landscape, area, hash, error));
    *hash += landforms;
    return WBM_OK;
}

typedef struct pad_comparison {
    const wbm_plots *plots;
    void (*visit)(void *user, const wbm_plot *pad);
    void *user;
} pad_comparison;

static void visit_pad(void *user, const wbm_table_entry *entry) {
    const pad_comparison *work = user;
    const wbm_plot *own = wbm_table_get(&work->plots->pads.by_id, entry->key);
    work->visit(work->user, own ? own : entry->object);
}

void wbm_visit_extra_pads(const wbm_landscape *landscape, const wbm_landscape *other,
                          void (*visit)(void *user, const wbm_plot *pad), void *user) {
    const wbm_plots *plots = landscape->plots;
    pad_comparison work = {plots, visit, user};
    wbm_table_visit_extra(&plots->pads.by_id, &other->plots->pads.by_id, visit_pad, &work);
    wbm_table_visit_extra(&landscape->lot_pads.by_id, &other->lot_pads.by_id, visit_pad, &work);
    wbm_table_visit_extra(&plots->pad_heights, &other->plots->pad_heights, visit_pad, &work);
}
