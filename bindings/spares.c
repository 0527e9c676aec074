/* Keeps the small blocks that Lua frees. Its collector frees thousands at once, which is more than malloc's quick lists
 * hold, and a game asks for the same few sizes (vectors, the answers of queries) a million times a second. */
#include "script.h"

/* AddressSanitizer must see each block freed. */
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define MAX_SPARE_BYTES 0
#endif
#elif defined(__SANITIZE_ADDRESS__)
#define MAX_SPARE_BYTES 0
#endif
#ifndef MAX_SPARE_BYTES
#define MAX_SPARE_BYTES ((size_t)4 << 20)
#endif

static bool has_list(size_t size) { return size && size <= WBM_LARGEST_SPARE && size % sizeof(void *) == 0; }

static void *take(void **list) {
    void *block = *list;
    *list = *(void **)block;
    return block;
}

void *wbm_spares_reallocate(wbm_script *script, void *memory, size_t old_size, size_t size) {
    wbm_spares *spares = &script->spares;
    if (!memory && has_list(size) && spares->lists[size / sizeof(void *)]) {
        spares->bytes -= size;
        return take(&spares->lists[size / sizeof(void *)]);
    }
    if (memory && !size && has_list(old_size) && !script->budget.starved &&
        spares->bytes + old_size <= MAX_SPARE_BYTES) {
        spares->bytes += old_size;
        *(void **)memory = spares->lists[old_size / sizeof(void *)];
        spares->lists[old_size / sizeof(void *)] = memory;
        return NULL;
    }
    void *moved = wbm_script_reallocate(script, memory, size);
    /* Lua now collects and asks again, and all that is free must have gone back by then. */
    if (size && !moved) wbm_spares_free(script);
    return moved;
}

void wbm_spares_free(wbm_script *script) {
    wbm_spares *spares = &script->spares;
    for (size_t i = 0; i < sizeof spares->lists / sizeof *spares->lists; i++) {
        for (void *list = spares->lists[i]; list;) wbm_script_reallocate(script, take(&list), 0);
        spares->lists[i] = NULL;
    }
    spares->bytes = 0;
}
