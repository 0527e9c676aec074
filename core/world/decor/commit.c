/* Keeps a snapshot's decor up to date, in two passes on the workers.
 *
 * The first lays out what was edited, what follows an edited road, and what has read a place where the ground has since
 * come, gone or moved, and the arrows and words before each junction that has changed. The second builds the batch of
 * each piece of ground that is new, or lies under a paint whose layout came out differently. Both are pure functions of
 * the draft, so an edited world equals a fresh one, and both keep the old object where the result is the same, so that
 * a host hears only of real changes. */
#include "base/assert.h"
#include "world/decor/approaches.h"
#include "world/decor/batch.h"
#include "world/snapshot.h"

typedef struct layout_task {
    const wbm_decor_spec *spec;   /* NULL takes it away. */
    const wbm_decor_layout *old;  /* Borrowed from the last snapshot. */
    const wbm_decor_layout *made; /* Held. */
} layout_task;

typedef struct approach_task {
    const wbm_road_node *node;      /* NULL takes it away. */
    const wbm_approach_paint *old;  /* Borrowed from the last snapshot. */
    const wbm_approach_paint *made; /* Held. */
    uint64_t id;
} approach_task;

typedef struct batch_task {
    uint64_t binding;
    const wbm_paint_batch *made; /* Held. */
} batch_task;

typedef struct decor_update {
    wbm_snapshot *draft;
    const wbm_snapshot *last;
    const wbm_decor_plan *plan;
    wbm_arena arena;
    WBM_ARRAY(layout_task) layouts;
    WBM_ARRAY(approach_task) approaches;
    WBM_ARRAY(batch_task) batches;
    wbm_map stale_approaches;             /* A set of nodes' ids. */
    wbm_map stale_layouts, stale_batches; /* Sets of ids. The first leaves out those that the plan has marked. */
} decor_update;

wbm_decor_set wbm_decor_set_copy(const wbm_decor_set *set) {
    return (wbm_decor_set){wbm_table_copy(&set->paints), wbm_table_copy(&set->models), wbm_table_copy(&set->grid),
                           wbm_table_copy(&set->approaches), wbm_table_copy(&set->batches)};
}

void wbm_decor_set_free(wbm_decor_set *set) {
    wbm_table_free(&set->paints);
    wbm_table_free(&set->models);
    wbm_table_free(&set->grid);
    wbm_table_free(&set->approaches);
    wbm_table_free(&set->batches);
}

wbm_area wbm_decor_set_cover(const wbm_decor_set *set, wbm_area area) {
    wbm_table_cursor cursor = {0};
    for (const wbm_table_entry *entry; set->models.count && (entry = wbm_table_next(&set->models, &cursor));)
        area = wbm_area_union(area, ((const wbm_decor_layout *)entry->object)->piece->located.area);
    return area;
}

/* False if the set has it already. */
static bool add_to_set(decor_update *work, wbm_map *set, uint64_t id) {
    if (wbm_map_get(set, id)) return false;
    wbm_arena_require(&work->arena, wbm_map_put(set, work->arena.allocator, id, work));
    return true;
}

static bool mark_layout(void *user, void *object) {
    decor_update *work = user;
    const wbm_decor_layout *layout = object;
    const wbm_decor_entry *entry = layout->spec->id ? wbm_map_get(&work->plan->entries, layout->spec->id) : NULL;
    if (entry && !entry->is_edited && add_to_set(work, &work->stale_layouts, entry->id))
        WBM_APPEND(&work->arena, &work->layouts, (layout_task){layout->spec, layout});
    return true;
}

static void mark_batch(decor_update *work, uint64_t binding) {
    if (add_to_set(work, &work->stale_batches, binding))
        WBM_APPEND(&work->arena, &work->batches, (batch_task){binding});
}

static bool is_no_paint(void *user, void *layout) {
    (void)user;
    return !((const wbm_decor_layout *)layout)->rib_count;
}

/* A piece that was only bound again, for its props, has the same ground. */
static void on_ground_change(void *user, const wbm_table_entry *entry) {
    decor_update *work = user;
    if (wbm_snapshot_bound_piece(work->last, entry->key) && wbm_snapshot_bound_piece(work->draft, entry->key)) return;
    const wbm_area area = wbm_area_of(((const wbm_bound_piece *)entry->object)->mesh->bounds);
    wbm_grid_visit(&work->last->decor.grid, area, mark_layout, work);
    if (!wbm_grid_visit(&work->last->decor.grid, area, is_no_paint, NULL)) mark_batch(work, entry->key);
}

