/* Sweeps of verges and islands, which narrow and sink about one of their points where they run out. */
#pragma once

#include "network/heights/plan.h"

/* Runs a sweep of a part of a ribbon, or with NULL of a corner. Where a station is squeezed too thin for shapes and
 * repeats it goes without them. */
void wbm_junction_sweep(const wbm_node_plan *plan, wbm_builder *builder, const wbm_ribbon *ribbon, wbm_sweep sweep);

/* A frame in which a cross-section's point `anchor` lies on `place`, and the rest `width` and `height` times as far
 * from it. */
wbm_road_frame wbm_frame_shrunk(wbm_road_frame frame, wbm_uh anchor, wbm_vec3 place, double width, double height);
