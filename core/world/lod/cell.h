/* What a square of the ground shows at one level of detail. Counted, and never changes. */
#pragma once

#include "wayberm/road_view.h"
#include "world/far/far.h"
#include "world/lod/coarse_piece.h"
#include "world/snapshot.h"

#define WBM_EVERYWHERE ((wbm_area){-INFINITY, -INFINITY, INFINITY, INFINITY})

/* In a large world, the cells from this level on are made from the plan alone. */
enum { WBM_FIRST_FAR_LEVEL = 2 };

typedef struct wbm_cell_piece {
    const wbm_bound_piece *piece;
    const void *holder; /* Counted: the piece, or what keeps it in a cache. */
    /* 0 for a piece that is always shown. Otherwise that depends on the far level's cell on this side of the parent's:
     * 1 across its nearest edge in x, 2 across that in z, and 3 across their corner. */
    unsigned side;
    bool is_for_far; /* It is shown while that cell is. If not, it is shown while that is not. */
} wbm_cell_piece;

typedef struct wbm_cell {
    wbm_counted counted;
    const wbm_allocator *allocator;
    wbm_weak_map *cache;
    uint64_t key;
    wbm_bounds bounds; /* Of its pieces. */
    bool has_sides;    /* Some piece has one. */
    WBM_ARRAY(wbm_cell_piece) pieces;
} wbm_cell;

static inline bool wbm_is_far_level(const wbm_snapshot *snapshot, int level) {
    return level >= WBM_FIRST_FAR_LEVEL && wbm_snapshot_is_large(snapshot);
}

/* The far level's cell on a side of one of the level below. */
static inline wbm_tile_place wbm_cell_beside(wbm_tile_place place, unsigned side) {
    const int32_t i = place.i + (side & 1 ? (place.i & 1) * 2 - 1 : 0),
                  j = place.j + (side & 2 ? (place.j & 1) * 2 - 1 : 0);
    return (wbm_tile_place){place.level + 1, (i - (i & 1)) / 2, (j - (j & 1)) / 2};
}

/* Finds the living cell with the same content, or makes it. The caller owes a drop. It is NULL where nothing is near.
 * `cancelled` may be NULL. Any thread. */
wbm_status wbm_cell_get(const wbm_snapshot *snapshot, wbm_tile_place place, const atomic_bool *cancelled,
                        const wbm_cell **cell, wbm_error *error);

/* The piece that stands for a chunk's, at a level from 1. It takes the props that stand in `props`. */
wbm_status wbm_coarsen_chunk(const wbm_snapshot *snapshot, int32_t i, int32_t j, int level, wbm_area props,
                             const wbm_coarse_piece **made, wbm_error *error);
