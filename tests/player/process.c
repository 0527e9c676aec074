#include "process.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Only a broken test waits this long. */
#define PATIENCE_SECONDS 60.0

static pid_t running;

pid_t process_start(const char *line) {
    scratch_write("out", "");
    scratch_write("err", "");
    char script[4096];
    snprintf(script, sizeof script, "wayberm() { exec \"$0\" \"$@\"; }; exec >out 2>err; %s", line);
    running = fork();
    assert_true(running >= 0);
    if (running) return running;
    setenv("LD_PRELOAD", STAY_LOADED, 1);
    setenv("ASAN_OPTIONS", "verify_asan_link_order=0", 0);
    execl("/bin/sh", "sh", "-c", script, WAYBERM_COMMAND, (char *)NULL);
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

void keep_waiting(double began, const char *what) {
    if (wbm_clock_now() > began + PATIENCE_SECONDS) fail_msg("waited in vain for %s", what);
    nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
}

void wait_for_words(const char *path, const char *words, int times) {
    for (const double began = wbm_clock_now();; keep_waiting(began, words)) {
        char *text = scratch_read(path, NULL);
        int found = 0;
        for (const char *at = text; (at = strstr(at, words)); at++) found++;
        free(text);
        if (found >= times) return;
    }
}

void check_says(const char *text, const char *words, const char *file, int line) {
    if (strstr(text, words)) return;
    print_error("wanted \"%s\" in:\n%s\n", words, text);
    _fail(file, line);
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
