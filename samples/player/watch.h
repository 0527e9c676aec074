/* Notices that files have changed. It asks by path, so it also sees a file that was renamed over an old one, one that
 * has only now appeared, and one on a shared or remote disk. */
#pragma once

#include "common.h"

/* All zero for a file that is not there. */
typedef struct file_stamp {
    int64_t inode, size, modified, changed;
} file_stamp;

typedef struct watched_file {
    char *path;
    file_stamp stamp;
    bool wanted;
} watched_file;

typedef LIST(watched_file) watch;

typedef enum watch_event {
    WATCH_QUIET,
    WATCH_CHANGED,
    WATCH_HALF_SAVED, /* A file has gone or is empty, as for a moment while some editors save. */
} watch_event;

/* Watches a file that was read at some time after `read_since`, by wbm_disk_now. If it is new to the watch and has
 * changed since then, the reader may have missed that, and the next look reports it. */
void watch_add(watch *files, const char *path, int64_t read_since);
/* Forgets each file that has not been added since the last call. */
void watch_prune(watch *files);
/* What happened since the last look. A change for which `is_expected` gives true does not count; it may be NULL. */
watch_event watch_look(watch *files, bool (*is_expected)(void *user, const char *path), void *user);
void watch_free(watch *files);
