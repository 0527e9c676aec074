/* An OpenDRIVE file as it is read, in the file's own terms: `s` is measured in plan, and `t` to the left. Only the plan
 * is already the world's. Every `s` counts from the start of its road, and lists by `s` never fall.
 *
 *   parse.c, parse_*.c   XML to this
 *   layout.h             this to roads */
#pragma once

#include "base/arena.h"
#include "base/containers/map.h"
#include "base/error.h"
#include "base/maths/vector.h"
#include "wayberm/opendrive.h"

#define WBM_XODR_STEP_PART 0 /* Its index. */
#define WBM_XODR_NO_MARK SIZE_MAX
#define WBM_XODR_NO_AREA ((wbm_area){INFINITY, INFINITY, -INFINITY, -INFINITY})

typedef WBM_ARRAY(wbm_polynomial) wbm_xodr_cubics;

/* A value that holds from `s` until the next. */
typedef struct wbm_xodr_step {
    double s;
    union {
        size_t part;         /* Its index. */
        const char *surface; /* Until its lane is complete, and it becomes a part. */
        double heights[2];   /* Inner and outer. */
        double speed;        /* Metres a second; 0 for no limit. */
    };
} wbm_xodr_step;

typedef WBM_ARRAY(wbm_xodr_step) wbm_xodr_steps;

typedef struct wbm_xodr_lane {
    int id;
    int links[2]; /* The first that it names before and after itself, or 0. */
    unsigned long line;
    bool is_level, is_for_cars;
    wbm_direction direction;
    wbm_xodr_cubics widths, borders;
    wbm_xodr_steps parts; /* One for each surface. The first holds from the start. */
    wbm_xodr_steps marks, heights, speeds;
} wbm_xodr_lane;

typedef WBM_ARRAY(wbm_xodr_lane) wbm_xodr_lanes;

typedef struct wbm_xodr_section {
    double s;
    wbm_xodr_lanes sides[2]; /* Left and right, outward. */
    wbm_xodr_steps marks;    /* Between the two. */
} wbm_xodr_section;

typedef struct wbm_xodr_link {
    const char *id; /* NULL for none. */
    unsigned long line;
    int contact; /* The other road's end, or -1. */
    bool is_junction, is_midway;
} wbm_xodr_link;

typedef struct wbm_xodr_structure {
    double s, length;
    bool is_tunnel;
} wbm_xodr_structure;

/* Each pair is for its start and its end, and NAN where the object's own value holds. */
typedef struct wbm_xodr_repeat {
    double s, length, every;
    double t[2], above[2], height[2], width[2], copy_length[2];
} wbm_xodr_repeat;

typedef enum wbm_xodr_item_kind { WBM_XODR_OBJECT, WBM_XODR_SIGNAL, WBM_XODR_REFERENCE } wbm_xodr_item_kind;

typedef struct wbm_xodr_item {
    wbm_xodr_item_kind kind;
    unsigned long line;
    wbm_opendrive_item own; /* With the file's `s`, and no road yet. */
    bool has_validity;
    bool stands_elsewhere; /* Than where it is valid. */
    int validity[2];       /* The least and the greatest id of its lanes. */
    WBM_ARRAY(wbm_xodr_repeat) repeats;
} wbm_xodr_item;

typedef struct wbm_xodr_road {
    const char *id, *name, *junction; /* The last is "" for none. */
    unsigned long line;
    size_t index;
    double length; /* Of its plan. */
    wbm_side drive_on;
    wbm_xodr_link links[2];
    WBM_ARRAY(wbm_plan_segment) plan;
    wbm_xodr_cubics elevation, superelevation, offsets;
    wbm_xodr_steps speeds;
    WBM_ARRAY(wbm_xodr_section) sections;
    WBM_ARRAY(wbm_xodr_structure) structures;
    WBM_ARRAY(wbm_xodr_item) items;
} wbm_xodr_road;

typedef struct wbm_xodr_lane_link {
    int from, to;
} wbm_xodr_lane_link;

typedef struct wbm_xodr_connection {
    const char *incoming;
    wbm_xodr_link onward; /* To the connecting road, or in a direct junction to the linked one. */
    WBM_ARRAY(wbm_xodr_lane_link) lanes;
} wbm_xodr_connection;

typedef struct wbm_xodr_priority {
    const char *low, *high;
} wbm_xodr_priority;

typedef struct wbm_xodr_turn_of_controller {
    const char *id;
    double sequence; /* NAN if it has none. */
} wbm_xodr_turn_of_controller;

typedef struct wbm_xodr_junction {
    const char *id;
    unsigned long line;
    size_t index;
    bool is_virtual; /* Its roads meet others in mid-road. */
    WBM_ARRAY(wbm_xodr_connection) connections;
    WBM_ARRAY(wbm_xodr_priority) priorities;
    WBM_ARRAY(wbm_xodr_turn_of_controller) controllers;
} wbm_xodr_junction;

typedef struct wbm_xodr_controller {
    WBM_ARRAY(const char *) signals;
} wbm_xodr_controller;

/* Counts warnings by their kind, so that a fault in every road does not fill the log. */
typedef struct wbm_xodr_warnings {
    wbm_context *context; /* With none, nothing is said. */
    const char *path;
    struct {
        uint64_t key;
        size_t count;
    } kinds[64]; /* The last stands for all that found no room. */
    size_t unsaid;
} wbm_xodr_warnings;

/* `road` is an id, and may be NULL. */
WBM_PRINTF(4)
void wbm_xodr_warn(wbm_xodr_warnings *warnings, unsigned long line, const char *road, const char *format, ...);
/* Each name of an element is a kind of its own, and is told of once. */
void wbm_xodr_warn_of_unread(wbm_xodr_warnings *warnings, unsigned long line, const char *road, const char *parent,
                             const char *name);
/* Says how many were held back. */
void wbm_xodr_end_warnings(const wbm_xodr_warnings *warnings);

/* The header's own <offset> comes first: it turns a place about the origin, and then moves it. */
typedef struct wbm_xodr_georeference {
    const char *text; /* NULL for none. */
    unsigned long line;
    wbm_vec3 shift;
    double turn;
} wbm_xodr_georeference;

struct wbm_opendrive {
    wbm_context *context;
    wbm_arena arena;
    const char *path;
    wbm_xodr_georeference georeference;
    bool has_heights;
    WBM_ARRAY(wbm_xodr_road *) roads;
    WBM_ARRAY(wbm_xodr_junction *) junctions;
    WBM_ARRAY(wbm_opendrive_part *) parts;
    wbm_map roads_by_id, junctions_by_id, controllers_by_id; /* By wbm_hash_text. */
};

/* The step that holds at `s`, or NULL. */
const wbm_xodr_step *wbm_xodr_step_at(const wbm_xodr_steps *steps, double s);
/* Where the first starts that lies after `s`, or infinity. */
double wbm_xodr_next_step(const wbm_xodr_steps *steps, double s);

static inline wbm_polynomials wbm_xodr_list(wbm_xodr_cubics cubics) {
    return (wbm_polynomials){cubics.items, cubics.count};
}
