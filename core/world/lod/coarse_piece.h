/* One piece that stands for several, far off. */
#pragma once

#include "base/weak.h"
#include "world/lod/coarse_mesh.h"

/* Its entry in the context's cache, where it is found while someone holds this. Counted, and never changes. */
typedef struct wbm_coarse_piece {
    wbm_counted counted;
    const wbm_allocator *allocator;
    wbm_weak_map *cache;
    uint64_t key;
    const wbm_bound_piece *piece; /* NULL if nothing is left. */
} wbm_coarse_piece;

typedef struct wbm_coarsening {
    wbm_piece_list pieces;     /* By rising serial. */
    wbm_piece_list neighbours; /* Others, which the mesh must still meet. Likewise. */
    int level;                 /* From 1. */
    bool has_mesh;
    wbm_area props; /* It takes the instances and lights that stand here, the east and south edges aside. */
} wbm_coarsening;

/* Finds the living piece that was made from the same, or makes it. The caller owes a drop. Any thread. */
wbm_status wbm_coarse_piece_get(wbm_context *context, const wbm_coarsening *from, const wbm_coarse_piece **piece,
                                wbm_error *error);
