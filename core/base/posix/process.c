/* The calls of base/process.h, on POSIX. */
#include "base/process.h"

#include <signal.h>
#include <unistd.h>

void wbm_process_begin(int *count, char ***words) { /* NOLINT(readability-non-const-parameter): Windows writes them */
    (void)count;
    (void)words;
    signal(SIGINT, SIG_DFL);
    signal(SIGXFSZ, SIG_IGN);
    setvbuf(stdout, NULL, _IOLBF, 0);
}

bool wbm_process_path(char path[WBM_MAX_PATH]) { return wbm_disk_resolve("/proc/self/exe", path, NULL) == WBM_OK; }

bool wbm_process_takes_drops(void) { return false; }

bool wbm_process_owns_console(void) { return false; }

void wbm_process_hold_console(void) {}

bool wbm_process_read_line(char line[WBM_MAX_PATH]) { return fgets(line, WBM_MAX_PATH, stdin) != NULL; }

FILE *wbm_process_divert_output(void) {
    const int descriptor = dup(STDOUT_FILENO);
    return descriptor < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0 ? NULL : fdopen(descriptor, "w");
}
