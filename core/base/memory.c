#include "base/memory.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

static void *reallocate_with_libc(void *user, void *memory, size_t size) {
    (void)user;
    if (size == 0) {
        free(memory);
        return NULL;
    }
    return realloc(memory, size);
}

wbm_allocator wbm_default_allocator(void) { return (wbm_allocator){.reallocate = reallocate_with_libc}; }

void *wbm_realloc(const wbm_allocator *allocator, void *memory, size_t count, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes)) return NULL;
    return allocator->reallocate(allocator->user, memory, bytes ? bytes : 1);
}

void *wbm_alloc(const wbm_allocator *allocator, size_t count, size_t size) {
    return wbm_realloc(allocator, NULL, count, size);
}

void *wbm_alloc_zeroed(const wbm_allocator *allocator, size_t count, size_t size) {
    void *memory = wbm_alloc(allocator, count, size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void wbm_free(const wbm_allocator *allocator, void *memory) {
    if (memory) allocator->reallocate(allocator->user, memory, 0);
}

void *wbm_pack(wbm_packer *packer, const void *items, size_t count, size_t size) {
    const size_t start = (packer->size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    packer->size = start + count * size;
    if (!packer->memory) return NULL;
    if (items && count) memcpy(packer->memory + start, items, count * size);
    return packer->memory + start;
}

const char *wbm_pack_text(wbm_packer *packer, const char *text) {
    return wbm_pack(packer, text ? text : "", text ? strlen(text) + 1 : 1, 1);
}

bool wbm_packer_allocate(wbm_packer *packer, const wbm_allocator *allocator) {
    *packer = (wbm_packer){.memory = wbm_alloc(allocator, packer->size, 1)};
    return packer->memory != NULL;
}
