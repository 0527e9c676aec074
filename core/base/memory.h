/* Allocation through the host's allocator. Each call that gives memory gives NULL when there is none. */
#pragma once

#include "base/internal_api.h"
#include "wayberm/context.h"

#define WBM_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

wbm_allocator wbm_default_allocator(void);

/* Room for `count` items, aligned as malloc's. A count of 0 still gives a pointer. */
WBM_INTERNAL_API void *wbm_alloc(const wbm_allocator *allocator, size_t count, size_t size);
WBM_INTERNAL_API void *wbm_alloc_zeroed(const wbm_allocator *allocator, size_t count, size_t size);
void *wbm_realloc(const wbm_allocator *allocator, void *memory, size_t count, size_t size);
WBM_INTERNAL_API void wbm_free(const wbm_allocator *allocator, void *memory);

#define WBM_NEW(allocator, type) ((type *)wbm_alloc_zeroed(allocator, 1, sizeof(type)))

/* Lays several arrays out in one allocation: fill once with no memory to measure, allocate, and fill again. */
typedef struct wbm_packer {
    char *memory;
    size_t size;
} wbm_packer;

/* Copies `items`, or only makes room if it is NULL. Gives NULL while measuring. */
void *wbm_pack(wbm_packer *packer, const void *items, size_t count, size_t size);
/* NULL is packed as "". */
const char *wbm_pack_text(wbm_packer *packer, const char *text);
/* Ends the measuring. The first thing packed lies at the start of the memory, which wbm_free takes. */
bool wbm_packer_allocate(wbm_packer *packer, const wbm_allocator *allocator);
