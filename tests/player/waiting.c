/* The helpers of process.h that start no process, and so serve on Windows too. */
#include "process.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Only a broken test waits this long. */
#define PATIENCE_SECONDS 60.0
/* The pauses grow with the wait, so that on a busy machine the looking takes little from what is waited for. */
#define PAUSE_SHARE 0.1
#define LEAST_PAUSE_SECONDS 0.003
#define LONGEST_PAUSE_SECONDS 0.1

void keep_waiting(double began, const char *what) {
    const double waited = wbm_clock_now() - began;
    if (waited > PATIENCE_SECONDS) fail_msg("waited in vain for %s", what);
    const double pause = fmin(fmax(PAUSE_SHARE * waited, LEAST_PAUSE_SECONDS), LONGEST_PAUSE_SECONDS);
    nanosleep(&(struct timespec){.tv_nsec = (long)(1e9 * pause)}, NULL);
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
