/* Which of a road's lines the traffic to and from its side roads has to cross. */
#pragma once

#include "network/heights/plan.h"

/* Over a range of a ribbon, it crosses all that lies further to one side than an offset. */
typedef struct wbm_crossed_lines {
    wbm_range range;
    int side; /* -1 or 1. */
    double beyond;
} wbm_crossed_lines;

typedef WBM_ARRAY(wbm_crossed_lines) wbm_crossed_list;

wbm_crossed_list wbm_find_crossed_lines(const wbm_node_plan *plan, const wbm_ribbon *ribbon);

bool wbm_line_is_crossed(wbm_crossed_list list, double s, double offset);
