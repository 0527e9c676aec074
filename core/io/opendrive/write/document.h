/* An OpenDRIVE document, before it is written. It lives in an arena.
 *
 * `s` is the file's: measured in plan, from the start of its road. `t` is positive to the left. Only the plan view
 * keeps the world's axes, and is mirrored as it is written. Whatever has an id gets it from one counter. */
#pragma once

#include "geometry/range.h"
#include "geometry/spline.h"
#include "road/alignment/clothoid.h"
#include "wayberm/earth.h"
#include "wayberm/road.h"

typedef size_t wbm_odr_id;

/* A cubic that holds from its own `s` to the next record's. */
typedef struct wbm_odr_record {
    double s;
    wbm_cubic cubic;
} wbm_odr_record;

typedef WBM_ARRAY(wbm_odr_record) wbm_odr_records;

typedef struct wbm_odr_geometry {
    double s;
    wbm_clothoid curve;
} wbm_odr_geometry;

typedef enum wbm_odr_lane_type {
    WBM_ODR_DRIVING,
    WBM_ODR_BIDIRECTIONAL,
    /* A section's role, or a lane's kind, may name any of the rest. */
    WBM_ODR_SIDEWALK,
    WBM_ODR_BIKING,
    WBM_ODR_TRAM,
    WBM_ODR_RAIL,
    WBM_ODR_BUS,
    WBM_ODR_TAXI,
    WBM_ODR_HOV,
    WBM_ODR_SHOULDER,
    WBM_ODR_STOP,
    WBM_ODR_PARKING,
    WBM_ODR_RESTRICTED,
    WBM_ODR_ROAD_WORKS,
    WBM_ODR_MEDIAN,
    WBM_ODR_CURB,
    WBM_ODR_BORDER,
    WBM_ODR_NONE,
    WBM_ODR_SPECIAL_1,
    WBM_ODR_SPECIAL_2,
    WBM_ODR_SPECIAL_3,
    WBM_ODR_LANE_TYPES
} wbm_odr_lane_type;

const char *wbm_odr_lane_type_name(wbm_odr_lane_type type);

static inline bool wbm_odr_is_for_cars(wbm_odr_lane_type type) { return type <= WBM_ODR_BIDIRECTIONAL; }

/* Whether traffic may go on from one into the other. */
static inline bool wbm_odr_types_match(wbm_odr_lane_type a, wbm_odr_lane_type b) {
    return a == b || (wbm_odr_is_for_cars(a) && wbm_odr_is_for_cars(b));
}

/* A set of the ways that traffic runs along a road. */
enum { WBM_ODR_FORWARD = 1, WBM_ODR_BACKWARD = 2, WBM_ODR_BOTH_WAYS = 3 };

/* Here and in marks and materials, `s` counts from the start of the lane section. */
typedef struct wbm_odr_height {
    double s;
    double edges[2]; /* Left and right. */
} wbm_odr_height;

typedef struct wbm_odr_material {
    double s;
    const wbm_material_data *data;
} wbm_odr_material;

#define WBM_ODR_MOST_LINES 2

typedef struct wbm_odr_line {
    double t, width;   /* `t` counts from the border that it marks. */
    double paint, gap; /* Both are 0 in a solid one. */
    double start;      /* Of its first dash. */
    const char *color;
} wbm_odr_line;

typedef struct wbm_odr_mark {
    double s;
    wbm_odr_line lines[WBM_ODR_MOST_LINES]; /* From left to right. */
    size_t count;
} wbm_odr_mark;

typedef WBM_ARRAY(wbm_odr_mark) wbm_odr_marks;

typedef struct wbm_odr_lane {
    wbm_odr_lane_type type;
    unsigned ways;         /* As the world has them. None for ground with no traffic. */
    double speed_limit;    /* 0 for none. */
    wbm_optional lines[2]; /* The offset that cars keep to at each end. In a taper that is not its middle. */
    wbm_odr_records widths;
    WBM_ARRAY(wbm_odr_height) heights;
    WBM_ARRAY(wbm_odr_material) materials;
    WBM_ARRAY(int) links[2]; /* The ids of its predecessors and its successors. */
} wbm_odr_lane;

typedef struct wbm_odr_section {
    double s, length;
    wbm_odr_lane *lanes; /* From left to right. */
    size_t count;
    size_t centre;          /* So many lie to the left of the centre lane. */
    wbm_odr_records offset; /* Its share of the road's lane offset. */
    wbm_odr_marks *marks;   /* For each border, from the left edge. NULL for none. */
} wbm_odr_section;

