/* Segregated free lists: one for each block size up to WBM_LARGEST_LISTED_BLOCK, linked through the blocks' first word.
 *
 * Lua's collector frees thousands of blocks at once, which is more than malloc's own quick lists hold, and a game asks
 * for the same few sizes (vectors, the answers of queries) a million times a second. Lua states each block's size when
 * it frees it, so the blocks need no header. */
#include "runtime/budget/free_lists.h"

#include "assertions.h"
#include "base/sanitizer.h"
#include "runtime/script.h"

/* AddressSanitizer must see each block freed. */
#define MAX_LISTED_BYTES (WBM_UNDER_ASAN ? 0 : (size_t)4 << 20)

static bool has_list(size_t size) { return size && size <= WBM_LARGEST_LISTED_BLOCK && size % sizeof(void *) == 0; }

static void *take(void **list) {
    void *block = *list;
    *list = *(void **)block;
    return block;
}

void *wbm_free_lists_reallocate(wbm_script *script, void *memory, size_t old_size, size_t size) {
    wbm_free_lists *lists = &script->free_lists;
    if (!memory && has_list(size) && lists->heads[size / sizeof(void *)]) {
        WBM_ASSERT(lists->bytes >= size);
        lists->bytes -= size;
        return take(&lists->heads[size / sizeof(void *)]);
    }
    if (memory && !size && has_list(old_size) && !script->budget.out_of_memory &&
        lists->bytes + old_size <= MAX_LISTED_BYTES) {
        lists->bytes += old_size;
        *(void **)memory = lists->heads[old_size / sizeof(void *)];
        lists->heads[old_size / sizeof(void *)] = memory;
        return NULL;
    }
    void *moved = wbm_script_reallocate(script, memory, size);
    /* Lua now collects and asks again, and all that is free must have gone back by then. */
    if (size && !moved) wbm_free_lists_drain(script);
    return moved;
}

void wbm_free_lists_drain(wbm_script *script) {
    wbm_free_lists *lists = &script->free_lists;
    for (size_t i = 0; i < sizeof lists->heads / sizeof *lists->heads; i++) {
        for (void *list = lists->heads[i]; list;) wbm_script_reallocate(script, take(&list), 0);
        lists->heads[i] = NULL;
    }
    lists->bytes = 0;
}
