/* Saving a file that somebody else may be saving too. */
#include "wayberm/system.h"

#include "base/error.h"
#include "base/files/output.h"
#include "base/system.h"

#include <string.h>

bool wbm_disk_holds(const char *path, wbm_file expected) {
    uint64_t size = 0;
    FILE *file = wbm_system_open_file(path, &size);
    if (!file) return false;
    bool is_same = size == expected.size;
    char block[4096];
    for (size_t at = 0; is_same && at < expected.size; at += sizeof block) {
        const size_t wanted = expected.size - at < sizeof block ? expected.size - at : sizeof block;
        is_same = fread(block, 1, wanted, file) == wanted && memcmp(block, expected.bytes + at, wanted) == 0;
    }
    fclose(file);
    return is_same;
}

static wbm_status check_unchanged(const char *path, wbm_file expected, wbm_error *error) {
    if (wbm_disk_holds(path, expected)) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_DENIED, "", "\"%s\" has changed on disk", path);
}

wbm_status wbm_disk_replace(const char *path, wbm_file expected, wbm_file replacement, wbm_error *error) {
    /* Also first, so that nothing but a regular file is ever opened for writing. */
    WBM_TRY(check_unchanged(path, expected, error));
    wbm_output output;
    WBM_TRY(wbm_output_open(&output, path, error));
    wbm_output_write(&output, replacement.bytes, replacement.size);
    wbm_output_sync(&output);
    const wbm_status status = check_unchanged(path, expected, error);
    if (status == WBM_OK) return wbm_output_commit(&output, error);
    wbm_output_abandon(&output);
    return status;
}
