/* Keeps one road's props off the ground of another, and out of its own parapets and linings. */
#pragma once

#include "world/snapshot.h"

/* Which placements of a road's or a junction's piece stand on other ground, reach up through it, or have no room in
 * the piece's bridges and tunnels; or NULL if none does. */
const bool *wbm_find_obstacles(wbm_arena *arena, const wbm_snapshot *snapshot, const wbm_bound_piece *piece);
