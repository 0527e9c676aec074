#include "watch.h"

#include <string.h>

/* Files are stamped by a clock that lags the true one by up to a tick of the scheduler. */
#define STAMP_LAG_NANOSECONDS 16000000

static file_stamp stamp_of(const char *path) {
    const wbm_disk_info facts = wbm_disk_inspect(path, NULL);
    /* Some file systems give folders no size, which must not pass for an empty file's. */
    return (file_stamp){(int64_t)facts.identity, facts.kind == WBM_DISK_FOLDER ? -1 : (int64_t)facts.size,
                        facts.modified, facts.changed};
}

void watch_add(watch *files, const char *path, int64_t read_since) {
    for (size_t i = 0; i < files->count; i++) {
        if (strcmp(files->items[i].path, path) != 0) continue;
        files->items[i].wanted = true;
        return;
    }
    const file_stamp stamp = stamp_of(path);
    const bool may_be_missed = stamp.changed > read_since - STAMP_LAG_NANOSECONDS;
    APPEND(files, (watched_file){text_of("%s", path), may_be_missed ? (file_stamp){0} : stamp, true});
}

void watch_prune(watch *files) {
    size_t kept = 0;
    for (size_t i = 0; i < files->count; i++) {
        const watched_file file = files->items[i];
        if (file.wanted) {
            files->items[kept++] = (watched_file){file.path, file.stamp};
        } else {
            free(file.path);
        }
    }
    files->count = kept;
}

watch_event watch_look(watch *files, bool (*is_expected)(void *user, const char *path), void *user) {
    watch_event latest = WATCH_QUIET;
    for (size_t i = 0; i < files->count; i++) {
        watched_file *file = &files->items[i];
        const file_stamp stamp = stamp_of(file->path);
        if (memcmp(&stamp, &file->stamp, sizeof stamp) == 0) continue;
        file->stamp = stamp;
        if (is_expected && is_expected(user, file->path)) continue;
        if (latest != WATCH_HALF_SAVED) latest = stamp.size ? WATCH_CHANGED : WATCH_HALF_SAVED;
    }
    return latest;
}

void watch_free(watch *files) {
    for (size_t i = 0; i < files->count; i++) free(files->items[i].path);
    free(files->items);
}
