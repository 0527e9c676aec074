/* A hash map of tiles under one lock, with a ring that evicts the least recently used. */
#include "terrain/cache.h"

#include "base/assert.h"
#include "base/containers/array.h"
#include "base/containers/map.h"
#include "base/counted.h"
#include "base/error.h"
#include "base/lock.h"
#include "registry/sweeps.h"

#include <pthread.h>

/* How many tiles that others still hold one addition looks past, so that a view larger than the budget stays cheap. */
enum { MOST_SPARED = 16 };

/* In a ring, from the least recently used to the most. */
typedef struct entry {
    struct entry *previous, *next;
    uint64_t key, terrain;
    size_t bytes;
    wbm_tile tile;
} entry;

struct wbm_tile_cache {
    wbm_counted counted;
    wbm_context *context;
    atomic_bool has_evicted;
    pthread_mutex_t lock;
    wbm_map entries;
    entry ring;
    size_t bytes, budget;
    WBM_ARRAY(uint64_t) terrains;
};

static void unlink_entry(entry *item) {
    item->previous->next = item->next;
    item->next->previous = item->previous;
}

static void link_last(wbm_tile_cache *cache, entry *item) {
    item->next = &cache->ring;
    item->previous = cache->ring.previous;
    item->previous->next = cache->ring.previous = item;
}

static void touch(wbm_tile_cache *cache, entry *item) {
    unlink_entry(item);
    link_last(cache, item);
}

/* For an entry whose tile has been released. */
static void forget(wbm_tile_cache *cache, entry *item) {
    unlink_entry(item);
    wbm_map_remove(&cache->entries, item->key);
    WBM_ASSERT(cache->bytes >= item->bytes);
    cache->bytes -= item->bytes;
    wbm_free(cache->context->allocator, item);
    atomic_store_explicit(&cache->has_evicted, true, memory_order_relaxed);
}

/* Forgetting a tile that someone else holds would free nothing. Such a tile can be retained again after its release. */
static void keep_within_budget(wbm_tile_cache *cache) {
    wbm_registry *registry = cache->context->registry;
    for (int spared = 0; cache->bytes > cache->budget && spared < MOST_SPARED;) {
        entry *oldest = cache->ring.next;
        wbm_resource_release(registry, oldest->tile.id);
        if (wbm_resource_retain(registry, oldest->tile.id) == WBM_OK) {
            touch(cache, oldest);
            spared++;
        } else {
            forget(cache, oldest);
        }
    }
}

/* Every terrain has left by now, and taken its tiles along. */
static void destroy_cache(void *object) {
    wbm_tile_cache *cache = object;
    const wbm_allocator *allocator = cache->context->allocator;
    WBM_ASSERT(cache->terrains.count == 0 && cache->bytes == 0);
    wbm_map_free(&cache->entries, allocator);
    WBM_ARRAY_FREE(allocator, &cache->terrains);
    pthread_mutex_destroy(&cache->lock);
    wbm_free(allocator, cache);
}

static void *create_cache(wbm_context *context) {
    wbm_tile_cache *cache = WBM_NEW(context->allocator, wbm_tile_cache);
    if (!cache) return NULL;
    wbm_counted_init(&cache->counted, destroy_cache);
    cache->context = context;
    cache->ring.previous = cache->ring.next = &cache->ring;
    const size_t whole = context->terrain_budget;
    cache->budget = whole - whole / WBM_BLOCK_SHARE - 2 * (whole / WBM_SPARE_SHARE);
    pthread_mutex_init(&cache->lock, NULL);
    return cache;
}

wbm_tile_cache *wbm_tile_cache_join(wbm_context *context, uint64_t terrain) {
    wbm_tile_cache *cache = wbm_context_cache(context, WBM_CACHE_TILES, create_cache);
    if (!cache) return NULL;
    wbm_lock_briefly(&cache->lock);
    const bool joined = WBM_PUSH(context->allocator, &cache->terrains, terrain);
    pthread_mutex_unlock(&cache->lock);
    return joined ? cache : NULL;
}

static size_t place_of_terrain(const wbm_tile_cache *cache, uint64_t terrain) {
    size_t place = 0;
    while (place < cache->terrains.count && cache->terrains.items[place] != terrain) place++;
    return place;
}

void wbm_tile_cache_leave(wbm_tile_cache *cache, uint64_t terrain) {
    wbm_lock_briefly(&cache->lock);
    const size_t place = place_of_terrain(cache, terrain);
    WBM_ASSERT(place < cache->terrains.count);
    cache->terrains.items[place] = cache->terrains.items[--cache->terrains.count];
    const bool was_last = place_of_terrain(cache, terrain) == cache->terrains.count;
    for (entry *item = cache->ring.next, *next; was_last && item != &cache->ring; item = next) {
        next = item->next;
        if (item->terrain != terrain) continue;
        wbm_resource_release(cache->context->registry, item->tile.id);
        forget(cache, item);
    }
    pthread_mutex_unlock(&cache->lock);
}

static wbm_tile find_locked(wbm_tile_cache *cache, uint64_t key) {
    entry *item = wbm_map_get(&cache->entries, key);
    if (!item) return (wbm_tile){0};
    touch(cache, item);
    wbm_resource_retain(cache->context->registry, item->tile.id);
    return item->tile;
}

wbm_tile wbm_tile_cache_find(wbm_tile_cache *cache, uint64_t key) {
    wbm_lock_briefly(&cache->lock);
    const wbm_tile tile = find_locked(cache, key);
    pthread_mutex_unlock(&cache->lock);
    return tile;
}

wbm_status wbm_tile_cache_add(wbm_tile_cache *cache, uint64_t terrain, uint64_t key, size_t bytes, wbm_tile *tile,
                              wbm_error *error) {
    wbm_context *context = cache->context;
    entry *item = WBM_NEW(context->allocator, entry);
    wbm_lock_briefly(&cache->lock);
    const wbm_tile earlier = find_locked(cache, key);
    const bool added = item && !earlier.id && wbm_map_put(&cache->entries, context->allocator, key, item);
    if (added) {
        *item = (entry){.key = key, .terrain = terrain, .bytes = bytes, .tile = *tile};
        wbm_resource_retain(context->registry, tile->id);
        link_last(cache, item);
        cache->bytes += bytes;
        keep_within_budget(cache);
    }
    pthread_mutex_unlock(&cache->lock);
    if (added) return WBM_OK;
    wbm_free(context->allocator, item);
    wbm_resource_release(context->registry, tile->id);
    *tile = earlier;
    return earlier.id ? WBM_OK : wbm_fail_memory(error);
}

void wbm_tile_cache_sweep(wbm_tile_cache *cache) { wbm_sweep_if_due(cache->context, &cache->has_evicted); }
