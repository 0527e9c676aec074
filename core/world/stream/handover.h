/* The pieces that a view's host has, by serial. Each is counted by the cells that show it, in either of the view's
 * trees, so one that an edit leaves alone neither departs nor arrives. */
#pragma once

#include "base/containers/map.h"
#include "world/lod/cell.h"

/* Set the first two fields of a zeroed one. */
typedef struct wbm_handover {
    const wbm_allocator *allocator;
    wbm_view_listener listener;
    wbm_map pieces;
    size_t weight; /* Of all that has arrived since its owner last cleared this. */
} wbm_handover;

/* What it costs a host to take a piece: its vertices, instances and lights. */
static inline size_t wbm_piece_weight(const wbm_bound_piece *piece) {
    return (piece->mesh ? piece->mesh->vertex_count : 0) + piece->piece.instance_count + piece->piece.light_count;
}

static inline bool wbm_handover_has(const wbm_handover *handover, const wbm_bound_piece *piece) {
    return wbm_map_get(&handover->pieces, piece->piece.serial) != NULL;
}

/* Counts one more use of a piece. With the first it arrives, and with the last that is given back it departs. */
wbm_status wbm_handover_take(wbm_handover *handover, const wbm_bound_piece *piece, wbm_view_piece **taken,
                             wbm_error *error);
void wbm_handover_give_back(wbm_handover *handover, wbm_view_piece *piece);
