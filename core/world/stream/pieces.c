/* Hands a snapshot's pieces to a host: those of an area, all of them, or those in which two snapshots differ.
 *
 * The last two lend them for as long as the snapshot lives, so they pin their chunks. Two snapshots are compared by
 * the serials of their pieces, in the chunks whose slots they do not share. */
#include "base/error.h"
#include "wayberm/changes.h"
#include "world/chunks/walks.h"
#include "world/snapshot.h"

typedef struct visitor {
    bool (*visit)(void *user, const wbm_piece *piece);
    void *user;
    wbm_area area;
    bool has_stopped;
} visitor;

static wbm_status show(visitor *host, const wbm_bound_piece *piece) {
    host->has_stopped = !host->visit(host->user, &piece->piece);
    return host->has_stopped ? WBM_ERROR_CANCELLED : WBM_OK;
}

/* A chunk has a piece by its colliders too, which may reach past its bounds. */
static wbm_status show_if_within(void *user, const wbm_bound_piece *piece, wbm_error *error) {
    (void)error;
    visitor *host = user;
    return wbm_areas_touch(wbm_area_of(piece->piece.bounds), host->area) ? show(host, piece) : WBM_OK;
}

wbm_status wbm_snapshot_visit_pieces_in(const wbm_snapshot *snapshot, wbm_area area,
                                        bool (*visit)(void *user, const wbm_piece *piece), void *user,
                                        wbm_error *error) {
    if (!(area.x0 <= area.x1 && area.z0 <= area.z1)) return WBM_OK;
    visitor host = {visit, user, area};
    const wbm_status status = wbm_stream_pieces(snapshot, area, show_if_within, &host, error);
    return host.has_stopped ? WBM_OK : status;
}

static wbm_status lend_chunk(void *host, wbm_chunk_slot *slot, const wbm_chunk *chunk, wbm_error *error) {
    wbm_chunk_pin(slot);
    for (size_t i = 0; i < chunk->pieces.count; i++) {
        const wbm_chunk_piece *own = &chunk->pieces.items[i];
        if (!wbm_is_same_chunk(own->home, slot->place)) continue;
        if (!wbm_piece_note_lent(own->piece)) return wbm_fail_memory(error);
        WBM_TRY(show(host, own->piece));
    }
    return WBM_OK;
}

/* Those in the chunks whose slots `other` lacks. Either snapshot may be NULL. */
static wbm_status lend_pieces(const wbm_snapshot *snapshot, const wbm_snapshot *other, visitor host, wbm_error *error) {
    if (!snapshot) return WBM_OK;
    wbm_slot_list slots = {0};
    wbm_status status = WBM_OK;
    for (wbm_chunk_layer layer = 0; status == WBM_OK && layer < WBM_LAYER_COUNT; layer++)
        status = wbm_list_extra_slots(snapshot, other, layer, &slots, error);
    if (status == WBM_OK) status = wbm_stream_chunks(snapshot, slots, lend_chunk, &host, error);
    WBM_ARRAY_FREE(snapshot->context->allocator, &slots);
    return host.has_stopped ? WBM_OK : status;
}

void wbm_snapshot_visit_pieces(const wbm_snapshot *snapshot, bool (*visit)(void *user, const wbm_piece *piece),
                               void *user) {
    wbm_error error;
    if (lend_pieces(snapshot, NULL, (visitor){visit, user}, &error) != WBM_OK)
        wbm_snapshot_log_failure(snapshot, __func__, &error);
}

typedef struct piece_list {
    const wbm_allocator *allocator;
    WBM_ARRAY(const wbm_piece *) pieces;
    bool is_out_of_memory;
} piece_list;

static bool list_piece(void *user, const wbm_piece *piece) {
    piece_list *list = user;
    list->is_out_of_memory = !WBM_PUSH(list->allocator, &list->pieces, piece);
    return !list->is_out_of_memory;
}

static int compare_serials(const void *a, const void *b) {
    return WBM_COMPARE((*(const wbm_piece *const *)a)->serial, (*(const wbm_piece *const *)b)->serial);
}

static void tell_extra(const piece_list *own, const piece_list *other, void (*tell)(void *user, const wbm_piece *piece),
                       void *user) {
    for (size_t i = 0, k = 0; tell && i < own->pieces.count; i++) {
        const wbm_piece *piece = own->pieces.items[i];
        while (k < other->pieces.count && other->pieces.items[k]->serial < piece->serial) k++;
        /* A piece of another context names resources of another registry. */
        if (own->allocator != other->allocator || k == other->pieces.count ||
            other->pieces.items[k]->serial != piece->serial)
            tell(user, piece);
    }
}

wbm_status wbm_snapshot_compare(const wbm_snapshot *before, const wbm_snapshot *after, wbm_piece_listener listener,
                                wbm_error *error) {
    const wbm_snapshot *both[2] = {before, after};
    piece_list lists[2] = {{before ? before->context->allocator : NULL}, {after ? after->context->allocator : NULL}};
    wbm_status status = WBM_OK;
    for (int i = 0; status == WBM_OK && i < 2; i++) {
        status = lend_pieces(both[i], both[!i], (visitor){list_piece, &lists[i]}, error);
        if (lists[i].is_out_of_memory) status = wbm_fail_memory(error);
        wbm_sort((void *)lists[i].pieces.items, lists[i].pieces.count, sizeof(void *), compare_serials);
    }
    if (status == WBM_OK) {
        tell_extra(&lists[0], &lists[1], listener.removed, listener.user);
        tell_extra(&lists[1], &lists[0], listener.added, listener.user);
    }
    for (int i = 0; i < 2; i++) {
        if (both[i]) WBM_ARRAY_FREE(lists[i].allocator, &lists[i].pieces);
    }
    return status;
}

void wbm_snapshot_visit_changes(const wbm_snapshot *before, const wbm_snapshot *after, wbm_piece_listener listener) {
    wbm_error error;
    if (wbm_snapshot_compare(before, after, listener, &error) != WBM_OK)
        wbm_snapshot_log_failure(after ? after : before, __func__, &error);
}
