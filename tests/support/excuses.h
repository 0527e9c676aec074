/* What a road's own bank asks for that the mesh checker would call a fault, place by place. */
#pragma once

#include "road/sweep/patch.h"
#include "support/mesh_check.h"

/* Metres by which a place on a road may miss a ring's plane or its edge: a crack's width, or the lift of paint. */
#define RING_SLACK 0.03
/* Degrees. A wall that leans further may face down as far as a fold does. */
#define TIPPED_BANK 30.0

/* Whether a place lies between a ring of a road's patch and the next, and within their edges. */
bool rings_hold(const wbm_ring *first, wbm_vec3 place, double slack);

/* Whether a road's patch is banked at a place in a way that explains the fault there. A wall leans with the bank, and
 * so, seen from above, covers the ground and the paint at its foot, and doubles the rim back across a cap. */
bool bank_excuses(const wbm_patch *patch, mesh_fault fault, wbm_vec3 place);
