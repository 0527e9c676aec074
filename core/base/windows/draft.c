/* Files that take their name only once they are whole, on Windows. */
#include "base/draft.h"

#include "base/windows/paths.h"

#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>

enum { MAX_DRAFT_NAMES = 10000 };

/* Makes a file with an unused name beside the target. */
static FILE *open_beside(const char *target, int flags, char name[WBM_MAX_PATH]) {
    wbm_wide_path wide;
    for (int i = 0; i < MAX_DRAFT_NAMES; i++) {
        errno = ENAMETOOLONG;
        if (snprintf(name, WBM_MAX_PATH, "%s.%lu-%d.part", target, GetCurrentProcessId(), i) >= WBM_MAX_PATH) break;
        if (!wbm_widen(name, &wide)) break;
        const int descriptor =
            _wopen(wide.text, flags | _O_RDWR | _O_CREAT | _O_EXCL | _O_BINARY | _O_NOINHERIT, _S_IREAD | _S_IWRITE);
        FILE *stream = descriptor < 0 ? NULL : _fdopen(descriptor, "w+b");
        if (stream) return stream;
        if (descriptor >= 0) _close(descriptor);
        if (errno != EEXIST) break;
    }
    name[0] = '\0';
    return NULL;
}

FILE *wbm_draft_open(wbm_output *output) {
    wbm_wide_path wide;
    if (!wbm_widen(output->path, &wide)) return NULL;
    if (!output->path[0] || wbm_is_folder(&wide)) {
        errno = output->path[0] ? EISDIR : ENOENT;
        return NULL;
    }
    snprintf(output->target, sizeof output->target, "%s", output->path);
    return open_beside(output->target, 0, output->draft);
}

bool wbm_draft_publish(wbm_output *output) {
    if (_commit(_fileno(output->stream)) != 0) return false;
    /* An open file cannot be renamed. */
    FILE *stream = output->stream;
    output->stream = NULL;
    wbm_wide_path draft, target;
    if (fclose(stream) != 0 || !wbm_widen(output->draft, &draft) || !wbm_widen(output->target, &target)) return false;
    errno = EACCES;
    return MoveFileExW(draft.text, target.text, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);
}

void wbm_draft_remove(const wbm_output *output) {
    wbm_wide_path draft;
    if (wbm_widen(output->draft, &draft)) DeleteFileW(draft.text);
}

FILE *wbm_draft_scratch(const wbm_output *output) {
    char name[WBM_MAX_PATH];
    return open_beside(output->target, _O_TEMPORARY, name);
}
