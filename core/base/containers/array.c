#include "base/containers/array.h"

#include <stdlib.h>
#include <string.h>

bool wbm_array_grow(const wbm_allocator *allocator, void *items, size_t *capacity, size_t wanted, size_t size) {
    const size_t doubled = *capacity < 4 ? 8 : *capacity * 2;
    const size_t room = wanted > doubled ? wanted : doubled;
    void *memory = NULL;
    memcpy(&memory, items, sizeof memory);
    memory = wbm_realloc(allocator, memory, room, size);
    if (!memory) return false;
    memcpy(items, &memory, sizeof memory);
    *capacity = room;
    return true;
}

void wbm_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    if (count > 1) qsort(items, count, size, compare);
}

int wbm_compare_u64(const void *a, const void *b) { return WBM_COMPARE(*(const uint64_t *)a, *(const uint64_t *)b); }
