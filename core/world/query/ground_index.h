/* A piece's ground, sorted into a grid so that a probe tests only a few triangles. The first probe builds it. */
#pragma once

#include "geometry/triangle.h"
#include "world/piece.h"

typedef struct wbm_ground_index wbm_ground_index;

/* What a piece's mesh is like at a point. */
typedef struct wbm_mesh_point {
    uint32_t slot;
    wbm_vec3 normal;     /* The one that shades it. */
    double s, offset, u; /* As a wbm_vertex_place has them; `s` is below 0 if that of any corner is. */
} wbm_mesh_point;

const wbm_ground_index *wbm_ground_index_build(const wbm_bound_piece *piece);

/* Of a road or a junction. NULL when out of memory. Any thread. */
static inline const wbm_ground_index *wbm_ground_index_of(const wbm_bound_piece *piece) {
    const void *index = atomic_load_explicit(&((wbm_bound_piece *)piece)->query_index, memory_order_acquire);
    return index ? index : wbm_ground_index_build(piece);
}

/* The height of the topmost ground at `place` that is not above `ceiling`, or minus infinity. */
double wbm_ground_index_find(const wbm_ground_index *index, wbm_xz place, double ceiling, wbm_mesh_point *point);

/* Weighs three corners. */
__attribute__((always_inline)) static inline wbm_mesh_point wbm_mesh_point_between(uint32_t slot,
                                                                                   const wbm_vec3 normals[3],
                                                                                   const wbm_vertex_place places[3],
                                                                                   const double weights[3]) {
    wbm_vec3 numbers[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) numbers[i] = (wbm_vec3){places[i].s, places[i].offset, places[i].u};
    const wbm_vec3 mean = wbm_weighted(numbers, weights);
    const bool is_off_road = wbm_min(wbm_min(numbers[0].x, numbers[1].x), numbers[2].x) < 0;
    return (wbm_mesh_point){slot, wbm_unit_or(wbm_weighted(normals, weights), WBM_UP),
                            is_off_road ? -1 : wbm_max(mean.x, 0), mean.y, mean.z};
}
