/* Keeps a snapshot's sites and works up to date. An edit surveys the pieces that it changed, plans those near them
 * again, and builds only where a plan came out differently. */
#include "world/land/sites.h"
#include "base/assert.h"
#include "base/error.h"
#include "base/map.h"
#include "structures/builder.h"
#include "structures/wall.h"
#include "world/snapshot.h"

/* One piece whose works may change. */
typedef struct task {
    const wbm_bound_piece *piece;
    const wbm_site *site;        /* Held. NULL until it is surveyed. */
    const wbm_placed_works *old; /* Borrowed from the draft. */
    wbm_placed_works *made;      /* Held. NULL where the old will do. */
} task;

typedef struct update {
    wbm_snapshot *draft;
    wbm_land *land;
    const wbm_plots *earlier;
    wbm_piece_changes changes;
    wbm_arena arena;
    WBM_ARRAY(task) tasks;
    wbm_map queued; /* By the serial of the piece. */
    WBM_ARRAY(wbm_area) changed;
    WBM_ARRAY(wbm_area) replotted; /* Where a pad or a water has come or gone. */
    WBM_ARRAY(const wbm_placed_works *) found;
} update;

static void destroy_placement(void *object) {
    wbm_placed_works *dead = object;
    const wbm_allocator *allocator = dead->piece->context->allocator;
    wbm_drop(dead->structures);
    wbm_drop(dead->works);
    wbm_drop(dead->site);
    wbm_drop(dead->piece);
    wbm_free(allocator, dead);
}

static const wbm_placed_works *placement_on(const wbm_land *land, const wbm_bound_piece *piece) {
    const wbm_table_run run = wbm_table_find(&land->placements, piece->patch->key);
    for (size_t i = 0; i < run.count; i++) {
        if (((const wbm_placed_works *)run.entries[i].object)->piece->binding.id == piece->binding.id)
            return run.entries[i].object;
    }
    return NULL;
}

const wbm_works *wbm_works_on(const wbm_land *land, const wbm_bound_piece *piece) {
    const wbm_placed_works *found = placement_on(land, piece);
    return found ? found->works : NULL;
}

const wbm_bound_piece *wbm_structures_of(const wbm_land *land, const wbm_footprint *footprint) {
    const wbm_works *works = (const wbm_works *)footprint;
    const wbm_table_run run = wbm_table_find(&land->placements, works->site->patch->key);
    for (size_t i = 0; i < run.count; i++) {
        const wbm_placed_works *placed = run.entries[i].object;
        if (placed->works == works) return placed->structures;
    }
    return NULL;
}

static wbm_status notify(const update *work, const wbm_placed_works *changed, wbm_error *error) {
    if (changed->works->is_grounded) return WBM_OK;
    return work->changes.tell(work->changes.user, changed->piece, error);
}

static void add_task(update *work, const wbm_bound_piece *piece, const wbm_placed_works *old) {
    if (wbm_map_get(&work->queued, piece->piece.serial)) return;
    wbm_arena_require(&work->arena, wbm_map_put(&work->queued, work->arena.allocator, piece->piece.serial, work));
    WBM_ARENA_RESERVE(&work->arena, &work->tasks, 1);
    work->tasks.items[work->tasks.count++] = (task){piece, old ? wbm_hold(old->site) : NULL, old};
}

static wbm_status add_placement(update *work, const wbm_placed_works *made, wbm_error *error) {
    wbm_land *land = work->land;
    WBM_TRY(notify(work, made, error));
    land->tunnel_count += made->works->footprint.has_tunnel;
    if (!wbm_table_add(&land->placements, work->arena.allocator, made->piece->patch->key, made) ||
        !wbm_grid_add(&land->landscape.footprints, work->arena.allocator, &made->works->footprint.located)) {
        return wbm_fail_memory(error);
    }
    if (made->site->earth && !wbm_table_add(&land->own_earths, work->arena.allocator, made->piece->patch->key, made))
        return wbm_fail_memory(error);
    return made->structures ? wbm_snapshot_add_piece(work->draft, made->structures, error) : WBM_OK;
}

static wbm_status remove_placement(update *work, const wbm_placed_works *old, wbm_error *error) {
    wbm_land *land = work->land;
    WBM_TRY(notify(work, old, error));
    WBM_ASSERT(land->tunnel_count >= old->works->footprint.has_tunnel);
    land->tunnel_count -= old->works->footprint.has_tunnel;
    if (old->structures) WBM_TRY(wbm_snapshot_remove_piece(work->draft, old->structures, error));
    const bool removed =
        wbm_grid_remove(&land->landscape.footprints, work->arena.allocator, &old->works->footprint.located) &&
        wbm_table_remove(&land->placements, work->arena.allocator, old->piece->patch->key, old) &&
        (!old->site->earth || wbm_table_remove(&land->own_earths, work->arena.allocator, old->piece->patch->key, old));
    return removed ? WBM_OK : wbm_fail_memory(error);
}

