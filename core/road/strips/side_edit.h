/* Widths and side edits, written into a list of strips. */
#pragma once

#include "road/strips/selector.h"

/* A side edit in its place on a road. */
typedef struct wbm_placed_edit {
    const wbm_side_edit *edit;
    int side;
    const wbm_profile_change *change; /* Its stretch's, for the `pairs`. */
    size_t order;                     /* Among all of the road's, from 1. */
    wbm_range range;
    wbm_stages stages[2]; /* Before and after its range, each from the unedited road to the edited one. */
    bool *matched;        /* Set for each selector that names a section. May be NULL. */
} wbm_placed_edit;

/* Adds what the edit needs in a road with this profile. */
void wbm_side_edit_measure(const wbm_placed_edit *placed, const wbm_standalone_sections *standalone,
                           const wbm_profile *profile, wbm_stage_needs *needs);

/* Whether two edits of one side cannot both hold in a road with this profile: they do different things to one section,
 * or insert at one place. `travel` is the furthest that any ground moves sideways from the one to the other. */
bool wbm_side_edits_compete(const wbm_placed_edit *const pair[2], const wbm_profile *profile, double *travel);

/* The widths of one point, which come into force over a ramp. */
typedef struct wbm_point_widths {
    const wbm_road_point *point;
    wbm_range ramp;
    bool *matched; /* For `widths`, `left_widths` and `right_widths`, one after the other. May be NULL. */
} wbm_point_widths;

typedef struct wbm_edits {
    const wbm_point_widths *widths; /* By rising `s`. */
    size_t width_count;
    const wbm_placed_edit *const *edits; /* In the order in which they stack. */
    size_t edit_count;
    const wbm_standalone_sections *standalone;
    wbm_range range; /* Over which the list will be read. */
} wbm_edits;

void wbm_strips_edit(wbm_strip_list *list, const wbm_edits *edits);
