/* A first-fit allocator over one GL buffer, which doubles when it is full.
 *
 * Free ranges are listed by address and merged with their neighbours on release. So each is followed by a range that is
 * in use, and there are never more gaps than ranges. */
#include "render/gpu/heap.h"

#include "base/assert.h"

#include <string.h>

#define FIRST_HEAP_BYTES ((size_t)256 << 10)
/* Drivers address a buffer with 32 bits, some of them with a sign. */
#define MAX_HEAP_BYTES ((size_t)INT32_MAX)

static void delete_buffer(wbm_gpu *gpu, wbm_heap *heap) {
    /* The texture would keep the buffer's memory alive. */
    gpu->gl.DeleteTextures(1, &heap->texture);
    gpu->gl.DeleteBuffers(1, &heap->buffer);
    gpu->bytes -= heap->capacity * heap->item_size;
    heap->buffer = heap->texture = heap->capacity = 0;
}

static bool grow(wbm_gpu *gpu, wbm_heap *heap, size_t wanted) {
    const GladGLContext *gl = &gpu->gl;
    size_t limit = MAX_HEAP_BYTES / heap->item_size;
    if (limit * heap->item_texels > (size_t)gpu->max_texels) limit = (size_t)gpu->max_texels / heap->item_texels;
    if (wanted > limit) {
        wbm_error_set(wbm_gpu_error(gpu), WBM_ERROR_LIMIT, "", "the scene is past the limit of %zu bytes in a buffer",
                      limit * heap->item_size);
        return false;
    }
    size_t capacity = heap->capacity ? heap->capacity : FIRST_HEAP_BYTES / heap->item_size;
    while (capacity < wanted) capacity *= 2;
    if (capacity > limit) capacity = limit;

    const double start = wbm_clock_now();
    GLuint buffer = 0;
    GLint64 granted = 0;
    gl->CreateBuffers(1, &buffer);
    gl->NamedBufferData(buffer, (GLsizeiptr)(capacity * heap->item_size), NULL, GL_DYNAMIC_DRAW);
    gl->GetNamedBufferParameteri64v(buffer, GL_BUFFER_SIZE, &granted);
    if (!wbm_gpu_require(gpu, granted > 0)) {
        gl->DeleteBuffers(1, &buffer);
        return false;
    }
    if (heap->end) gl->CopyNamedBufferSubData(heap->buffer, buffer, 0, 0, (GLsizeiptr)(heap->end * heap->item_size));
    delete_buffer(gpu, heap);
    gpu->stats.submit_seconds += wbm_clock_now() - start;
    heap->buffer = buffer;
    heap->capacity = (uint32_t)capacity;
    gpu->bytes += capacity * heap->item_size;
    return true;
}

static void remove_gap(wbm_heap *heap, size_t index) {
    wbm_heap_range *gaps = heap->gaps.items;
    memmove(&gaps[index], &gaps[index + 1], (--heap->gaps.count - index) * sizeof *gaps);
}

static bool find_room(wbm_gpu *gpu, wbm_heap *heap, size_t count, uint32_t *first) {
    for (size_t i = 0; i < heap->gaps.count; i++) {
        wbm_heap_range *gap = &heap->gaps.items[i];
        if (gap->count < count) continue;
        *first = gap->first;
        gap->first += (uint32_t)count;
        gap->count -= (uint32_t)count;
        if (!gap->count) remove_gap(heap, i);
        return true;
    }
    if (heap->end + count > heap->capacity && !grow(gpu, heap, heap->end + count)) return false;
    *first = heap->end;
    heap->end += (uint32_t)count;
    return true;
}

bool wbm_heap_alloc(wbm_gpu *gpu, wbm_heap *heap, const void *items, size_t count, wbm_heap_range *range) {
    *range = (wbm_heap_range){0};
    if (!count) return true;
    if (!WBM_GPU_RESERVE(gpu, &heap->gaps, heap->range_count + 1 - heap->gaps.count)) return false;
    if (!find_room(gpu, heap, count, &range->first)) return false;
    range->count = (uint32_t)count;
    heap->range_count++;
    if (items) wbm_heap_write(gpu, heap, range->first, items, count);
    return true;
}

void wbm_heap_write(wbm_gpu *gpu, const wbm_heap *heap, uint32_t first, const void *items, size_t count) {
    WBM_ASSERT(first + count <= heap->end && heap->end <= heap->capacity);
    const size_t bytes = count * heap->item_size;
    const double start = wbm_clock_now();
    gpu->gl.NamedBufferSubData(heap->buffer, (GLintptr)(first * heap->item_size), (GLsizeiptr)bytes, items);
    gpu->stats.submit_seconds += wbm_clock_now() - start;
    gpu->stats.uploaded_bytes += bytes;
}

void wbm_heap_release(wbm_gpu *gpu, wbm_heap *heap, wbm_heap_range *range) {
    if (!range->count) return;
    wbm_heap_range freed = *range, *gaps = heap->gaps.items;
    *range = (wbm_heap_range){0};
    size_t at = 0;
    while (at < heap->gaps.count && gaps[at].first < freed.first) at++;
    /* A range that is released twice overlaps a gap, or lies past the end. */
    WBM_ASSERT(heap->range_count > 0 &&
               freed.first + freed.count <= (at < heap->gaps.count ? gaps[at].first : heap->end));
    WBM_ASSERT(at == 0 || gaps[at - 1].first + gaps[at - 1].count <= freed.first);
    if (at < heap->gaps.count && gaps[at].first == freed.first + freed.count) {
        freed.count += gaps[at].count;
        remove_gap(heap, at);
    }
    if (at > 0 && gaps[at - 1].first + gaps[at - 1].count == freed.first) {
        at--;
        freed = (wbm_heap_range){gaps[at].first, gaps[at].count + freed.count};
        remove_gap(heap, at);
    }
    if (freed.first + freed.count == heap->end) {
        heap->end = freed.first;
    } else {
        memmove(&gaps[at + 1], &gaps[at], (heap->gaps.count++ - at) * sizeof *gaps);
        gaps[at] = freed;
    }
    WBM_ASSERT(heap->gaps.count < heap->range_count);
    if (--heap->range_count == 0) delete_buffer(gpu, heap);
}

void wbm_heap_free(wbm_gpu *gpu, wbm_heap *heap) {
    delete_buffer(gpu, heap);
    WBM_ARRAY_FREE(gpu->allocator, &heap->gaps);
}
