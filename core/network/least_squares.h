/* Finds the unknowns that best meet many short linear wishes. It is quick where each wish names unknowns whose numbers
 * lie close together. */
#pragma once

#include "base/arena.h"

#define WBM_MOST_TERMS 12

typedef struct wbm_term {
    size_t unknown;
    double factor;
} wbm_term;

/* That `constant` and the terms add up to 0. What they miss by is squared, and counts `weight` times. */
typedef struct wbm_wish {
    double weight, constant;
    size_t count;
    wbm_term terms[WBM_MOST_TERMS];
} wbm_wish;

typedef WBM_ARRAY(wbm_wish) wbm_wishes;

/* NULL if the wishes leave an unknown open, or if the work would take more than about a second. */
const double *wbm_least_squares(wbm_arena *arena, const wbm_wishes *wishes, size_t unknown_count);
