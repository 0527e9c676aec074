/* A hash map from 64-bit keys to pointers. A zeroed one is empty. It does no locking. */
#pragma once

#include "base/internal_api.h"
#include "base/memory.h"

typedef struct wbm_map_entry {
    uint64_t key;
    void *value; /* NULL in a free entry. */
} wbm_map_entry;

typedef struct wbm_map {
    wbm_map_entry *entries;
    size_t count, capacity;
} wbm_map;

WBM_INTERNAL_API void *wbm_map_get(const wbm_map *map, uint64_t key);
/* Adds or replaces; `value` is not NULL. False when out of memory, which replacing never is. */
WBM_INTERNAL_API bool wbm_map_put(wbm_map *map, const wbm_allocator *allocator, uint64_t key, void *value);
/* Gives what it removed, or NULL. */
void *wbm_map_remove(wbm_map *map, uint64_t key);
WBM_INTERNAL_API void wbm_map_free(wbm_map *map, const wbm_allocator *allocator);
