/* Edits to a world's terrain, landforms, pads and water. */
#include "base/error.h"
#include "world/land/plots.h"
#include "world/snapshot.h"
#include "world/undo_log.h"

#include <string.h>

void wbm_land_plan_free(wbm_land_plan *plan) {
    if (!plan->context) return;
    wbm_plot_index_free(&plan->pads);
    wbm_plot_index_free(&plan->landforms);
    wbm_plot_index_free(&plan->waters);
    wbm_table_free(&plan->rivers.specs);
    wbm_drop(plan->rivers.laid);
    wbm_drop(plan->terrain);
    *plan = (wbm_land_plan){0};
}

void wbm_land_note_edit(wbm_world *world) {
    wbm_land_plan *plan = wbm_world_land_plan(world);
    plan->context = wbm_world_context(world);
    plan->revision++;
    wbm_world_land_plan_changed(world);
}

/* Counts a plot's material once more, or with SIZE_MAX once less. */
static void count_material(wbm_material_use *uses, const wbm_plot *pad, size_t change) {
    wbm_material_use *found = NULL;
    for (size_t i = 0; pad && pad->surface.material.id && i < WBM_MAX_TERRAIN_MATERIALS; i++) {
        if (uses[i].count ? uses[i].material.id == pad->surface.material.id : !found) found = &uses[i];
    }
    if (found) *found = (wbm_material_use){pad->surface.material, found->count + change};
}

static wbm_status check_palette(const wbm_material_use *uses, const wbm_terrain *terrain, wbm_error *error) {
    /* With no terrain yet, room is left for the least that one has. */
    size_t count = terrain ? terrain->layer_count + 1 : 2;
    for (size_t i = 0; i < WBM_MAX_TERRAIN_MATERIALS; i++) count += uses[i].count > 0;
    if (count <= WBM_MAX_TERRAIN_MATERIALS) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_LIMIT, "",
                    "the layers, the earthworks, the pads and the strokes would have more than %d materials together",
                    WBM_MAX_TERRAIN_MATERIALS);
}

static wbm_status fail_too_many(wbm_error *error) {
    return wbm_fail(error, WBM_ERROR_LIMIT, "", "the world has %d of these, which is the limit", WBM_MAX_PLOTS);
}

typedef struct landform_change {
    wbm_material_use uses[WBM_MAX_TERRAIN_MATERIALS];
    size_t change; /* As count_material takes it. */
} landform_change;

static void count_landform(void *user, const wbm_table_entry *entry) {
    landform_change *work = user;
    count_material(work->uses, entry->object, work->change);
}

/* For the roads and the rivers that lie there. */
static void note_new_ground(wbm_world *world, wbm_area area) {
    wbm_world_ground_changed(world, area);
    wbm_river_plan_note_change(&wbm_world_land_plan(world)->rivers, area);
}

static void tell_roads(void *world, const wbm_table_entry *entry) {
    const wbm_landform *landform = entry->object;
    for (size_t i = 0; landform->shape && i < landform->part_count; i++) note_new_ground(world, landform->parts[i]);
}

wbm_status wbm_world_take_landforms(wbm_world *world, const wbm_plot_index *edited, wbm_error *error) {
    wbm_land_plan *plan = wbm_world_land_plan(world);
    if (edited->by_id.count > WBM_MAX_PLOTS + wbm_channel_count(&plan->rivers)) return fail_too_many(error);
    landform_change work = {.change = SIZE_MAX};
    memcpy(work.uses, plan->materials, sizeof work.uses);
    wbm_table_visit_extra(&plan->landforms.by_id, &edited->by_id, count_landform, &work);
    work.change = 1;
    wbm_table_visit_extra(&edited->by_id, &plan->landforms.by_id, count_landform, &work);
    WBM_TRY(wbm_within(check_palette(work.uses, plan->terrain, error), error, "material", WBM_NO_INDEX));
    memcpy(plan->materials, work.uses, sizeof work.uses);
    wbm_table_visit_extra(&plan->landforms.by_id, &edited->by_id, tell_roads, world);
    wbm_table_visit_extra(&edited->by_id, &plan->landforms.by_id, tell_roads, world);
    wbm_plot_index_free(&plan->landforms);
    plan->landforms = wbm_plot_index_copy(edited);
    wbm_land_note_edit(world);
    return WBM_OK;
}

/* Lays the landforms on a terrain that the plan does not have yet. */
static wbm_status move_landforms(wbm_world *world, const wbm_terrain *terrain, wbm_error *error) {
    const wbm_land_plan *plan = wbm_world_land_plan(world);
    WBM_TRY(wbm_within(check_palette(plan->materials, terrain, error), error, "layers", WBM_NO_INDEX));
    wbm_plot_index edited = wbm_plot_index_copy(&plan->landforms);
    wbm_status status =
        wbm_relay_strokes(wbm_world_context(world), terrain, &edited, 0, wbm_area_around((wbm_xz){0}, INFINITY), error);
    if (status == WBM_OK) status = wbm_world_take_landforms(world, &edited, error);
    wbm_plot_index_free(&edited);
    return status;
}

/* It is its own undoing. A world has one terrain, so `id` means nothing. */
static wbm_status replace_terrain(wbm_world *world, uint64_t id, const void *terrain, wbm_error *error) {
    wbm_land_plan *plan = wbm_world_land_plan(world);
    WBM_TRY(wbm_world_note_undo(world, replace_terrain, id, plan->terrain, error));
    WBM_TRY(move_landforms(world, terrain, error));
    const wbm_terrain *old = plan->terrain;
    plan->terrain = wbm_hold(terrain);
    wbm_drop(old);
    return WBM_OK;
}

