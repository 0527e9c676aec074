/* Arrays that grow, on the heap. A zeroed one is empty. For short-lived ones, see arena.h. */
#pragma once

#include "base/internal_api.h"
#include "base/memory.h"

#define WBM_ARRAY(type)                                                                                                \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        size_t count, capacity;                                                                                        \
    }

/* `items` is the address of the array's pointer. */
WBM_INTERNAL_API bool wbm_array_grow(const wbm_allocator *allocator, void *items, size_t *capacity, size_t wanted,
                                     size_t size);

/* Makes room for `extra` more items. False when out of memory, and the array is as it was. */
#define WBM_RESERVE(allocator, array, extra)                                                                           \
    ((array)->count + (extra) <= (array)->capacity ||                                                                  \
     wbm_array_grow(allocator, &(array)->items, &(array)->capacity, (array)->count + (extra), sizeof *(array)->items))

#define WBM_PUSH(allocator, array, ...)                                                                                \
    (WBM_RESERVE(allocator, array, 1) && ((array)->items[(array)->count++] = (__VA_ARGS__), true))

#define WBM_ARRAY_FREE(allocator, array)                                                                               \
    (wbm_free(allocator, (void *)(array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)

/* qsort that takes an empty array. `compare` must be a total order, or the result differs between systems. */
WBM_INTERNAL_API void wbm_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

#define WBM_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* For wbm_sort and bsearch. */
int wbm_compare_u64(const void *a, const void *b);
