/* A map from keys to counted objects that holds none of them, so that whoever makes the same thing again finds the one
 * that still lives. Counted itself. Any thread. */
#pragma once

#include "base/counted.h"
#include "base/memory.h"
#include "wayberm/base.h"

typedef struct wbm_weak_map wbm_weak_map;

/* NULL when out of memory. The allocator must outlive it. */
wbm_weak_map *wbm_weak_map_create(const wbm_allocator *allocator);

/* Gives a count on the living object with that key, or NULL. */
void *wbm_weak_map_find(wbm_weak_map *map, uint64_t key);

/* Takes the place of any twin that another thread made meanwhile. False when out of memory. */
bool wbm_weak_map_put(wbm_weak_map *map, uint64_t key, const void *object);

/* For an object's destructor, whether or not it was put. */
void wbm_weak_map_forget(wbm_weak_map *map, uint64_t key, const void *object);

/* How far a caller goes for an object that does not exist yet. */
typedef enum wbm_effort {
    WBM_FIND,         /* It does without. */
    WBM_MAKE_OR_SKIP, /* It makes it, unless another thread is doing so. */
    WBM_MAKE_OR_WAIT,
} wbm_effort;

/* Gives a count on a new object. After a failure, whatever it has given is dropped. */
typedef wbm_status wbm_maker(void *user, const void **object, wbm_error *error);

/* Gives a count on the living object with that key, or on a new one, or NULL where `effort` says to do without. A key
 * is missing, claimed or made, so only one thread makes an object. A claim always means running work, so waits form no
 * cycle as long as `make` asks only for objects of an earlier stage. */
wbm_status wbm_weak_map_obtain(wbm_weak_map *map, uint64_t key, wbm_effort effort, wbm_maker *make, void *user,
                               const void **object, wbm_error *error);
