/* Collects the mesh of a far piece, and cuts it at the border of its cell. All of it lives in its arena. */
#pragma once

#include "base/arena.h"
#include "base/maths/vector.h"
#include "wayberm/resources.h"

/* What some triangles show. */
typedef struct wbm_far_look {
    wbm_material material, blend; /* The second is null where there is only one. */
    wbm_mesh_kind kind;
} wbm_far_look;

typedef struct wbm_far_part {
    wbm_far_look look;
    WBM_ARRAY(uint32_t) indices;
} wbm_far_part;

typedef struct wbm_far_mesh {
    wbm_arena *arena;
    wbm_area cell;
    wbm_vec3 origin;
    WBM_ARRAY(wbm_vertex) vertices;
    WBM_ARRAY(wbm_far_part) parts; /* One for each look. */
    size_t part;                   /* That is being added to. */
} wbm_far_mesh;

/* A vertex that the mesh takes only if a triangle uses it whole. */
typedef struct wbm_far_corner {
    wbm_vec3 position, normal, tangent;
    double uv[2], blend;
    uint32_t number; /* From 1, once it is taken. */
} wbm_far_corner;

wbm_far_mesh wbm_far_mesh_make(wbm_arena *arena, wbm_area cell);

/* Says what the triangles from here on show. */
void wbm_far_mesh_begin(wbm_far_mesh *mesh, wbm_far_look look);

/* Counter-clockwise from outside. In a line of paint, the first two lie across it. */
void wbm_far_mesh_quad(wbm_far_mesh *mesh, wbm_far_corner *a, wbm_far_corner *b, wbm_far_corner *c, wbm_far_corner *d);

/* Gives a count on the mesh, which is null if it has no triangles, and lends the materials of its slots. */
wbm_status wbm_far_mesh_finish(const wbm_far_mesh *mesh, wbm_registry *registry, wbm_mesh *made,
                               const wbm_material **materials, size_t *material_count, wbm_error *error);
