/* A triangulation of a junction's middle under way, shared by its borders and its creases. */
#pragma once

#include "junction/surface/surface.h"

typedef struct wbm_triangulator {
    const wbm_node_plan *plan;
    const wbm_junction_outline *outline;
    const wbm_islands *islands;
    bool is_bare;
    wbm_junction_surface *surface;
    WBM_ARRAY(wbm_vertex_pair) borders; /* With the middle on their left. */
    WBM_ARRAY(wbm_vertex_pair) creases;
    wbm_buckets near_borders;
    wbm_area trouble;
} wbm_triangulator;

/* With no height yet, unless `y` is finite. */
static inline uint32_t wbm_add_surface_vertex(const wbm_triangulator *work, wbm_xz place, double y) {
    WBM_APPEND(work->plan->arena, &work->surface->vertices, wbm_xz_at(place, y));
    return (uint32_t)work->surface->vertices.count - 1;
}

static inline wbm_xz wbm_vertex_xz(const wbm_triangulator *work, uint32_t vertex) {
    return wbm_xz_of(work->surface->vertices.items[vertex]);
}

static inline wbm_xz wbm_slice_point(const wbm_slice *slice, size_t point) {
    return wbm_xz_of(wbm_frame_vertex(&slice->station.frame, slice->points[point]));
}

/* Once it has its borders. */
void wbm_add_creases(wbm_triangulator *work);
