/* Finds the unknowns that best meet many short linear residuals, of which some may be inequalities. */
#pragma once

#include "base/arena.h"

#define WBM_MOST_TERMS 12

typedef struct wbm_term {
    size_t unknown;
    double factor;
} wbm_term;

/* That `constant` and the terms add up to within `tolerance` of 0. What they miss that by is squared, and counts
 * `weight` times. */
typedef struct wbm_residual {
    double weight, constant, tolerance;
    size_t count;
    wbm_term terms[WBM_MOST_TERMS];
} wbm_residual;

typedef WBM_ARRAY(wbm_residual) wbm_residuals;

/* NULL if the residuals with no tolerance leave an unknown open, or if the work would take more than about a second.
 * Where those with one make it slow, it gives the best that it has found by then. */
const double *wbm_least_squares(wbm_arena *arena, const wbm_residuals *residuals, size_t unknown_count);
