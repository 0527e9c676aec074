/* The file reader that opens regular files on disk. */
#include "base/error.h"
#include "wayberm/context.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static wbm_status read_stream(void *handle, void *buffer, size_t *size, wbm_error *error) {
    *size = fread(buffer, 1, *size, handle);
    return ferror(handle) ? wbm_fail(error, WBM_ERROR_FILE, "", "reading failed: %s", strerror(errno)) : WBM_OK;
}

static void close_stream(void *handle) { fclose(handle); }

static wbm_status open_stream(void *user, const char *path, wbm_stream *stream, wbm_error *error) {
    (void)user;
    /* Without O_NONBLOCK, opening a pipe would wait for its writer. */
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) return wbm_fail(error, WBM_ERROR_FILE, "", "cannot open \"%s\": %s", path, strerror(errno));
    struct stat facts;
    if (fstat(descriptor, &facts) != 0 || !S_ISREG(facts.st_mode)) {
        close(descriptor);
        return wbm_fail(error, WBM_ERROR_FILE, "", "cannot open \"%s\": it is a folder or a device, not a file", path);
    }
    FILE *file = fdopen(descriptor, "rb");
    if (!file) {
        close(descriptor);
        return wbm_fail_memory(error);
    }
    *stream = (wbm_stream){.read = read_stream, .close = close_stream, .handle = file, .size = (uint64_t)facts.st_size};
    return WBM_OK;
}

wbm_file_reader wbm_disk_reader(void) { return (wbm_file_reader){.open = open_stream}; }
