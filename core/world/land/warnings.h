/* Where roads, structures, pads and water get in each other's way. It is worked out when asked for. */
#pragma once

#include "world/snapshot.h"

/* In an order that depends on content alone, but that of pads is the order of adding. The snapshot has a terrain. */
wbm_status wbm_land_visit_warnings(const wbm_snapshot *snapshot, void (*visit)(void *user, const wbm_problem *problem),
                                   void *user, wbm_error *error);
