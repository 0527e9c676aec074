/* Brings a draft up to date: the network, then the pieces that show it, the land, and last the props.
 *
 * The network reports each binding of a patch as it comes or goes, and one that an edit left alone may do both. The
 * reports are summed by the binding's id into a net change of -1, 0 or 1, and only the net changes are applied. So a
 * piece that did not change keeps its identity, and the later stages, the renderer and a host see only real changes. */
#include "base/assert.h"
#include "base/map.h"
#include "junction/junction.h"
#include "junction/style/style.h"
#include "world/obstacles.h"

#include <string.h>

/* What the commit does to the piece of one binding. */
typedef struct piece_change {
    uint64_t id;
    int net;                     /* The times that it came, less those that it went. */
    wbm_bound_piece *old, *made; /* Both held. */
} piece_change;

typedef struct commit {
    wbm_snapshot *draft;
    const wbm_road_change *changes;
    size_t change_count;
    const wbm_table *junction_settings;
    const wbm_land_plan *plan;
    wbm_arena arena;
    wbm_map by_id;
    WBM_ARRAY(piece_change *) pieces;
} commit;

static piece_change *change_of(commit *work, uint64_t id) {
    piece_change *found = wbm_map_get(&work->by_id, id);
    if (found) return found;
    found = WBM_ARENA_NEW(&work->arena, piece_change, 1);
    found->id = id;
    WBM_APPEND(&work->arena, &work->pieces, found);
    wbm_arena_require(&work->arena, wbm_map_put(&work->by_id, work->arena.allocator, id, found));
    return found;
}

typedef struct binding_event {
    commit *work;
    const wbm_patch_binding *binding;
    int change;
} binding_event;

static wbm_status record_binding(void *user, wbm_error *error) {
    const binding_event *event = user;
    const wbm_snapshot *draft = event->work->draft;
    piece_change *piece = change_of(event->work, event->binding->id);
    piece->net += event->change;
    if (event->change < 0 || piece->made || wbm_snapshot_bound_piece(draft, piece->id)) return WBM_OK;
    return wbm_piece_bind(draft->context, event->binding, NULL, &piece->made, error);
}

/* A run of its own, since no jump may leave the network's update. */
static wbm_status on_binding_change(void *user, const wbm_patch_binding *binding, int change, wbm_error *error) {
    commit *work = user;
    return wbm_arena_run(&work->arena, record_binding, &(binding_event){work, binding, change}, error);
}

static wbm_status insert_piece(wbm_snapshot *draft, const wbm_bound_piece *piece, wbm_error *error) {
    WBM_ASSERT(!wbm_snapshot_bound_piece(draft, piece->binding.id));
    if (!wbm_table_add(&draft->bound, draft->context->allocator, piece->binding.id, piece))
        return wbm_fail_memory(error);
    return wbm_snapshot_add_piece(draft, piece, error);
}

static wbm_status erase_piece(wbm_snapshot *draft, const wbm_bound_piece *piece, wbm_error *error) {
    WBM_ASSERT(wbm_snapshot_bound_piece(draft, piece->binding.id) == piece);
    WBM_TRY(wbm_snapshot_remove_piece(draft, piece, error));
    const bool removed = wbm_table_remove(&draft->bound, draft->context->allocator, piece->binding.id, piece);
    return removed ? WBM_OK : wbm_fail_memory(error);
}

static wbm_status apply_net_changes(commit *work, wbm_error *error) {
    for (size_t i = 0; i < work->pieces.count; i++) {
        piece_change *piece = work->pieces.items[i];
        WBM_ASSERT(piece->net >= -1 && piece->net <= 1);
        if (piece->net > 0) {
            WBM_ASSERT(piece->made);
            WBM_TRY(insert_piece(work->draft, piece->made, error));
            continue;
        }
        wbm_drop(piece->made);
        piece->made = NULL;
        if (piece->net == 0) continue;
        piece->old = wbm_hold(wbm_snapshot_bound_piece(work->draft, piece->id));
        WBM_ASSERT(piece->old);
        WBM_TRY(erase_piece(work->draft, piece->old, error));
    }
    return WBM_OK;
}

