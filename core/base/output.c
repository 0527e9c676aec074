#include "base/output.h"

#include "base/draft.h"
#include "base/error.h"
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

wbm_status wbm_output_commit(wbm_output *output, wbm_error *error) {
    remember(output, fflush(output->stream) == 0);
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

wbm_status wbm_write_file(const char *path, const void *bytes, size_t size, wbm_error *error) {
    wbm_output output;
    WBM_TRY(wbm_output_open(&output, path, error));
    wbm_output_write(&output, bytes, size);
    return wbm_output_commit(&output, error);
}

void wbm_make_folders_for(const char *path, bool are_private) {
    char folder[WBM_MAX_PATH];
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        wbm_system_make_folder(folder, are_private);
    }
}

wbm_status wbm_remove_file(const char *path, wbm_error *error) {
    if (wbm_system_remove_file(path) || errno == ENOENT) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_FILE, "", "cannot remove \"%s\": %s", path, strerror(errno));
}
