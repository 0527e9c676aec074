/* Bytes that wait their turn in an output: in memory while they are few, and then in a scratch file. */
#pragma once

#include "base/containers/array.h"
#include "base/files/output.h"

typedef struct wbm_spool {
    const wbm_allocator *allocator;
    wbm_output *output; /* Remembers a failure. */
    WBM_ARRAY(char) held;
    FILE *scratch; /* What came before `held`. */
    uint64_t size;
} wbm_spool;

void wbm_spool_add(wbm_spool *spool, const void *bytes, size_t size);
/* Writes everything to the output. Call it once. */
void wbm_spool_drain(wbm_spool *spool);
void wbm_spool_free(wbm_spool *spool);
