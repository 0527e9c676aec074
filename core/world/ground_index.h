/* A piece's ground, sorted into a grid so that a probe tests only a few triangles. The first probe builds it. */
#pragma once

#include "world/piece.h"
#include "world/triangle.h"

typedef struct wbm_ground_index wbm_ground_index;

const wbm_ground_index *wbm_ground_index_build(const wbm_bound_piece *piece);

/* Of a road or a junction. NULL when out of memory. Any thread. */
static inline const wbm_ground_index *wbm_ground_index_of(const wbm_bound_piece *piece) {
    const void *index = atomic_load_explicit(&((wbm_bound_piece *)piece)->query_index, memory_order_acquire);
    return index ? index : wbm_ground_index_build(piece);
}

/* The height of the topmost ground at `place` that is not above `ceiling`, or minus infinity. */
double wbm_ground_index_find(const wbm_ground_index *index, wbm_xz place, double ceiling, wbm_mesh_point *point);
