/* The cache of blocks: a hash map under one lock, with pins, and eviction of the least recently used.
 *
 * A block's state is one atomic word. A thread claims a missing block by compare-and-swap, generates it with no lock
 * held, and publishes it with a release store. Other threads wait on a condition variable. A pinned block is off the
 * list of the least recently used, so nothing that a thread reads or writes is ever evicted. */
#include "field/filters/blocks.h"

#include "base/assert.h"
#include "base/containers/map.h"
#include "base/hash.h"
#include "field/run.h"
#include "registry/context.h"

#include <pthread.h>

/* With less, filters inside filters would evict their own neighbourhoods, and generate them over and over. */
#define LEAST_BUDGET ((size_t)4 << 20)

enum { MISSING, CLAIMED, GENERATED };

struct wbm_block {
    atomic_int state;
    struct block_cache *cache;
    uint64_t hash;
    size_t bytes;
    /* Under the cache's lock. Blocks with no pins are in its list, and all of those are generated. */
    size_t pins;
    wbm_block *newer, *older;
    float values[];
};

typedef struct block_cache {
    wbm_counted counted;
    const wbm_allocator *allocator;
    wbm_block_observer observer;
    pthread_mutex_t lock;
    pthread_cond_t settled; /* A block is no longer claimed. */
    wbm_map blocks;
    wbm_block *newest, *oldest;
    size_t bytes, budget;
} block_cache;

static void unlist(block_cache *cache, wbm_block *block) {
    *(block == cache->newest ? &cache->newest : &block->newer->older) = block->older;
    *(block == cache->oldest ? &cache->oldest : &block->older->newer) = block->newer;
}

static void list_as_newest(block_cache *cache, wbm_block *block) {
    block->newer = NULL;
    block->older = cache->newest;
    *(cache->newest ? &cache->newest->newer : &cache->oldest) = block;
    cache->newest = block;
}

static void discard(block_cache *cache, wbm_block *block) {
    WBM_ASSERT(block->pins == 0 && cache->bytes >= block->bytes);
    wbm_map_remove(&cache->blocks, block->hash);
    cache->bytes -= block->bytes;
    wbm_free(cache->allocator, block);
}

static void evict_down_to(block_cache *cache, size_t bytes) {
    while (cache->bytes > bytes && cache->oldest) {
        wbm_block *block = cache->oldest;
        unlist(cache, block);
        discard(cache, block);
    }
}

static void destroy_cache(void *object) {
    block_cache *cache = object;
    evict_down_to(cache, 0);
    wbm_map_free(&cache->blocks, cache->allocator);
    pthread_cond_destroy(&cache->settled);
    pthread_mutex_destroy(&cache->lock);
    wbm_free(cache->allocator, cache);
}

static void *create_cache(wbm_context *context) {
    block_cache *cache = WBM_NEW(context->allocator, block_cache);
    if (!cache) return NULL;
    wbm_counted_init(&cache->counted, destroy_cache);
    cache->allocator = context->allocator;
    cache->budget = context->terrain_budget / WBM_BLOCK_SHARE;
    if (cache->budget < LEAST_BUDGET) cache->budget = LEAST_BUDGET;
    pthread_mutex_init(&cache->lock, NULL);
    pthread_cond_init(&cache->settled, NULL);
    return cache;
}

static block_cache *cache_of(wbm_context *context) {
    return wbm_context_cache(context, WBM_CACHE_BLOCKS, create_cache);
}

static void notice(const block_cache *cache, wbm_block_event event, wbm_block_key key) {
    if (cache->observer.notice) cache->observer.notice(cache->observer.user, event, key);
}

static wbm_block *add_missing(block_cache *cache, uint64_t hash, size_t value_count) {
    const size_t bytes = sizeof(wbm_block) + value_count * sizeof(float);
    wbm_block *block = wbm_alloc(cache->allocator, 1, bytes);
    if (!block || !wbm_map_put(&cache->blocks, cache->allocator, hash, block)) {
        wbm_free(cache->allocator, block);
        return NULL;
    }
    *block = (wbm_block){.state = MISSING, .cache = cache, .hash = hash, .bytes = bytes};
    cache->bytes += bytes;
    return block;
}

