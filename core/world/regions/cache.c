/* Keeps the built regions of all a context's worlds within one budget, by the clock algorithm: the slots that hold
 * anything stand in a ring, and a hand passes over those that were used since it last came by.
 *
 * A visitor takes no lock. It counts itself in and then reads the slot's region, while an eviction clears the region
 * and then reads the count. So one of the two sees the other, as in Dekker's algorithm, and then it is the eviction
 * that gives way. Threads that miss the same region each list its pieces, but they share the work of building those. */
#include "base/assert.h"
#include "base/error.h"
#include "base/lock.h"
#include "world/regions/region.h"
#include "world/snapshot.h"

/* So many stay whatever the budget, so that a query across a corner never evicts what it needs next. */
enum { LEAST_RESIDENT = 16 };

typedef struct wbm_region_cache {
    wbm_counted counted;
    wbm_context *context;
    atomic_bool has_evicted;
    pthread_mutex_t lock;
    wbm_region_slot ring; /* The hand is at the first. */
    size_t count;
    size_t pinned_bytes; /* No eviction frees these, so they are not held against the budget. */
} region_cache;

static void destroy_cache(void *object) {
    region_cache *cache = object;
    WBM_ASSERT(cache->count == 0);
    pthread_mutex_destroy(&cache->lock);
    wbm_free(cache->context->allocator, cache);
}

static void *create_cache(wbm_context *context) {
    region_cache *cache = WBM_NEW(context->allocator, region_cache);
    if (!cache) return NULL;
    wbm_counted_init(&cache->counted, destroy_cache);
    cache->context = context;
    cache->ring.previous = cache->ring.next = &cache->ring;
    pthread_mutex_init(&cache->lock, NULL);
    return cache;
}

static void leave_ring(wbm_region_slot *slot) {
    if (!slot->next) return;
    slot->previous->next = slot->next;
    slot->next->previous = slot->previous;
    slot->previous = slot->next = NULL;
    slot->cache->count--;
}

static void join_ring(wbm_region_slot *slot) {
    leave_ring(slot);
    slot->next = &slot->cache->ring;
    slot->previous = slot->next->previous;
    slot->previous->next = slot->next->previous = slot;
    slot->cache->count++;
}

static size_t own_bytes(wbm_region_slot *slot) {
    return ((const wbm_region_summary *)atomic_load(&slot->summary))->bytes;
}

static void destroy_slot(void *object) {
    wbm_region_slot *slot = object;
    region_cache *cache = slot->cache;
    wbm_lock_briefly(&cache->lock);
    leave_ring(slot);
    if (slot->is_pinned) cache->pinned_bytes -= own_bytes(slot);
    pthread_mutex_unlock(&cache->lock);
    wbm_drop(atomic_load(&slot->region));
    wbm_drop(slot->outdated);
    wbm_drop(atomic_load(&slot->summary));
    wbm_drop(atomic_load(&slot->findings));
    wbm_free(cache->context->allocator, slot);
}

wbm_region_slot *wbm_region_slot_create(wbm_context *context, wbm_region_layer layer, wbm_region_place place,
                                        wbm_region_slot *replaced) {
    region_cache *cache = wbm_context_cache(context, WBM_CACHE_REGIONS, create_cache);
    wbm_region_slot *slot = cache ? WBM_NEW(context->allocator, wbm_region_slot) : NULL;
    if (!slot) return NULL;
    *slot = (wbm_region_slot){.place = place, .layer = layer, .version = wbm_context_serial(context), .cache = cache};
    wbm_counted_init(&slot->counted, destroy_slot);
    if (!replaced) return slot;
    wbm_lock_briefly(&cache->lock);
    const wbm_region *last = atomic_load(&replaced->region);
    slot->outdated = wbm_hold(last ? last : replaced->outdated);
    if (slot->outdated) join_ring(slot);
    pthread_mutex_unlock(&cache->lock);
    return slot;
}

static bool is_over_budget(const region_cache *cache) {
    const size_t bytes = atomic_load_explicit(&cache->context->road_bytes, memory_order_relaxed);
    return cache->count > LEAST_RESIDENT && bytes > cache->pinned_bytes &&
           bytes - cache->pinned_bytes > cache->context->road_budget;
}

