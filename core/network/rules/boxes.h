/* A box is a length of a ribbon that other roads cross, as in a box junction. Lines and islands stop short of it. */
#pragma once

#include "network/heights/plan.h"

typedef struct wbm_junction_box {
    wbm_range range;
    bool gives_way;  /* To a road that crosses there. */
    bool ends_lines; /* It gives way, or one of its arms stops or has a crossing there. */
} wbm_junction_box;

/* Those of one ribbon, by rising `s`. */
typedef struct wbm_boxes {
    wbm_junction_box *items;
    size_t count, capacity;
} wbm_boxes;

/* One list for each ribbon. It also sets where each arm stops and is crossed. */
const wbm_boxes *wbm_find_boxes(const wbm_node_plan *plan);

static inline const wbm_boxes *wbm_boxes_of(const wbm_node_plan *plan, const wbm_boxes *all, const wbm_ribbon *ribbon) {
    return &all[ribbon - plan->ribbons];
}

typedef WBM_ARRAY(wbm_range) wbm_ranges;

/* The lengths of a ribbon over which something that is known at each slice is below 0. */
wbm_ranges wbm_where_negative(wbm_arena *arena, const wbm_ribbon *ribbon, const double *values);
