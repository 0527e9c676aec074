/* What the unpackers share. */
#pragma once

#include "io/input/input.h"

enum { WBM_UNPACK_CHUNK = 1 << 15 };

typedef struct wbm_unpacking {
    wbm_context *context;
    const char *path;
    const wbm_input_kind *kind;
    wbm_input_reader *read;
    void *user;
    int depth;
} wbm_unpacking;

typedef enum wbm_packing {
    WBM_PACKED_GZIP,
    WBM_PACKED_BZIP2,
    WBM_PACKED_XZ,
    WBM_PACKED_ZSTANDARD,
    WBM_PACKED_ZIP,
    WBM_PACKED_TAR,
} wbm_packing;

/* Unpacks a stream if it is packed, as often as it takes, and has its content read. */
wbm_status wbm_unpack(wbm_unpacking *work, const char *name, wbm_stream stream, wbm_error *error);

/* Whether a file of that name, packed or not, is of the kind that is wanted. */
bool wbm_is_wanted(const wbm_input_kind *kind, const char *name);

/* Each calls wbm_unpack for what it finds. The second is there only with libarchive. */
wbm_status wbm_unpack_gzip(wbm_unpacking *work, const wbm_input_file *input, wbm_error *error);
wbm_status wbm_unpack_archive(wbm_unpacking *work, const wbm_input_file *input, wbm_packing packing, wbm_error *error);
