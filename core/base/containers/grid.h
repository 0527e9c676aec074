/* A spatial index over the ground: a table whose keys are square cells. Its copies are as cheap as a table's. */
#pragma once

#include "base/containers/table.h"
#include "base/maths/vector.h"

#define WBM_GRID_CELL 64.0

/* The head of an object that lies somewhere. */
typedef struct wbm_located {
    wbm_counted counted;
    wbm_area area;
} wbm_located;

static inline int32_t wbm_grid_cell(double coordinate) {
    const double cells = wbm_clamp(coordinate / WBM_GRID_CELL, -0x1p30, 0x1p30);
    const int32_t whole = (int32_t)cells;
    return whole - (cells < whole);
}

static inline uint64_t wbm_grid_key(int32_t i, int32_t j) { return (uint64_t)(uint32_t)i << 32 | (uint32_t)j; }

/* The objects whose areas touch the cell that holds a place. */
wbm_table_run wbm_grid_at(const wbm_table *grid, double x, double z);

/* False when out of memory, and then this copy of the grid is fit only to be freed. */
bool wbm_grid_add(wbm_table *grid, const wbm_allocator *allocator, const wbm_located *object);
bool wbm_grid_remove(wbm_table *grid, const wbm_allocator *allocator, const wbm_located *object);

/* Visits each object whose area touches `area` once, in no particular order, until `visit` returns false. However
 * large the area, it costs no more than a walk of the whole grid. */
bool wbm_grid_visit(const wbm_table *grid, wbm_area area, bool (*visit)(void *user, void *object), void *user);
