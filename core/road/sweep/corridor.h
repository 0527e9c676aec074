/* A corridor: an alignment between two nodes, with what those do to its ends, split into lengths that are a patch each.
 * Counted, and never changes. Making one builds no mesh. Any thread. */
#pragma once

#include "road/alignment/regrade.h"
#include "road/sweep/sweep.h"

typedef struct wbm_corridor_end {
    double s;             /* From wbm_alignment_snap. */
    wbm_sweep_end beyond; /* Its strips are those of the alignment's zone at the end, on the corridor's side of it. */

    /* Above 0: the corridor ends on `frame`, to the bit, and what that differs by from the alignment's own frame eases
     * out over this many metres, or over the whole corridor if that is shorter. So a node sets height, grade (by
     * `forward`) and bank, closes a gap, or shears a mitre. A mitre folds unless this is over twice as long as it moves
     * any vertex. */
    double reach;
    wbm_road_frame frame;

    /* Not NULL: the corridor ends with the cross-section that this road has at its start (0) or its end (1), as seen
     * from the other way if `is_turned`. The transition is cut to the room that there is. */
    const wbm_alignment *becomes;
    int other_end;
    bool is_turned;
} wbm_corridor_end;

typedef struct wbm_corridor_desc {
    const wbm_alignment *alignment;
    /* At least WBM_SHORTEST_STEP apart. On a closed road the second may lie past the seam, up to a lap on; a whole ring
     * runs from 0 to its length with nothing else set. */
    wbm_corridor_end ends[2];
    uint64_t seed;       /* The world's, */
    bool drives_on_left; /* as is this. */
    wbm_regrade regrade; /* By the ends' count of `s`. The ends' frames are eased out on top of it. It is copied. */
} wbm_corridor_desc;

/* A zone as a corridor has it. */
typedef struct wbm_corridor_zone {
    wbm_zone zone; /* Its `s` are the road's own: never past the seam. */
    double lap;    /* What the corridor's own count of `s` is ahead by. */
} wbm_corridor_zone;

/* Part of one zone, no longer than a patch may be. */
typedef struct wbm_corridor_length {
    double from, to;
    const wbm_corridor_zone *zone;
} wbm_corridor_length;

typedef struct wbm_corridor {
    wbm_counted counted;
    wbm_arena arena;
    wbm_corridor_desc desc;  /* Holds the alignments. */
    wbm_road_frame pulls[2]; /* What each end's frame differs by from the regraded alignment's. */
    double climbs[2];        /* The same for its rise per metre. */
    WBM_ARRAY(wbm_corridor_zone) zones;
    WBM_ARRAY(wbm_corridor_length) lengths;
} wbm_corridor;

wbm_status wbm_corridor_create(const wbm_corridor_desc *desc, wbm_corridor **corridor, wbm_error *error);

/* These take the road's own `s`, and clamp it to the corridor. The station's blend is of that zone's morph. */
const wbm_corridor_zone *wbm_corridor_zone_at(const wbm_corridor *corridor, double s);
wbm_station wbm_corridor_station(const wbm_corridor *corridor, double s);
/* At an `s` of that zone, its ends included. */
wbm_station wbm_corridor_zone_station(const wbm_corridor *corridor, const wbm_corridor_zone *zone, double s);
/* As wbm_snapshot_road_at. */
wbm_road_sample wbm_corridor_sample(const wbm_corridor *corridor, double s, double offset);
/* The same where no corridor lies. */
wbm_road_sample wbm_alignment_sample(const wbm_alignment *alignment, double s, double offset);
wbm_road_sample wbm_station_sample(const wbm_alignment *alignment, const wbm_station *station, double offset);

/* These take an index of `lengths`. The patch is found in the cache or else built, and is bound with the palette. */
wbm_palette wbm_corridor_palette(const wbm_corridor *corridor, size_t length);
uint64_t wbm_corridor_patch_key(const wbm_corridor *corridor, size_t length);
wbm_status wbm_corridor_patch(wbm_context *context, const wbm_corridor *corridor, size_t length,
                              const wbm_patch **patch, bool *was_built, wbm_error *error);
