/* Roads on their way from a map to descriptions. Each step reads what the ones before it left. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/map.h"
#include "base/vector.h"
#include "io/osm/map.h"
#include "road/section/profile.h"

/* Metres: stops stand no further apart. */
#define WBM_OSM_STOP_STEP 8.0

/* What a way's tags ask for. */
typedef struct wbm_osm_style {
    size_t way;
    wbm_profile *profile;
    const char *name;
    int layer;
    bool is_reversed, is_bridge, is_tunnel, is_roundabout;
} wbm_osm_style;

/* A place on a strand: one of the map's nodes, or one between two of them. */
typedef struct wbm_osm_stop {
    wbm_xz place;
    const wbm_osm_style *style; /* From here to the next stop. */
    size_t node;                /* WBM_OSM_MISSING between nodes. */
    bool is_junction;           /* Three or more arms meet here. */
    double radius, setback;     /* Of its corner. */
    bool is_in_corner;          /* It lies on a leg where a corner has left it, so the road does not pass it. */

    size_t strand;
    size_t twin;    /* The next stop at the same node, round a ring; itself if there is none. */
    double along;   /* From the strand's start. */
    double lift;    /* Above the ground. */
    size_t kept[2]; /* How many sections there is room for, to the left and to the right. */
    wbm_xz shift;   /* From here to where it reads the terrain. */
    bool is_pinned; /* To the terrain, together with a way beside it. */
} wbm_osm_stop;

typedef WBM_ARRAY(wbm_osm_stop) wbm_osm_stops;

/* The stops of one road. A closed one ends with its first again. */
typedef struct wbm_osm_strand {
    size_t first, count;
    bool is_closed;
} wbm_osm_strand;

typedef struct wbm_osm_draft {
    const wbm_osm_map *map;
    const wbm_osm_layout_desc *desc;
    wbm_arena *arena;
    wbm_map joined; /* The pairs of nodes that a way has joined. */
    wbm_osm_stops stops;
    WBM_ARRAY(wbm_osm_strand) strands;
    WBM_ARRAY(struct wbm_osm_cell) cells; /* Each stop's, in order. */
} wbm_osm_draft;

/* Chains the chosen ways, and hands each chain to wbm_osm_add_chain. */
wbm_status wbm_osm_chain_ways(wbm_osm_draft *draft, wbm_error *error);
/* Makes strands with rounded corners of a chain's nodes, which it may overwrite. */
void wbm_osm_add_chain(wbm_osm_draft *draft, wbm_osm_stop *nodes, size_t count);
/* Once all strands are there: finds the twins, and fills the cells. */
void wbm_osm_index_stops(wbm_osm_draft *draft);
void wbm_osm_lift_layers(wbm_osm_draft *draft);
void wbm_osm_make_room(wbm_osm_draft *draft);
void wbm_osm_level_bundles(wbm_osm_draft *draft);

/* Of a stop that lies between two nodes: whether a ramp or a narrowing needs a point there, or has waited for one. */
bool wbm_osm_needs_point(const wbm_osm_stop *stop);

/* Visits each stop within `reach` of a place, and some beyond, that has another after it on its strand. */
void wbm_osm_visit_near(const wbm_osm_draft *draft, wbm_xz place, double reach, void (*visit)(void *user, size_t stop),
                        void *user);

/* Whether the stop after this one is on the same strand. */
static inline bool wbm_osm_goes_on(const wbm_osm_draft *draft, size_t stop) {
    return stop + 1 < draft->stops.count && draft->stops.items[stop + 1].strand == draft->stops.items[stop].strand;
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
