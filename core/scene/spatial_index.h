/* A spatial index of things by their areas, for finding those near a ray or a step's movement. It is a uniform grid,
 * with a plain list for the large ones. A zeroed index is empty. */
#pragma once

#include "base/containers/grid.h"

typedef struct wbm_spatial_index {
    wbm_table grid;
    wbm_table large; /* Those that would fill too many cells. */
} wbm_spatial_index;

typedef struct wbm_spatial_entry wbm_spatial_entry;

/* NULL when out of memory. */
wbm_spatial_entry *wbm_spatial_index_add(wbm_spatial_index *index, const wbm_allocator *allocator, wbm_area area,
                                         void *thing);
/* It cannot fail. NULL is fine. */
void wbm_spatial_index_remove(wbm_spatial_index *index, wbm_spatial_entry *entry);
void wbm_spatial_index_free(wbm_spatial_index *index);

/* Visits the things whose areas touch `area`, in no particular order. */
void wbm_spatial_index_visit(const wbm_spatial_index *index, wbm_area area, void (*visit)(void *user, void *thing),
                             void *user);
