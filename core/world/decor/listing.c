/* The placed models of a snapshot by their ids, for a host that makes an entity of each. */
#include "base/error.h"
#include "world/decor/layout.h"
#include "world/snapshot.h"

typedef struct listing {
    const wbm_allocator *allocator;
    WBM_ARRAY(const wbm_decor_spec *) specs;
    bool is_out_of_memory;
} listing;

static bool list_model(void *user, void *item) {
    listing *list = user;
    const wbm_planned_decor *planned = item;
    if (planned->spec->kind == WBM_DECOR_MODEL)
        list->is_out_of_memory = !WBM_PUSH(list->allocator, &list->specs, planned->spec);
    return !list->is_out_of_memory;
}

static int compare_ids(const void *a, const void *b) {
    return WBM_COMPARE((*(const wbm_decor_spec *const *)a)->id, (*(const wbm_decor_spec *const *)b)->id);
}

wbm_status wbm_snapshot_visit_placed(const wbm_snapshot *snapshot, const wbm_area *area, wbm_placed_visitor *visit,
                                     void *user, wbm_error *error) {
    if (area && !(area->x0 <= area->x1 && area->z0 <= area->z1)) return WBM_OK;
    const wbm_area world = wbm_area_around((wbm_xz){0}, 2 * WBM_MAX_COORDINATE);
    const wbm_area within = area ? wbm_area_overlap(*area, world) : world;
    listing list = {snapshot->context->allocator};
    wbm_grid_visit(&snapshot->decor.grid, within, list_model, &list);
    wbm_sort((void *)list.specs.items, list.specs.count, sizeof(void *), compare_ids);
    wbm_status status = list.is_out_of_memory ? wbm_fail_memory(error) : WBM_OK;
    bool goes_on = true;
    for (size_t i = 0; goes_on && status == WBM_OK && i < list.specs.count; i++) {
        const wbm_decor_spec *spec = list.specs.items[i];
        const wbm_decor_layout *layout = NULL;
        status = wbm_decor_lay_out(snapshot, spec, &layout, error);
        const wbm_piece *piece = status == WBM_OK && layout->piece ? &layout->piece->piece : NULL;
        if (piece && wbm_areas_touch(wbm_area_of(piece->bounds), within)) {
            const wbm_placed_info info = {{spec->id},    spec->name,
                                          spec->at.road, piece->instance_count ? piece->instances : NULL,
                                          piece->lights, piece->light_count};
            goes_on = visit(user, &info);
        }
        wbm_drop(layout);
    }
    WBM_ARRAY_FREE(list.allocator, &list.specs);
    return status;
}
