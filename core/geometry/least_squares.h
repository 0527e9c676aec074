/* Finds the unknowns that best meet many short linear residuals. It is quick where each residual names unknowns whose
 * numbers lie close together. */
#pragma once

#include "base/arena.h"

#define WBM_MOST_TERMS 12

typedef struct wbm_term {
    size_t unknown;
    double factor;
} wbm_term;

/* That `constant` and the terms add up to 0. What they miss by is squared, and counts `weight` times. */
typedef struct wbm_residual {
    double weight, constant;
    size_t count;
    wbm_term terms[WBM_MOST_TERMS];
} wbm_residual;

typedef WBM_ARRAY(wbm_residual) wbm_residuals;

/* NULL if the residuals leave an unknown open, or if the work would take more than about a second. */
const double *wbm_least_squares(wbm_arena *arena, const wbm_residuals *residuals, size_t unknown_count);
