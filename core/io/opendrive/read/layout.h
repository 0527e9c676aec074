/* Makes roads of a document, in these steps:
 *
 *   cross_sections.c   each road's lanes as profiles and lane sections
 *   links.c            a name for each place where ends meet; lane_links.c checks the lanes there
 *   arms.c             the roads that a junction needs for its ground to be one sheet
 *   climbs.c           the world's `s` for the file's
 *   road_rules.c       speed limits and priorities
 *   structures.c       bridges and tunnels
 *   items.c            signals and objects, and the traffic that each signal is for
 *   phases.c           the controllers' phases
 *
 * layout.c runs them, and moves the roads to their place on the Earth. */
#pragma once

#include "io/opendrive/read/document.h"
#include "road/alignment/clothoid.h"

typedef struct wbm_xodr_laid wbm_xodr_laid;

/* One end of a road. Those that meet are a set, and so is each junction with the ends that meet in it. */
typedef struct wbm_xodr_end {
    struct wbm_xodr_end *parent; /* NULL at the root of its set. */
    wbm_xodr_laid *road;         /* NULL for a junction. */
    int end;
    wbm_pose pose;
    wbm_xz edges[2];
    struct wbm_xodr_end *neighbour; /* The first that it is linked to. */
    /* These count at a root. */
    size_t end_count, connecting_count;
    size_t listing;        /* From 1, among those that arms.c has listed. */
    size_t arriving_count; /* Of the arms by which cars arrive. */
    wbm_vec3 sum;          /* Of the places of its roads' starts and ends. */
    bool has_arms;
    struct {
        bool has_connecting_road, lacks_an_arm;
    } structures[2];    /* What lies on a bridge, and in a tunnel. */
    size_t phase_count; /* Of an arm: those in which it has green. */
    bool has_priority;  /* Of an arm. */
} wbm_xodr_end;

static inline bool wbm_xodr_is_junction(const wbm_xodr_end *set) { return set->end_count > 2; }

struct wbm_xodr_laid {
    const wbm_xodr_road *own;
    size_t index;           /* In the layout, or WBM_OPENDRIVE_NONE if it is left out. */
    bool connects, is_free; /* A free one meets others by where it lies. */
    wbm_road_desc desc;
    WBM_ARRAY(wbm_road_rule) rules;
    WBM_ARRAY(wbm_stretch_desc) stretches;
    wbm_xodr_end ends[2];
    const double *climbs; /* The `s` at each of some even steps in plan, or NULL if the road is level. */
    size_t climb_count;
};

typedef struct wbm_xodr_profile_use {
    wbm_lane_section_desc *section;
    size_t profile;
} wbm_xodr_profile_use;

typedef struct wbm_xodr_layout {
    wbm_opendrive_layout shown;
    wbm_arena arena;
    WBM_ARRAY(wbm_xodr_profile_use) uses;
} wbm_xodr_layout;

typedef struct wbm_xodr_layer {
    const wbm_opendrive *file;
    const wbm_opendrive_layout_desc *desc;
    wbm_xodr_layout *layout;
    wbm_arena *arena, *scratch;
    wbm_xodr_warnings warnings;
    wbm_xodr_laid *roads;    /* For each of the file's. */
    wbm_xodr_end *junctions; /* Likewise. */
    wbm_xodr_laid **built;   /* For each of the layout's. */
    WBM_ARRAY(wbm_profile_desc) profiles;
    wbm_map profiles_by_hash, signals_by_id;
    size_t width_count;
} wbm_xodr_layer;

/* Fails with the file, the line and the road's id. */
wbm_status wbm_xodr_past_limit(const wbm_xodr_layer *work, const wbm_xodr_road *road, size_t limit, const char *what,
                               wbm_error *error);

/* NULL if the file has none with that id. */
wbm_xodr_laid *wbm_xodr_find_road(const wbm_xodr_layer *work, const char *id);
const wbm_xodr_junction *wbm_xodr_find_junction(const wbm_xodr_layer *work, const char *id);

static inline bool wbm_xodr_is_built(const wbm_xodr_laid *road) { return road->index != WBM_OPENDRIVE_NONE; }

/* A road with no ground gets no lane sections. */
wbm_status wbm_xodr_lay_cross_sections(wbm_xodr_layer *work, wbm_xodr_laid *road, wbm_error *error);

const wbm_xodr_section *wbm_xodr_section_at(const wbm_xodr_road *road, double s);
/* The `t` of the outer edge of so many lanes of one side, at an `s` in their section. */
double wbm_xodr_edge_at(const wbm_xodr_road *road, const wbm_xodr_section *section, int side, size_t lanes, double s);

wbm_status wbm_xodr_link_roads(wbm_xodr_layer *work, wbm_error *error);
void wbm_xodr_settle_arms(wbm_xodr_layer *work);
wbm_xodr_end *wbm_xodr_set_of(wbm_xodr_end *end);
void wbm_xodr_unite(wbm_xodr_end *a, wbm_xodr_end *b);
/* Metres between the ground of two ends. A road with no length at all lies anywhere. */
double wbm_xodr_gap_between(const wbm_xodr_end *a, const wbm_xodr_end *b);
/* The end of an ordinary road that an end of a connecting road leads to, or NULL. */
wbm_xodr_end *wbm_xodr_arm_beyond(const wbm_xodr_end *end);

/* Warns of a lane link from one end to another that names no lane, or whose lanes do not meet. */
void wbm_xodr_check_lane_link(wbm_xodr_layer *work, const wbm_xodr_end *from, const wbm_xodr_end *to,
                              wbm_xodr_lane_link link, unsigned long line);
/* The same for all that the lanes at an end name themselves. */
void wbm_xodr_check_own_lane_links(wbm_xodr_layer *work, const wbm_xodr_end *from, const wbm_xodr_end *to);
/* The same between a road's sections. */
void wbm_xodr_check_inner_lane_links(wbm_xodr_layer *work, const wbm_xodr_road *road);

/* The world's `s` for the file's, clamped to the road. */
double wbm_xodr_s_of(const wbm_xodr_laid *road, double s);
void wbm_xodr_measure(const wbm_xodr_layer *work, wbm_xodr_laid *road);
void wbm_xodr_add_rules(wbm_xodr_layer *work);
void wbm_xodr_add_structures(wbm_xodr_layer *work);

/* Whether cars drive that way in any lane, or with `ids` in one from the first of those to the second. */
bool wbm_xodr_has_cars(const wbm_xodr_section *section, wbm_direction direction, const int *ids);

typedef WBM_ARRAY(wbm_opendrive_stream) wbm_xodr_streams;

/* What is known of a signal's id. */
typedef struct wbm_xodr_signal {
    wbm_xodr_streams streams;
    bool is_placed;
} wbm_xodr_signal;

/* A list has each arm once. */
void wbm_xodr_add_stream(wbm_arena *arena, wbm_xodr_streams *list, wbm_opendrive_stream stream);

void wbm_xodr_list_items(wbm_xodr_layer *work);
void wbm_xodr_list_junctions(wbm_xodr_layer *work);
