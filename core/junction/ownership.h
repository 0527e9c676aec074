/* Whose ground a junction's is: which road each vertex lies on, and where that road is only a road. */
#pragma once

#include "network/heights/plan.h"

/* The `s` of a ribbon's road that a wbm_vertex_place counts from. */
double wbm_ribbon_place_origin(const wbm_node_plan *plan, const wbm_ribbon *ribbon);

/* The `s` of a vertex's place, for a triangle that lies on a ribbon at about `near`. */
float wbm_ribbon_place_s(const wbm_node_plan *plan, const wbm_ribbon *ribbon, double s, double near);

/* For a triangle that no ribbon has made: the places of its corners on the nearest. */
void wbm_place_on_nearest_ribbon(const wbm_node_plan *plan, const wbm_vec3 corners[3], wbm_vertex_place places[3]);

/* Gives the patch its spans. */
void wbm_list_spans(const wbm_node_plan *plan, wbm_builder *builder);
