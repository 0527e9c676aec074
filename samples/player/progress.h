/* A line on the terminal that says what is being done, once that turns out to be long. Off a terminal it shows nothing.
 */
#pragma once

#include "wayberm/lua.h"
#include "wayberm/system.h"

#include <pthread.h>
#include <stdatomic.h>

enum { PROGRESS_TASK_BYTES = 32 };

/* A thread of its own draws it, so that it also moves during a call that reports nothing. */
typedef struct progress_line {
    const atomic_bool *cancelled;
    bool is_on_terminal, has_thread;
    pthread_t thread;
    wbm_event *wake;
    pthread_mutex_t lock;           /* Over all below. */
    char task[PROGRESS_TASK_BYTES]; /* "" for none. */
    size_t done, total;
    double began;
    bool is_drawn, is_closing;
} progress_line;

void progress_open(progress_line *line, const atomic_bool *cancelled);
void progress_close(progress_line *line);

/* For a script. It borrows `line`. */
wbm_script_progress progress_of_script(progress_line *line);
/* Shows a task. The result, for a call that says how far it has come, borrows `line`. */
wbm_progress progress_begin(progress_line *line, const char *task);
/* Wipes the line away. */
void progress_end(progress_line *line);
