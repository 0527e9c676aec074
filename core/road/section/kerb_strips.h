/* Tells a kerb apart from the pavement or the cycle track that it was drawn as part of. */
#pragma once

#include "road/section/carriageway.h"

/* A cross-section in which each step between the two carriageways' edges is a strip of its own with no lanes, so that
 * it can be a divider. With `is_battered`, a plumb step leans back enough to have a width. The points keep their
 * numbers. */
wbm_cross_section wbm_with_kerb_strips(wbm_arena *arena, const wbm_cross_section *own, wbm_carriageway cars,
                                       wbm_carriageway lanes, bool is_battered);