/* Gives what the slot under the hand has held, or NULL if the hand passes over it. */
static const wbm_region *advance_hand(region_cache *cache) {
    wbm_region_slot *slot = cache->ring.next;
    join_ring(slot);
    if (atomic_exchange_explicit(&slot->was_used, false, memory_order_relaxed)) return NULL;
    wbm_region *built = atomic_exchange(&slot->region, NULL);
    if (atomic_load(&slot->visitors)) {
        atomic_store(&slot->region, built);
        return NULL;
    }
    const wbm_region *evicted = built ? built : slot->outdated;
    slot->outdated = NULL;
    leave_ring(slot);
    return evicted;
}

static void keep_within_budget(region_cache *cache) {
    for (bool goes_on = true; goes_on;) {
        const wbm_region *evicted = NULL;
        wbm_lock_briefly(&cache->lock);
        for (size_t turns = 2 * cache->count; !evicted && turns && is_over_budget(cache); turns--)
            evicted = advance_hand(cache);
        pthread_mutex_unlock(&cache->lock);
        goes_on = evicted != NULL;
        wbm_drop(evicted);
        if (goes_on) atomic_store_explicit(&cache->has_evicted, true, memory_order_relaxed);
    }
    /* A sweep calls the host's listeners, so no worker makes one. */
    if (atomic_load_explicit(&cache->has_evicted, memory_order_relaxed) && !wbm_pool_is_worker(cache->context->pool) && atomic_exchange_explicit(&cache->has_evicted, false, memory_order_relaxed))
        wbm_registry_sweep(cache->context->registry);
}

/* Stores `made`, which may be NULL, unless the slot has a region. Gives what it then has. */
static const wbm_region *fill_slot(wbm_region_slot *slot, wbm_region *made) {
    const wbm_region *spare = made;
    wbm_lock_briefly(&slot->cache->lock);
    const wbm_region *region = atomic_load(&slot->region);
    if (!region && made) {
        spare = slot->outdated;
        slot->outdated = NULL;
        region = made;
        atomic_store(&slot->region, made);
        join_ring(slot);
    }
    pthread_mutex_unlock(&slot->cache->lock);
    wbm_drop(spare);
    return region;
}

wbm_status wbm_region_enter_slowly(const wbm_snapshot *snapshot, wbm_region_slot *slot, const wbm_region **region,
                                   wbm_error *error) {
    /* An eviction may only have been giving way. */
    *region = fill_slot(slot, NULL);
    if (*region) return WBM_OK;
    wbm_region *made = NULL;
    const wbm_status status = wbm_region_build(snapshot, slot->layer, slot->place, &made, error);
    if (status != WBM_OK) {
        wbm_region_leave(slot);
        return status;
    }
    wbm_publish(&slot->summary, wbm_hold(made->summary));
    *region = fill_slot(slot, made);
    keep_within_budget(slot->cache);
    return WBM_OK;
}

void wbm_region_pin(wbm_region_slot *slot) {
    wbm_lock_briefly(&slot->cache->lock);
    WBM_ASSERT(atomic_load(&slot->region));
    if (!slot->is_pinned) slot->cache->pinned_bytes += own_bytes(slot);
    slot->is_pinned = true;
    leave_ring(slot);
    pthread_mutex_unlock(&slot->cache->lock);
}

bool wbm_region_is_outdated(wbm_region_slot *slot) {
    wbm_lock_briefly(&slot->cache->lock);
    const bool is_outdated = slot->outdated != NULL;
    pthread_mutex_unlock(&slot->cache->lock);
    return is_outdated;
}

wbm_status wbm_region_summarise(const wbm_snapshot *snapshot, wbm_region_slot *slot, const wbm_region_summary **summary,
                                wbm_error *error) {
    if (!atomic_load(&slot->summary)) {
        const wbm_region *region = NULL;
        WBM_TRY(wbm_region_enter(snapshot, slot, &region, error));
        wbm_region_leave(slot);
    }
    *summary = atomic_load(&slot->summary);
    return WBM_OK;
}
