/* Keeps the built chunks of all a context's worlds within one budget, by the clock algorithm: the slots that hold
 * anything stand in a ring, and a hand passes over those that were used since it last came by.
 *
 * A visitor takes no lock. It counts itself in and then reads the slot's chunk, while an eviction clears the chunk
 * and then reads the count. So one of the two sees the other, as in Dekker's algorithm, and then it is the eviction
 * that gives way. Threads that miss the same chunk each list its pieces, but they share the work of building those. */
#include "base/assert.h"
#include "base/error.h"
#include "base/lock.h"
#include "registry/sweeps.h"
#include "world/chunks/chunk.h"
#include "world/snapshot.h"

/* So many stay whatever the budget, so that a query across a corner never evicts what it needs next. */
enum { LEAST_RESIDENT = 16 };

typedef struct wbm_chunk_cache {
    wbm_counted counted;
    wbm_context *context;
    atomic_bool has_evicted;
    pthread_mutex_t lock;
    wbm_chunk_slot ring; /* The hand is at the first. */
    size_t count;
    size_t pinned_bytes; /* No eviction frees these, so they are not held against the budget. */
} chunk_cache;

static void destroy_cache(void *object) {
    chunk_cache *cache = object;
    WBM_ASSERT(cache->count == 0);
    pthread_mutex_destroy(&cache->lock);
    wbm_free(cache->context->allocator, cache);
}

static void *create_cache(wbm_context *context) {
    chunk_cache *cache = WBM_NEW(context->allocator, chunk_cache);
    if (!cache) return NULL;
    wbm_counted_init(&cache->counted, destroy_cache);
    cache->context = context;
    cache->ring.previous = cache->ring.next = &cache->ring;
    pthread_mutex_init(&cache->lock, NULL);
    return cache;
}

static void leave_ring(wbm_chunk_slot *slot) {
    if (!slot->next) return;
    slot->previous->next = slot->next;
    slot->next->previous = slot->previous;
    slot->previous = slot->next = NULL;
    slot->cache->count--;
}

static void join_ring(wbm_chunk_slot *slot) {
    leave_ring(slot);
    slot->next = &slot->cache->ring;
    slot->previous = slot->next->previous;
    slot->previous->next = slot->next->previous = slot;
    slot->cache->count++;
}

static size_t own_bytes(wbm_chunk_slot *slot) {
    return ((const wbm_chunk_summary *)atomic_load(&slot->summary))->bytes;
}

static void destroy_slot(void *object) {
    wbm_chunk_slot *slot = object;
    chunk_cache *cache = slot->cache;
    wbm_lock_briefly(&cache->lock);
    leave_ring(slot);
    if (slot->is_pinned) cache->pinned_bytes -= own_bytes(slot);
    pthread_mutex_unlock(&cache->lock);
    wbm_drop(atomic_load(&slot->chunk));
    wbm_drop(slot->outdated);
    wbm_drop(atomic_load(&slot->summary));
    wbm_drop(atomic_load(&slot->findings));
    wbm_free(cache->context->allocator, slot);
}

wbm_chunk_slot *wbm_chunk_slot_create(wbm_context *context, wbm_chunk_layer layer, wbm_chunk_place place,
                                      wbm_chunk_slot *replaced) {
    chunk_cache *cache = wbm_context_cache(context, WBM_CACHE_CHUNKS, create_cache);
    wbm_chunk_slot *slot = cache ? WBM_NEW(context->allocator, wbm_chunk_slot) : NULL;
    if (!slot) return NULL;
    *slot = (wbm_chunk_slot){.place = place, .layer = layer, .version = wbm_context_serial(context), .cache = cache};
    wbm_counted_init(&slot->counted, destroy_slot);
    if (!replaced) return slot;
    wbm_lock_briefly(&cache->lock);
    const wbm_chunk *last = atomic_load(&replaced->chunk);
    slot->outdated = wbm_hold(last ? last : replaced->outdated);
    if (slot->outdated) join_ring(slot);
    pthread_mutex_unlock(&cache->lock);
    return slot;
}

