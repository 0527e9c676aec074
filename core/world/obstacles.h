/* Keeps one road's props off the ground of another, and out of its own parapets and linings. */
#pragma once

#include "structures/site.h"
#include "world/piece.h"

/* Which placements of a road's or a junction's piece stand on the other ground that is `near`, reach up through it, or
 * have no room in the piece's bridges and tunnels; or NULL if none does. `works` may be NULL. */
const bool *wbm_find_obstacles(wbm_arena *arena, const wbm_bound_piece *piece, const wbm_works *works,
                               wbm_piece_list near);
