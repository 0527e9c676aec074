/* Where things lie, for finding those near a ray or a step's movement. A zeroed index is empty. */
#pragma once

#include "base/grid.h"

typedef struct wbm_whereabouts {
    wbm_table grid;
    wbm_table large; /* Those that would fill too many cells. */
} wbm_whereabouts;

typedef struct wbm_spot wbm_spot;

/* NULL when out of memory. */
wbm_spot *wbm_whereabouts_add(wbm_whereabouts *index, const wbm_allocator *allocator, wbm_area area, void *thing);
/* It cannot fail. NULL is fine. */
void wbm_whereabouts_remove(wbm_whereabouts *index, wbm_spot *spot);
void wbm_whereabouts_free(wbm_whereabouts *index);

/* Visits the things whose areas touch `area`, in no particular order. */
void wbm_whereabouts_visit(const wbm_whereabouts *index, wbm_area area, void (*visit)(void *user, void *thing),
                           void *user);
