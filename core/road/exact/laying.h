/* The steps of an alignment that read a road's exact geometry. */
#pragma once

#include "road/alignment/alignment.h"
#include "road/strips/strips.h"

/* Fills in the plan from the spec's segments, with two points. */
void wbm_exact_lay_plan(const wbm_alignment *alignment, wbm_horizontal_alignment *plan);

/* Over the plan's distances. */
wbm_spline wbm_exact_heights(const wbm_alignment *alignment, wbm_arena *scratch);
/* In degrees, over `s`. */
wbm_spline wbm_exact_bank(const wbm_alignment *alignment, wbm_arena *scratch);

/* A list of cubics over `s`, for a range of distances. The list's own distances count from `origin`. */
wbm_spline wbm_exact_spline(const wbm_alignment *alignment, wbm_arena *scratch, wbm_polynomials list, double origin,
                            wbm_range range);

/* By rising `s`, from 0 and with no gap. */
typedef WBM_ARRAY(wbm_shaping) wbm_shapings;

/* Those of its lane sections, once the path and the bank are laid. It sets the alignment's `clears_bends`. */
wbm_shapings wbm_exact_shapings(wbm_alignment *alignment, wbm_arena *scratch);
