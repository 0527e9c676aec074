/* Windows names its files in UTF-16. */
#pragma once

#include "wayberm/disk.h"

#include <errno.h>
#include <windows.h>

typedef struct wbm_wide_path {
    wchar_t text[WBM_MAX_PATH];
} wbm_wide_path;

/* False, with errno set, for a path that is too long or not UTF-8. */
static inline bool wbm_widen(const char *path, wbm_wide_path *wide) {
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide->text, WBM_MAX_PATH)) return true;
    errno = GetLastError() == ERROR_INSUFFICIENT_BUFFER ? ENAMETOOLONG : EILSEQ;
    return false;
}

static inline bool wbm_is_folder(const wbm_wide_path *path) {
    const DWORD attributes = GetFileAttributesW(path->text);
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY);
}