wbm_status wbm_world_set_terrain(wbm_world *world, const wbm_terrain_desc *desc, wbm_error *error) {
    wbm_terrain *terrain = NULL;
    if (desc) WBM_TRY(wbm_terrain_create(wbm_world_context(world), desc, &terrain, error));
    const wbm_status status = replace_terrain(world, 0, terrain, error);
    wbm_drop(terrain);
    return status;
}

static wbm_undo undo_pad, undo_water;

/* Puts `made` in place of the plot with that id. With no id it is added, and with NULL that plot is only removed. */
static wbm_status replace_plot(wbm_world *world, wbm_plot_index *index, const uint64_t *id, const wbm_plot *made,
                               wbm_error *error) {
    wbm_land_plan *plan = wbm_world_land_plan(world);
    const wbm_plot *old = id ? wbm_table_get(&index->by_id, *id) : NULL;
    if (id && (!old || old->channel)) return wbm_fail_stale(error);
    const size_t channels = index == &plan->waters ? wbm_channel_count(&plan->rivers) : 0;
    if (!id && index->by_id.count == WBM_MAX_PLOTS + channels) return fail_too_many(error);
    wbm_material_use uses[WBM_MAX_TERRAIN_MATERIALS];
    memcpy(uses, plan->materials, sizeof uses);
    if (index == &plan->pads) {
        count_material(uses, old, SIZE_MAX);
        count_material(uses, made, 1);
        WBM_TRY(wbm_within(check_palette(uses, plan->terrain, error), error, "material", WBM_NO_INDEX));
    }
    WBM_TRY(
        wbm_world_note_undo(world, index == &plan->pads ? undo_pad : undo_water, (old ? old : made)->id, old, error));
    const wbm_area areas[2] = {(old ? old : made)->area, (made ? made : old)->area};
    if (!wbm_plot_index_replace(index, old, made)) return wbm_fail_memory(error);
    memcpy(plan->materials, uses, sizeof uses);
    wbm_land_note_edit(world);
    for (int i = 0; i < 2 && index == &plan->waters; i++) note_new_ground(world, areas[i]);
    return WBM_OK;
}

static wbm_status undo_plot(wbm_world *world, wbm_plot_index *index, uint64_t id, const wbm_plot *old,
                            wbm_error *error) {
    const wbm_plot *present = wbm_table_get(&index->by_id, id);
    return present == old ? WBM_OK : replace_plot(world, index, present ? &id : NULL, old, error);
}

static wbm_status undo_pad(wbm_world *world, uint64_t id, const void *old, wbm_error *error) {
    return undo_plot(world, &wbm_world_land_plan(world)->pads, id, old, error);
}

static wbm_status undo_water(wbm_world *world, uint64_t id, const void *old, wbm_error *error) {
    return undo_plot(world, &wbm_world_land_plan(world)->waters, id, old, error);
}

/* Takes the count on `plot`. With `added` it gives it a new id there, and else replaces the one with `id`. */
static wbm_status put_plot(wbm_world *world, wbm_plot_index *index, wbm_plot *plot, uint64_t id, uint64_t *added,
                           wbm_error *error) {
    plot->id = added ? wbm_context_serial(plot->context) : id;
    wbm_plot_locate(plot);
    const wbm_status status = replace_plot(world, index, added ? NULL : &id, plot, error);
    if (added && status == WBM_OK) *added = plot->id;
    wbm_drop(plot);
    return status;
}

static wbm_status put_pad(wbm_world *world, const wbm_pad_desc *desc, uint64_t id, uint64_t *added, wbm_error *error) {
    wbm_plot *pad = NULL;
    WBM_TRY(wbm_pad_create(wbm_world_context(world), desc, &pad, error));
    return put_plot(world, &wbm_world_land_plan(world)->pads, pad, id, added, error);
}

static wbm_status put_water(wbm_world *world, const wbm_water_desc *desc, uint64_t id, uint64_t *added,
                            wbm_error *error) {
    wbm_plot *water = NULL;
    WBM_TRY(wbm_water_create(wbm_world_context(world), desc, &water, error));
    return put_plot(world, &wbm_world_land_plan(world)->waters, water, id, added, error);
}

wbm_status wbm_world_add_pad(wbm_world *world, const wbm_pad_desc *desc, wbm_pad *pad, wbm_error *error) {
    uint64_t unwanted = 0;
    return put_pad(world, desc, 0, pad ? &pad->id : &unwanted, error);
}

wbm_status wbm_world_update_pad(wbm_world *world, wbm_pad pad, const wbm_pad_desc *desc, wbm_error *error) {
    return put_pad(world, desc, pad.id, NULL, error);
}

wbm_status wbm_world_remove_pad(wbm_world *world, wbm_pad pad, wbm_error *error) {
    return replace_plot(world, &wbm_world_land_plan(world)->pads, &pad.id, NULL, error);
}

wbm_status wbm_world_add_water(wbm_world *world, const wbm_water_desc *desc, wbm_water *water, wbm_error *error) {
    uint64_t unwanted = 0;
    return put_water(world, desc, 0, water ? &water->id : &unwanted, error);
}

wbm_status wbm_world_update_water(wbm_world *world, wbm_water water, const wbm_water_desc *desc, wbm_error *error) {
    return put_water(world, desc, water.id, NULL, error);
}

wbm_status wbm_world_remove_water(wbm_world *world, wbm_water water, wbm_error *error) {
    return replace_plot(world, &wbm_world_land_plan(world)->waters, &water.id, NULL, error);
}
