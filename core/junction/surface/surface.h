/* A junction's surface: the one sheet of carriageway between its kerbs, mouths and islands. */
#pragma once

#include "junction/surface/islands.h"

#define WBM_NO_VERTEX UINT32_MAX

/* A triangle of the middle or of a collar, and the edge of a ribbon's ground that lends it its look. */
typedef struct wbm_surface_triangle {
    uint32_t corners[3];
    const wbm_ribbon *ribbon;
    const wbm_slice *slice;
    size_t edge;
} wbm_surface_triangle;

typedef struct wbm_junction_surface {
    WBM_ARRAY(wbm_vec3) vertices;
    WBM_ARRAY(wbm_surface_triangle) triangles;
    const wbm_vec3 *normals;   /* Once it is complete. */
    uint32_t *kerb_starts;     /* For each kerb, the first of the row of vertices that its points have. */
    uint32_t **mouth_vertices; /* For each open mouth, the vertex of each of the carriageway's points. */
    size_t index_count;        /* Once it is emitted: it has so many of the builder's first indices. */
} wbm_junction_surface;

typedef enum wbm_surface_detail {
    WBM_SURFACE_CREASED, /* Crowns, and the lines where materials change, are edges of it. */
    WBM_SURFACE_BARE,    /* It has no vertex that its borders do not need. */
} wbm_surface_detail;

/* Triangulates the middle. False if borders cross or enclose nothing, and then `*trouble` is where they cross. */
bool wbm_surface_triangulate(const wbm_node_plan *plan, const wbm_junction_outline *outline, const wbm_islands *islands,
                             wbm_surface_detail detail, wbm_junction_surface *surface, wbm_area *trouble);

/* Gives each triangle of the middle the look of one road, and adds the collars. */
void wbm_surface_complete(const wbm_node_plan *plan, const wbm_junction_outline *outline, const wbm_islands *islands,
                          wbm_junction_surface *surface);

/* For each vertex, weighted by area. Walls are left out, and the builder shades those flat. */
const wbm_vec3 *wbm_surface_normals(wbm_arena *arena, const wbm_junction_surface *surface);

/* Writes a complete surface into the patch. */
void wbm_surface_emit(const wbm_node_plan *plan, const wbm_junction_surface *surface, wbm_builder *builder);
