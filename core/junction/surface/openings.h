/* Openings: the lengths of a ribbon over which its medians, or the kerbs before its tracks, give way to traffic. */
#pragma once

#include "junction/outline/outline.h"
#include "network/rules/boxes.h"

/* Metres: an island keeps this clear of a carriageway that runs along with it. */
#define WBM_ISLAND_MARGIN 1.0

/* The dividers that lie in one place of a ribbon, which start and stop together. */
typedef struct wbm_divider_row {
    const wbm_node_plan *plan;
    const wbm_ribbon *ribbon;
    const wbm_mouth *mouths;
    wbm_divider_place place;
} wbm_divider_row;

static inline bool wbm_row_has(const wbm_divider_row *row, const wbm_layout *layout, size_t divider) {
    return wbm_divider_place_of(layout, layout->dividers.items[divider]) == row->place;
}

static inline bool wbm_row_is_splitter(const wbm_divider_row *row) {
    return row->place == WBM_IN_MEDIAN && row->ribbon->member->flare.width > 0;
}

/* The width of its widest divider at `s`. */
double wbm_row_widest(const wbm_divider_row *row, double s);

/* The points of the ground at a divider's left and right edge. */
void wbm_divider_edges(wbm_arena *arena, const wbm_layout *layout, wbm_strips divider, wbm_blend blend,
                       wbm_uh edges[2]);

typedef struct wbm_opening {
    wbm_range range;
    double nose; /* The length of those beside it, or 0 for as long as they are wide. */
} wbm_opening;

typedef WBM_ARRAY(wbm_opening) wbm_openings;

/* By their starts. They may overlap. `boxes` are the ribbon's. */
wbm_openings wbm_row_openings(const wbm_divider_row *row, const wbm_boxes *boxes);
