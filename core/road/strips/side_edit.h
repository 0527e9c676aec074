/* Widths and side edits, written into a list of strips. */
#pragma once

#include "road/strips/strips.h"

/* A section that an edit brings, laid as a profile of its own: on the left, in the centre and on the right. */
typedef struct wbm_loose_section {
    const wbm_section *section;
    wbm_profile *profiles[3];
} wbm_loose_section;

typedef WBM_ARRAY(wbm_loose_section) wbm_loose_sections;

static inline bool wbm_selector_is_set(const wbm_selector *which) {
    return which->section || which->name || which->number.set;
}

/* 0 for no match. A higher rank is a narrower way to name it. */
int wbm_selector_rank(const wbm_selector *which, const wbm_section *section, int number);

/* An edit's selectors, counted: `after`, `remove`, those of `replace`, and those of `widths`. */
static inline size_t wbm_selector_count(const wbm_side_edit *edit) {
    return 2 + edit->replace_count + edit->widths.count;
}
const wbm_selector *wbm_selector_at(const wbm_side_edit *edit, size_t index);

/* A side edit in its place on a road. */
typedef struct wbm_placed_edit {
    const wbm_side_edit *edit;
    int side;
    size_t order; /* Among all of the road's, from 1. */
    wbm_range range;
    wbm_stages stages[2]; /* Before and after its range, each from the unedited road to the edited one. */
    bool *matched;        /* Set for each selector that names a section. May be NULL. */
} wbm_placed_edit;

/* Adds what the edit needs in a road with this profile. */
void wbm_side_edit_measure(const wbm_placed_edit *placed, const wbm_loose_sections *loose, const wbm_profile *profile,
                           wbm_stage_needs *needs);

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
    const wbm_loose_sections *loose;
    wbm_range range; /* Over which the list will be read. */
} wbm_edits;

void wbm_strips_edit(wbm_strip_list *list, const wbm_edits *edits);
