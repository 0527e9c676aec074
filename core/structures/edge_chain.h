/* The outer edges of roads and junctions, as chains that run on from site to site. All of it runs inside
 * wbm_arena_run. */
#pragma once

#include "structures/site.h"

/* A straight length of the edge of a site's ground, no longer than a bay. The ground lies to its left, so the left
 * edges of a road run against its `s`. */
typedef struct wbm_outer_edge {
    const wbm_site *site;
    uint32_t bay;  /* In a junction, one of its rim's. */
    uint32_t part; /* Of a road, 0 on the left and 1 on the right. In a junction, which equal part of the bay. */
    wbm_vec3 ends[2];
    double levels[2]; /* Of the verge there. */
    wbm_xz outward[2];
    int64_t length; /* In millimetres, so that sums are the same from any start. */
} wbm_outer_edge;

/* Edges that follow each other. */
typedef struct wbm_edge_chain {
    WBM_ARRAY(const wbm_outer_edge *) edges;
    size_t first, end; /* The site's own are those from `first` up to `end`. */
    bool stops[2];     /* No edge comes before its first, or after its last. */
} wbm_edge_chain;

typedef WBM_ARRAY(wbm_edge_chain) wbm_edge_chains;

/* Each edge of the site is the own edge of one chain. Chains go on for `reach` metres past those, and round a loop
 * they may hold an edge more than once. */
wbm_edge_chains wbm_site_edge_chains(wbm_arena *arena, const wbm_site_map *map, const wbm_site *site, double reach);

static inline uint32_t wbm_rim_bay_parts(const wbm_bay *bay) { return (uint32_t)ceil(bay->length / WBM_BAY_LENGTH); }
