/* Writing files. An output takes its name only once it is whole, so a failure or a kill leaves the old file as it was.
 * A device or a pipe is written to directly, and a symbolic link is followed. */
#pragma once

#include "base/internal_api.h"
#include "wayberm/system.h"

#include <stdio.h>

typedef struct wbm_output {
    FILE *stream;
    const char *path; /* As the caller gave it, who keeps it alive. */
    int failure;      /* The errno of the first write that failed. */
    bool direct, is_synced;
    char target[WBM_MAX_PATH];
    char draft[WBM_MAX_PATH]; /* "" while the unfinished file has no name. */
} wbm_output;

/* On success, end it with either wbm_output_commit or wbm_output_abandon. */
WBM_INTERNAL_API wbm_status wbm_output_open(wbm_output *output, const char *path, wbm_error *error);
/* A failure is remembered, and reported by the two calls below. */
WBM_INTERNAL_API void wbm_output_write(wbm_output *output, const void *bytes, size_t size);
WBM_INTERNAL_API wbm_status wbm_output_check(const wbm_output *output, wbm_error *error);
/* Does the slow part of a commit beforehand. Nothing may be written after it. */
void wbm_output_sync(wbm_output *output);
/* Ends the output whether or not it succeeds. */
WBM_INTERNAL_API wbm_status wbm_output_commit(wbm_output *output, wbm_error *error);
WBM_INTERNAL_API void wbm_output_abandon(wbm_output *output);

/* A nameless file to write and read back, on the output's own disk where it has one. NULL after a failure, which the
 * output remembers. The caller closes it. */
WBM_INTERNAL_API FILE *wbm_output_scratch(wbm_output *output);
