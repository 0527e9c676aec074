#include "commands/progress.h"

#include <math.h>
#include <unistd.h>

#define QUIET_SECONDS 0.3
#define REDRAW_SECONDS 0.1
enum { BAR_COLUMNS = 30, LINE_COLUMNS = 50 };

static bool report(void *user, size_t done, size_t total) {
    progress_bar *bar = user;
    const double now = wbm_clock_now();
    if (now >= bar->next_draw && total) {
        const double share = (double)done / (double)total;
        fprintf(stderr, "\r%s [%-*.*s] %3.0f%%", bar->task, BAR_COLUMNS, (int)(share * BAR_COLUMNS),
                "##############################", floor(100 * share));
        bar->next_draw = now + REDRAW_SECONDS;
        bar->drawn = true;
    }
    return !atomic_load(&bar->run->cancelled);
}

wbm_progress progress_begin(progress_bar *bar, const char *task, const scene_run *run) {
    *bar = (progress_bar){task, run, isatty(STDERR_FILENO) ? wbm_clock_now() + QUIET_SECONDS : INFINITY};
    return (wbm_progress){report, bar};
}

void progress_end(const progress_bar *bar) {
    if (bar->drawn) fprintf(stderr, "\r%*s\r", LINE_COLUMNS, "");
}
