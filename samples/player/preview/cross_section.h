/* A built road, cut across: the very triangles that the engine made, and not a second reading of the profile. */
#pragma once

#include "common.h"
#include "wayberm/road.h"

/* `u` is the offset from the centreline, and `h` the height above it. */
typedef struct section_edge {
    wbm_uh a, b; /* `a` is the left end. */
    wbm_mesh_kind kind;
    wbm_color color;
    bool faces_up;
} section_edge;

typedef struct section_triangle {
    wbm_uh corners[3];
    wbm_color color;
} section_triangle;

typedef struct section_lane {
    double from, to, h;
    wbm_direction direction;
    const char *kind; /* Borrowed from the profile. */
} section_lane;

typedef LIST(section_triangle) triangle_list;

typedef struct cross_section {
    LIST(section_edge) edges;
    triangle_list solids; /* The insides of closed shapes. */
    triangle_list models; /* What stands beyond the cut, furthest first. */
    LIST(section_lane) lanes;
    wbm_uh low, high; /* Of the edges. */
    double top;       /* Of the models. */
} cross_section;

/* Cuts a road that heads north from `start`, just after its beginning. Its models are those within `depth` metres. */
cross_section cross_section_slice(const wbm_snapshot *snapshot, wbm_road road, wbm_vec3 start, double depth);
/* The same with only its edges. */
cross_section cross_section_edges(const wbm_snapshot *snapshot, wbm_road road, wbm_vec3 start);
void cross_section_free(cross_section *slice);
