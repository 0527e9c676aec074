/* Folders and paths on disk. */
#include "base/error.h"
#include "base/files/path.h"
#include "base/system.h"
#include "base/windows/paths.h"

#include <string.h>
#include <wchar.h>

/* Windows counts tenths of a microsecond since 1601. */
static int64_t nanoseconds_of(int64_t ticks) { return (int64_t)(((uint64_t)ticks - 116444736000000000u) * 100); }

int64_t wbm_disk_now(void) {
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    return nanoseconds_of((int64_t)now.dwHighDateTime << 32 | now.dwLowDateTime);
}

bool wbm_system_inspect(const char *path, wbm_disk_info *facts) {
    wbm_wide_path wide;
    if (!wbm_widen(path, &wide)) return false;
    *facts = (wbm_disk_info){WBM_DISK_DEVICE};
    /* To open a device or a pipe may wait, or take another's place at it. */
    if (wcsncmp(wide.text, L"\\\\.\\", 4) == 0) return true;
    HANDLE file = wbm_open_to_ask(&wide);
    if (file == INVALID_HANDLE_VALUE) return wbm_note_failure();
    BY_HANDLE_FILE_INFORMATION about;
    FILE_BASIC_INFO times;
    if (GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &about) &&
        GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times)) {
        /* FAT has no time of change. */
        const int64_t modified = times.LastWriteTime.QuadPart, changed = times.ChangeTime.QuadPart;
        *facts = (wbm_disk_info){about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? WBM_DISK_FOLDER : WBM_DISK_FILE,
                                 (uint64_t)about.nFileSizeHigh << 32 | about.nFileSizeLow,
                                 (uint64_t)about.nFileIndexHigh << 32 | about.nFileIndexLow, nanoseconds_of(modified),
                                 nanoseconds_of(changed ? changed : modified)};
    }
    CloseHandle(file);
    return true;
}

/* INVALID_HANDLE_VALUE with errno set after a failure. */
static HANDLE find_first(const char *folder, WIN32_FIND_DATAW *entry) {
    char pattern[WBM_MAX_PATH];
    wbm_wide_path wide;
    wbm_disk_info facts;
    if (!wbm_system_inspect(folder, &facts)) return INVALID_HANDLE_VALUE;
    errno = facts.kind == WBM_DISK_FOLDER ? ENAMETOOLONG : ENOTDIR;
    if (facts.kind != WBM_DISK_FOLDER ||
        snprintf(pattern, sizeof pattern, "%s%s*", folder, wbm_path_separator(folder)) >= WBM_MAX_PATH ||
        !wbm_widen(pattern, &wide))
        return INVALID_HANDLE_VALUE;
    HANDLE search = FindFirstFileW(wide.text, entry);
    if (search == INVALID_HANDLE_VALUE) wbm_note_failure();
    return search;
}

wbm_status wbm_disk_visit_folder(const char *path, wbm_status (*visit)(void *user, const char *name, wbm_error *error),
                                 void *user, wbm_error *error) {
    WIN32_FIND_DATAW entry;
    HANDLE search = find_first(path, &entry);
    if (search == INVALID_HANDLE_VALUE)
        return wbm_fail(error, WBM_ERROR_FILE, "", "cannot open the folder \"%s\": %s", path, strerror(errno));
    wbm_status status = WBM_OK;
    char name[WBM_MAX_PATH];
    do {
        if (wbm_narrow(entry.cFileName, name) && strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            status = visit(user, name, error);
    } while (status == WBM_OK && FindNextFileW(search, &entry));
    FindClose(search);
    return status;
}

/* As the disk spells it, with no link, junction or short name left. */
static bool find_final_path(const char *path, char final[WBM_MAX_PATH]) {
    wbm_wide_path wide;
    if (!wbm_widen(path, &wide)) return false;
    HANDLE file = wbm_open_to_ask(&wide);
    if (file == INVALID_HANDLE_VALUE) return wbm_note_failure();
    wbm_wide_path found;
    const DWORD length = GetFinalPathNameByHandleW(file, found.text, WBM_MAX_PATH, FILE_NAME_NORMALIZED);
    CloseHandle(file);
    /* Some virtual disks cannot tell, and those have no links. */
    return wbm_narrow(length && length < WBM_MAX_PATH ? found.text : wide.text, final);
}

wbm_status wbm_disk_resolve(const char *path, char resolved[WBM_MAX_PATH], wbm_error *error) {
    if (strlen(path) >= WBM_MAX_PATH) return wbm_path_fail_length(path, error);
    /* Windows itself takes out ".." before it follows any link. */
    wbm_wide_path wide;
    char full[WBM_MAX_PATH], known[WBM_MAX_PATH];
    if (!wbm_widen(path[0] ? path : ".", &wide) || !wbm_narrow(wide.text, full))
        return wbm_fail(error, WBM_ERROR_FILE, "", "cannot open \"%s\": %s", path, strerror(errno));
    const size_t root = wbm_path_root_length(full);
    size_t length = strlen(full);
    memcpy(known, full, length + 1);
    if (strncmp(full, "//./", 4) == 0) {
        memcpy(resolved, full, length + 1);
        return WBM_OK;
    }
    while (!find_final_path(known, resolved)) {
        if (errno != ENOENT && errno != ENOTDIR)
            return wbm_fail(error, WBM_ERROR_FILE, "", "cannot open \"%s\": %s", path, strerror(errno));
        if (length <= root) return wbm_path_normalize(full, resolved, error);
        do length--;
        while (length > root && known[length - 1] != '/');
        known[length] = '\0';
    }
    if (snprintf(known, sizeof known, "%s/%s", resolved, full + length) >= WBM_MAX_PATH)
        return wbm_path_fail_length(path, error);
    return wbm_path_normalize(known, resolved, error);
}

bool wbm_disk_user_data_folder(char path[WBM_MAX_PATH]) {
    wbm_wide_path wide;
    const DWORD length = GetEnvironmentVariableW(L"APPDATA", wide.text, WBM_MAX_PATH);
    return length && length < WBM_MAX_PATH && wbm_narrow(wide.text, path);
}

/* A folder takes its rights from its parent, and all below APPDATA is private. */
bool wbm_system_make_folder(const char *path, bool is_private) {
    (void)is_private;
    wbm_wide_path wide;
    return wbm_widen(path, &wide) && (CreateDirectoryW(wide.text, NULL) || wbm_note_failure());
}

bool wbm_system_remove_file(const char *path) {
    wbm_wide_path wide;
    if (!wbm_widen(path, &wide)) return false;
    for (int tries = 0; !DeleteFileW(wide.text);) {
        if (!wbm_wait_if_held(&tries)) return false;
    }
    return true;
}

bool wbm_system_rename_to_new(const char *from, const char *to) {
    wbm_wide_path old_name, new_name;
    if (!wbm_widen(from, &old_name) || !wbm_widen(to, &new_name)) return false;
    for (int tries = 0; !MoveFileW(old_name.text, new_name.text);) {
        if (!wbm_wait_if_held(&tries)) return false;
    }
    return true;
}
