/* The calls of base/system.h and base/c_library.h, on POSIX. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): the C library's own switch, for sched_getaffinity */

#include "base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

double wbm_clock_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

int wbm_system_cores(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
    const long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores > 0 ? (int)cores : 1;
}

void wbm_with_signals_blocked(void (*call)(void *user), void *user) {
    /* A fault goes to the thread that made it. Were that signal blocked, no handler of the host's would see it. */
    static const int faults[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    call(user);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

bool wbm_system_is_terminal(FILE *stream) { return isatty(fileno(stream)); }

void *wbm_locale_enter(wbm_locale_kind kind) {
    const locale_t own = kind == WBM_LOCALE_UTF8 ? newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0)
                                                 : newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return own ? uselocale(own) : NULL;
}

void wbm_locale_leave(void *hosts) {
    if (hosts) freelocale(uselocale(hosts));
}

FILE *wbm_open_bytes(void *bytes, size_t size) { return fmemopen(bytes, size, "r"); }

FILE *wbm_system_create_file(const char *path) { return fopen(path, "wbx"); }

FILE *wbm_system_open_file(const char *path, uint64_t *size) {
    /* Without O_NONBLOCK, opening a pipe would wait for its writer. */
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) return NULL;
    struct stat facts = {0};
    const bool is_regular = fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode);
    FILE *file = is_regular ? fdopen(descriptor, "rb") : NULL;
    if (!file) {
        close(descriptor);
        errno = is_regular ? ENOMEM : EISDIR;
    }
    *size = (uint64_t)facts.st_size;
    return file;
}
