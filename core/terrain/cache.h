/* The context's tiles, by a hash of all that shaped them. It keeps the most recently used within the budget, and
 * forgets a terrain's tiles when the last terrain like it ends. Any thread. */
#pragma once

#include "wayberm/tiles.h"

typedef struct wbm_tile_cache wbm_tile_cache;

/* Says that a terrain with this hash lives, until it leaves. NULL when out of memory. */
wbm_tile_cache *wbm_tile_cache_join(wbm_context *context, uint64_t terrain);
void wbm_tile_cache_leave(wbm_tile_cache *cache, uint64_t terrain);

/* Gives a count on the tile, or null. */
wbm_tile wbm_tile_cache_find(wbm_tile_cache *cache, uint64_t key);

/* If another thread was first, `*tile` is released and becomes a count on that one's. After a failure it is released.
 */
wbm_status wbm_tile_cache_add(wbm_tile_cache *cache, uint64_t terrain, uint64_t key, size_t bytes, wbm_tile *tile,
                              wbm_error *error);

/* Sweeps the registry if tiles have been evicted since the last time. For the host's threads, never the workers. */
void wbm_tile_cache_sweep(wbm_tile_cache *cache);
