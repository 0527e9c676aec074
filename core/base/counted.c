#include "base/counted.h"

#include "base/assert.h"

void wbm_drop(const void *object) {
    wbm_counted *counted = (wbm_counted *)object;
    if (!counted) return;
    const size_t before = atomic_fetch_sub_explicit(&counted->count, 1, memory_order_acq_rel);
    WBM_ASSERT(before > 0);
    if (before == 1) counted->destroy(counted);
}

bool wbm_try_hold(const void *object) {
    wbm_counted *counted = (wbm_counted *)object;
    size_t count = atomic_load_explicit(&counted->count, memory_order_relaxed);
    while (count > 0) {
        if (atomic_compare_exchange_weak(&counted->count, &count, count + 1)) return true;
    }
    return false;
}

void *wbm_publish(_Atomic(void *) *slot, void *made) {
    void *first = NULL;
    if (atomic_compare_exchange_strong(slot, &first, made)) return made;
    wbm_drop(made);
    return first;
}
