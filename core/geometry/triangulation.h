/* Constrained Delaunay triangulations of points on the vertex grid. Which side of a line a point lies on is decided
 * exactly, in integers, so the triangles always tile the plane, and none is empty or turned over. */
#pragma once

#include "base/arena.h"
#include "base/maths/vector.h"

#define WBM_NO_EDGE UINT32_MAX

/* A point in steps of the vertex grid, within 2^24 of some origin. */
typedef struct wbm_int_point {
    int32_t x, z;
} wbm_int_point;

static inline bool wbm_int_points_equal(wbm_int_point a, wbm_int_point b) { return a.x == b.x && a.z == b.z; }

/* Twice the area: positive where `c` lies to the left of the way from `a` to `b`, seen from above. */
static inline int64_t wbm_orient2d(wbm_int_point a, wbm_int_point b, wbm_int_point c) {
    return (int64_t)(b.z - a.z) * (c.x - a.x) - (int64_t)(b.x - a.x) * (c.z - a.z);
}

static inline wbm_int_point wbm_int_point_at(wbm_xz origin, wbm_xz place) {
    return (wbm_int_point){(int32_t)wbm_nearest_whole((place.x - origin.x) * WBM_GRID_STEPS_PER_METRE),
                           (int32_t)wbm_nearest_whole((place.z - origin.z) * WBM_GRID_STEPS_PER_METRE)};
}

static inline wbm_xz wbm_int_point_place(wbm_xz origin, wbm_int_point point) {
    return (wbm_xz){origin.x + point.x / WBM_GRID_STEPS_PER_METRE, origin.z + point.z / WBM_GRID_STEPS_PER_METRE};
}

/* One side of a triangle, which lies to its left. Those of triangle `t` are 3t, 3t + 1 and 3t + 2. */
typedef struct wbm_half_edge {
    uint32_t from, twin;
    uint32_t tag;    /* The greatest of the fixed edges that run this way along it. */
    int32_t winding; /* How many of those there are, less those that run the other way. */
    bool is_fixed;
} wbm_half_edge;

typedef struct wbm_vertex_pair {
    uint32_t from, to;
} wbm_vertex_pair;

typedef struct wbm_triangulation {
    wbm_arena *arena;
    wbm_int_point *points; /* The given ones, then three far around them. */
    size_t point_count;    /* Of the given ones. */
    uint32_t *vertex_of;   /* For each given point, the one of its equals that the triangles use. */
    uint32_t *leaving;     /* For each of those, an edge that starts there. */
    wbm_half_edge *edges;
    size_t edge_count;
    WBM_ARRAY(uint32_t) unchecked;
    WBM_ARRAY(wbm_vertex_pair) crossed;
} wbm_triangulation;

static inline uint32_t wbm_next_edge(uint32_t edge) { return edge % 3 == 2 ? edge - 2 : edge + 1; }
static inline uint32_t wbm_previous_edge(uint32_t edge) { return edge % 3 == 0 ? edge + 2 : edge - 1; }

wbm_triangulation wbm_triangulate(wbm_arena *arena, const wbm_int_point *points, size_t count);

typedef struct wbm_fixed_edge {
    uint32_t from, to; /* Given points. */
    uint32_t tag;
    int32_t winding; /* 1 for the side of a region on its left, 0 for a crease. */
    bool may_split;  /* At points that lie on it. */
} wbm_fixed_edge;

/* Makes an edge part of the triangulation for good. False if it would cross another such, or split and may not. */
bool wbm_triangulation_fix(wbm_triangulation *mesh, wbm_fixed_edge edge);

/* For each triangle, how many of the regions that the fixed edges enclose it lies in. */
int32_t *wbm_triangulation_depths(const wbm_triangulation *mesh);
