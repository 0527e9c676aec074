/* Makes zones of a list of strips. */
#pragma once

#include "road/strips/slice.h"

/* Adds the zones of a range, which is at least WBM_SHORTEST_STEP long. Their `profiles` are the caller's to set. */
void wbm_strips_assemble(const wbm_strip_list *list, wbm_range range, wbm_zones *zones);

/* A step of that: the zone between two places, with no slopes yet. */
wbm_zone wbm_zone_between(const wbm_strip_list *list, wbm_range range, const wbm_strip_state *const states[2]);
