/* Edits to a world's terrain, pads and water, and the ground that its roads follow. */
#include "base/error.h"
#include "base/hash.h"
#include "world/land/plots.h"
#include "world/snapshot.h"

#include <string.h>

/* Metres of air under the deck of a road that follows the terrain over water. */
#define FREEBOARD 1.5
enum { SURVEY_BATCH = 512 };

static void drop_all(const wbm_land_plan *plan, wbm_plot_list *list) {
    for (size_t i = 0; i < list->count; i++) wbm_drop(list->items[i]);
    WBM_ARRAY_FREE(plan->context->allocator, list);
}

void wbm_land_plan_free(wbm_land_plan *plan) {
    if (!plan->context) return;
    drop_all(plan, &plan->pads);
    drop_all(plan, &plan->waters);
    wbm_drop(plan->terrain);
    *plan = (wbm_land_plan){0};
}

static double usual_deck_depth(const wbm_land_plan *plan) {
    return plan->terrain ? -plan->terrain->design->bridge.deck.lowest : 0;
}

double wbm_land_deck_depth(const wbm_land_plan *plan, const wbm_road_spec *spec) {
    if (!plan->terrain) return 0;
    double depth = spec->desc.style && spec->desc.style->bridge.deck_count ? 0 : usual_deck_depth(plan);
    for (size_t i = 0; i < spec->styles.count; i++) depth = wbm_max(depth, spec->styles.items[i]->deck_depth);
    return depth;
}

uint64_t wbm_land_sampler_key(const wbm_land_plan *plan) { return plan->sampler_key; }

uint64_t wbm_land_sampler_key_for(const wbm_land_plan *plan, double deck_depth) {
    const bool matters = plan->waters.count && deck_depth != usual_deck_depth(plan);
    return matters ? wbm_hash_double(plan->sampler_key, deck_depth) : plan->sampler_key;
}

static void note_edit(wbm_world *world) {
    wbm_land_plan *plan = wbm_world_land_plan(world);
    double level = 0;
    const bool is_level = !plan->terrain || (wbm_field_is_constant(plan->terrain->height, &level) && level == 0);
    plan->sampler_key = is_level ? 0 : wbm_field_hash(plan->terrain->height);
    for (size_t i = 0; i < plan->waters.count; i++)
        plan->sampler_key += wbm_hash_double(plan->waters.items[i]->hash, FREEBOARD + usual_deck_depth(plan));
    plan->context = wbm_world_context(world);
    plan->revision++;
    wbm_world_land_plan_changed(world);
}

wbm_status wbm_land_sample(const wbm_land_plan *plan, double deck_depth, const wbm_xz *places, size_t count,
                           double *heights, double *floors, wbm_error *error) {
    for (size_t first = 0; first < count; first += SURVEY_BATCH) {
        const size_t size = count - first < SURVEY_BATCH ? count - first : SURVEY_BATCH;
        float batch[SURVEY_BATCH];
        if (plan->terrain) WBM_TRY(wbm_terrain_heights(plan->terrain, places + first, size, batch, error));
        for (size_t i = 0; i < size; i++) {
            heights[first + i] = plan->terrain ? batch[i] : 0;
            floors[first + i] = -INFINITY;
        }
    }
    for (size_t k = 0; k < plan->waters.count; k++)
        WBM_TRY(wbm_plot_flood(plan->waters.items[k], places, count, floors, error));
    for (size_t i = 0; i < count && plan->waters.count; i++)
        floors[i] = heights[i] < floors[i] ? floors[i] + (FREEBOARD + deck_depth) : -INFINITY;
    return WBM_OK;
}

/* Whether the materials fit in one palette, with `pad` added or in place of the one that has its id. */
static wbm_status check_palette(const wbm_land_plan *plan, const wbm_terrain *terrain, const wbm_plot *pad,
                                wbm_error *error) {
    wbm_plots palette = {0};
    uint8_t slot = 0;
    for (size_t i = 0; i < plan->pads.count; i++) {
        const wbm_plot *other = plan->pads.items[i];
        if (!pad || other->id != pad->id)
            WBM_TRY(wbm_palette_slot(&palette, terrain, other->surface.material, &slot, error));
    }
    return pad ? wbm_palette_slot(&palette, terrain, pad->surface.material, &slot, error) : WBM_OK;
}

