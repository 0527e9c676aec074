/* What a paint covers of its strip, as convex parts that do not overlap. */
#pragma once

#include "world/decor/layout.h"

typedef void wbm_part_visitor(void *user, const wbm_convex *part);

/* Those between two values of x, cut off there. None has more than WBM_MAX_DRAPED corners. */
void wbm_pattern_visit(const wbm_decor_layout *paint, double from, double to, wbm_part_visitor *visit, void *user);

/* Of all of them, in square metres. */
double wbm_pattern_area(const wbm_decor_layout *paint);
