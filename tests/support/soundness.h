/* The rule for a world of roads: its ground is sound, or a problem is reported there. */
#pragma once

#include "support/networks.h"

/* Judges each fault of the mesh checker at its own place, and holds the counts of pieces and rims to what the road
 * graph implies. It prints what is wrong, and where. `ground` may be NULL. */
bool world_is_sound_or_reported(wbm_world *world, mesh_sheet *ground);
