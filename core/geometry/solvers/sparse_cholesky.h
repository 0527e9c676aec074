/* Solves large, sparse, symmetric positive definite systems, many times over with one pattern of entries. */
#pragma once

#include "base/arena.h"

typedef WBM_ARRAY(uint32_t) wbm_sparse_row;

/* Its values are a separate array of `size` numbers, which start as the matrix's entries and end as its factor. */
typedef struct wbm_sparse_pattern {
    size_t count, size;
    uint32_t *order;    /* The unknown of each column. */
    uint32_t *columns;  /* The column of each unknown. */
    uint32_t *starts;   /* Of each column's entries, the diagonal first, and then the end of the last. */
    uint32_t *unknowns; /* Of each entry's row. */
} wbm_sparse_pattern;

/* `rows` has, for each unknown, the others that it shares an entry with, once each. It is spoilt. False if a
 * factorisation would take more than `most_work` multiplications. */
bool wbm_sparse_analyse(wbm_arena *arena, wbm_sparse_row *rows, size_t count, double most_work,
                        wbm_sparse_pattern *pattern);

/* Where the entry of two unknowns lies among the values. */
uint32_t wbm_sparse_entry(const wbm_sparse_pattern *pattern, uint32_t a, uint32_t b);

/* False if the matrix is not positive definite. */
bool wbm_sparse_factorise(const wbm_sparse_pattern *pattern, double *values);
/* Turns a right-hand side into the solution. */
void wbm_sparse_solve(const wbm_sparse_pattern *pattern, const double *values, double *vector);
