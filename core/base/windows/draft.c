/* Files that take their name only once they are whole, on Windows. */
#include "base/files/draft.h"

#include "base/system.h"
#include "base/windows/paths.h"

#include <io.h>

enum { MAX_DRAFT_NAMES = 10000 };
/* It stays in memory for as long as there is room, and goes with its handle. */
#define SCRATCH_FLAGS (FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE)

/* Makes a file with an unused name beside the target. */
static FILE *open_beside(const char *target, DWORD flags, char name[WBM_MAX_PATH]) {
    const int folder = (int)(wbm_path_name(target) - target);
    wbm_wide_path wide;
    for (int i = 0; i < MAX_DRAFT_NAMES; i++) {
        errno = ENAMETOOLONG;
        if (snprintf(name, WBM_MAX_PATH, "%.*s.wayberm-%lu-%d.part", folder, target, GetCurrentThreadId(), i) >=
                WBM_MAX_PATH ||
            !wbm_widen(name, &wide))
            break;
        FILE *stream = wbm_stream_of(
            CreateFileW(wide.text, GENERIC_READ | GENERIC_WRITE, WBM_SHARE_ALL, NULL, CREATE_NEW, flags, NULL), "w+b");
        if (stream) return stream;
        if (errno != EEXIST) break;
    }
    name[0] = '\0';
    return NULL;
}

FILE *wbm_system_open_scratch(void) {
    wbm_wide_path wide;
    char folder[WBM_MAX_PATH], name[WBM_MAX_PATH];
    errno = ENOENT;
    return GetTempPathW(WBM_MAX_PATH, wide.text) && wbm_narrow(wide.text, folder)
               ? open_beside(folder, SCRATCH_FLAGS, name)
               : NULL;
}

FILE *wbm_draft_open(wbm_output *output) {
    wbm_wide_path wide;
    if (!wbm_widen(output->path, &wide)) return NULL;
    const wbm_disk_kind kind = wbm_disk_inspect(output->path, NULL).kind;
    output->direct = kind == WBM_DISK_DEVICE;
    if (output->direct)
        return wbm_stream_of(CreateFileW(wide.text, GENERIC_WRITE, WBM_SHARE_ALL, NULL, OPEN_EXISTING, 0, NULL), "wb");
    if (kind == WBM_DISK_FOLDER || (kind == WBM_DISK_FILE && GetFileAttributesW(wide.text) & FILE_ATTRIBUTE_READONLY)) {
        errno = kind == WBM_DISK_FOLDER ? EISDIR : EACCES;
        return NULL;
    }
    /* The name is the disk's own too, so that a file keeps the case of its letters. */
    errno = EINVAL;
    if (wbm_disk_resolve(output->path, output->target, NULL) != WBM_OK) return NULL;
    return open_beside(output->target, FILE_ATTRIBUTE_NORMAL, output->draft);
}

bool wbm_draft_sync(const wbm_output *output) { return _commit(_fileno(output->stream)) == 0; }

bool wbm_draft_publish(wbm_output *output) {
    FILE *stream = output->stream;
    output->stream = NULL;
    wbm_wide_path draft, target;
    if (fclose(stream) != 0 || !wbm_widen(output->draft, &draft) || !wbm_widen(output->target, &target)) return false;
    for (int tries = 0; !MoveFileExW(draft.text, target.text, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);) {
        if (!wbm_wait_if_held(&tries)) return false;
    }
    return true;
}

void wbm_draft_remove(const wbm_output *output) { wbm_system_remove_file(output->draft); }

FILE *wbm_draft_scratch(const wbm_output *output) {
    char name[WBM_MAX_PATH];
    return output->direct ? wbm_system_open_scratch() : open_beside(output->target, SCRATCH_FLAGS, name);
}
