/* A road's centreline as seen from above. */
#pragma once

#include "road/alignment/clothoid.h"
#include "road/problems.h"
#include "wayberm/road.h"

/* The share of a bend's radius that a road's inner side may fill. At 1 its edge would stand still, and then fold. */
#define WBM_BEND_FILL 0.95

/* One of a road's distinct points. */
typedef struct wbm_waypoint {
    wbm_xz place;
    wbm_optional height, grade;      /* The grade is rise over run. */
    wbm_optional above;              /* Pins the height by the terrain, where `height` is not set. */
    wbm_xz terrain_shift;            /* From the road to where it reads the terrain. */
    wbm_optional heading, curvature; /* As a wbm_pose has them. */
    bool starts_straight;            /* The leg to the next point is part of a straight. */
    wbm_optional radius;
    double spiral;
    double reach[2]; /* Of the profile there, to the left and to the right. */
    size_t number;   /* In the road's description, from 1; 0 for one that the road did not name. */
    double distance; /* Along the plan, once that is laid. */
} wbm_waypoint;

typedef struct wbm_horizontal_alignment {
    wbm_arena *arena;
    wbm_problems *problems;
    wbm_waypoint *points;
    size_t count; /* At least 2. */
    bool closed;
    wbm_road_curve curve;
    wbm_clothoids clothoids;
    double length;
} wbm_horizontal_alignment;

/* These fill in the clothoids, the length and each point's distance. */
void wbm_lay_clothoid_spline(wbm_horizontal_alignment *plan);
void wbm_lay_arcs(wbm_horizontal_alignment *plan);

/* For those two: adds a curve between two poses to the plan's end, reporting at `near` if it cannot be smooth. */
void wbm_lay_join(wbm_horizontal_alignment *plan, wbm_pose from, wbm_pose to, const wbm_waypoint *near);

/* Also for those two. The first finds the straights between points with headings, and pins their curvature. The second
 * joins two poses on one, of which the first may still curve, where it continues another road. */
void wbm_pin_straights(wbm_horizontal_alignment *plan);
void wbm_lay_straight(wbm_horizontal_alignment *plan, wbm_pose from, wbm_pose to, const wbm_waypoint *near);

static inline wbm_vec3 wbm_waypoint_position(const wbm_waypoint *point) {
    return wbm_xz_at(point->place, wbm_or(point->height, 0));
}
