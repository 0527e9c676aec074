/* The road graph on its way from a map to descriptions. Each road is a polyline, sampled at its nodes and between them,
 * and the samples at one node are linked in a ring. Each step reads what the ones before it left. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/map.h"
#include "base/vector.h"
#include "io/osm/map.h"
#include "road/section/profile.h"

/* Metres: samples stand no further apart. */
#define WBM_OSM_SAMPLE_STEP 8.0

/* What a way's tags ask for. */
typedef struct wbm_osm_style {
    size_t way;
    wbm_profile *profile;
    const char *name;
    int layer;
    bool is_reversed, is_bridge, is_tunnel, is_roundabout;
} wbm_osm_style;

/* A place on a polyline: one of the map's nodes, or one between two of them. */
typedef struct wbm_osm_sample {
    wbm_xz position;
    const wbm_osm_style *style; /* From here to the next sample. */
    size_t node;                /* WBM_OSM_MISSING between nodes. */
    bool is_junction;           /* Three or more arms meet here. */
    size_t source;              /* Of a node: its index in the graph's `chained`. */
    double radius, setback;     /* Of its corner. */
    bool is_in_corner;          /* It lies on a segment where a corner has left it, so the road does not pass it. */

    size_t polyline;
    size_t next_at_node; /* The next sample at the same node, round a ring; itself if there is none. */
    double station;      /* From the polyline's start. */
    double lift;         /* Above the ground. */
    size_t sections[2];  /* How many sections there is room for, to the left and to the right. */
    wbm_xz shift;        /* From here to where it reads the terrain. */
    bool is_pinned;      /* To the terrain, together with a way beside it. */
} wbm_osm_sample;

typedef WBM_ARRAY(wbm_osm_sample) wbm_osm_samples;

/* The samples of one road. A closed one ends with its first again. */
typedef struct wbm_osm_polyline {
    size_t first, count;
    bool is_closed;
} wbm_osm_polyline;

/* A node of a chain, as the map has it. */
typedef struct wbm_osm_chained {
    wbm_xz position;
    size_t node, way; /* The way that goes on from it. */
    size_t next;      /* Along the chain. */
    bool is_junction;
} wbm_osm_chained;

typedef struct wbm_osm_graph {
    const wbm_osm_map *map;
    const wbm_osm_layout_desc *desc;
    wbm_arena *arena;
    wbm_map joined; /* The pairs of nodes that a way has joined. */
    size_t *merged; /* For each of the map's nodes, the next of those that are one with it, round a ring. */
    WBM_ARRAY(wbm_osm_chained) chained;
    wbm_osm_samples samples;
    WBM_ARRAY(wbm_osm_polyline) polylines;
    WBM_ARRAY(struct wbm_osm_cell) cells; /* Each sample's, in order. */
} wbm_osm_graph;

/* Chains the chosen ways, and hands each chain to wbm_osm_add_chain. */
wbm_status wbm_osm_chain_ways(wbm_osm_graph *graph, wbm_error *error);
/* Makes polylines with rounded corners of a chain's nodes, which it may overwrite. */
void wbm_osm_add_chain(wbm_osm_graph *graph, wbm_osm_sample *nodes, size_t count);
/* Once all polylines are there: links the samples at each node, and fills the cells. */
void wbm_osm_index_samples(wbm_osm_graph *graph);
void wbm_osm_lift_layers(wbm_osm_graph *graph);
void wbm_osm_relieve_crowding(wbm_osm_graph *graph);
void wbm_osm_level_bundles(wbm_osm_graph *graph);

/* Lists the map's nodes along a polyline, in the arena. */
wbm_osm_course wbm_osm_course_of(const wbm_osm_graph *graph, const wbm_osm_polyline *polyline, wbm_arena *arena);

/* Of a sample that lies between two nodes: whether a ramp or a narrowing needs a point there, or has waited for one. */
bool wbm_osm_needs_point(const wbm_osm_sample *sample);

/* Visits each sample within `reach` of a place, and some beyond, that has another after it on its polyline. */
void wbm_osm_visit_near(const wbm_osm_graph *graph, wbm_xz place, double reach,
                        void (*visit)(void *user, size_t sample), void *user);

/* Whether the sample after this one is on the same polyline. */
static inline bool wbm_osm_has_next(const wbm_osm_graph *graph, size_t sample) {
    return sample + 1 < graph->samples.count &&
           graph->samples.items[sample + 1].polyline == graph->samples.items[sample].polyline;
}

/* In radians, positive to the right. */
static inline double wbm_osm_turn(wbm_xz before, wbm_xz here, wbm_xz after) {
    return wbm_xz_turn(wbm_xz_sub(here, before), wbm_xz_sub(after, here));
}

/* How many sections a profile has on its left (0) or right (1), and the one that lies `index` from its middle. */
size_t wbm_osm_side_count(const wbm_profile *profile, int side);
const wbm_section_place *wbm_osm_side_section(const wbm_profile *profile, int side, size_t index);
/* How far they all reach. */
double wbm_osm_full_width(const wbm_profile *profile, int side);
