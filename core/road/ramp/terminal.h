/* Ramp terminals: where a ramp leaves or joins a road. One is made of two ordinary things, both worked out from that
 * road as it is without any ramps: a side edit that gives the road a parallel lane, and points that lead the ramp out
 * of that lane. Where the two overlap, the network builds a merge like any other. */
#pragma once

#include "road/alignment/zone_lanes.h"

/* Metres: the parallel lane runs on so far under the ramp's end, and is never shorter. */
#define WBM_RAMP_OVERLAP 2.0

/* A terminal, placed on its road with all defaults filled in. */
typedef struct wbm_terminal_site {
    const wbm_alignment *road;
    const wbm_ramp_terminal *asked;
    int end;     /* Of the ramp: 0 where it leaves, and 1 where it joins. */
    int side;    /* Of the road: -1 or 1. */
    int way;     /* Of the traffic there: 1 towards rising `s`, else -1. */
    int outward; /* The way from `s` into the gore. The parallel lane lies the other way. */
    double s, lane, taper, gore, gap;

    const wbm_cross_section *cross_section; /* The road's, at `s`. */
    bool has_lanes;                         /* For cars. With none, it gets no parallel lane either. */

    /* The ramp's carriageway, measured outward from the edge that faces the road. */
    double width, centreline;
    wbm_zone_lanes lanes;

    wbm_error misfit; /* With a status, what is wrong with it. Even so it can be built. */
} wbm_terminal_site;

/* Inside the arena's work. `ramp` is a spec's description. */
wbm_terminal_site wbm_terminal_site_of(wbm_arena *arena, const wbm_road_desc *ramp, int end, const wbm_alignment *road,
                                       wbm_side drive_on);

/* The outer edge of the road's outermost lane on the terminal's side. */
wbm_uh wbm_terminal_edge(wbm_arena *arena, const wbm_terminal_site *site, double s);

/* A ramp's spec as an ordinary road's: with the points that lead from and to its `roads`, of which one may be NULL.
 * `start` is as for wbm_spec_create. `misfit` gets the first of the terminals', or the status WBM_OK. */
wbm_status wbm_spec_with_gores(const wbm_road_spec *ramp, const wbm_alignment *const roads[2], wbm_side drive_on,
                               const wbm_vec3 *start, wbm_road_spec **spec, wbm_error *misfit, wbm_error *error);

/* One end of a ramp. */
typedef struct wbm_ramp_end {
    const wbm_road_spec *ramp;
    int end;
} wbm_ramp_end;

/* A road's spec with a parallel lane for each of the ends, whose order does not matter. */
wbm_status wbm_spec_with_parallel_lanes(const wbm_alignment *road, const wbm_ramp_end *ends, size_t count,
                                        wbm_side drive_on, wbm_road_spec **spec, wbm_error *error);