static wbm_block *find_and_pin(block_cache *cache, wbm_block_key key, size_t value_count) {
    const uint64_t hash = wbm_hash_u64(wbm_hash_u64(key.content, (uint64_t)key.column), (uint64_t)key.row);
    pthread_mutex_lock(&cache->lock);
    wbm_block *block = wbm_map_get(&cache->blocks, hash);
    if (!block)
        block = add_missing(cache, hash, value_count);
    else if (block->pins == 0)
        unlist(cache, block);
    if (block) block->pins++;
    pthread_mutex_unlock(&cache->lock);
    return block;
}

/* Data first, flag after: whoever acquires GENERATED sees every value. A failure leaves the block to the next thread.
 */
static wbm_status generate(wbm_block *block, wbm_block_key key, const wbm_block_maker *maker,
                           const wbm_sampling *sampling, wbm_error *error) {
    block_cache *cache = block->cache;
    WBM_ASSERT(atomic_load(&block->state) == CLAIMED);
    notice(cache, WBM_BLOCK_CLAIMED, key);
    const wbm_status status = maker->generate(maker->user, sampling, key.column, key.row, block->values, error);
    if (status == WBM_OK) notice(cache, WBM_BLOCK_WRITTEN, key);
    atomic_store_explicit(&block->state, status == WBM_OK ? GENERATED : MISSING, memory_order_release);
    if (status == WBM_OK) notice(cache, WBM_BLOCK_PUBLISHED, key);

    pthread_mutex_lock(&cache->lock);
    pthread_cond_broadcast(&cache->settled);
    pthread_mutex_unlock(&cache->lock);
    return status;
}

static void wait_while_claimed(wbm_block *block) {
    block_cache *cache = block->cache;
    pthread_mutex_lock(&cache->lock);
    while (atomic_load(&block->state) == CLAIMED) pthread_cond_wait(&cache->settled, &cache->lock);
    pthread_mutex_unlock(&cache->lock);
}

static wbm_status make_ready(wbm_block *block, wbm_block_key key, const wbm_block_maker *maker,
                             const wbm_sampling *sampling, wbm_error *error) {
    while (atomic_load_explicit(&block->state, memory_order_acquire) != GENERATED) {
        WBM_TRY(wbm_check_cancelled(sampling, error));
        int missing = MISSING;
        if (atomic_compare_exchange_strong(&block->state, &missing, CLAIMED)) {
            return generate(block, key, maker, sampling, error);
        }
        wait_while_claimed(block);
    }
    notice(block->cache, WBM_BLOCK_REUSED, key);
    return WBM_OK;
}

wbm_status wbm_block_pin(const wbm_block_maker *maker, const wbm_sampling *sampling, int64_t column, int64_t row,
                         wbm_block **block, wbm_error *error) {
    const wbm_block_key key = {maker->content, column, row};
    block_cache *cache = cache_of(sampling->context);
    *block = cache ? find_and_pin(cache, key, maker->value_count) : NULL;
    if (!*block) return wbm_fail_memory(error);
    const wbm_status status = make_ready(*block, key, maker, sampling, error);
    if (status != WBM_OK) wbm_block_unpin(*block);
    return status;
}

void wbm_block_unpin(wbm_block *block) {
    block_cache *cache = block->cache;
    pthread_mutex_lock(&cache->lock);
    WBM_ASSERT(block->pins > 0);
    if (--block->pins == 0) {
        if (atomic_load(&block->state) == GENERATED)
            list_as_newest(cache, block);
        else
            discard(cache, block);
        evict_down_to(cache, cache->budget);
    }
    pthread_mutex_unlock(&cache->lock);
}

const float *wbm_block_values(const wbm_block *block) { return block->values; }

bool wbm_blocks_observe(wbm_context *context, wbm_block_observer observer) {
    block_cache *cache = cache_of(context);
    if (cache) cache->observer = observer;
    return cache != NULL;
}
