/* The steps that decide what lies across a road along its length: which profile it has where, where its side edits lie,
 * the zones that those make, and the gaps that conditions leave. */
#pragma once

#include "road/alignment/alignment.h"
#include "road/strips/staging.h"

/* Metres: the shortest length of road that is laid by itself. Half of it may go to a seam, and a step is still left. */
#define WBM_SHORTEST_REST (2 * WBM_SHORTEST_STEP)

/* A length of road with one profile, or with one transition. */
typedef struct wbm_period {
    wbm_range range;
    wbm_range whole; /* Of its transition: beyond `range` where the seam of a closed road cuts it. */
    const wbm_profile *profiles[2];
    const wbm_staging *staging;     /* NULL with one profile. */
    const wbm_shaping *shapings[2]; /* Of the profiles that are a lane section's. */
} wbm_period;

/* By rising `s`, with no gap. */
typedef WBM_ARRAY(wbm_period) wbm_periods;

wbm_periods wbm_schedule_profiles(wbm_alignment *alignment, wbm_arena *scratch);

/* Reports a transition at `s` that is shorter than was asked, or than a third of its default. */
void wbm_report_crushed(wbm_alignment *alignment, double s, wbm_optional asked, double wanted, double length);

typedef struct wbm_road_edit {
    wbm_range reach; /* Over which it must be in the list. */
    wbm_placed_edit placed;
    size_t stretch;
} wbm_road_edit;

typedef struct wbm_road_edits {
    WBM_ARRAY(wbm_road_edit) list; /* By the start of their reach. */
    bool **stretch_flags;          /* For each stretch, those of `both`, `left` and `right`. */
    bool **point_flags;            /* For each point that has widths. */
} wbm_road_edits;

wbm_road_edits wbm_place_edits(wbm_alignment *alignment, wbm_arena *scratch, const wbm_periods *periods);

/* Once the zones are laid: notes each selector that has named nothing. */
void wbm_check_selectors(wbm_alignment *alignment, const wbm_periods *periods, const wbm_road_edits *edits);

/* Gives the parts that have a `when` their gaps. */
wbm_status wbm_apply_conditions(wbm_alignment *alignment, wbm_arena *scratch, const wbm_surroundings *surroundings,
                                wbm_error *error);
