#include "terrain/key_memo.h"

static void destroy_memo(void *memo) { wbm_free(((wbm_key_memo *)memo)->allocator, memo); }

wbm_key_memo *wbm_key_memo_create(const wbm_allocator *allocator, size_t size) {
    wbm_key_memo *memo = wbm_alloc_zeroed(allocator, 1, sizeof *memo + size * sizeof *memo->entries);
    if (!memo) return NULL;
    wbm_counted_init(&memo->counted, destroy_memo);
    memo->allocator = allocator;
    memo->mask = size - 1;
    return memo;
}
