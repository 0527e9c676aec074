/* The map that a world was last given, to hold its terrain against. */
#pragma once

#include "wayberm/earth.h"

typedef struct wbm_laid_map {
    bool is_set;
    wbm_map_projection projection;
    wbm_area area;
} wbm_laid_map;

void wbm_laid_map_visit_problems(const wbm_snapshot *snapshot, void (*visit)(void *user, const wbm_problem *problem),
                                 void *user);
