/* A world's life, and its commits. A commit is a transaction: it edits a draft that shares the last snapshot's tables,
 * and publishes the draft by swapping one pointer. After a failure the draft is dropped, so the last snapshot stands
 * and the edits still wait. */
#include "world/world.h"

#include "base/assert.h"
#include "wayberm/junction_style.h"
#include "world/chunks/walks.h"
#include "world/decor/clearings.h"

static wbm_status check_settings(const wbm_world_desc *desc, wbm_error *error) {
    const wbm_area area = desc->area;
    const double numbers[] = {area.x0, area.z0, area.x1, area.z1};
    for (size_t i = 0; i < WBM_COUNT_OF(numbers); i++)
        WBM_TRY(wbm_within(wbm_check_magnitude(numbers[i], WBM_MAX_COORDINATE, "", error), error, "area", i));
    const bool is_default = area.x0 == 0 && area.z0 == 0 && area.x1 == 0 && area.z1 == 0;
    if (!is_default && (area.x0 >= area.x1 || area.z0 >= area.z1)) {
        return wbm_fail(error, WBM_ERROR_INVALID, "area",
                        "must be {x0, z0, x1, z1} with x0 < x1 and z0 < z1, got {%.10g, %.10g, %.10g, %.10g}", area.x0,
                        area.z0, area.x1, area.z1);
    }
    if (desc->latitude.set != desc->longitude.set)
        return wbm_fail(error, WBM_ERROR_INVALID, desc->latitude.set ? "longitude" : "latitude", "is needed too");
    WBM_TRY(wbm_check_range(wbm_or(desc->latitude, 0), -90, 90, "latitude", error));
    WBM_TRY(wbm_check_range(wbm_or(desc->longitude, 0), -180, 180, "longitude", error));
    return wbm_check_range(desc->drive_on, WBM_SIDE_RIGHT, WBM_SIDE_LEFT, "drive_on", error);
}

wbm_status wbm_world_create(wbm_context *context, const wbm_world_desc *desc, wbm_world **world, wbm_error *error) {
    const wbm_world_desc settings = desc ? *desc : (wbm_world_desc){0};
    WBM_TRY(check_settings(&settings, error));
    wbm_world *made = WBM_NEW(context->allocator, wbm_world);
    wbm_snapshot *first = made ? wbm_snapshot_draft(context, NULL) : NULL;
    if (!first || pthread_mutex_init(&made->lock, NULL) != 0) {
        wbm_drop(first);
        wbm_free(context->allocator, made);
        return wbm_fail_memory(error);
    }
    first->settings = settings;
    first->settings.style = NULL; /* A snapshot borrows that from its network. */
    made->style = wbm_hold(settings.style);
    made->context = context;
    made->snapshot = first;
    *world = made;
    return WBM_OK;
}

void wbm_world_destroy(wbm_world *world) {
    if (!world) return;
    wbm_undo_log_free(&world->undo, world->context->allocator);
    wbm_decor_plan_free(&world->decor, world->context);
    wbm_world_free_roads(world);
    wbm_drop(world->snapshot);
    wbm_drop(world->style);
    wbm_table_free(&world->junction_settings);
    wbm_land_plan_free(&world->land);
    pthread_mutex_destroy(&world->lock);
    wbm_free(world->context->allocator, world);
}

wbm_context *wbm_world_context(const wbm_world *world) { return world->context; }
wbm_land_plan *wbm_world_land_plan(wbm_world *world) { return &world->land; }
void wbm_world_land_plan_changed(wbm_world *world) { world->is_edited = true; }

void wbm_world_set_junction_style(wbm_world *world, wbm_junction_style *style) {
    world->is_edited |= style != world->style;
    wbm_hold(style);
    wbm_drop(world->style);
    world->style = style;
}

