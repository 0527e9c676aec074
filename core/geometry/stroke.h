/* The outline of a line that has a width. */
#pragma once

#include "base/arena.h"
#include "base/maths/vector.h"

typedef WBM_ARRAY(wbm_xz) wbm_polyline;

/* Appends the right edge of a line, `half_width` from it. No two points in a row are equal. That edge, and the same of
 * the reversed line, enclose the stroke with a winding number above 0: as one loop, or if the line is closed, as two.
 */
void wbm_stroke_edge(wbm_arena *arena, const wbm_xz *points, size_t count, double half_width, bool closed,
                     wbm_polyline *edge);
