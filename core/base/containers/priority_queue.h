/* A binary heap in an arena, for searches through graphs. Of equal costs the lower item comes first. */
#pragma once

#include "base/arena.h"
#include "base/assert.h"

typedef struct wbm_queued {
    double cost;
    size_t item;
} wbm_queued;

typedef WBM_ARRAY(wbm_queued) wbm_queue;

static inline bool wbm_queued_before(wbm_queued a, wbm_queued b) {
    return a.cost < b.cost || (a.cost == b.cost && a.item < b.item);
}

static inline void wbm_queue_push(wbm_arena *arena, wbm_queue *queue, wbm_queued entry) {
    WBM_ARENA_RESERVE(arena, queue, 1);
    size_t at = queue->count++;
    for (; at > 0 && wbm_queued_before(entry, queue->items[(at - 1) / 2]); at = (at - 1) / 2)
        queue->items[at] = queue->items[(at - 1) / 2];
    queue->items[at] = entry;
}

/* Takes the cheapest from a queue that is not empty. */
static inline wbm_queued wbm_queue_pop(wbm_queue *queue) {
    WBM_ASSERT(queue->count > 0);
    const wbm_queued first = queue->items[0], last = queue->items[--queue->count];
    size_t at = 0;
    for (size_t child = 1; child < queue->count; at = child, child = 2 * child + 1) {
        child += child + 1 < queue->count && wbm_queued_before(queue->items[child + 1], queue->items[child]);
        if (!wbm_queued_before(queue->items[child], last)) break;
        queue->items[at] = queue->items[child];
    }
    queue->items[at] = last;
    return first;
}
