#include "base/windows/paths.h"

#include "base/system.h"

#include <fcntl.h>
#include <io.h>
#include <string.h>
#include <wchar.h>

/* A path that starts so is taken as it is, at any length. */
#define VERBATIM L"\\\\?\\"
#define VERBATIM_SERVER L"\\\\?\\UNC\\"
/* A folder's path must leave room for a name of 8.3 characters. */
enum { LONGEST_PLAIN_PATH = MAX_PATH - 13 };
enum { HELD_TRIES = 40, HELD_PAUSE_MILLISECONDS = 25 };

bool wbm_widen(const char *path, wbm_wide_path *wide) {
    wbm_wide_path given;
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given.text, WBM_MAX_PATH))
        return wbm_note_failure();
    errno = ENOENT;
    if (!path[0]) return false;
    const DWORD room = WBM_MAX_PATH - (DWORD)wcslen(VERBATIM_SERVER);
    const DWORD length = GetFullPathNameW(given.text, room, wide->text, NULL);
    errno = ENAMETOOLONG;
    if (!length || length >= room) return length ? false : wbm_note_failure();
    const bool has_server = wide->text[0] == L'\\';
    if (length <= LONGEST_PLAIN_PATH || (has_server && wcschr(L"?.", wide->text[2]))) return true;
    given = *wide;
    wcscat(wcscpy(wide->text, has_server ? VERBATIM_SERVER : VERBATIM), given.text + (has_server ? 2 : 0));
    return true;
}

bool wbm_narrow(const wchar_t *wide, char path[WBM_MAX_PATH]) {
    const bool has_server = wcsncmp(wide, VERBATIM_SERVER, wcslen(VERBATIM_SERVER)) == 0;
    const bool has_drive = wcsncmp(wide, VERBATIM, wcslen(VERBATIM)) == 0 && wide[4] && wide[5] == L':';
    /* Of a server's prefix, the last two characters stay, to become "//". */
    wide += has_server ? wcslen(VERBATIM_SERVER) - 2 : has_drive ? wcslen(VERBATIM) : 0;
    if (!WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, WBM_MAX_PATH, NULL, NULL)) return wbm_note_failure();
    if (has_server) path[0] = '/';
    for (char *slash = path; (slash = strchr(slash, '\\'));) *slash = '/';
    return true;
}

bool wbm_system_same_name(const char *a, size_t a_size, const char *b, size_t b_size) {
    wbm_wide_path wide[2];
    const int a_length = MultiByteToWideChar(CP_UTF8, 0, a, (int)a_size, wide[0].text, WBM_MAX_PATH);
    const int b_length = MultiByteToWideChar(CP_UTF8, 0, b, (int)b_size, wide[1].text, WBM_MAX_PATH);
    if (!a_length || !b_length) return !a_size && !b_size;
    return CompareStringOrdinal(wide[0].text, a_length, wide[1].text, b_length, TRUE) == CSTR_EQUAL;
}

bool wbm_note_failure(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_INVALID_NAME:
    case ERROR_BAD_PATHNAME:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME: errno = ENOENT; break;
    case ERROR_DIRECTORY: errno = ENOTDIR; break;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: errno = EEXIST; break;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION: errno = EBUSY; break;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT: errno = EACCES; break;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: errno = ENOSPC; break;
    case ERROR_INSUFFICIENT_BUFFER:
    case ERROR_FILENAME_EXCED_RANGE: errno = ENAMETOOLONG; break;
    case ERROR_NO_UNICODE_TRANSLATION: errno = EILSEQ; break;
    case ERROR_NOT_ENOUGH_MEMORY: errno = ENOMEM; break;
    default: errno = EIO;
    }
    return false;
}

bool wbm_wait_if_held(int *tries) {
    wbm_note_failure();
    /* To rename over a file that is open, or to open one that is being removed, is "denied". */
    if ((errno != EBUSY && errno != EACCES) || ++*tries > HELD_TRIES) return false;
    Sleep(HELD_PAUSE_MILLISECONDS);
    return true;
}

HANDLE wbm_open_to_ask(const wbm_wide_path *path) {
    return CreateFileW(path->text, FILE_READ_ATTRIBUTES, WBM_SHARE_ALL, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS,
                       NULL);
}

FILE *wbm_stream_of(HANDLE file, const char *mode) {
    if (file == INVALID_HANDLE_VALUE) {
        wbm_note_failure();
        return NULL;
    }
    const int descriptor = _open_osfhandle((intptr_t)file, _O_BINARY | _O_NOINHERIT);
    FILE *stream = descriptor < 0 ? NULL : _fdopen(descriptor, mode);
    if (descriptor < 0) CloseHandle(file);
    if (descriptor >= 0 && !stream) _close(descriptor);
    return stream;
}
