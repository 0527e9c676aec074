/* Edits to a world's strokes. One that smooths keeps the mean of the ground before it, so an edit lays the later ones
 * that it reaches again, in order, and those that they reach in turn. */
#include "base/error.h"
#include "terrain/landforms/stroke.h"
#include "world/land/plots.h"
#include "world/snapshot.h"
#include "world/undo_log.h"

typedef WBM_ARRAY(const wbm_brush_stroke *) stroke_list;

static bool list_smoothing(const wbm_allocator *allocator, const wbm_plot_index *landforms, uint64_t after,
                           stroke_list *list) {
    wbm_table_cursor cursor = {0};
    for (const wbm_table_entry *entry; (entry = wbm_table_next(&landforms->by_id, &cursor));) {
        const wbm_brush_stroke *stroke = entry->key > after ? wbm_as_stroke(entry->object) : NULL;
        if (stroke && stroke->desc.smooth.set && !WBM_PUSH(allocator, list, stroke)) return false;
    }
    wbm_sort((void *)list->items, list->count, sizeof(void *), wbm_compare_plots);
    return true;
}

/* Grows `changed` by the stroke if that comes out differently. */
static wbm_status relay(const wbm_terrain *terrain, wbm_plot_index *landforms, const wbm_brush_stroke *old,
                        wbm_area *changed, wbm_error *error) {
    const wbm_plot *plot = &old->landform.plot;
    if (!wbm_areas_touch(wbm_smoothing_reach(&old->landform, old->desc.radius), *changed)) return WBM_OK;
    const wbm_brush_stroke *made = NULL;
    WBM_TRY(wbm_stroke_create(plot->context, terrain, landforms, plot->id, &old->desc, &made, error));
    const bool is_same = made->landform.plot.hash == plot->hash;
    if (!is_same) *changed = wbm_area_union(*changed, plot->area);
    const bool is_done = is_same || wbm_plot_index_replace(landforms, plot, &made->landform.plot);
    wbm_drop(made);
    return is_done ? WBM_OK : wbm_fail_memory(error);
}

wbm_status wbm_relay_strokes(wbm_context *context, const wbm_terrain *terrain, wbm_plot_index *landforms,
                             uint64_t after, wbm_area area, wbm_error *error) {
    stroke_list later = {0};
    wbm_status status = list_smoothing(context->allocator, landforms, after, &later) ? WBM_OK : wbm_fail_memory(error);
    for (size_t i = 0; status == WBM_OK && i < later.count; i++)
        status = relay(terrain, landforms, later.items[i], &area, error);
    WBM_ARRAY_FREE(context->allocator, &later);
    return status;
}

static wbm_undo undo;

/* Puts `made` in place of `old`. Either may be NULL. No stroke follows one that `is_new`. */
static wbm_status replace_stroke(wbm_world *world, const wbm_plot *old, const wbm_plot *made, bool is_new,
                                 wbm_error *error) {
    const wbm_plot *either = old ? old : made;
    WBM_TRY(wbm_world_note_undo(world, undo, either->id, old, error));
    const wbm_land_plan *plan = wbm_world_land_plan(world);
    wbm_plot_index edited = wbm_plot_index_copy(&plan->landforms);
    wbm_status status = wbm_plot_index_replace(&edited, old, made) ? WBM_OK : wbm_fail_memory(error);
    if (status == WBM_OK && !is_new) {
        const wbm_area area = wbm_area_union(either->area, (made ? made : old)->area);
        status = wbm_relay_strokes(either->context, plan->terrain, &edited, either->id, area, error);
    }
    if (status == WBM_OK) status = wbm_world_take_landforms(world, &edited, error);
    wbm_plot_index_free(&edited);
    return status;
}

static wbm_status undo(wbm_world *world, uint64_t id, const void *old, wbm_error *error) {
    const wbm_plot *present = wbm_table_get(&wbm_world_land_plan(world)->landforms.by_id, id);
    return present == old ? WBM_OK : replace_stroke(world, present, old, false, error);
}

static wbm_status put_stroke(wbm_world *world, const wbm_plot *old, uint64_t id, const wbm_stroke_desc *desc,
                             wbm_error *error) {
    const wbm_land_plan *plan = wbm_world_land_plan(world);
    const wbm_brush_stroke *made = NULL;
    WBM_TRY(wbm_stroke_create(wbm_world_context(world), plan->terrain, &plan->landforms, id, desc, &made, error));
    const wbm_status status = replace_stroke(world, old, &made->landform.plot, !old, error);
    wbm_drop(made);
    return status;
}

static wbm_status find_stroke(wbm_world *world, wbm_stroke stroke, const wbm_plot **plot, wbm_error *error) {
    const wbm_brush_stroke *found =
        wbm_as_stroke(wbm_table_get(&wbm_world_land_plan(world)->landforms.by_id, stroke.id));
    if (!found) return wbm_fail(error, WBM_ERROR_STALE, "", "it has been removed, or belongs to another world");
    *plot = &found->landform.plot;
    return WBM_OK;
}

wbm_status wbm_world_add_stroke(wbm_world *world, const wbm_stroke_desc *desc, wbm_stroke *stroke, wbm_error *error) {
    const uint64_t id = wbm_context_serial(wbm_world_context(world));
    WBM_TRY(put_stroke(world, NULL, id, desc, error));
    if (stroke) stroke->id = id;
    return WBM_OK;
}

wbm_status wbm_world_update_stroke(wbm_world *world, wbm_stroke stroke, const wbm_stroke_desc *desc, wbm_error *error) {
    const wbm_plot *old = NULL;
    WBM_TRY(find_stroke(world, stroke, &old, error));
    return put_stroke(world, old, stroke.id, desc, error);
}

wbm_status wbm_world_remove_stroke(wbm_world *world, wbm_stroke stroke, wbm_error *error) {
    const wbm_plot *old = NULL;
    WBM_TRY(find_stroke(world, stroke, &old, error));
    return replace_stroke(world, old, NULL, false, error);
}
