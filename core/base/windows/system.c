/* The calls of base/system.h, on Windows. */
#include "base/system.h"

#include "base/windows/paths.h"

#include <io.h>
#include <sys/stat.h>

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

bool wbm_system_is_terminal(FILE *stream) { return _isatty(_fileno(stream)); }

int wbm_system_format(char *text, size_t size, const char *format, va_list arguments) {
    return vsnprintf(text, size, format, arguments);
}

FILE *wbm_system_open_file(const char *path, uint64_t *size) {
    wbm_wide_path wide;
    if (!wbm_widen(path, &wide)) return NULL;
    FILE *file = _wfopen(wide.text, L"rb");
    struct _stat64 facts;
    if (file && _fstat64(_fileno(file), &facts) == 0 && S_ISREG(facts.st_mode)) {
        *size = (uint64_t)facts.st_size;
        return file;
    }
    if (file) fclose(file);
    if (file || wbm_is_folder(&wide)) errno = EISDIR;
    return NULL;
}
