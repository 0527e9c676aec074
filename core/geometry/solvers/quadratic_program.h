/* Finds the unknowns that cost least, where each cost depends on a short linear sum of them. It is for problems as
 * large as a town; least_squares.h is quicker for one as small as a junction. */
#pragma once

#include "geometry/solvers/least_squares.h"

/* A constant and some terms. An unknown may appear more than once. */
typedef struct wbm_linear_sum {
    double constant;
    size_t count;
    wbm_term terms[WBM_MOST_TERMS];
} wbm_linear_sum;

/* Passing a limit by `v` costs `price * v + weight * v * v / 2`. So the limit holds exactly until the other costs press
 * on it with a force of more than its price, and a program always has a solution. The price must be above 0. */
typedef struct wbm_penalty {
    double price, weight;
} wbm_penalty;

typedef WBM_ARRAY(struct wbm_program_row) wbm_program_rows;

/* Zero all but the first two. */
typedef struct wbm_quadratic_program {
    wbm_arena *arena;
    size_t unknown_count;
    WBM_ARRAY(wbm_term) terms;
    wbm_program_rows squares, limits;
} wbm_quadratic_program;

/* Adds the cost `weight * sum * sum / 2`. */
WBM_INTERNAL_API void wbm_program_add_square(wbm_quadratic_program *program, const wbm_linear_sum *sum, double weight);
/* Keeps a sum between two limits, of which either may be infinite. */
WBM_INTERNAL_API void wbm_program_add_limits(wbm_quadratic_program *program, const wbm_linear_sum *sum, double low,
                                             double high, wbm_penalty penalty);

/* To about `tolerance`, in the unit of the unknowns. NULL if the squares leave an unknown open, or if the unknowns are
 * tied to one another far more densely than anything that lies in a plane. */
WBM_INTERNAL_API double *wbm_program_solve(const wbm_quadratic_program *program, double tolerance);