static inline int wbm_odr_lane_id(const wbm_odr_section *section, size_t lane) {
    return (int)section->centre - (int)lane - (lane >= section->centre);
}

typedef struct wbm_odr_link {
    wbm_odr_id id; /* 0 where the road ends. */
    bool is_junction;
    int end; /* Of the other road. */
} wbm_odr_link;

typedef struct wbm_odr_structure {
    wbm_odr_id id;
    wbm_structure_kind kind;
    wbm_range range;
} wbm_odr_structure;

/* A barrier's cross-section at one place. */
typedef struct wbm_odr_box {
    double s, t, foot, width, height;
} wbm_odr_box;

typedef struct wbm_odr_barrier {
    wbm_odr_id id;
    const char *name;
    WBM_ARRAY(wbm_odr_box) boxes; /* At least two. It runs straight from each to the next. */
} wbm_odr_barrier;

typedef struct wbm_odr_crosswalk {
    wbm_odr_id id;
    double s, t, height;
    double heading;       /* Of the way over it, to the left of the road's own. */
    double length, width; /* Along that way, and across it. */
} wbm_odr_crosswalk;

/* An entry of a catalogue of signals. */
typedef struct wbm_odr_signal_type {
    const char *name, *country, *type, *subtype;
    bool is_dynamic;
    double width, height;
} wbm_odr_signal_type;

typedef struct wbm_odr_signal {
    wbm_odr_id id;
    const wbm_odr_signal_type *type; /* NULL in a reference to the signal of that id. */
    double s, t, height;
    bool faces_forward; /* It is for the traffic towards rising `s`. */
    int lanes[2];       /* The least and the greatest id that it is valid for. */
    wbm_vec3 position;  /* Where it really stands, */
    wbm_xz facing;      /* and which way it looks. */
} wbm_odr_signal;

typedef struct wbm_odr_road {
    wbm_odr_id id, junction;
    const char *name;
    double length;
    wbm_side rule;
    wbm_odr_link links[2];
    WBM_ARRAY(wbm_odr_geometry) plan;
    const wbm_plan_segment *stated_plan; /* The same line, which is written in its place. May be NULL. */
    size_t stated_count;
    wbm_odr_records elevation, superelevation;
    WBM_ARRAY(wbm_odr_section) sections;
    WBM_ARRAY(wbm_odr_structure) structures;
    WBM_ARRAY(wbm_odr_barrier) barriers;
    WBM_ARRAY(wbm_odr_crosswalk) crosswalks;
    WBM_ARRAY(wbm_odr_signal) signals;
} wbm_odr_road;

typedef struct wbm_odr_connection {
    wbm_odr_id incoming, connecting;
    int from, to; /* Lanes. */
} wbm_odr_connection;

typedef struct wbm_odr_priority {
    wbm_odr_id high, low;
} wbm_odr_priority;

typedef struct wbm_odr_controller {
    wbm_odr_id id;
    size_t sequence;
    WBM_ARRAY(wbm_odr_id) signals;
} wbm_odr_controller;

typedef struct wbm_odr_junction {
    wbm_odr_id id;
    WBM_ARRAY(wbm_odr_connection) connections;
    WBM_ARRAY(wbm_odr_priority) priorities;
    WBM_ARRAY(wbm_odr_controller) controllers;
} wbm_odr_junction;

typedef struct wbm_odr_document {
    bool is_on_earth;
    wbm_map_projection projection;
    WBM_ARRAY(wbm_odr_road *) roads;
    WBM_ARRAY(wbm_odr_junction *) junctions;
} wbm_odr_document;

/* These read a road as a reader of the file would, so that what is joined to it meets it there. */

/* Counted from `s`. With no records it is 0. */
wbm_cubic wbm_odr_records_at(const wbm_odr_records *records, double s);

wbm_pose wbm_odr_pose_at(const wbm_odr_road *road, double s);

/* The road's plane at one `s`. */
typedef struct wbm_odr_frame {
    wbm_vec3 centre;
    wbm_vec3 left; /* For each metre of `t`. */
    double heading, roll;
} wbm_odr_frame;

wbm_odr_frame wbm_odr_frame_at(const wbm_odr_road *road, double s);

/* By how many radians a road's cross line is turned to the right of square, where it climbs and is banked. */
double wbm_odr_skew(double grade, double roll);

static inline wbm_odr_section *wbm_odr_end_section(const wbm_odr_road *road, int end) {
    return &road->sections.items[end ? road->sections.count - 1 : 0];
}

/* The `t` of a lane's right and left edge, at the start (0) or the end (1) of its section. */
wbm_range wbm_odr_lane_extent(const wbm_odr_section *section, size_t lane, int end);
