/* Making a region from rings, for the rooms that have their own. */
#pragma once

#include "geometry/region/contours.h"

/* Runs `make` on a new arena, and gives what the rings that it leaves fill by the rule. */
WBM_INTERNAL_API wbm_status wbm_region_make(const wbm_allocator *allocator,
                                            wbm_status (*make)(const void *user, wbm_arena *arena, wbm_contours *rings,
                                                               wbm_error *error),
                                            const void *user, wbm_winding_rule rule, wbm_region **region,
                                            wbm_error *error);

const wbm_allocator *wbm_region_allocator(const wbm_region *region);

/* As wbm_region_box_of. */
wbm_region_box wbm_contours_box(const wbm_contour *rings, size_t count);
