/* Brings a draft's plan up to date: the network, the land, the lots and the decor. Each marks where it has changed, and
 * the chunks there get new slots. No mesh is built. */
#include "junction/junction.h"
#include "junction/style/style.h"
#include "lanes/routing/search_graph.h"
#include "world/chunks/invalidation.h"
#include "world/snapshot.h"

typedef struct commit {
    const wbm_snapshot *last;
    const wbm_world_edit *edit;
    wbm_dirty_areas dirty;
    bool is_out_of_memory;
} commit;

typedef struct road_change {
    wbm_dirty_areas *dirty;
    wbm_area area;
} road_change;

static wbm_status mark_road(void *user, wbm_error *error) {
    (void)error;
    const road_change *change = user;
    wbm_mark_dirty(change->dirty, WBM_ROAD_CHANGE, change->area);
    return WBM_OK;
}

/* A run of its own, since no jump may leave the network's update. */
static void on_road_change(void *user, wbm_area area) {
    commit *work = user;
    work->is_out_of_memory |=
        wbm_arena_run(work->dirty.arena, mark_road, &(road_change){&work->dirty, area}, NULL) != WBM_OK;
}

static wbm_status update(void *user, wbm_error *error) {
    commit *work = user;
    const wbm_world_edit *edit = work->edit;
    wbm_snapshot *draft = work->dirty.draft;
    const wbm_network_edit roads = {
        .world = {draft->context, draft->settings, wbm_junction_build, &draft->built->patches},
        .changes = edit->roads,
        .change_count = edit->road_count,
        .junction_settings = edit->junction_settings,
        .create_plain_style = wbm_plain_style_create,
        .tell = on_road_change,
        .user = work};
    WBM_TRY(wbm_network_update(&draft->network, &roads, error));
    if (work->is_out_of_memory) return wbm_fail_memory(error);
    WBM_TRY(wbm_land_commit(edit->land, work->last, edit->roads, edit->road_count, &work->dirty, error));
    WBM_TRY(wbm_lots_commit(edit->decor, edit->land, work->last, &work->dirty, error));
    wbm_decor_commit(edit->decor, &work->dirty);
    return wbm_renew_chunks(&work->dirty, work->last, error);
}

wbm_status wbm_snapshot_plan(wbm_snapshot *draft, const wbm_snapshot *last, const wbm_world_edit *edit,
                             wbm_error *error) {
    wbm_arena arena = {draft->context->allocator};
    commit work = {last, edit, {draft, &arena}};
    const wbm_status status = wbm_arena_run(&arena, update, &work, error);
    wbm_dirty_areas_free(&work.dirty);
    wbm_arena_free(&arena);
    if (status == WBM_OK) wbm_search_graphs_hand_on(&last->network, &draft->network);
    return status;
}
