/* The lanes of one zone of a road: where each lies across it, and which becomes which in a transition. */
#pragma once

#include "road/alignment/alignment.h"

/* A lane leads into none that lies further aside than this many of its widths: a pavement that ends does not go on over
 * the road. */
#define WBM_LANE_REACH 2.0

/* The lanes that are asked for. */
typedef struct wbm_traffic {
    const char *kind;
    wbm_side drive_on;
} wbm_traffic;

/* A lane that is used both ways is two of these, and so is one that splits or merges. */
typedef struct wbm_zone_lane {
    double offsets[2]; /* Of its middle, at the two ends of the zone's morph. */
    double width;
    int way;          /* 1 towards rising `s`, else -1. */
    double widths[2]; /* Of its own ground at the two ends. */
} wbm_zone_lane;

/* From left to right. */
typedef WBM_ARRAY(wbm_zone_lane) wbm_zone_lanes;

wbm_zone_lanes wbm_zone_lanes_of(wbm_arena *arena, const wbm_morph *morph, wbm_traffic traffic);

static inline double wbm_zone_lane_offset(const wbm_zone_lane *lane, const wbm_zone *zone, double s) {
    return wbm_lerp(lane->offsets[0], lane->offsets[1], wbm_zone_blend(zone, s).weight);
}

/* Which way a section's lane runs on that side of a road: -1 for the left, 0 for the centre, 1 for the right. */
WBM_INTERNAL_API wbm_direction wbm_lane_runs(const wbm_lane_desc *lane, const wbm_section *section, int side,
                                             wbm_side drive_on);
