/* Finds which of a fixed list of rectangles touch another. It lives in an arena. */
#pragma once

#include "base/arena.h"
#include "base/maths/vector.h"

typedef struct wbm_buckets {
    const wbm_area *areas;
    size_t count;
    wbm_area whole;
    double cells_per_metre;
    size_t columns, rows;
    uint32_t *starts, *entries;
    uint32_t *found; /* What the last search gave. */
} wbm_buckets;

/* Borrows `areas`. */
WBM_INTERNAL_API wbm_buckets wbm_buckets_make(wbm_arena *arena, const wbm_area *areas, size_t count);

/* Writes their indices to `found`, each once, and gives how many there are. */
WBM_INTERNAL_API size_t wbm_buckets_find(const wbm_buckets *buckets, wbm_area area);