wbm_status wbm_world_set_terrain(wbm_world *world, const wbm_terrain_desc *desc, wbm_error *error) {
    wbm_land_plan *plan = wbm_world_land_plan(world);
    wbm_terrain *terrain = NULL;
    if (desc) WBM_TRY(wbm_terrain_create(wbm_world_context(world), desc, &terrain, error));
    const wbm_status status = wbm_within(check_palette(plan, terrain, NULL, error), error, "layers", WBM_NO_INDEX);
    wbm_drop(status == WBM_OK ? plan->terrain : terrain);
    WBM_TRY(status);
    plan->terrain = terrain;
    note_edit(world);
    return WBM_OK;
}

static wbm_status find_plot(const wbm_plot_list *list, uint64_t id, size_t *index, wbm_error *error) {
    for (*index = 0; *index < list->count; ++*index) {
        if (list->items[*index]->id == id) return WBM_OK;
    }
    return wbm_fail(error, WBM_ERROR_STALE, "", "it has been removed, or belongs to another world");
}

static wbm_status make_room(wbm_world *world, wbm_plot_list *list, const wbm_plot *plot, bool is_new, size_t *index,
                            wbm_error *error) {
    const wbm_land_plan *plan = wbm_world_land_plan(world);
    if (list == &plan->pads && plot->surface.material.id)
        WBM_TRY(wbm_within(check_palette(plan, plan->terrain, plot, error), error, "material", WBM_NO_INDEX));
    if (!is_new) return find_plot(list, plot->id, index, error);
    if (list->count == WBM_MAX_PLOTS)
        return wbm_fail(error, WBM_ERROR_LIMIT, "", "the world has %d of these, which is the limit", WBM_MAX_PLOTS);
    *index = list->count;
    return WBM_PUSH(plot->context->allocator, list, NULL) ? WBM_OK : wbm_fail_memory(error);
}

/* Takes the count on `plot`. With `added` it gives it a new id there, and else replaces the one with `id`. */
static wbm_status put_plot(wbm_world *world, wbm_plot_list *list, wbm_plot *plot, uint64_t id, uint64_t *added,
                           wbm_error *error) {
    size_t index = 0;
    plot->id = added ? wbm_context_serial(plot->context) : id;
    const wbm_status status = make_room(world, list, plot, added != NULL, &index, error);
    wbm_drop(status == WBM_OK ? list->items[index] : plot);
    WBM_TRY(status);
    list->items[index] = plot;
    if (added) *added = plot->id;
    note_edit(world);
    return WBM_OK;
}

static wbm_status remove_plot(wbm_world *world, wbm_plot_list *list, uint64_t id, wbm_error *error) {
    size_t index = 0;
    WBM_TRY(find_plot(list, id, &index, error));
    wbm_drop(list->items[index]);
    memmove((void *)(list->items + index), (const void *)(list->items + index + 1),
            (--list->count - index) * sizeof *list->items);
    note_edit(world);
    return WBM_OK;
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
    return remove_plot(world, &wbm_world_land_plan(world)->pads, pad.id, error);
}

wbm_status wbm_world_add_water(wbm_world *world, const wbm_water_desc *desc, wbm_water *water, wbm_error *error) {
    uint64_t unwanted = 0;
    return put_water(world, desc, 0, water ? &water->id : &unwanted, error);
}

wbm_status wbm_world_update_water(wbm_world *world, wbm_water water, const wbm_water_desc *desc, wbm_error *error) {
    return put_water(world, desc, water.id, NULL, error);
}

wbm_status wbm_world_remove_water(wbm_world *world, wbm_water water, wbm_error *error) {
    return remove_plot(world, &wbm_world_land_plan(world)->waters, water.id, error);
}
