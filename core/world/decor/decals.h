/* The decals of one piece of ground: all the paint that lands on it, draped, while one thread works on them. */
#pragma once

#include "geometry/drape.h"
#include "world/decor/layout.h"
#include "world/decor/triangle_runs.h"

#define WBM_RECENT_VERTICES 512

/* One paint's share. */
typedef struct wbm_decal {
    const wbm_decor_layout *paint;
    uint32_t first_vertex, vertex_count, first_index, index_count;
    size_t first_slab, end_slab; /* Those that landed lie within these. */
    wbm_area bounds;             /* Of those slabs. */
    double area;                 /* Square metres of its strip. */
    uint32_t layer;              /* 1, or one more than the highest of the earlier decals that it overlaps. */
} wbm_decal;

/* A triangle that a slab may land on. */
typedef struct wbm_receiver {
    wbm_area bounds; /* Along the slab and across it. */
    wbm_ground_triangle triangle;
    wbm_vertex vertex; /* With the normal and the tangent of paint on it. */
    bool is_steep;     /* It takes no paint, though what falls on it has not missed the road. */
    double lift;       /* Straight up. */
} wbm_receiver;

typedef struct wbm_decals {
    wbm_arena *arena;
    wbm_vec3 origin; /* The ground's mesh's, which all positions count from. */
    wbm_area bounds; /* Of the ground, in the world. */
    const wbm_mesh_data *mesh;
    const wbm_triangle_runs *ground;
    WBM_ARRAY(wbm_receiver) receivers; /* Of the slab in hand. */
    WBM_ARRAY(wbm_decal) list;         /* In the order of adding. */
    WBM_ARRAY(wbm_vertex) vertices;
    WBM_ARRAY(uint32_t) indices;          /* Each counts from its decal's first vertex. */
    uint32_t recent[WBM_RECENT_VERTICES]; /* By a hash of its place, the last vertex that was added, counting from 1. */
} wbm_decals;

/* With none yet. */
wbm_decals wbm_decals_make(wbm_arena *arena, const wbm_bound_piece *ground);

/* Adds a decal, at the height of the first layer, unless none of the paint lands. */
void wbm_decals_add(wbm_decals *decals, const wbm_decor_layout *paint);

/* Works out each one's layer. */
void wbm_decals_stack(wbm_decals *decals);
