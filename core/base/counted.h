/* The head of an object that threads share and the last holder destroys. It is the object's first member. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct wbm_counted {
    atomic_size_t count;
    void (*destroy)(void *object);
} wbm_counted;

static inline void wbm_counted_init(wbm_counted *counted, void (*destroy)(void *object)) {
    atomic_init(&counted->count, 1);
    counted->destroy = destroy;
}

/* These take the object itself, or NULL. A count is no part of an object's value, so const ones may be held too. */
static inline void *wbm_hold(const void *object) {
    wbm_counted *counted = (wbm_counted *)object;
    if (counted) atomic_fetch_add_explicit(&counted->count, 1, memory_order_relaxed);
    return counted;
}

void wbm_drop(const void *object);

/* For weak caches: fails once the count has reached zero. */
bool wbm_try_hold(const void *object);

/* Stores `made` in an empty slot, or drops it if another thread was first. Gives what the slot then holds. */
void *wbm_publish(_Atomic(void *) *slot, void *made);

static inline bool wbm_is_only_holder(const void *object) {
    return atomic_load_explicit(&((wbm_counted *)object)->count, memory_order_acquire) == 1;
}
