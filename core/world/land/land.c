/* The land of a snapshot: its copies, and what a commit does to it. */
#include "base/error.h"
#include "structures/site_neighbours.h"
#include "structures/style.h"
#include "structures/wall.h"
#include "terrain/earthworks/pads.h"
#include "world/chunks/invalidation.h"
#include "world/far/far.h"
#include "world/land/plots.h"
#include "world/land/sites.h"
#include "world/snapshot.h"

wbm_land wbm_land_copy(const wbm_land *land) {
    wbm_land copy = *land;
    wbm_hold(land->landscape.terrain);
    wbm_hold(land->landscape.plots);
    copy.landscape.lot_pads = wbm_plot_index_copy(&land->landscape.lot_pads);
    copy.landscape.memo = NULL;
    copy.own_earths = wbm_table_copy(&land->own_earths);
    return copy;
}

void wbm_land_free(wbm_land *land) {
    wbm_table_free(&land->own_earths);
    wbm_plot_index_free(&land->landscape.lot_pads);
    wbm_drop(land->landscape.memo);
    wbm_drop(land->landscape.plots);
    wbm_drop(land->landscape.terrain);
    *land = (wbm_land){0};
}

static wbm_status reach_as_far_as(wbm_land *land, const wbm_road_style *style, wbm_dirty_areas *dirty,
                                  wbm_error *error) {
    const wbm_design *design = NULL;
    WBM_TRY(wbm_style_design(land->landscape.terrain, style, &design, error));
    const wbm_portal_size portal = wbm_portal_size_of(design);
    const wbm_land_reach old = land->reach;
    land->reach = (wbm_land_reach){wbm_max(old.plan, wbm_site_plan_reach(design)),
                                   wbm_max(old.walls, wbm_wall_reach(design)), wbm_max(old.twins, wbm_twin_gap(design)),
                                   wbm_max(old.works, design->slopes.verge + portal.length + portal.margin)};
    wbm_drop(design);
    /* The chunks that there are have not looked so far. */
    dirty->is_everywhere |= land->reach.plan > old.plan || land->reach.walls > old.walls ||
                            land->reach.twins > old.twins || land->reach.works > old.works;
    return WBM_OK;
}

static wbm_status cover_styles(wbm_land *land, const wbm_alignment *alignment, wbm_dirty_areas *dirty,
                               wbm_error *error) {
    for (size_t i = 0; alignment && land->landscape.terrain && i < alignment->steps.count; i++) {
        if (alignment->steps.items[i].style)
            WBM_TRY(reach_as_far_as(land, alignment->steps.items[i].style, dirty, error));
    }
    return WBM_OK;
}

static wbm_status start_over(wbm_snapshot *draft, wbm_dirty_areas *dirty, wbm_error *error) {
    wbm_land *land = &draft->land;
    dirty->is_everywhere = true;
    land->reach = (wbm_land_reach){0};
    wbm_table_cursor cursor = {0};
    for (const wbm_table_entry *entry; (entry = wbm_table_next(&draft->network.roads, &cursor));) {
        const wbm_aligned_road *road = ((const wbm_planned_road *)entry->object)->aligned;
        WBM_TRY(cover_styles(land, road->alignment, dirty, error));
        /* Its slopes may now reach chunks that had nothing. */
        for (size_t i = 0; i < road->proxies.count; i++)
            wbm_mark_dirty(dirty, WBM_ROAD_CHANGE, road->proxies.items[i]->located.area);
    }
    return land->landscape.terrain ? reach_as_far_as(land, NULL, dirty, error) : WBM_OK;
}

static void list_earths(wbm_land *land, const wbm_road_change *change, wbm_arena *arena) {
    wbm_table *earths = &land->own_earths;
    for (const void *old; (old = wbm_table_get(earths, change->road.id));)
        wbm_arena_require(arena, wbm_table_remove(earths, arena->allocator, change->road.id, old));
    for (size_t i = 0; change->alignment && i < change->alignment->steps.count; i++) {
        const wbm_road_style *style = change->alignment->steps.items[i].style;
        if (style && style->desc.earthworks.material.id)
            wbm_arena_require(arena, wbm_table_add(earths, arena->allocator, change->road.id, style));
    }
}

static void mark_landform(void *user, const wbm_table_entry *entry) {
    const wbm_landform *landform = entry->object;
    for (size_t i = 0; landform->shape && i < landform->part_count; i++)
        wbm_mark_dirty(user, WBM_PLOT_CHANGE, landform->parts[i]);
}

