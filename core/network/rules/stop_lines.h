/* Where a junction's roads stop for one another: at the boxes that traffic really comes through. */
#pragma once

#include "network/rules/boxes.h"

/* For traffic that enters a box at its start (0) or its end (1). */
typedef struct wbm_stop_line {
    const wbm_ribbon *ribbon;
    double s;
    int end;
    wbm_control control;
    bool faces_arm;    /* Else it lies within the junction, as between two carriageways. */
    wbm_range offsets; /* From the first lane that it holds to the last. */
} wbm_stop_line;

typedef struct wbm_stop_lines {
    wbm_stop_line *items;
    size_t count, capacity;
} wbm_stop_lines;

/* By their ribbons' rank. */
const wbm_stop_lines *wbm_junction_stops(const wbm_node_plan *plan, const wbm_boxes *boxes);

/* Works out its offsets, and leaves it out if no lane enters there. */
void wbm_add_stop_line(const wbm_node_plan *plan, wbm_stop_line stop, wbm_stop_lines *stops);

/* Whether it holds the traffic on an edge of its slice's ground. */
bool wbm_stop_holds(const wbm_node_plan *plan, const wbm_stop_line *stop, const wbm_slice *slice, size_t edge);

/* What is left of some offsets along a stop's line, beside the lines of the stops before it. May run backwards. */
wbm_range wbm_stop_uncovered(const wbm_stop_lines *stops, const wbm_stop_line *stop, wbm_range offsets);
