/* Remembers keys that were dear to work out, each under a hash of what was asked. It forgets one when another takes its
 * entry. Threads write entries with no lock, and one that is torn fails its check. Counted. */
#pragma once

#include "base/counted.h"
#include "base/memory.h"

typedef struct wbm_key_memo {
    wbm_counted counted;
    const wbm_allocator *allocator;
    size_t mask;
    struct {
        _Atomic(uint64_t) key, key_xor_question;
    } entries[];
} wbm_key_memo;

/* `size` is a power of two. NULL when out of memory. */
wbm_key_memo *wbm_key_memo_create(const wbm_allocator *allocator, size_t size);

static inline bool wbm_key_memo_find(wbm_key_memo *memo, uint64_t question, uint64_t *key) {
    const size_t at = (size_t)question & memo->mask;
    *key = atomic_load_explicit(&memo->entries[at].key, memory_order_relaxed);
    return (*key ^ atomic_load_explicit(&memo->entries[at].key_xor_question, memory_order_relaxed)) == question;
}

static inline void wbm_key_memo_put(wbm_key_memo *memo, uint64_t question, uint64_t key) {
    const size_t at = (size_t)question & memo->mask;
    atomic_store_explicit(&memo->entries[at].key, key, memory_order_relaxed);
    atomic_store_explicit(&memo->entries[at].key_xor_question, key ^ question, memory_order_relaxed);
}
