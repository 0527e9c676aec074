/* Folders and paths on disk. */
#include "base/error.h"
#include "base/system.h"
#include "base/windows/paths.h"

#include <dirent.h>
#include <string.h>

static bool narrow(const wchar_t *wide, char text[WBM_MAX_PATH]) {
    errno = ENAMETOOLONG;
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, WBM_MAX_PATH, NULL, NULL);
}

bool wbm_disk_is_folder(const char *path) {
    wbm_wide_path wide;
    return wbm_widen(path, &wide) && wbm_is_folder(&wide);
}

wbm_status wbm_disk_visit_folder(const char *path, wbm_status (*visit)(void *user, const char *name, wbm_error *error),
                                 void *user, wbm_error *error) {
    wbm_wide_path wide;
    _WDIR *folder = wbm_widen(path, &wide) ? _wopendir(wide.text) : NULL;
    if (!folder) return wbm_fail(error, WBM_ERROR_FILE, "", "cannot open the folder \"%s\": %s", path, strerror(errno));
    wbm_status status = WBM_OK;
    char name[WBM_MAX_PATH];
    for (const struct _wdirent *entry; status == WBM_OK && (entry = _wreaddir(folder));) {
        if (narrow(entry->d_name, name) && strcmp(name, ".") != 0 && strcmp(name, "..") != 0) {
            status = visit(user, name, error);
        }
    }
    _wclosedir(folder);
    return status;
}

wbm_status wbm_disk_resolve(const char *path, char resolved[WBM_MAX_PATH], wbm_error *error) {
    wbm_wide_path wide, full;
    if (!wbm_widen(path, &wide) || !_wfullpath(full.text, wide.text, WBM_MAX_PATH) || !narrow(full.text, resolved)) {
        return wbm_fail(error, WBM_ERROR_FILE, "", "cannot open \"%s\": %s", path, strerror(errno));
    }
    for (char *slash = resolved; (slash = strchr(slash, '\\'));) *slash = '/';
    return WBM_OK;
}

void wbm_system_make_folder(const char *path, bool is_private) {
    (void)is_private;
    wbm_wide_path wide;
    if (!wbm_widen(path, &wide) || CreateDirectoryW(wide.text, NULL)) return;
    errno = GetLastError() == ERROR_ALREADY_EXISTS ? EEXIST : EACCES;
}

bool wbm_system_remove_file(const char *path) {
    wbm_wide_path wide;
    if (!wbm_widen(path, &wide)) return false;
    if (DeleteFileW(wide.text)) return true;
    errno = GetLastError() == ERROR_FILE_NOT_FOUND ? ENOENT : EACCES;
    return false;
}

bool wbm_system_rename_to_new(const char *from, const char *to) {
    wbm_wide_path old_name, new_name;
    if (!wbm_widen(from, &old_name) || !wbm_widen(to, &new_name)) return false;
    if (MoveFileW(old_name.text, new_name.text)) return true;
    errno = GetLastError() == ERROR_ALREADY_EXISTS ? EEXIST : EACCES;
    return false;
}