static void mark_pad(void *user, const wbm_plot *pad) {
    wbm_dirty_areas *dirty = user;
    wbm_mark_dirty(dirty, WBM_PLOT_CHANGE,
                   wbm_area_grown(pad->area, wbm_pad_reach(dirty->draft->land.landscape.terrain, pad)));
}

static void mark_water(void *user, const wbm_table_entry *entry) {
    wbm_mark_dirty(user, WBM_PLOT_CHANGE, ((const wbm_plot *)entry->object)->area);
}

static void mark_extra_plots(wbm_dirty_areas *dirty, const wbm_landscape *own, const wbm_landscape *other) {
    wbm_visit_extra_pads(own, other, mark_pad, dirty);
    wbm_table_visit_extra(&own->plots->landforms.by_id, &other->plots->landforms.by_id, mark_landform, dirty);
    wbm_table_visit_extra(&own->plots->waters.by_id, &other->plots->waters.by_id, mark_water, dirty);
}

static wbm_status take_plan(const wbm_land_plan *plan, const wbm_landscape *last, wbm_dirty_areas *dirty,
                            wbm_error *error) {
    wbm_landscape *landscape = &dirty->draft->land.landscape;
    if (plan->revision == (last->plots ? last->plots->revision : 0)) return WBM_OK;
    const bool is_same_terrain = last->terrain == plan->terrain;
    WBM_TRY(wbm_plots_lay(plan, is_same_terrain ? last->plots : NULL, &landscape->plots, error));
    wbm_drop(last->plots); /* The last snapshot still holds both. */
    wbm_drop(last->terrain);
    landscape->terrain = wbm_hold(plan->terrain);
    if (!is_same_terrain) return start_over(dirty->draft, dirty, error);
    if (!plan->terrain) return WBM_OK;
    mark_extra_plots(dirty, last, landscape);
    mark_extra_plots(dirty, landscape, last);
    return WBM_OK;
}

void wbm_land_replace_lot_pad(wbm_dirty_areas *dirty, const wbm_plot *old, const wbm_plot *made) {
    wbm_landscape *landscape = &dirty->draft->land.landscape;
    if (old && landscape->terrain) mark_pad(dirty, old);
    if (made) mark_pad(dirty, made);
    wbm_arena_require(dirty->arena, wbm_plot_index_replace(&landscape->lot_pads, old, made));
}

wbm_status wbm_land_commit(const wbm_land_plan *plan, const wbm_snapshot *last, const wbm_road_change *changes,
                           size_t count, wbm_dirty_areas *dirty, wbm_error *error) {
    wbm_snapshot *draft = dirty->draft;
    wbm_land *land = &draft->land;
    WBM_TRY(take_plan(plan, &last->land.landscape, dirty, error));
    for (size_t i = 0; i < count; i++) {
        WBM_TRY(cover_styles(land, changes[i].alignment, dirty, error));
        list_earths(land, &changes[i], dirty->arena);
    }
    land->landscape.gather = wbm_gather_footprints;
    land->landscape.far = wbm_far_source_of(draft);
    land->landscape.user = draft;
    land->landscape.seed = draft->settings.seed;
    if (plan->terrain) land->landscape.memo = wbm_key_memo_create(draft->context->allocator, WBM_REMEMBERED_TILES);
    if (plan->terrain && !land->landscape.memo) return wbm_fail_memory(error);
    wbm_land_fill_palette(land);
    return WBM_OK;
}

wbm_terrain_palette wbm_snapshot_palette(const wbm_snapshot *snapshot) {
    const wbm_terrain *terrain = snapshot->land.landscape.terrain;
    const wbm_tile_palette *palette = &snapshot->land.landscape.palette;
    if (!terrain) return (wbm_terrain_palette){0};
    return (wbm_terrain_palette){terrain->cell, palette->materials, palette->count, terrain->models,
                                 terrain->model_count};
}

size_t wbm_snapshot_water_count(const wbm_snapshot *snapshot) {
    return snapshot->land.landscape.plots ? snapshot->land.landscape.plots->surface_count : 0;
}

const wbm_water_surface *wbm_snapshot_water(const wbm_snapshot *snapshot, size_t index) {
    return index < wbm_snapshot_water_count(snapshot) ? &snapshot->land.landscape.plots->water_list[index]->surface
                                                      : NULL;
}

wbm_vec3 wbm_water_position(const wbm_water_surface *water, size_t corner) {
    return wbm_xz_at(water->outline[corner], water->corners ? water->corners[corner].height : water->level);
}
