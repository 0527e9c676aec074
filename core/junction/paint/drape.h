/* Lays paint on a junction's ground, cut along its triangles so that it never dips into them. */
#pragma once

#include "junction/surface/surface.h"

typedef struct wbm_draper {
    const wbm_node_plan *plan;
    wbm_builder *builder;
    WBM_ARRAY(wbm_vec3) corners; /* Three for each triangle. */
    wbm_buckets triangles;
} wbm_draper;

/* Finishes one whose corners are listed. */
wbm_draper wbm_draper_indexed(wbm_draper draper);
/* Over the middle and the collars. */
wbm_draper wbm_draper_of_surface(const wbm_node_plan *plan, const wbm_junction_surface *surface, wbm_builder *builder);
/* Over the islands and the verges too. */
wbm_draper wbm_draper_of_ground(const wbm_node_plan *plan, wbm_builder *builder);

/* `forward` is the way that its texture's top faces. */
void wbm_drape_convex(const wbm_draper *draper, const wbm_slot *slot, const wbm_convex *polygon, wbm_xz forward,
                      unsigned coats);

/* A band between two lines across it, each from its left end to its right. `coats` is how much paint lies beneath. */
void wbm_drape(const wbm_draper *draper, const wbm_slot *slot, const wbm_xz from[2], const wbm_xz to[2],
               unsigned coats);
