/* A commit's work on a draft: the network, then the pieces that show it, the land, and last the props. */
#include "base/map.h"
#include "junction/junction.h"
#include "world/obstacles.h"

#include <string.h>

/* What the commit does to the piece of one binding. */
typedef struct turnover {
    uint64_t id;
    int change;
    wbm_bound_piece *old, *made; /* Both held. */
} turnover;

typedef struct building {
    wbm_snapshot *draft;
    const wbm_road_change *changes;
    size_t change_count;
    const wbm_land_plan *plan;
    wbm_arena arena;
    wbm_map by_id;
    WBM_ARRAY(turnover *) turnovers;
} building;

static turnover *turnover_of(building *work, uint64_t id) {
    turnover *found = wbm_map_get(&work->by_id, id);
    if (found) return found;
    found = WBM_ARENA_NEW(&work->arena, turnover, 1);
    found->id = id;
    WBM_APPEND(&work->arena, &work->turnovers, found);
    wbm_arena_require(&work->arena, wbm_map_put(&work->by_id, work->arena.allocator, id, found));
    return found;
}

typedef struct news {
    building *work;
    const wbm_patch_binding *binding;
    int change;
} news;

static wbm_status take_news(void *user, wbm_error *error) {
    const news *told = user;
    const wbm_snapshot *draft = told->work->draft;
    turnover *piece = turnover_of(told->work, told->binding->id);
    piece->change += told->change;
    if (told->change < 0 || piece->made || wbm_snapshot_bound_piece(draft, piece->id)) return WBM_OK;
    return wbm_piece_bind(draft->context, told->binding, NULL, &piece->made, error);
}

/* A run of its own, since no jump may leave the network's update. */
static wbm_status hear_of_binding(void *user, const wbm_patch_binding *binding, int change, wbm_error *error) {
    building *work = user;
    return wbm_arena_run(&work->arena, take_news, &(news){work, binding, change}, error);
}

static wbm_status show(wbm_snapshot *draft, const wbm_bound_piece *piece, wbm_error *error) {
    if (!wbm_table_add(&draft->bound, draft->context->allocator, piece->binding.id, piece))
        return wbm_fail_memory(error);
    return wbm_snapshot_add_piece(draft, piece, error);
}

static wbm_status hide(wbm_snapshot *draft, const wbm_bound_piece *piece, wbm_error *error) {
    WBM_TRY(wbm_snapshot_remove_piece(draft, piece, error));
    const bool removed = wbm_table_remove(&draft->bound, draft->context->allocator, piece->binding.id, piece);
    return removed ? WBM_OK : wbm_fail_memory(error);
}

static wbm_status turn_over(building *work, wbm_error *error) {
    for (size_t i = 0; i < work->turnovers.count; i++) {
        turnover *piece = work->turnovers.items[i];
        if (piece->change > 0) {
            WBM_TRY(show(work->draft, piece->made, error));
            continue;
        }
        wbm_drop(piece->made);
        piece->made = NULL;
        if (piece->change == 0) continue;
        piece->old = wbm_hold(wbm_snapshot_bound_piece(work->draft, piece->id));
        WBM_TRY(hide(work->draft, piece->old, error));
    }
    return WBM_OK;
}

static bool enlist_if_it_has_props(void *user, void *object) {
    const wbm_bound_piece *piece = object;
    if (piece->patch && piece->patch->placement_count) turnover_of(user, piece->binding.id);
    return true;
}

/* Paves again each piece whose props a changed piece or its own structures are now in the way of, or no longer. */
static wbm_status clear_obstacles(building *work, wbm_error *error) {
    wbm_snapshot *draft = work->draft;
    for (size_t i = 0, changed = work->turnovers.count; i < changed; i++) {
        const turnover *piece = work->turnovers.items[i];
        const wbm_bound_piece *moved = piece->made ? piece->made : piece->old;
        if (moved) wbm_grid_visit(&draft->pieces, moved->located.area, enlist_if_it_has_props, work);
    }
    for (size_t i = 0; i < work->turnovers.count; i++) {
        turnover *piece = work->turnovers.items[i];
        const wbm_bound_piece *shown = wbm_snapshot_bound_piece(draft, piece->id);
        if (!shown) continue;
        const bool *left_out = wbm_find_obstacles(&work->arena, draft, shown);
        const bool is_same = left_out && shown->left_out
                                 ? memcmp(left_out, shown->left_out, shown->patch->placement_count) == 0
                                 : left_out == shown->left_out;
        if (is_same) continue;
        wbm_bound_piece *cleared = NULL;
        WBM_TRY(wbm_piece_bind(draft->context, &shown->binding, left_out, &cleared, error));
        if (!piece->made) piece->old = wbm_hold(shown);
        wbm_drop(piece->made);
        piece->made = cleared;
        WBM_TRY(hide(draft, shown, error));
        WBM_TRY(show(draft, cleared, error));
    }
    return WBM_OK;
}

typedef struct works_news {
    building *work;
    uint64_t binding;
} works_news;

static wbm_status take_works_news(void *user, wbm_error *error) {
    (void)error;
    const works_news *told = user;
    turnover_of(told->work, told->binding);
    return WBM_OK;
}

/* A run of its own, as for the network. */
static wbm_status hear_of_works(void *user, const wbm_bound_piece *piece, wbm_error *error) {
    building *work = user;
    if (!piece->patch->placement_count) return WBM_OK;
    return wbm_arena_run(&work->arena, take_works_news, &(works_news){work, piece->binding.id}, error);
}

static wbm_status build(void *user, wbm_error *error) {
    building *work = user;
    wbm_snapshot *draft = work->draft;
    const wbm_network_edit edit = {.context = draft->context,
                                   .settings = draft->settings,
                                   .changes = work->changes,
                                   .change_count = work->change_count,
                                   .styles = draft->styles ? draft->styles->list.items : NULL,
                                   .style_count = draft->styles ? draft->styles->list.count : 0,
                                   .build_junction = wbm_junction_build,
                                   .create_paint = wbm_paint_profile_create,
                                   .tell = hear_of_binding,
                                   .user = work};
    WBM_TRY(wbm_network_update(&draft->network, &edit, &draft->stats.pieces_built, error));
    WBM_TRY(turn_over(work, error));

    WBM_ARRAY(const wbm_bound_piece *) added = {0}, removed = {0};
    for (size_t i = 0; i < work->turnovers.count; i++) {
        const turnover *piece = work->turnovers.items[i];
        if (piece->made) WBM_APPEND(&work->arena, &added, piece->made);
        if (piece->old) WBM_APPEND(&work->arena, &removed, piece->old);
    }
    const wbm_piece_changes changes = {added.items, removed.items, added.count, removed.count, hear_of_works, work};
    WBM_TRY(wbm_land_commit(draft, work->plan, changes, error));
    return clear_obstacles(work, error);
}

wbm_status wbm_snapshot_build(wbm_snapshot *draft, const wbm_road_change *changes, size_t count,
                              const wbm_land_plan *plan, wbm_error *error) {
    building work = {draft, changes, count, plan, .arena.allocator = draft->context->allocator};
    const wbm_status status = wbm_arena_run(&work.arena, build, &work, error);
    for (size_t i = 0; i < work.turnovers.count; i++) {
        wbm_drop(work.turnovers.items[i]->old);
        wbm_drop(work.turnovers.items[i]->made);
    }
    wbm_map_free(&work.by_id, work.arena.allocator);
    wbm_arena_free(&work.arena);
    return status;
}