static bool mark_if_model(void *user, void *layout) {
    return !((const wbm_decor_layout *)layout)->piece || mark_layout(user, layout);
}

static void on_land_change(void *user, wbm_area area) {
    const decor_update *work = user;
    wbm_grid_visit(&work->last->decor.grid, area, mark_if_model, user);
}

static void find_stale_layouts(decor_update *work) {
    const wbm_snapshot *last = work->last, *draft = work->draft;
    WBM_ARENA_RESERVE(&work->arena, &work->layouts, work->plan->edited.count);
    for (size_t i = 0; i < work->plan->edited.count; i++) {
        const wbm_decor_entry *entry = work->plan->edited.items[i];
        const wbm_decor_layout *old = wbm_table_get(&last->decor.paints, entry->id);
        WBM_APPEND(&work->arena, &work->layouts,
                   (layout_task){entry->spec, old ? old : wbm_table_get(&last->decor.models, entry->id)});
    }
    if (!last->decor.grid.count) return;
    wbm_table_visit_extra(&last->bound, &draft->bound, on_ground_change, work);
    wbm_table_visit_extra(&draft->bound, &last->bound, on_ground_change, work);
    if (last->decor.models.count) wbm_land_visit_changes(&last->land, &draft->land, on_land_change, work);
}

/* `node` is the draft's with that id, or NULL. */
static void check_approaches(decor_update *work, uint64_t id, const wbm_road_node *node) {
    const wbm_approach_paint *old = wbm_table_get(&work->last->decor.approaches, id);
    const uint64_t key = node ? wbm_approach_paint_key(&work->draft->network, node) : 0;
    if (key != (old ? old->key : 0) && add_to_set(work, &work->stale_approaches, id))
        WBM_APPEND(&work->arena, &work->approaches, (approach_task){key ? node : NULL, old, .id = id});
}

static void on_new_road(void *user, const wbm_table_entry *entry) {
    const wbm_built_road *road = entry->object;
    for (size_t i = 0; i < road->incidences.count; i++)
        check_approaches(user, road->incidences.items[i].node->id, road->incidences.items[i].node);
}

static void on_lost_node(void *user, const wbm_table_entry *entry) {
    decor_update *work = user;
    check_approaches(work, entry->key, wbm_table_get(&work->draft->network.nodes, entry->key));
}

/* A road is replaced whenever one of its links or nodes is. */
static void find_stale_approaches(decor_update *work) {
    const wbm_network *last = &work->last->network, *draft = &work->draft->network;
    wbm_table_visit_extra(&draft->roads, &last->roads, on_new_road, work);
    if (work->last->decor.approaches.count) wbm_table_visit_extra(&last->nodes, &draft->nodes, on_lost_node, work);
}

static wbm_status paint_approaches(void *user, size_t index, wbm_error *error) {
    const decor_update *work = user;
    approach_task *task = &work->approaches.items[index];
    return task->node ? wbm_approach_paint_create(work->draft, task->node, &task->made, error) : WBM_OK;
}

static wbm_status lay_out_one(void *user, size_t index, wbm_error *error) {
    const decor_update *work = user;
    layout_task *task = &work->layouts.items[index];
    return task->spec ? wbm_decor_lay_out(work->draft, task->spec, task->old, &task->made, error) : WBM_OK;
}

typedef struct slab_search {
    decor_update *work;
    wbm_area area;
} slab_search;

static bool mark_if_ground(void *user, void *object) {
    const slab_search *search = user;
    const wbm_bound_piece *piece = object;
    if (piece->patch && wbm_areas_touch(wbm_area_of(piece->mesh->bounds), search->area))
        mark_batch(search->work, piece->binding.id);
    return true;
}

/* Puts a layout, which may be NULL, into the draft or takes it out. */
static wbm_status file_layout(decor_update *work, const wbm_decor_layout *layout, bool adds, wbm_error *error) {
    if (!layout) return WBM_OK;
    wbm_snapshot *draft = work->draft;
    wbm_table *table = layout->piece ? &draft->decor.models : &draft->decor.paints;
    const wbm_allocator *allocator = work->arena.allocator;
    if ((layout->spec->id && !(adds ? wbm_table_add : wbm_table_remove)(table, allocator, layout->spec->id, layout)) ||
        !(adds ? wbm_grid_add : wbm_grid_remove)(&draft->decor.grid, allocator, &layout->located))
        return wbm_fail_memory(error);
    for (size_t i = 0; i + 1 < layout->rib_count; i++) {
        slab_search search = {work, wbm_slab_area(&layout->ribs[i], layout->half_width)};
        wbm_grid_visit(&draft->pieces, search.area, mark_if_ground, &search);
    }
    return layout->piece ? (adds ? wbm_snapshot_add_piece : wbm_snapshot_remove_piece)(draft, layout->piece, error)
                         : WBM_OK;
}

