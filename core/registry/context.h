/* What a context owns, for the rooms that work with it. */
#pragma once

#include "base/spare_blocks.h"
#include "base/weak.h"
#include "jobs/pool.h"
#include "registry/registry.h"

#include <stdatomic.h>

/* Of the terrain's budget, one part in so many is for the fields' blocks, and for each of the two kinds of spare
 * memory: swept tiles, and erosion's scratch. */
enum { WBM_BLOCK_SHARE = 4, WBM_SPARE_SHARE = 32 };

/* Closed in reverse order, so a later one may hold parts of an earlier one. */
typedef enum wbm_cache_kind {
    WBM_CACHE_BLOCKS,
    WBM_CACHE_TILES,
    WBM_CACHE_GROUP_SOLUTIONS,
    WBM_CACHE_HEIGHT_SOLUTIONS,
    WBM_CACHE_PATCHES,
    WBM_CACHE_SITES,
    WBM_CACHE_NODES,
    WBM_CACHE_LINKS,
    WBM_CACHE_PIECES,
    WBM_CACHE_CHUNKS,
    WBM_CACHE_COARSE_PIECES,
    WBM_CACHE_ROAD_CELLS,
    WBM_CACHE_FAR_KEYS,
    WBM_CACHE_PATTERN_MAPS,
    WBM_CACHE_SURVEYS,
    WBM_CACHE_SMOOTHINGS,
    WBM_CACHE_COUNT
} wbm_cache_kind;

struct wbm_context {
    const wbm_allocator *allocator; /* The registry's copy. */
    wbm_log log;
    wbm_file_reader reader;
    wbm_simd simd; /* Never WBM_SIMD_BEST. */
    size_t terrain_budget, road_budget;
    atomic_size_t road_bytes; /* Of all the pieces that live, with what is built on them. */
    wbm_spare_blocks scratch;
    wbm_pool *pool;
    wbm_registry *registry;
    atomic_uint_fast64_t serials;

    _Atomic(void *) caches[WBM_CACHE_COUNT];
};

/* A number above 0 that this context has not given before. */
static inline uint64_t wbm_context_serial(wbm_context *context) { return atomic_fetch_add(&context->serials, 1) + 1; }

/* A room's cache, made on first use by `create` as a counted object. NULL when out of memory. Any thread. */
void *wbm_context_cache(wbm_context *context, wbm_cache_kind kind, void *(*create)(wbm_context *context));
/* The same for one that is just a weak map. */
wbm_weak_map *wbm_context_weak_cache(wbm_context *context, wbm_cache_kind kind);
