/* What lies near a place on a polyline, across the ground and along the ways. */
#pragma once

#include "io/osm/graph.h"

/* The nearest place on a stretch of another polyline, or on one that the same has turned back to. */
typedef struct wbm_osm_neighbour {
    size_t segment; /* Its first sample. */
    double share;
    double distance;
    wbm_xz towards;   /* The direction in which it lies. */
    double cosine;    /* Of the angle between the two. */
    int side, facing; /* On which side it lies (1 is the right), and which of its own sides faces back. */
} wbm_osm_neighbour;

/* More than these are left out. */
typedef struct wbm_osm_neighbours {
    wbm_osm_neighbour items[16];
    size_t count;
} wbm_osm_neighbours;

/* Those whose whole profile lies within `gap` of this one's, from a share of the way from a sample to the next. */
void wbm_osm_find_neighbours(const wbm_osm_graph *graph, size_t sample, double share, double gap,
                             wbm_osm_neighbours *found);

/* Of a polyline at a sample. */
wbm_xz wbm_osm_direction(const wbm_osm_graph *graph, size_t sample);

/* Orders ways from the bottom up: by layer, and within one a tunnel lies lowest and a bridge highest. */
static inline int wbm_osm_storey(const wbm_osm_style *style) {
    return 3 * style->layer + style->is_bridge - style->is_tunnel;
}

/* Whether one passes over the other where they cross. Two tunnels or two bridges do, even if their layers are alike. */
static inline bool wbm_osm_may_pass(const wbm_osm_style *a, const wbm_osm_style *b) {
    return wbm_osm_storey(a) != wbm_osm_storey(b) || a->is_tunnel || a->is_bridge;
}

/* Whether two neighbours are of different storeys, and mapped so close that one must run above the other. */
bool wbm_osm_are_stacked(const wbm_osm_sample *own, const wbm_osm_sample *other, const wbm_osm_neighbour *near);
/* Whether the two polylines cross nearby, with no node there, and if so on which segments. */
bool wbm_osm_cross_near(const wbm_osm_graph *graph, size_t sample, const wbm_osm_neighbour *near, size_t segments[2]);
/* Whether they need room beside each other, as neither passes over the other or lies deep under it. */
bool wbm_osm_are_in_the_way(const wbm_osm_graph *graph, size_t sample, const wbm_osm_neighbour *near);
/* Metres between their grounds, once crowding has narrowed those. Negative where they overlap. */
double wbm_osm_gap(const wbm_osm_graph *graph, size_t sample, const wbm_osm_neighbour *near);

/* For searches along the ways. Zero all but the graph. */
typedef struct wbm_osm_walker {
    const wbm_osm_graph *graph;
    struct wbm_osm_visit *visits[2]; /* Of each sample, from either of two starts. */
    uint32_t search;
    WBM_ARRAY(struct wbm_osm_step) waiting;
} wbm_osm_walker;

/* Whether the ways lead from a sample to its neighbour within `limit` metres. */
bool wbm_osm_are_linked(wbm_osm_walker *walker, size_t sample, const wbm_osm_neighbour *near, double limit);

/* How far two that run side by side go on, in either direction, before they are one. Infinite if they do not soon. */
double wbm_osm_fork_distance(wbm_osm_walker *walker, size_t sample, const wbm_osm_neighbour *near);
