/* The making of a document from a snapshot. All of it runs inside the work of the exporter's arena.
 *
 * Each span, a length of road between two junctions or ends, becomes one road of the file. Each turn then becomes a
 * connecting road, which is fitted to the lanes as the file has them. */
#pragma once

#include "io/opendrive/write/document.h"
#include "lanes/rules/right_of_way.h"

/* Metres: no car fits on less. */
#define WBM_ODR_USABLE_WIDTH 2.0

typedef struct wbm_odr_exporter {
    const wbm_snapshot *snapshot;
    wbm_lane_world world;
    wbm_arena *arena;
    wbm_arena *scratch; /* Of the span or the node in hand. */
    wbm_odr_document document;
    wbm_odr_id last_id;
    wbm_problems warnings;
} wbm_odr_exporter;

static inline wbm_odr_id wbm_odr_next_id(wbm_odr_exporter *exporter) { return ++exporter->last_id; }

/* Queries of a snapshot's own roads and lanes fail only for lack of memory. */
static inline void wbm_odr_require(const wbm_odr_exporter *exporter, wbm_status status) {
    wbm_arena_require(exporter->scratch, status == WBM_OK);
}

typedef struct wbm_odr_span {
    const wbm_built_road *built;
    const wbm_lane_section *lane_sections; /* Of the lanes for cars, even where it has none. */
    size_t count;
    wbm_range mouths; /* In the world's `s`: where its turns start and end. */
    wbm_range range;  /* The same, but on to the end of a road that connecting roads carry on. */
    wbm_odr_road *road;
    bool is_in[2][WBM_STRUCTURE_WALL]; /* Whether each end lies on a bridge, and in a tunnel. */

    /* The part whose reference line is the world's centreline, in the world's `s` and in the file's. Beyond it the line
     * swings to meet another road squarely. */
    wbm_range own, own_in_file;
    double shift; /* What the file's `s` is ahead of the distance along the world's plan. */
} wbm_odr_span;

static inline const wbm_alignment *wbm_odr_alignment(const wbm_odr_span *span) {
    return span->built->aligned->alignment;
}

/* Adds a warning about a span's road, unless it has one with that code. `code` is a literal. */
void wbm_odr_warn(wbm_odr_exporter *exporter, const wbm_odr_span *span, double s, const char *code,
                  const char *message);

/* Gives its road a plan view, an elevation and a superelevation. */
void wbm_odr_lay_reference_line(wbm_odr_exporter *exporter, wbm_odr_span *span);

/* Its last step. */
void wbm_odr_restore_stated(wbm_arena *arena, const wbm_odr_span *span);

/* What exact geometry gives a section at `s` that is built as wide as that, or else the width itself. */
double wbm_odr_stated_width(const wbm_odr_span *span, double s, double width);

/* The file's `s` for the world's. */
double wbm_odr_s_of(const wbm_odr_span *span, double s);

/* Turns points of the world's cross-section at `s` into the file's: each `u` is then minus a `t`. */
void wbm_odr_place_across(const wbm_odr_span *span, double s, wbm_uh *points, size_t count);

/* Gives its road a rule and lane sections, with the links between those. */
void wbm_odr_lay_lane_sections(wbm_odr_exporter *exporter, const wbm_odr_span *span);

/* Links the lanes that meet where an end of one section lies on an end of another. */
void wbm_odr_link_lanes(const wbm_odr_exporter *exporter, wbm_odr_section *first, int first_end,
                        wbm_odr_section *second, int second_end);

/* One end of a span. */
typedef struct wbm_odr_arm {
    const wbm_odr_span *span;
    int end;
} wbm_odr_arm;

static inline wbm_odr_section *wbm_odr_arm_section(const wbm_odr_arm *arm) {
    return wbm_odr_end_section(arm->span->road, arm->end);
}

/* A way through a junction, from one lane of an arm to one of another. */
typedef struct wbm_odr_turn {
    const wbm_ruled_turn *parts[3]; /* One; or an approach, a corner and an approach. */
    size_t part_count;
    wbm_odr_lane_type type;
    const wbm_odr_arm *arms[2];
    size_t lanes[2];
    wbm_odr_junction *junction;
    wbm_odr_road *road;
    double stop; /* The `s` on that road at which traffic waits. */
} wbm_odr_turn;

/* The part whose rules it has. */
static inline const wbm_ruled_turn *wbm_odr_ruled(const wbm_odr_turn *turn) {
    return turn->parts[turn->part_count / 2];
}

/* A node, with the arms that end at it. */
typedef struct wbm_odr_node {
    const wbm_right_of_way *rules;
    const wbm_odr_arm *arms;
    size_t arm_count;
    WBM_ARRAY(wbm_odr_turn) turns;
} wbm_odr_node;

/* Adds the junctions and the connecting roads of a node that is no joint. */
void wbm_odr_add_junctions(wbm_odr_exporter *exporter, const wbm_road_node *node, const wbm_odr_arm *arms,
                           size_t count);

/* Fills in the turn's road and its stop. */
void wbm_odr_lay_connecting_road(wbm_odr_exporter *exporter, wbm_odr_turn *turn);

/* Its signs, lights, controllers and crosswalks. */
void wbm_odr_add_signals(wbm_odr_exporter *exporter, const wbm_odr_node *node);

/* Once the document is complete. */
void wbm_odr_check_limits(wbm_odr_exporter *exporter);

/* WBM_ODR_SPECIAL_1 for a kind that the format does not know. */
wbm_odr_lane_type wbm_odr_type_of_kind(const char *kind);