static bool mark_if_it_has_props(void *user, void *object) {
    const wbm_bound_piece *piece = object;
    if (piece->patch && piece->patch->placement_count) change_of(user, piece->binding.id);
    return true;
}

/* Binds a piece again where the set of its obstructed props has changed, through a piece that came or went near it or
 * through its own structures. */
static wbm_status cull_obstructed_props(commit *work, wbm_error *error) {
    wbm_snapshot *draft = work->draft;
    for (size_t i = 0, changed = work->pieces.count; i < changed; i++) {
        const piece_change *piece = work->pieces.items[i];
        const wbm_bound_piece *moved = piece->made ? piece->made : piece->old;
        if (moved) wbm_grid_visit(&draft->pieces, moved->located.area, mark_if_it_has_props, work);
    }
    for (size_t i = 0; i < work->pieces.count; i++) {
        piece_change *piece = work->pieces.items[i];
        const wbm_bound_piece *current = wbm_snapshot_bound_piece(draft, piece->id);
        if (!current) continue;
        const bool *left_out = wbm_find_obstacles(&work->arena, draft, current);
        const bool is_same = left_out && current->left_out
                                 ? memcmp(left_out, current->left_out, current->patch->placement_count) == 0
                                 : left_out == current->left_out;
        if (is_same) continue;
        wbm_bound_piece *culled = NULL;
        WBM_TRY(wbm_piece_bind(draft->context, &current->binding, left_out, &culled, error));
        if (!piece->made) piece->old = wbm_hold(current);
        wbm_drop(piece->made);
        piece->made = culled;
        WBM_TRY(erase_piece(draft, current, error));
        WBM_TRY(insert_piece(draft, culled, error));
    }
    return WBM_OK;
}

typedef struct structure_event {
    commit *work;
    uint64_t binding;
} structure_event;

static wbm_status record_structure(void *user, wbm_error *error) {
    (void)error;
    const structure_event *event = user;
    change_of(event->work, event->binding);
    return WBM_OK;
}

/* A run of its own, as for the network. */
static wbm_status on_structure_change(void *user, const wbm_bound_piece *piece, wbm_error *error) {
    commit *work = user;
    if (!piece->patch->placement_count) return WBM_OK;
    return wbm_arena_run(&work->arena, record_structure, &(structure_event){work, piece->binding.id}, error);
}

static wbm_status build(void *user, wbm_error *error) {
    commit *work = user;
    wbm_snapshot *draft = work->draft;
    const wbm_network_edit edit = {.context = draft->context,
                                   .settings = draft->settings,
                                   .changes = work->changes,
                                   .change_count = work->change_count,
                                   .junction_settings = work->junction_settings,
                                   .build_junction = wbm_junction_build,
                                   .create_plain_style = wbm_plain_style_create,
                                   .tell = on_binding_change,
                                   .user = work};
    WBM_TRY(wbm_network_update(&draft->network, &edit, &draft->stats.pieces_built, error));
    WBM_TRY(apply_net_changes(work, error));

    WBM_ARRAY(const wbm_bound_piece *) added = {0}, removed = {0};
    for (size_t i = 0; i < work->pieces.count; i++) {
        const piece_change *piece = work->pieces.items[i];
        if (piece->made) WBM_APPEND(&work->arena, &added, piece->made);
        if (piece->old) WBM_APPEND(&work->arena, &removed, piece->old);
    }
    const wbm_piece_changes changes = {added.items,   removed.items,       added.count,
                                       removed.count, on_structure_change, work};
    WBM_TRY(wbm_land_commit(draft, work->plan, changes, error));
    return cull_obstructed_props(work, error);
}

wbm_status wbm_snapshot_build(wbm_snapshot *draft, const wbm_road_change *changes, size_t count,
                              const wbm_table *junction_settings, const wbm_land_plan *plan, wbm_error *error) {
    commit work = {draft, changes, count, junction_settings, plan, .arena.allocator = draft->context->allocator};
    const wbm_status status = wbm_arena_run(&work.arena, build, &work, error);
    for (size_t i = 0; i < work.pieces.count; i++) {
        wbm_drop(work.pieces.items[i]->old);
        wbm_drop(work.pieces.items[i]->made);
    }
    wbm_map_free(&work.by_id, work.arena.allocator);
    wbm_arena_free(&work.arena);
    return status;
}
