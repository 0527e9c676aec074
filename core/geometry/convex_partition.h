/* Cuts a region of the vertex grid into few convex polygons. */
#pragma once

#include "geometry/polygon_union.h"

/* Polygons, one after the other, counter-clockwise seen from above. They meet corner to corner. */
typedef struct wbm_partition {
    WBM_ARRAY(wbm_int_point) corners;
    WBM_ARRAY(uint32_t) ends; /* Of each polygon, among the corners. */
} wbm_partition;

/* No polygon has more than `most_corners`, which is 3 or more. */
wbm_partition wbm_convex_partition(wbm_arena *arena, const wbm_union *region, size_t most_corners);