static wbm_status plan_draft(wbm_world *world, wbm_snapshot *draft, const wbm_snapshot *last, wbm_error *error) {
    draft->settings.style = world->style;
    draft->map = world->map;
    wbm_mark_cleared_roads(world, last);
    WBM_TRY(wbm_world_solve_alignments(world, error));
    wbm_road_change *changes = wbm_alloc(world->context->allocator, world->edited.count, sizeof *changes);
    if (!changes) return wbm_fail_memory(error);
    for (size_t i = 0; i < world->edited.count; i++) {
        const wbm_road_entry *road = world->edited.items[i];
        changes[i] = (wbm_road_change){road->id, road->identity, road->alignment};
        wbm_decor_plan_mark_all(&world->decor, road->decor);
    }
    const wbm_world_edit edit = {changes, world->edited.count, &world->junction_settings, &world->land, &world->decor};
    const wbm_status status = wbm_snapshot_plan(draft, last, &edit, error);
    wbm_free(world->context->allocator, changes);
    return status;
}

/* Parts that stand only on bridges or in tunnels move no ground. So the roads that have any are built in a first draft,
 * to find where those lie. If that is news, a second is made with them, which finds most patches still in the cache. */
static wbm_status plan_drafts(wbm_world *world, wbm_snapshot **draft, wbm_error *error) {
    bool has_changed = false;
    WBM_TRY(plan_draft(world, *draft, world->snapshot, error));
    WBM_TRY(wbm_world_note_structures(world, *draft, &has_changed, error));
    if (!has_changed) return WBM_OK;
    wbm_snapshot *first = *draft;
    *draft = wbm_snapshot_draft(world->context, first);
    const wbm_status status = *draft ? plan_draft(world, *draft, first, error) : wbm_fail_memory(error);
    wbm_drop(first);
    return status;
}

static wbm_status commit_edits(wbm_world *world, wbm_error *error) {
    wbm_snapshot *last = world->snapshot, *draft = wbm_snapshot_draft(world->context, last);
    if (!draft) return wbm_fail_memory(error);
    const double start = wbm_clock_now();
    const wbm_status status = plan_drafts(world, &draft, error);
    if (status != WBM_OK) {
        wbm_drop(draft);
        return status;
    }
    draft->commit_seconds += wbm_clock_now() - start;
    pthread_mutex_lock(&world->lock);
    world->snapshot = draft;
    pthread_mutex_unlock(&world->lock);
    wbm_drop(last);
    wbm_world_forget_edits(world);
    wbm_decor_plan_forget_edits(&world->decor, world->context);
    world->is_edited = false;
    return WBM_OK;
}

wbm_status wbm_world_commit(wbm_world *world, wbm_snapshot **snapshot, wbm_error *error) {
    if (world->is_edited) WBM_TRY(commit_edits(world, error));
    if (snapshot) *snapshot = world->snapshot;
    return WBM_OK;
}

wbm_snapshot *wbm_world_acquire(wbm_world *world) {
    pthread_mutex_lock(&world->lock);
    wbm_snapshot *snapshot = wbm_hold(world->snapshot);
    pthread_mutex_unlock(&world->lock);
    return snapshot;
}

typedef struct chunk_wait {
    const wbm_snapshot *snapshot;
    wbm_area area;
} chunk_wait;

/* An outdated chunk keeps what has been removed alive, wherever it lies. */
static wbm_status wait_for_chunk(void *user, wbm_chunk_slot *slot, wbm_error *error) {
    const chunk_wait *work = user;
    if (!wbm_areas_touch(wbm_chunk_area(slot->place), work->area) && !wbm_chunk_is_outdated(slot)) return WBM_OK;
    const wbm_chunk_summary *summary = NULL;
    return wbm_chunk_summarise(work->snapshot, slot, &summary, error);
}

wbm_status wbm_world_wait(wbm_world *world, wbm_error *error) {
    WBM_TRY(wbm_world_commit(world, NULL, error));
    WBM_TRY(wbm_land_wait(world->snapshot, error));
    WBM_TRY(wbm_for_all_slots(world->snapshot, wait_for_chunk,
                              &(chunk_wait){world->snapshot, wbm_snapshot_area(world->snapshot)}, error));
    wbm_registry_sweep(world->context->registry);
    return WBM_OK;
}
