/* The road graph on its way from a map to descriptions. Each road is a polyline, sampled at its nodes and between them,
 * and the samples at one node are linked in a ring. Each step reads what the ones before it left. */
#pragma once

#include "base/arena.h"
#include "base/containers/map.h"
#include "base/error.h"
#include "base/maths/vector.h"
#include "io/osm/map.h"
#include "road/section/profile.h"

struct wbm_grading_plan;

/* Metres: samples stand no further apart. */
#define WBM_OSM_SAMPLE_STEP 8.0
/* Metres between two ways' edges, beyond which no step takes notice of the one beside it. */
#define WBM_OSM_ALONE_GAP 4.5

/* What a way's tags ask for. */
typedef struct wbm_osm_style {
    size_t way;
    wbm_profile *profile;
    const char *name;
    int layer;
    bool is_one_way, is_reversed, is_bridge, is_tunnel, is_roundabout;
    wbm_osm_class kind;
} wbm_osm_style;

/* A place on a polyline: a corner, as each of the map's nodes is, or one between two corners. */
typedef struct wbm_osm_sample {
    wbm_xz position;            /* On the road, which cuts its corners. */
    const wbm_osm_style *style; /* From here to the next sample. */
    size_t node;                /* WBM_OSM_MISSING between nodes. */
    bool is_junction;           /* Three or more arms meet here. */
    bool is_alone;              /* A search has found no neighbour within WBM_OSM_ALONE_GAP, so later ones need not. */
    bool is_deep;               /* In a tunnel, and far from any portal. */
    bool is_in_junction;        /* From here to the next sample. */
    bool is_corner, turns_right;
    bool is_in_corner;      /* It lies on a corner's arc, where the road can have no further point. */
    size_t source;          /* Of a node: its index in the graph's `chained`. */
    wbm_xz corner;          /* Where its legs meet, */
    double radius, setback; /* and how it is rounded. */

    size_t polyline;
    size_t next_at_node; /* The next sample at the same node, round a ring; itself if there is none. */
    double station;      /* From the polyline's start. */
    size_t sections[2];  /* How many sections there is room for, to the left and to the right. */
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
    double widest;                        /* The furthest that a profile reaches to one side. */
} wbm_osm_graph;

/* Chains the chosen ways, and hands each chain to wbm_osm_add_chain. */
wbm_status wbm_osm_chain_ways(wbm_osm_graph *graph, wbm_error *error);
/* Makes polylines with rounded corners of a chain's nodes, which it may overwrite. */
void wbm_osm_add_chain(wbm_osm_graph *graph, wbm_osm_sample *nodes, size_t count);
/* The same for one polyline of corners, with the `position` of each. */
void wbm_osm_add_polyline(wbm_osm_graph *graph, wbm_osm_sample *corners, size_t count, bool is_closed);
/* Once all polylines are there: links the samples at each node, and fills the cells. */
void wbm_osm_index_samples(wbm_osm_graph *graph);
/* Finds the samples that are deep in a tunnel, and parts them from the streets that only pass over them. */
void wbm_osm_survey_tunnels(wbm_osm_graph *graph);
/* May lay all polylines anew, in the same order. */
void wbm_osm_separate_ways(wbm_osm_graph *graph);
void wbm_osm_relieve_crowding(wbm_osm_graph *graph);
void wbm_osm_mark_junction_areas(wbm_osm_graph *graph);

/* Lists the map's nodes along a polyline, in the arena. */
wbm_osm_road_nodes wbm_osm_road_nodes_of(const wbm_osm_graph *graph, const wbm_osm_polyline *polyline,
                                         wbm_arena *arena);

/* Fills in a new plan, with a line for each polyline. Inside a run on the plan's arena. */
void wbm_osm_plan_grading(const wbm_osm_graph *graph, struct wbm_grading_plan *plan);

/* Visits each sample within `reach` of a place that has another after it on its polyline. */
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
