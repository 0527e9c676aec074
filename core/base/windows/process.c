/* The calls of base/process.h, on Windows. */
#include "base/process.h"

#include "base/c_library.h"
#include "base/windows/paths.h"

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <stdlib.h>

/* The console is the shell's too, which should get its code page back. */
static UINT shells_code_page;

enum { FLUSH_MILLISECONDS = 30, BUFFER_BYTES = 1 << 16 };

static void flush_output(void) {
    fflush(stdout);
    fflush(stderr);
}

/* This C library has no buffering by lines, and with none at all it writes byte by byte, which tears UTF-8 apart. A
 * stream is locked during each call, so this flushes only between calls. */
static DWORD WINAPI keep_flushing(void *user) {
    (void)user;
    while (SleepEx(FLUSH_MILLISECONDS, FALSE) == 0) flush_output();
    return 0;
}

static void restore_console(void) {
    flush_output();
    SetConsoleOutputCP(shells_code_page);
}

static BOOL WINAPI before_interrupt(DWORD kind) {
    (void)kind;
    restore_console();
    return FALSE;
}

static LONG WINAPI before_crash(EXCEPTION_POINTERS *crash) {
    fprintf(stderr, "wayberm: crashed with exception 0x%lx at %p\n", crash->ExceptionRecord->ExceptionCode,
            crash->ExceptionRecord->ExceptionAddress);
    wbm_process_hold_console();
    return EXCEPTION_CONTINUE_SEARCH;
}

/* Those that main gets are in a code page that lacks most scripts. The new ones last as long as the process. */
static void read_arguments(int *count, char ***words) {
    int wide_count = 0;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &wide_count);
    size_t size = ((size_t)wide_count + 1) * sizeof(char *);
    for (int i = 0; wide && i < wide_count; i++)
        size += (size_t)WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, NULL, 0, NULL, NULL);
    char **made = wide ? calloc(size, 1) : NULL;
    if (made) {
        char *next = (char *)(made + wide_count + 1), *end = (char *)made + size;
        for (int i = 0; i < wide_count; i++) {
            made[i] = next;
            next += WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, next, (int)(end - next), NULL, NULL);
        }
        for (char *at = made[0]; at < next; at++) {
            if (*at == '\\') *at = '/';
        }
        *count = wide_count;
        *words = made;
    }
    LocalFree(wide);
}

void wbm_process_begin(int *count, char ***words) {
    read_arguments(count, words);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    setvbuf(stdout, NULL, _IOFBF, BUFFER_BYTES);
    setvbuf(stderr, NULL, _IOFBF, BUFFER_BYTES);
    HANDLE flusher = CreateThread(NULL, 0, keep_flushing, NULL, 0, NULL);
    if (flusher) CloseHandle(flusher);
    shells_code_page = GetConsoleOutputCP();
    if (shells_code_page && SetConsoleOutputCP(CP_UTF8)) {
        atexit(restore_console);
        SetConsoleCtrlHandler(before_interrupt, TRUE);
    }
    SetUnhandledExceptionFilter(before_crash);
}

bool wbm_process_path(char path[WBM_MAX_PATH]) {
    wbm_wide_path wide;
    char named[WBM_MAX_PATH];
    const DWORD length = GetModuleFileNameW(NULL, wide.text, WBM_MAX_PATH);
    return length && length < WBM_MAX_PATH && wbm_narrow(wide.text, named) &&
           wbm_disk_resolve(named, path, NULL) == WBM_OK;
}

bool wbm_process_takes_drops(void) { return true; }

bool wbm_process_owns_console(void) {
    DWORD processes[2];
    return GetConsoleProcessList(processes, 2) == 1 && wbm_system_is_terminal(stdin) && wbm_system_is_terminal(stderr);
}

void wbm_process_hold_console(void) {
    flush_output();
    if (!wbm_process_owns_console()) return;
    fputs("\nPress Enter to close this window.", stderr);
    FlushConsoleInputBuffer(GetStdHandle(STD_INPUT_HANDLE));
    char line[WBM_MAX_PATH];
    wbm_process_read_line(line);
}

bool wbm_process_read_line(char line[WBM_MAX_PATH]) {
    flush_output();
    if (!wbm_system_is_terminal(stdin)) return fgets(line, WBM_MAX_PATH, stdin) != NULL;
    wbm_wide_path wide;
    DWORD length = 0;
    if (!ReadConsoleW(GetStdHandle(STD_INPUT_HANDLE), wide.text, WBM_MAX_PATH - 1, &length, NULL)) return false;
    wide.text[length] = L'\0';
    return length && wbm_narrow(wide.text, line);
}

FILE *wbm_process_divert_output(void) {
    flush_output();
    const int descriptor = _dup(_fileno(stdout));
    return descriptor < 0 || _dup2(_fileno(stderr), _fileno(stdout)) < 0 ? NULL : _fdopen(descriptor, "wb");
}
