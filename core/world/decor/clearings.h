/* Painted areas that take the place of their road's own lines. */
#pragma once

#include "world/world.h"

/* Marks each road that has gained or lost such an area since a snapshot. */
void wbm_mark_cleared_roads(wbm_world *world, const wbm_snapshot *last);

bool wbm_road_has_clearings(const wbm_road_entry *road);

/* On an alignment of that road which nobody shares yet. */
wbm_status wbm_road_clear_lines(const wbm_road_entry *road, wbm_alignment *alignment, wbm_error *error);
