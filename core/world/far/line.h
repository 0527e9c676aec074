/* A far line: a length of road as a polyline, with an estimate of all that its nodes and its structures will do to it.
 * Far footprints and far pieces are both made from it, so they agree. Each stage reads only the earlier:
 *
 *   runs.c:       which lengths of road lie in an area
 *   line.c:       stations from the road's proxies
 *   nodes.c:      their heights at nodes, and mitres
 *   supports.c:   the bare ground, and where the road is a bridge or a tunnel
 *
 * A station depends on the plan round it, and never on the length that was asked for. */
#pragma once

#include "structures/style.h"
#include "world/snapshot.h"

/* Metres: the most between two stations. */
#define WBM_FAR_STEP 16.0

typedef struct wbm_far_station {
    double s;
    wbm_vec3 centre;
    wbm_xz right;    /* A mitre shears it along the road. */
    double tilt;     /* The rise per level metre to the right. */
    double edges[2]; /* Level offsets of the ground's left and right edge. */
    double doubt;    /* How much lower the finished road may lie. */
    float ground[2]; /* The bare ground at those edges. */
    uint32_t proxy;  /* The index of the one that the step to the next station lies in. The rest is of that step too. */
    uint8_t support; /* A wbm_support. */
    bool is_over_road;
    bool is_kept; /* See wbm_far_simplify. */
} wbm_far_station;

/* A road's proxies from `first` up to, but without, `end`. */
typedef struct wbm_far_run {
    const wbm_aligned_road *road;
    size_t first, end;
} wbm_far_run;

typedef WBM_ARRAY(wbm_far_run) wbm_far_runs;

/* A road's part in a planned node. */
typedef struct wbm_far_incidence {
    const wbm_planned_node *node;
    const wbm_planned_member *member;
} wbm_far_incidence;

/* Set the first three fields of a zeroed one. It is laid again for each run, and keeps its memory. */
typedef struct wbm_far_line {
    const wbm_snapshot *snapshot;
    wbm_arena *arena;
    bool finds_overpasses; /* Else a road over another is a bridge only where its height makes it one. */

    const wbm_aligned_road *road;
    WBM_ARRAY(wbm_far_station) stations; /* Those of the run, and of one more proxy at each end. */
    size_t first, last;                  /* Of the run's own. */
    WBM_ARRAY(wbm_far_incidence) incidences;

    WBM_ARRAY(wbm_xz) places;
    WBM_ARRAY(float) heights;
    WBM_ARRAY(double) waters;
    WBM_ARRAY(struct wbm_far_fit) fits;
    WBM_ARRAY(const struct wbm_far_works *) works;
} wbm_far_line;

/* The runs of proxies that touch an area, in an order that depends on content. Each starts and ends on a multiple of
 * `group` proxies, or with its road. */
wbm_far_runs wbm_far_runs_in(wbm_arena *arena, const wbm_snapshot *snapshot, wbm_area area, size_t group);

/* Inside wbm_arena_run, as is all that follows. */
wbm_status wbm_far_line_lay(wbm_far_line *line, wbm_far_run run, wbm_error *error);

static inline wbm_vec3 wbm_far_point(const wbm_far_station *station, double offset) {
    return wbm_xz_at(wbm_xz_along(wbm_xz_of(station->centre), station->right, offset),
                     station->centre.y + offset * station->tilt);
}

static inline wbm_vec3 wbm_far_edge(const wbm_far_station *station, int side) {
    return wbm_far_point(station, station->edges[side]);
}

/* The station at which the step that holds `s` starts. */
static inline const wbm_far_station *wbm_far_step_at(const wbm_far_line *line, double s) {
    const wbm_far_station *stations = line->stations.items;
    return &stations[wbm_last_at_or_below(stations, line->stations.count - 1, sizeof *stations, s)];
}

/* How far the middle of a station lies over the bare ground. */
static inline double wbm_far_fill(const wbm_far_station *station) {
    return wbm_far_point(station, (station->edges[0] + station->edges[1]) / 2).y -
           (station->ground[0] + station->ground[1]) / 2.0;
}

static inline double wbm_far_step_middle(const wbm_far_station *step) { return (step->s + step[1].s) / 2; }

/* Metres by which a chord may stray from a road's edges. */
typedef struct wbm_far_tolerance {
    double aside, above, below;
} wbm_far_tolerance;

/* Marks as kept two stations, and as few between them as leave chords within the tolerance. */
void wbm_far_simplify(wbm_far_station *first, wbm_far_station *last, wbm_far_tolerance tolerance);

/* The two later stages. */
void wbm_far_line_fit_nodes(wbm_far_line *line);
wbm_status wbm_far_line_find_supports(wbm_far_line *line, wbm_error *error);

/* How earthworks and structures look under one style. */
typedef struct wbm_far_works {
    const wbm_road_style *style;
    wbm_slopes slopes;
    wbm_bridge_design bridge;
    wbm_portal_size portal;
    double portal_height; /* Above the road. */
    uint64_t earth;       /* As in wbm_footprint. */
    wbm_material materials[WBM_SLOT_COUNT];
    uint64_t hash; /* Of the dimensions. */
} wbm_far_works;

/* Those of the line's road at `s`. The world has a terrain. */
const wbm_far_works *wbm_far_works_at(wbm_far_line *line, double s);
