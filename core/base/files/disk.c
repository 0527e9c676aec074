/* What lies on the disk, and the file reader that opens its regular files and folders. */
#include "base/error.h"
#include "base/system.h"

#include <errno.h>
#include <string.h>

wbm_disk_info wbm_disk_inspect(const char *path, wbm_error *error) {
    wbm_disk_info facts;
    if (wbm_system_inspect(path, &facts)) return facts;
    wbm_error_set(error, WBM_ERROR_FILE, "", "cannot open \"%s\": %s", path, strerror(errno));
    return (wbm_disk_info){0};
}

bool wbm_disk_is_folder(const char *path) { return wbm_disk_inspect(path, NULL).kind == WBM_DISK_FOLDER; }

static wbm_status read_stream(void *handle, void *buffer, size_t *size, wbm_error *error) {
    *size = fread(buffer, 1, *size, handle);
    return ferror(handle) ? wbm_fail(error, WBM_ERROR_FILE, "", "reading failed: %s", strerror(errno)) : WBM_OK;
}

static void close_stream(void *handle) { fclose(handle); }

static wbm_status open_stream(void *user, const char *path, wbm_stream *stream, wbm_error *error) {
    (void)user;
    uint64_t size = 0;
    FILE *file = wbm_system_open_file(path, &size);
    if (!file) {
        const int cause = errno;
        wbm_error_set(error, WBM_ERROR_FILE, "", "cannot open \"%s\": %s", path,
                      cause == EISDIR ? "it is a folder or a device, not a file" : strerror(cause));
        errno = cause; /* Lua's io.open hands it on. */
        return WBM_ERROR_FILE;
    }
    *stream = (wbm_stream){.read = read_stream, .close = close_stream, .handle = file, .size = size};
    return WBM_OK;
}

static wbm_status list(void *user, const char *path, wbm_folder_visitor *visit, void *visit_user, wbm_error *error) {
    (void)user;
    return wbm_disk_visit_folder(path, visit, visit_user, error);
}

static wbm_status resolve(void *user, const char *path, char resolved[WBM_MAX_PATH], wbm_error *error) {
    (void)user;
    return wbm_disk_resolve(path, resolved, error);
}

wbm_file_reader wbm_disk_reader(void) { return (wbm_file_reader){open_stream, NULL, list, resolve}; }
