/* The context's cache of blocks of samples, through which threads share the neighbourhoods that filters read.
 *
 * Whoever needs a block that nobody has claimed generates it there and then, so a claim always means running work. A
 * block is made only from blocks of earlier nodes of its field, so waiting for one cannot form a cycle. */
#pragma once

#include "field/sample.h"

/* `content` is a hash of everything, but the place, that decides a block's values. */
typedef struct wbm_block_key {
    uint64_t content;
    int64_t column, row;
} wbm_block_key;

typedef struct wbm_block_maker {
    uint64_t content;
    size_t value_count;
    wbm_status (*generate)(const void *user, const wbm_sampling *sampling, int64_t column, int64_t row, float *values,
                           wbm_error *error);
    const void *user;
} wbm_block_maker;

typedef struct wbm_block wbm_block;

/* Finds the block, generates it, or waits for the thread that is doing so. It stays in memory until it is unpinned. */
wbm_status wbm_block_pin(const wbm_block_maker *maker, const wbm_sampling *sampling, int64_t column, int64_t row,
                         wbm_block **block, wbm_error *error);
void wbm_block_unpin(wbm_block *block);
const float *wbm_block_values(const wbm_block *block);

typedef enum wbm_block_event {
    WBM_BLOCK_CLAIMED,
    WBM_BLOCK_WRITTEN,
    WBM_BLOCK_PUBLISHED,
    WBM_BLOCK_REUSED,
} wbm_block_event;

/* Lets a test count, and yield, at each of those moments, on the thread concerned and under no lock. */
typedef struct wbm_block_observer {
    void (*notice)(void *user, wbm_block_event event, wbm_block_key key);
    void *user;
} wbm_block_observer;

/* Call before any thread samples. False when out of memory. */
bool wbm_blocks_observe(wbm_context *context, wbm_block_observer observer);