/* Likewise. */
static wbm_status file_approaches(decor_update *work, uint64_t node, const wbm_approach_paint *paint, bool adds,
                                  wbm_error *error) {
    if (!paint) return WBM_OK;
    for (size_t i = 0; i < paint->layouts.count; i++) WBM_TRY(file_layout(work, paint->layouts.items[i], adds, error));
    wbm_table *table = &work->draft->decor.approaches;
    return (adds ? wbm_table_add : wbm_table_remove)(table, work->arena.allocator, node, paint)
               ? WBM_OK
               : wbm_fail_memory(error);
}

static wbm_status update_approaches(decor_update *work, wbm_error *error) {
    find_stale_approaches(work);
    WBM_TRY(wbm_pool_for(work->draft->context->pool, work->approaches.count, paint_approaches, work, error));
    for (size_t i = 0; i < work->approaches.count; i++) {
        const approach_task *task = &work->approaches.items[i];
        WBM_TRY(file_approaches(work, task->id, task->old, false, error));
        WBM_TRY(file_approaches(work, task->id, task->made, true, error));
    }
    return WBM_OK;
}

static wbm_status build_one(void *user, size_t index, wbm_error *error) {
    const decor_update *work = user;
    batch_task *task = &work->batches.items[index];
    const wbm_bound_piece *ground = wbm_snapshot_bound_piece(work->draft, task->binding);
    const wbm_paint_batch *old = wbm_table_get(&work->last->decor.batches, task->binding);
    return ground ? wbm_paint_batch_create(&work->draft->decor.grid, ground, old, &task->made, error) : WBM_OK;
}

static wbm_status file_batch(decor_update *work, batch_task task, wbm_error *error) {
    wbm_table *batches = &work->draft->decor.batches;
    const wbm_paint_batch *old = wbm_table_get(&work->last->decor.batches, task.binding), *made = task.made;
    if (old && !wbm_table_remove(batches, work->arena.allocator, task.binding, old)) return wbm_fail_memory(error);
    if (made && !wbm_table_add(batches, work->arena.allocator, task.binding, made)) return wbm_fail_memory(error);
    if (old && made && old->piece == made->piece) return WBM_OK;
    if (old) WBM_TRY(wbm_snapshot_remove_piece(work->draft, old->piece, error));
    return made ? wbm_snapshot_add_piece(work->draft, made->piece, error) : WBM_OK;
}

static wbm_status run_update(void *user, wbm_error *error) {
    decor_update *work = user;
    wbm_pool *pool = work->draft->context->pool;
    find_stale_layouts(work);
    WBM_TRY(wbm_pool_for(pool, work->layouts.count, lay_out_one, work, error));
    for (size_t i = 0; i < work->layouts.count; i++) {
        const layout_task *task = &work->layouts.items[i];
        if (task->made == task->old) continue;
        WBM_TRY(file_layout(work, task->old, false, error));
        WBM_TRY(file_layout(work, task->made, true, error));
    }
    WBM_ASSERT(work->draft->decor.paints.count + work->draft->decor.models.count == work->plan->entries.count);
    WBM_TRY(update_approaches(work, error));
    WBM_TRY(wbm_pool_for(pool, work->batches.count, build_one, work, error));
    for (size_t i = 0; i < work->batches.count; i++) WBM_TRY(file_batch(work, work->batches.items[i], error));
    return WBM_OK;
}

wbm_status wbm_decor_commit(wbm_snapshot *draft, const wbm_snapshot *last, const wbm_decor_plan *plan,
                            wbm_error *error) {
    decor_update work = {draft, last, plan, {.allocator = draft->context->allocator}};
    const wbm_status status = wbm_arena_run(&work.arena, run_update, &work, error);
    for (size_t i = 0; i < work.layouts.count; i++) wbm_drop(work.layouts.items[i].made);
    for (size_t i = 0; i < work.batches.count; i++) wbm_drop(work.batches.items[i].made);
    for (size_t i = 0; i < work.approaches.count; i++) wbm_drop(work.approaches.items[i].made);
    wbm_map_free(&work.stale_approaches, work.arena.allocator);
    wbm_map_free(&work.stale_layouts, work.arena.allocator);
    wbm_map_free(&work.stale_batches, work.arena.allocator);
    wbm_arena_free(&work.arena);
    return status;
}
