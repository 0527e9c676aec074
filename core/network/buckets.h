/* Finds which of a fixed list of rectangles touch another. It lives in an arena. */
#pragma once

#include "base/arena.h"
#include "base/vector.h"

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
wbm_buckets wbm_buckets_make(wbm_arena *arena, const wbm_area *areas, size_t count);

/* Writes their indices to `found`, each once, and gives how many there are. */
size_t wbm_buckets_find(const wbm_buckets *buckets, wbm_area area);

static inline wbm_area wbm_area_between(wbm_xz a, wbm_xz b) {
    return (wbm_area){wbm_min(a.x, b.x), wbm_min(a.z, b.z), wbm_max(a.x, b.x), wbm_max(a.z, b.z)};
}

static inline wbm_area wbm_area_around(wbm_xz place, double radius) {
    return wbm_area_grown(wbm_area_between(place, place), radius);
}

static inline wbm_area wbm_area_union(wbm_area a, wbm_area b) {
    return (wbm_area){wbm_min(a.x0, b.x0), wbm_min(a.z0, b.z0), wbm_max(a.x1, b.x1), wbm_max(a.z1, b.z1)};
}
