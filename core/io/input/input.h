/* Reads a file that may be compressed, or lie in an archive, as if it were plain. */
#pragma once

#include "base/error.h"

enum { WBM_INPUT_HEAD_BYTES = 512 };

typedef struct wbm_input_file {
    const char *path; /* As the caller gave it, for messages. */
    const char *name; /* Of the content: the path without its ".gz", or a name from the archive. */
    /* The first WBM_INPUT_HEAD_BYTES, or all if there are fewer, and a zero. The stream gives them too. */
    const char *head;
    size_t head_size;
    /* Not to be closed. Its size is 0 where that is not known, and its errors do not name the file. */
    wbm_stream stream;
} wbm_input_file;

typedef wbm_status wbm_input_reader(void *user, const wbm_input_file *input, wbm_error *error);

/* What is wanted. */
typedef struct wbm_input_kind {
    const char *noun;           /* "map" */
    const char *const *endings; /* In lower case, and then NULL. They pick the file from an archive. */
    const char *tile_ending;    /* An archive may hold any number of these, and else just one file. May be NULL. */
    /* A file with one of the endings is never unpacked: bare samples may start with any bytes. */
    bool trusts_endings;
    uint64_t limit;     /* In bytes, once unpacked. */
    const char *advice; /* Follows the error for a file past the limit: "; cut a smaller extract". May be NULL. */
} wbm_input_kind;

/* Opens a file through the context's reader, and hands what it holds to `read`. */
wbm_status wbm_read_input(wbm_context *context, const char *path, const wbm_input_kind *kind, wbm_input_reader *read,
                          void *user, wbm_error *error);

/* Reads `*size` bytes, and fewer only at the end. An error names the file. */
wbm_status wbm_input_fill(const wbm_input_file *input, void *buffer, size_t *size, wbm_error *error);
/* Reads all that is left. The caller gives it to wbm_context_free_file, after a failure too. */
wbm_status wbm_input_read_all(wbm_context *context, const wbm_input_file *input, wbm_file *file, wbm_error *error);

/* `ending` is in lower case, and the name in any. */
bool wbm_has_ending(const char *name, const char *ending);
