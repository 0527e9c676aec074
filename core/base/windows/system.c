/* The calls of base/system.h and base/c_library.h, on Windows. */
#include "base/system.h"

#include "base/windows/paths.h"

#include <io.h>

double wbm_clock_now(void) {
    LARGE_INTEGER ticks, per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return (double)ticks.QuadPart / (double)per_second.QuadPart;
}

int wbm_system_cores(void) {
    DWORD_PTR allowed = 0, all = 0;
    return GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) && allowed ? __builtin_popcountll(allowed) : 1;
}

/* Windows delivers no signal to a thread that did not cause it. */
void wbm_with_signals_blocked(void (*call)(void *user), void *user) { call(user); }

/* _isatty would take NUL for one too. */
bool wbm_system_is_terminal(FILE *stream) {
    DWORD mode;
    return GetConsoleMode((HANDLE)_get_osfhandle(_fileno(stream)), &mode);
}

void *wbm_locale_enter(wbm_locale_kind kind) {
    (void)kind;
    return NULL;
}

void wbm_locale_leave(void *hosts) { (void)hosts; }

FILE *wbm_open_bytes(void *bytes, size_t size) {
    FILE *writer = wbm_system_open_scratch();
    if (!writer) return NULL;
    /* The stream that is handed out must not be able to write. */
    const bool is_written = fwrite(bytes, 1, size, writer) == size && fseek(writer, 0, SEEK_SET) == 0;
    const int descriptor = is_written ? _dup(_fileno(writer)) : -1;
    fclose(writer);
    FILE *reader = descriptor < 0 ? NULL : _fdopen(descriptor, "rb");
    if (descriptor >= 0 && !reader) _close(descriptor);
    return reader;
}

/* It shares all, so that it never keeps an editor from saving. */
FILE *wbm_system_open_file(const char *path, uint64_t *size) {
    wbm_wide_path wide;
    if (!wbm_widen(path, &wide)) return NULL;
    const wbm_disk_kind kind = wbm_disk_inspect(path, NULL).kind;
    errno = EISDIR;
    if (kind == WBM_DISK_FOLDER || kind == WBM_DISK_DEVICE) return NULL;
    for (int tries = 0;;) {
        HANDLE file = CreateFileW(wide.text, GENERIC_READ, WBM_SHARE_ALL, NULL, OPEN_EXISTING, 0, NULL);
        LARGE_INTEGER length = {0};
        if (file != INVALID_HANDLE_VALUE) {
            GetFileSizeEx(file, &length);
            *size = (uint64_t)length.QuadPart;
            return wbm_stream_of(file, "rb");
        }
        if (!wbm_wait_if_held(&tries)) return NULL;
    }
}

FILE *wbm_system_create_file(const char *path) {
    wbm_wide_path wide;
    if (!wbm_widen(path, &wide)) return NULL;
    return wbm_stream_of(CreateFileW(wide.text, GENERIC_WRITE, WBM_SHARE_ALL, NULL, CREATE_NEW, 0, NULL), "wb");
}
