/* Keeps one road's props off the ground of another. */
#pragma once

#include "world/snapshot.h"

/* Which of a paved piece's placements stand on other ground or reach up through it, or NULL if none does. */
const bool *wbm_find_obstacles(wbm_arena *arena, const wbm_snapshot *snapshot, const wbm_bound_piece *piece);
