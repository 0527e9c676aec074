/* Edits to a world's strokes. One that smooths keeps the mean of the ground before it, so an edit lays the later ones
 * that it reaches again, in order, and those that they reach in turn. */
#include "base/error.h"
#include "terrain/landforms/stroke.h"
#include "world/land/plots.h"
#include "world/snapshot.h"
#include "world/undo_log.h"

typedef struct smoothing_search {
    const wbm_allocator *allocator;
    uint64_t after;
    wbm_area changed;
    WBM_ARRAY(const wbm_brush_stroke *) found;
} smoothing_search;

static bool gather_smoothing(void *user, void *landform) {
    smoothing_search *search = user;
    const wbm_brush_stroke *stroke = wbm_as_stroke(landform);
    if (!stroke || !stroke->desc.smooth.set || stroke->landform.plot.id <= search->after) return true;
    return !wbm_areas_touch(wbm_smoothing_reach(&stroke->landform, stroke->desc.radius), search->changed) ||
           WBM_PUSH(search->allocator, &search->found, stroke);
}

/* Grows `changed` by the stroke if that comes out differently. */
static wbm_status relay(const wbm_terrain *terrain, wbm_plot_index *landforms, const wbm_brush_stroke *old,
                        wbm_area *changed, wbm_error *error) {
    const wbm_plot *plot = &old->landform.plot;
    const wbm_brush_stroke *made = NULL;
    WBM_TRY(wbm_stroke_create(plot->context, terrain, landforms, plot->id, &old->desc, &made, error));
    const bool is_same = made->landform.plot.hash == plot->hash;
    if (!is_same) *changed = wbm_area_union(*changed, plot->area);
    const bool is_done = is_same || wbm_plot_index_replace(landforms, plot, &made->landform.plot);
    wbm_drop(made);
    return is_done ? WBM_OK : wbm_fail_memory(error);
}

static bool has_grown(wbm_area area, wbm_area before) {
    return area.x0 < before.x0 || area.z0 < before.z0 || area.x1 > before.x1 || area.z1 > before.z1;
}

/* Searches again whenever the change spreads. */
static wbm_status relay_reached(smoothing_search *search, const wbm_terrain *terrain, wbm_plot_index *landforms,
                                wbm_error *error) {
    for (bool spreads = true; spreads;) {
        const wbm_area searched = search->changed;
        search->found.count = 0;
        if (!wbm_visit_plots_near(landforms, searched, gather_smoothing, search)) return wbm_fail_memory(error);
        wbm_sort((void *)search->found.items, search->found.count, sizeof(void *), wbm_compare_plots);
        spreads = false;
        for (size_t i = 0; !spreads && i < search->found.count; i++) {
            search->after = search->found.items[i]->landform.plot.id;
            WBM_TRY(relay(terrain, landforms, search->found.items[i], &search->changed, error));
            spreads = has_grown(search->changed, searched);
        }
    }
    return WBM_OK;
}

wbm_status wbm_relay_strokes(wbm_context *context, const wbm_terrain *terrain, wbm_plot_index *landforms,
                             uint64_t after, wbm_area area, wbm_error *error) {
    smoothing_search search = {context->allocator, after, area};
    const wbm_status status = relay_reached(&search, terrain, landforms, error);
    WBM_ARRAY_FREE(context->allocator, &search.found);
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
    if (!found) return wbm_fail_stale(error);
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