static bool is_over_budget(const chunk_cache *cache) {
    const size_t bytes = atomic_load_explicit(&cache->context->road_bytes, memory_order_relaxed);
    return cache->count > LEAST_RESIDENT && bytes > cache->pinned_bytes &&
           bytes - cache->pinned_bytes > cache->context->road_budget;
}

/* Gives what the slot under the hand has held, or NULL if the hand passes over it. */
static const wbm_chunk *advance_hand(chunk_cache *cache) {
    wbm_chunk_slot *slot = cache->ring.next;
    join_ring(slot);
    if (atomic_exchange_explicit(&slot->was_used, false, memory_order_relaxed)) return NULL;
    wbm_chunk *built = atomic_exchange(&slot->chunk, NULL);
    if (atomic_load(&slot->visitors)) {
        atomic_store(&slot->chunk, built);
        return NULL;
    }
    const wbm_chunk *evicted = built ? built : slot->outdated;
    slot->outdated = NULL;
    leave_ring(slot);
    return evicted;
}

static void keep_within_budget(chunk_cache *cache) {
    for (bool goes_on = true; goes_on;) {
        const wbm_chunk *evicted = NULL;
        wbm_lock_briefly(&cache->lock);
        for (size_t turns = 2 * cache->count; !evicted && turns && is_over_budget(cache); turns--)
            evicted = advance_hand(cache);
        pthread_mutex_unlock(&cache->lock);
        goes_on = evicted != NULL;
        wbm_drop(evicted);
        if (goes_on) atomic_store_explicit(&cache->has_evicted, true, memory_order_relaxed);
    }
    wbm_sweep_if_due(cache->context, &cache->has_evicted);
}

/* Stores `made`, which may be NULL, unless the slot has a chunk. Gives what it then has. */
static const wbm_chunk *fill_slot(wbm_chunk_slot *slot, wbm_chunk *made) {
    const wbm_chunk *spare = made;
    wbm_lock_briefly(&slot->cache->lock);
    const wbm_chunk *chunk = atomic_load(&slot->chunk);
    if (!chunk && made) {
        spare = slot->outdated;
        slot->outdated = NULL;
        chunk = made;
        atomic_store(&slot->chunk, made);
        join_ring(slot);
    }
    pthread_mutex_unlock(&slot->cache->lock);
    wbm_drop(spare);
    return chunk;
}

wbm_status wbm_chunk_enter_slowly(const wbm_snapshot *snapshot, wbm_chunk_slot *slot, const wbm_chunk **chunk,
                                  wbm_error *error) {
    /* An eviction may only have been giving way. */
    *chunk = fill_slot(slot, NULL);
    if (*chunk) return WBM_OK;
    wbm_chunk *made = NULL;
    const wbm_status status = wbm_chunk_build(snapshot, slot->layer, slot->place, &made, error);
    if (status != WBM_OK) {
        wbm_chunk_leave(slot);
        return status;
    }
    wbm_publish(&slot->summary, wbm_hold(made->summary));
    *chunk = fill_slot(slot, made);
    keep_within_budget(slot->cache);
    return WBM_OK;
}

void wbm_chunk_pin(wbm_chunk_slot *slot) {
    wbm_lock_briefly(&slot->cache->lock);
    WBM_ASSERT(atomic_load(&slot->chunk));
    if (!slot->is_pinned) slot->cache->pinned_bytes += own_bytes(slot);
    slot->is_pinned = true;
    leave_ring(slot);
    pthread_mutex_unlock(&slot->cache->lock);
}

bool wbm_chunk_is_outdated(wbm_chunk_slot *slot) {
    wbm_lock_briefly(&slot->cache->lock);
    const bool is_outdated = slot->outdated != NULL;
    pthread_mutex_unlock(&slot->cache->lock);
    return is_outdated;
}

wbm_status wbm_chunk_summarise(const wbm_snapshot *snapshot, wbm_chunk_slot *slot, const wbm_chunk_summary **summary,
                               wbm_error *error) {
    if (!atomic_load(&slot->summary)) {
        const wbm_chunk *chunk = NULL;
        WBM_TRY(wbm_chunk_enter(snapshot, slot, &chunk, error));
        wbm_chunk_leave(slot);
    }
    *summary = atomic_load(&slot->summary);
    return WBM_OK;
}