static wbm_status clear_site(update *work, const wbm_placed_works *old, wbm_error *error) {
    if (!old) return WBM_OK;
    WBM_APPEND(&work->arena, &work->changed, old->site->located.area);
    if (!wbm_grid_remove(&work->land->sites, work->arena.allocator, &old->site->located)) return wbm_fail_memory(error);
    return remove_placement(work, old, error);
}

/* Pieces that are alike share a site, and are then found more than once. */
static bool find_placements(void *user, void *site) {
    update *work = user;
    const wbm_table_run run = wbm_table_find(&work->land->placements, ((const wbm_site *)site)->patch->key);
    for (size_t i = 0; i < run.count; i++) WBM_APPEND(&work->arena, &work->found, run.entries[i].object);
    return true;
}

/* The placements on the sites that touch an area. */
static void search(update *work, wbm_area area) {
    work->found.count = 0;
    wbm_grid_visit(&work->land->sites, area, find_placements, work);
}

static wbm_status survey_again(update *work, wbm_area area, wbm_error *error) {
    const size_t first = work->tasks.count;
    /* Walls read the ground beyond their sites. */
    if (work->land->wall_reach > 0) WBM_APPEND(&work->arena, &work->changed, area);
    search(work, area);
    for (size_t i = 0; i < work->found.count; i++) add_task(work, work->found.items[i]->piece, NULL);
    for (size_t i = first; i < work->tasks.count; i++)
        WBM_TRY(clear_site(work, placement_on(work->land, work->tasks.items[i].piece), error));
    return WBM_OK;
}

static void note_pad(void *user, const wbm_table_entry *entry) {
    update *work = user;
    const wbm_plot *pad = entry->object;
    WBM_APPEND(&work->arena, &work->replotted,
               wbm_area_grown(pad->area, wbm_pad_reach(work->land->landscape.terrain, pad)));
}

static void note_water(void *user, const wbm_table_entry *entry) {
    update *work = user;
    WBM_APPEND(&work->arena, &work->replotted, ((const wbm_plot *)entry->object)->area);
}

static wbm_status start_over(update *work, wbm_error *error) {
    wbm_land *land = work->land;
    wbm_table_cursor cursor = {0};
    for (const wbm_table_entry *entry; (entry = wbm_table_next(&land->placements, &cursor));) {
        const wbm_placed_works *old = entry->object;
        WBM_TRY(notify(work, old, error));
        if (old->structures) WBM_TRY(wbm_snapshot_remove_piece(work->draft, old->structures, error));
    }
    wbm_table_free(&land->placements);
    wbm_table_free(&land->sites);
    wbm_table_free(&land->landscape.footprints);
    wbm_table_free(&land->own_earths);
    land->tunnel_count = 0;
    land->plan_reach = land->wall_reach = 0;
    cursor = (wbm_table_cursor){0};
    for (const wbm_table_entry *entry;
         land->landscape.terrain && (entry = wbm_table_next(&work->draft->bound, &cursor));)
        add_task(work, entry->object, NULL);
    return WBM_OK;
}

static wbm_status follow_changes(update *work, wbm_error *error) {
    const wbm_plots *both[2] = {work->earlier, work->land->landscape.plots};
    for (size_t i = 0; i < work->changes.removed_count; i++)
        WBM_TRY(clear_site(work, placement_on(work->land, work->changes.removed[i]), error));
    for (size_t i = 0; i < work->changes.added_count; i++) add_task(work, work->changes.added[i], NULL);
    for (int i = 0; i < 2; i++) {
        wbm_table_visit_extra(&both[i]->pads.by_id, &both[!i]->pads.by_id, note_pad, work);
        wbm_table_visit_extra(&both[i]->waters.by_id, &both[!i]->waters.by_id, note_water, work);
    }
    for (size_t i = 0; i < work->replotted.count; i++) WBM_TRY(survey_again(work, work->replotted.items[i], error));
    return WBM_OK;
}

static wbm_status survey_one(void *user, size_t index, wbm_error *error) {
    update *work = user;
    task *job = &work->tasks.items[index];
    return wbm_site_survey(&work->land->landscape, job->piece->patch, job->piece->binding.style, &job->site, error);
}

static void add_neighbour_tasks(update *work) {
    const double reach = work->land->plan_reach + work->land->wall_reach;
    for (size_t i = 0, changed = work->changed.count; i < work->changed.count; i++) {
        const wbm_area area = work->changed.items[i];
        search(work, wbm_area_grown(area, reach));
        for (size_t k = 0; k < work->found.count; k++) {
            const wbm_site *site = work->found.items[k]->site;
            add_task(work, work->found.items[k]->piece, work->found.items[k]);
            /* A junction that is carried in another way takes all its arms along. */
            if (i < changed && site->is_junction && wbm_areas_touch(site->located.area, area))
                WBM_APPEND(&work->arena, &work->changed, site->located.area);
        }
    }
}

static wbm_material material_or(wbm_material given, wbm_material fallback) { return given.id ? given : fallback; }

