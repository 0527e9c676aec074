#include "world/stream/handover.h"

typedef struct entry {
    wbm_view_piece shown;
    const wbm_bound_piece *piece; /* Held. */
    size_t uses;
} entry;

static void forget(wbm_handover *handover, entry *known) {
    wbm_map_remove(&handover->pieces, known->piece->piece.serial);
    wbm_drop(known->piece);
    wbm_free(handover->allocator, known);
}

wbm_status wbm_handover_take(wbm_handover *handover, const wbm_bound_piece *piece, wbm_view_piece **taken,
                             wbm_error *error) {
    entry *known = wbm_map_get(&handover->pieces, piece->piece.serial);
    if (!known) {
        known = WBM_NEW(handover->allocator, entry);
        if (!known) return wbm_fail_memory(error);
        *known = (entry){{&piece->piece}, wbm_hold(piece)};
        const wbm_view_listener *listener = &handover->listener;
        wbm_error own = {0};
        wbm_status status = wbm_map_put(&handover->pieces, handover->allocator, piece->piece.serial, known)
                                ? WBM_OK
                                : wbm_fail_memory(error);
        /* A host need not expect an error that is NULL. */
        if (status == WBM_OK && listener->arrived)
            status = listener->arrived(listener->user, &known->shown, error ? error : &own);
        if (status != WBM_OK) {
            forget(handover, known);
            return status;
        }
        handover->weight += wbm_piece_weight(piece);
    }
    known->uses++;
    *taken = &known->shown;
    return WBM_OK;
}

void wbm_handover_give_back(wbm_handover *handover, wbm_view_piece *piece) {
    entry *known = (entry *)piece;
    if (--known->uses) return;
    if (handover->listener.departed) handover->listener.departed(handover->listener.user, piece);
    forget(handover, known);
}
