/* Where a junction's roads stop for one another: at the boxes that traffic really comes through. */
#pragma once

#include "network/junction.h"

/* For traffic that enters a box at its start (0) or its end (1). */
typedef struct wbm_stop {
    const wbm_ribbon *ribbon;
    double s;
    int end;
    wbm_range offsets; /* From the first lane that it holds to the last. */
} wbm_stop;

typedef WBM_ARRAY(wbm_stop) wbm_stops;

/* By their ribbons' rank. */
wbm_stops wbm_junction_stops(const wbm_junction_work *work);

/* Whether it holds the traffic on an edge of its rung's ground. */
bool wbm_stop_holds(const wbm_junction_work *work, const wbm_stop *stop, const wbm_rung *rung, size_t edge);

/* What is left of some offsets along a stop's line, beside the lines of the stops before it. May run backwards. */
wbm_range wbm_stop_uncovered(const wbm_stops *stops, const wbm_stop *stop, wbm_range offsets);
