/* Reads lists of cubics, and makes splines of them. */
#pragma once

#include "geometry/range.h"
#include "geometry/spline.h"
#include "wayberm/exact.h"

/* Counted from `at`. Where one ends and the next starts, `before` picks the first. */
WBM_INTERNAL_API wbm_cubic wbm_polynomials_at(wbm_polynomials list, double at, bool before);

/* The least and the greatest value over a range. Not finite if any is not. */
WBM_INTERNAL_API wbm_range wbm_polynomials_extent(wbm_polynomials list, wbm_range range);

/* Has knots at both ends of the range. A jump or a kink is eased over up to `ease` on each side. Differences of less
 * than `tolerance` may go. */
wbm_spline wbm_polynomials_spline(wbm_arena *arena, wbm_polynomials list, wbm_range range, double ease,
                                  double tolerance);

/* Leaves out the knots that the spline keeps within `tolerance` of without them. A constant keeps one. */
void wbm_spline_thin(wbm_spline *spline, double tolerance);
