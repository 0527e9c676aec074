/* A node whose roads are all declared. Their lines are given, so nothing is fitted or rounded: the ground is what the
 * arms' ends and the connecting roads cover together.
 *
 *   plan.c     how much of each arm the node takes, who gives way, and where traffic waits
 *   bands.c    each lane of those roads as a band seen from above; corners.c adds the verges that none of them has
 *   mosaic.c   one triangulation of all the bands' edges, and the band that shows in each triangle
 *   sheet.c    heights, the kerbs' faces, the collars that meet the arms' rings, and the rim
 *   mesh.c     the patch, with its paint and its furniture */
#pragma once

#include "network/heights/plan.h"

/* Fills in all that wbm_plan_lay and the steps after it do for any other node, but for the binding. */
wbm_node_plan wbm_declared_plan(wbm_arena *arena, wbm_road_node *node, const wbm_node_environment *world);

/* Into a builder from wbm_junction_builder_make. What it gives up goes into the builder's notes. */
void wbm_declared_mesh(const wbm_node_plan *plan, wbm_builder *builder);

/* The end of a member (0 or 1) by which it leaves the node, or -1 if it lies wholly within. */
static inline int wbm_arm_end(const wbm_member *member) { return member->has_arm[1] ? 1 : member->has_arm[0] ? 0 : -1; }
