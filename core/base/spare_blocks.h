/* Large blocks of memory, kept for the next to need one. Where such blocks come and go quickly, or one thread frees
 * what another allocated, malloc hands their pages back to the system and faults them in again. Any thread. */
#pragma once

#include "base/memory.h"

#include <pthread.h>

typedef struct wbm_spare_blocks {
    pthread_mutex_t lock;
    struct wbm_spare_block *first;
    size_t room; /* Bytes that may still be kept. */
} wbm_spare_blocks;

void wbm_spare_blocks_init(wbm_spare_blocks *spares, size_t room);
void wbm_spare_blocks_free(wbm_spare_blocks *spares, const wbm_allocator *allocator);

/* Keeps a block, or frees it if there is no room. */
void wbm_spare_blocks_give(wbm_spare_blocks *spares, const wbm_allocator *allocator, void *block, size_t bytes);
/* As wbm_alloc. */
void *wbm_spare_blocks_take(wbm_spare_blocks *spares, const wbm_allocator *allocator, size_t bytes);
