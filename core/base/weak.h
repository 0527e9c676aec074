/* A map from keys to counted objects that holds none of them, so that whoever makes the same thing again finds the one
 * that still lives. Counted itself. Any thread. */
#pragma once

#include "base/counted.h"
#include "base/memory.h"

typedef struct wbm_weak_map wbm_weak_map;

/* NULL when out of memory. The allocator must outlive it. */
wbm_weak_map *wbm_weak_map_create(const wbm_allocator *allocator);

/* Gives a count on the living object with that key, or NULL. */
void *wbm_weak_map_find(wbm_weak_map *map, uint64_t key);

/* Takes the place of any twin that another thread made meanwhile. False when out of memory. */
bool wbm_weak_map_put(wbm_weak_map *map, uint64_t key, const void *object);

/* For an object's destructor, whether or not it was put. */
void wbm_weak_map_forget(wbm_weak_map *map, uint64_t key, const void *object);
