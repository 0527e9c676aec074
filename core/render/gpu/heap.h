/* One GL buffer that many owners share, in ranges of equal items. With all meshes in one heap, one call draws them. */
#pragma once

#include "render/gpu/gpu.h"

/* In items. An empty one owns nothing. */
typedef struct wbm_heap_range {
    uint32_t first, count;
} wbm_heap_range;

/* Ready for use once `item_size` is set. It has a buffer for as long as it has a range out. */
typedef struct wbm_heap {
    size_t item_size;
    size_t item_texels; /* If not 0, it may grow only as far as a buffer texture reaches. */
    GLuint buffer, texture;
    uint32_t capacity, end; /* Nothing is taken from `end` on. */
    size_t range_count;
    /* Before `end`, in order, with room for one per range: so a release cannot fail. */
    WBM_ARRAY(wbm_heap_range) gaps;
} wbm_heap;

/* Takes a range and fills it, unless `items` is NULL. It may move the heap to another buffer. */
bool wbm_heap_alloc(wbm_gpu *gpu, wbm_heap *heap, const void *items, size_t count, wbm_heap_range *range);
void wbm_heap_write(wbm_gpu *gpu, const wbm_heap *heap, uint32_t first, const void *items, size_t count);
void wbm_heap_release(wbm_gpu *gpu, wbm_heap *heap, wbm_heap_range *range);
void wbm_heap_free(wbm_gpu *gpu, wbm_heap *heap);
