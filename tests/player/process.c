#include "process.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t running;

bool process_is_under_wine(void) { return getenv("WAYBERM_UNDER_WINE") != NULL; }

pid_t process_start(const char *line) {
    scratch_write("out", "");
    scratch_write("err", "");
    char script[4096];
    snprintf(script, sizeof script, "wayberm() { exec \"$0\" \"$@\"; }; exec >out 2>err; %s", line);
    running = fork();
    assert_true(running >= 0);
    if (running) return running;
    const char *under_wine = getenv("WAYBERM_UNDER_WINE");
    if (!under_wine) setenv("LD_PRELOAD", STAY_LOADED, 1);
    setenv("ASAN_OPTIONS", "verify_asan_link_order=0", 0);
    execl("/bin/sh", "sh", "-c", script, under_wine ? under_wine : WAYBERM_COMMAND, (char *)NULL);
    _exit(127);
}

static void read_into(char text[MAX_SAID], const char *path) {
    char *whole = scratch_read(path, NULL);
    snprintf(text, MAX_SAID, "%s", whole);
    free(whole);
}

const outcome *process_finish(pid_t process) {
    static outcome result;
    int status = 0;
    for (const double began = wbm_clock_now(); waitpid(process, &status, WNOHANG) == 0;) keep_waiting(began, "its end");
    running = 0;
    result.status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    read_into(result.out, "out");
    read_into(result.err, "err");
    /* A sanitizer's report leaves the same status as a fault in the scene. */
    if (strstr(result.err, "Sanitizer") || strstr(result.err, "runtime error:")) fail_msg("%s", result.err);
    return &result;
}

const outcome *process_run(const char *line) { return process_finish(process_start(line)); }

int process_teardown(void **state) {
    if (running && kill(running, SIGKILL) == 0) waitpid(running, NULL, 0);
    running = 0;
    return scratch_leave(state);
}

const outcome *check_run(const char *command, int status, const char *words, const char *file, int line) {
    const outcome *result = process_run(command);
    if (result->status != status) {
        print_error("%s gave %d, wanted %d:\n%s\n", command, result->status, status, result->err);
        _fail(file, line);
    }
    check_says(result->err, words, file, line);
    return result;
}
