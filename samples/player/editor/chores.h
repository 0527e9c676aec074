/* What follows an edit of a large scene on another thread, so that the edit need not wait for it: the search for the
 * new run's problems, which builds every road, and closing the old run. One batch runs at a time. */
#pragma once

#include "scene_run.h"

#include <pthread.h>

typedef struct chore_batch {
    wbm_snapshot *snapshot; /* To search, or NULL. */
    LIST(scene_run *) retired;
    LIST(wbm_problem) problems; /* It owns their texts. */
} chore_batch;

/* A zeroed one is idle. */
typedef struct chores {
    chore_batch waiting, running;
    pthread_t thread;
    bool is_busy, has_thread;
    bool is_stale; /* Another run is shown than the one that is being searched. */
    atomic_bool is_done;
} chores;

/* `shown` has taken the place of `old`, which is taken over and may be NULL. If `shown` has put off its search, it has
 * the old one's warnings until its own are found. */
void chores_follow(chores *self, scene_run *old, scene_run *shown);
/* Starts what waits. Gives true when it has just given the run that is shown its warnings. */
bool chores_advance(chores *self, scene_run *shown);
bool chores_are_left(const chores *self);
/* Waits for the batch that is running, and closes every retired run. */
void chores_close(chores *self);
