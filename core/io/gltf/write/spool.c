#include "io/gltf/write/spool.h"

#include <errno.h>
#include <string.h>

enum { MAX_HELD_BYTES = 4 << 20, COPY_BYTES = 64 << 10 };

static void spill(wbm_spool *spool, const void *bytes, size_t size) {
    if (!spool->scratch) spool->scratch = wbm_output_scratch(spool->output);
    if (spool->scratch && size && fwrite(bytes, 1, size, spool->scratch) != size) spool->output->failure = errno;
}

void wbm_spool_add(wbm_spool *spool, const void *bytes, size_t size) {
    spool->size += size;
    if (!size || spool->output->failure) return;
    if (spool->held.count + size <= MAX_HELD_BYTES && WBM_RESERVE(spool->allocator, &spool->held, size)) {
        memcpy(spool->held.items + spool->held.count, bytes, size);
        spool->held.count += size;
        return;
    }
    spill(spool, spool->held.items, spool->held.count);
    spill(spool, bytes, size);
    spool->held.count = 0;
}

void wbm_spool_drain(wbm_spool *spool) {
    wbm_output *output = spool->output;
    if (spool->scratch && !output->failure) {
        if (fseek(spool->scratch, 0, SEEK_SET) != 0) output->failure = errno;
        char bytes[COPY_BYTES];
        while (!output->failure && !feof(spool->scratch)) {
            wbm_output_write(output, bytes, fread(bytes, 1, sizeof bytes, spool->scratch));
            if (ferror(spool->scratch)) output->failure = EIO;
        }
    }
    wbm_output_write(output, spool->held.items, spool->held.count);
}

void wbm_spool_free(wbm_spool *spool) {
    if (spool->scratch) fclose(spool->scratch);
    spool->scratch = NULL;
    WBM_ARRAY_FREE(spool->allocator, &spool->held);
}
