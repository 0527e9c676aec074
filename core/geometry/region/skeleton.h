/* The straight skeleton of a polygon with holes: the ridges, hips and valleys of a roof that has one pitch. */
#pragma once

#include "geometry/region/contours.h"

/* What one side sweeps: counter-clockwise, from the two ends of that side. */
typedef WBM_ARRAY(uint32_t) wbm_skeleton_face;

typedef struct wbm_skeleton {
    WBM_ARRAY(wbm_vec3) nodes; /* The corners come first. A node's height is how far the sides have moved. */
    wbm_skeleton_face *faces;
    size_t face_count;
} wbm_skeleton;

/* Takes the resolved rings of one polygon, in time that grows with the cube of its corners. False if it finds none
 * that is sound, as where rings touch. */
bool wbm_skeleton_of(wbm_arena *arena, const wbm_contours *rings, wbm_skeleton *skeleton);
