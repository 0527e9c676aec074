/* A bar on the terminal, for work that turns out to be long. Off a terminal it shows nothing. */
#pragma once

#include "scene_run.h"

typedef struct progress_bar {
    const char *task;
    const scene_run *run; /* Cancelling it cancels the work. */
    double next_draw;
    bool drawn;
} progress_bar;

/* The result borrows `bar`. */
wbm_progress progress_begin(progress_bar *bar, const char *task, const scene_run *run);
/* Wipes the bar away. */
void progress_end(const progress_bar *bar);
