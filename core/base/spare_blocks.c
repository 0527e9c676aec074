#include "base/spare_blocks.h"

#include "base/assert.h"
#include "base/lock.h"

typedef struct wbm_spare_block {
    struct wbm_spare_block *next;
    size_t bytes;
} spare;

void wbm_spare_blocks_init(wbm_spare_blocks *spares, size_t room) {
    *spares = (wbm_spare_blocks){.room = room};
    pthread_mutex_init(&spares->lock, NULL);
}

static spare *pop(wbm_spare_blocks *spares) {
    wbm_lock_briefly(&spares->lock);
    spare *first = spares->first;
    if (first) {
        spares->first = first->next;
        spares->room += first->bytes;
    }
    pthread_mutex_unlock(&spares->lock);
    return first;
}

void wbm_spare_blocks_free(wbm_spare_blocks *spares, const wbm_allocator *allocator) {
    for (spare *block; (block = pop(spares));) wbm_free(allocator, block);
    pthread_mutex_destroy(&spares->lock);
}

void wbm_spare_blocks_give(wbm_spare_blocks *spares, const wbm_allocator *allocator, void *block, size_t bytes) {
    WBM_ASSERT(block && bytes >= sizeof(spare));
    wbm_lock_briefly(&spares->lock);
    const bool fits = bytes <= spares->room;
    if (fits) {
        *(spare *)block = (spare){spares->first, bytes};
        spares->first = block;
        spares->room -= bytes;
    }
    pthread_mutex_unlock(&spares->lock);
    if (!fits) wbm_free(allocator, block);
}

void *wbm_spare_blocks_take(wbm_spare_blocks *spares, const wbm_allocator *allocator, size_t bytes) {
    spare *block = pop(spares);
    if (block && block->bytes == bytes) return block;
    void *fitted = wbm_realloc(allocator, block, 1, bytes);
    if (!fitted) wbm_free(allocator, block);
    return fitted;
}
