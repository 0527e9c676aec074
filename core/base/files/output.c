#include "base/files/output.h"

#include "base/error.h"
#include "base/files/draft.h"
#include "base/files/path.h"
#include "base/system.h"

#include <errno.h>
#include <string.h>

static void remember(wbm_output *output, bool succeeded) {
    if (!succeeded && !output->failure) output->failure = errno ? errno : EIO;
}

wbm_status wbm_output_open(wbm_output *output, const char *path, wbm_error *error) {
    *output = (wbm_output){.path = path};
    output->stream = wbm_draft_open(output);
    remember(output, output->stream != NULL);
    if (output->failure) wbm_output_abandon(output);
    return wbm_output_check(output, error);
}

void wbm_output_write(wbm_output *output, const void *bytes, size_t size) {
    if (size && !output->failure) remember(output, fwrite(bytes, 1, size, output->stream) == size);
}

wbm_status wbm_output_check(const wbm_output *output, wbm_error *error) {
    if (!output->failure) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_FILE, "", "cannot write \"%s\": %s", output->path, strerror(output->failure));
}

void wbm_output_sync(wbm_output *output) {
    remember(output, fflush(output->stream) == 0);
    if (!output->direct && !output->failure) remember(output, wbm_draft_sync(output));
    output->is_synced = true;
}

wbm_status wbm_output_commit(wbm_output *output, wbm_error *error) {
    if (!output->is_synced) wbm_output_sync(output);
    if (!output->direct && !output->failure) {
        remember(output, wbm_draft_publish(output));
        if (!output->failure) output->draft[0] = '\0';
    }
    wbm_output_abandon(output);
    return wbm_output_check(output, error);
}

void wbm_output_abandon(wbm_output *output) {
    if (output->stream) fclose(output->stream);
    if (output->draft[0]) wbm_draft_remove(output);
    output->stream = NULL;
    output->draft[0] = '\0';
}

FILE *wbm_output_scratch(wbm_output *output) {
    FILE *scratch = wbm_draft_scratch(output);
    remember(output, scratch != NULL);
    return scratch;
}

wbm_status wbm_disk_write(const char *path, const void *bytes, size_t size, wbm_error *error) {
    wbm_output output;
    WBM_TRY(wbm_output_open(&output, path, error));
    wbm_output_write(&output, bytes, size);
    return wbm_output_commit(&output, error);
}

wbm_status wbm_disk_create(const char *path, const void *bytes, size_t size, wbm_error *error) {
    wbm_output output = {.stream = wbm_system_create_file(path), .path = path};
    remember(&output, output.stream != NULL);
    if (output.stream) {
        wbm_output_write(&output, bytes, size);
        remember(&output, fclose(output.stream) == 0);
        if (output.failure) wbm_system_remove_file(path);
    }
    return wbm_output_check(&output, error);
}

wbm_status wbm_disk_make_folders_for(const char *path, bool are_private, wbm_error *error) {
    char folder[WBM_MAX_PATH];
    const size_t length = (size_t)(wbm_path_name(path) - path);
    if (length >= WBM_MAX_PATH) return wbm_path_fail_length(path, error);
    for (size_t end = wbm_path_root_length(path) + 1; end < length; end++) {
        if (!wbm_is_separator(path[end])) continue;
        snprintf(folder, sizeof folder, "%.*s", (int)end, path);
        if (wbm_system_make_folder(folder, are_private)) continue;
        const int cause = errno == EEXIST ? ENOTDIR : errno;
        if (!wbm_disk_is_folder(folder))
            return wbm_fail(error, WBM_ERROR_FILE, "", "cannot make \"%.*s\": %s", (int)length - 1, path,
                            strerror(cause));
    }
    return WBM_OK;
}

wbm_status wbm_disk_remove(const char *path, wbm_error *error) {
    if (wbm_system_remove_file(path) || errno == ENOENT) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_FILE, "", "cannot remove \"%s\": %s", path, strerror(errno));
}