static void choose_materials(const wbm_terrain *terrain, const wbm_road_style *style,
                             wbm_material materials[WBM_SLOT_COUNT]) {
    wbm_road_style_desc keys = terrain->style->desc;
    if (style) wbm_road_style_overlay(&keys, &style->desc);
    materials[WBM_SLOT_EARTH] = material_or(keys.earthworks.material, terrain->materials[terrain->layer_count]);
    materials[WBM_SLOT_BRIDGE] = material_or(keys.bridge.material, terrain->concrete);
    materials[WBM_SLOT_LINING] = material_or(keys.tunnel.material, terrain->concrete);
    materials[WBM_SLOT_PORTAL] = material_or(keys.tunnel.portal_material, materials[WBM_SLOT_LINING]);
    materials[WBM_SLOT_LAMP] = style && style->lamp.id ? style->lamp : material_or(terrain->style->lamp, terrain->lamp);
    materials[WBM_SLOT_BACKFILL] = materials[WBM_SLOT_EARTH];
    materials[WBM_SLOT_WALL] = material_or(keys.earthworks.wall.material, terrain->concrete);
}

/* The piece that shows the structures of a road's piece. NULL if there are none. */
static wbm_status show_works(const wbm_terrain *terrain, const wbm_works *works, const wbm_bound_piece *bound,
                             wbm_bound_piece **piece, wbm_error *error) {
    *piece = NULL;
    if (!works->mesh.id) return WBM_OK;
    const wbm_piece *road = &bound->piece;
    wbm_material materials[WBM_SLOT_COUNT];
    choose_materials(terrain, bound->binding.style, materials);
    const wbm_piece shown = {.name = road->name,
                             .road = road->road,
                             .junction = road->junction,
                             .mesh = works->mesh,
                             .materials = materials,
                             .material_count = WBM_SLOT_COUNT,
                             .lights = works->lights,
                             .light_count = works->light_count};
    return wbm_piece_create(terrain->context, &shown, piece, error);
}

static wbm_status build_one(void *user, size_t index, wbm_error *error) {
    update *work = user;
    task *job = &work->tasks.items[index];
    const wbm_works *works = NULL;
    if (!job->site) return WBM_OK;
    WBM_TRY(wbm_site_works(&(wbm_site_map){&work->land->landscape, &work->land->sites}, job->site, &works, error));
    const bool is_same = job->old && job->old->works->key == works->key;
    job->made = is_same ? NULL : WBM_NEW(work->arena.allocator, wbm_placed_works);
    if (!job->made) {
        wbm_drop(works);
        return is_same ? WBM_OK : wbm_fail_memory(error);
    }
    *job->made = (wbm_placed_works){.piece = wbm_hold(job->piece), wbm_hold(job->site), works};
    wbm_counted_init(&job->made->counted, destroy_placement);
    return show_works(work->land->landscape.terrain, works, job->piece, &job->made->structures, error);
}

static wbm_status run_update(void *user, wbm_error *error) {
    update *work = user;
    wbm_pool *pool = work->draft->context->pool;
    WBM_TRY(work->earlier && work->land->landscape.terrain ? follow_changes(work, error) : start_over(work, error));
    WBM_TRY(wbm_pool_for(pool, work->tasks.count, survey_one, work, error));
    for (size_t i = 0; i < work->tasks.count; i++) {
        const wbm_site *site = work->tasks.items[i].site;
        if (!site) continue;
        work->land->plan_reach = wbm_max(work->land->plan_reach, wbm_site_plan_reach(site->design));
        work->land->wall_reach = wbm_max(work->land->wall_reach, wbm_wall_reach(site->design));
        if (!wbm_grid_add(&work->land->sites, work->arena.allocator, &site->located)) return wbm_fail_memory(error);
        WBM_APPEND(&work->arena, &work->changed, site->located.area);
    }
    if (work->land->placements.count) add_neighbour_tasks(work);
    WBM_TRY(wbm_pool_for(pool, work->tasks.count, build_one, work, error));
    for (size_t i = 0; i < work->tasks.count; i++) {
        const task *job = &work->tasks.items[i];
        if (job->made && job->old) WBM_TRY(remove_placement(work, job->old, error));
        if (job->made) WBM_TRY(add_placement(work, job->made, error));
    }
    return WBM_OK;
}

wbm_status wbm_sites_update(wbm_snapshot *draft, const wbm_plots *earlier, wbm_piece_changes changes,
                            wbm_error *error) {
    update work = {draft, &draft->land, earlier, changes, {draft->context->allocator}};
    const wbm_status status = wbm_arena_run(&work.arena, run_update, &work, error);
    for (size_t i = 0; i < work.tasks.count; i++) {
        wbm_drop(work.tasks.items[i].made);
        wbm_drop(work.tasks.items[i].site);
    }
    wbm_map_free(&work.queued, work.arena.allocator);
    wbm_arena_free(&work.arena);
    return status;
}
