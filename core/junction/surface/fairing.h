/* Takes the folds out of a junction's surface. */
#pragma once

#include "geometry/triangulation.h"
#include "network/heights/plan.h"

/* Moves the heights of the vertices that are not held. The surface is the triangles whose depth is above 0. */
void wbm_fair_surface(const wbm_node_plan *plan, const wbm_triangulation *mesh, const int32_t *depths,
                      const bool *is_held, wbm_vec3 *vertices);
