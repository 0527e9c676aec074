/* Sweeping the registry after a cache has let go of resources. A sweep calls the host's listeners, so no worker makes
 * one. */
#pragma once

#include "registry/context.h"

static inline bool wbm_may_sweep(const wbm_context *context) { return !wbm_pool_is_worker(context->pool); }

/* Clears `is_due` if it sweeps. A worker leaves it set, for the next of the host's threads. */
static inline void wbm_sweep_if_due(const wbm_context *context, atomic_bool *is_due) {
    if (atomic_load_explicit(is_due, memory_order_relaxed) && wbm_may_sweep(context) &&
        atomic_exchange_explicit(is_due, false, memory_order_relaxed))
        wbm_registry_sweep(context->registry);
}
