/* The line of a route: points with their directions, and cubics between them that are read by true distance. */
#pragma once

#include "base/arena.h"
#include "base/maths/vector.h"
#include "wayberm/route.h"

/* Stands in for a length of 0 that a line is about to divide by. */
#define WBM_LEAST_DIVISOR 1e-6

/* Gives what is not NULL; else leaves the arena's work as out of memory. */
static inline void *wbm_required(wbm_arena *arena, const void *made) {
    wbm_arena_require(arena, made != NULL);
    if (!made) __builtin_unreachable();
    return (void *)made;
}

/* One that is being drawn. */
typedef struct wbm_route_line {
    wbm_arena *arena;
    WBM_ARRAY(wbm_route_sample) points;
} wbm_route_line;

/* `s` is clamped to the points, of which there is at least one. */
wbm_route_sample wbm_points_at(const wbm_route_sample *points, size_t count, double s);

/* Adds a point, and works out its `s` and the curvature before it. One that lies on the last takes that one's place. */
void wbm_line_add(wbm_route_line *line, wbm_route_sample point);

/* Metres over which a curve's direction is measured. */
#define WBM_NUDGE 1e-3

/* Gives a curve's point for any `t` in its range, with no `s` or `curvature`, and only a rough `forward`. */
typedef wbm_route_sample wbm_locator(const void *user, double t);

/* The same with its direction, which is measured towards `t + nudge` but points to rising `t`. */
wbm_route_sample wbm_curve_pose(wbm_locator *locate, const void *user, double t, double nudge);

/* Adds a curve, whose `t` runs at about a metre a metre, with points at most `step` apart. `from` may be the greater.
 */
void wbm_line_trace(wbm_route_line *line, wbm_locator *locate, const void *user, double from, double to, double step);

/* A cubic Bezier curve from one point to another that leaves and arrives in their directions: nearly an arc, where
 * one fits. */
typedef struct wbm_bezier {
    wbm_route_sample ends[2];
    wbm_vec3 handles[2];
    double length; /* Roughly. Its `t` runs from 0 to this. */
} wbm_bezier;

wbm_bezier wbm_bezier_between(const wbm_route_sample *from, const wbm_route_sample *to);
wbm_locator wbm_bezier_point;

/* Adds the part of some points between two of their `s`, and rounds off any kink or step where it joins on, over at
 * least `rounding` metres to either side. */
void wbm_line_join(wbm_route_line *line, const wbm_route_sample *points, size_t count, double from, double to,
                   double rounding);

/* Inside its arena's work. The line has at least one point. */
wbm_route *wbm_line_finish(const wbm_route_line *line, const wbm_lane *const *lanes, size_t lane_count,
                           wbm_registry *registry);
