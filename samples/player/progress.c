#include "progress.h"

#include "base/c_library.h"
#include "common.h"
#include "wayberm/utf8.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define QUIET_SECONDS 0.3
#define REDRAW_SECONDS 0.1
enum { BAR_COLUMNS = 30, LINE_COLUMNS = PROGRESS_TASK_BYTES + BAR_COLUMNS + 8 };

/* The cursor goes back to the start, so that a warning is written over the line and not after it. */
static void draw(progress_line *line) {
    const double seconds = wbm_clock_now() - line->began;
    if (!line->task[0] || seconds < QUIET_SECONDS) return;
    char text[LINE_COLUMNS + 1];
    if (line->total) {
        const double share = (double)line->done / (double)line->total;
        snprintf(text, sizeof text, "%s [%-*.*s] %3.0f%%", line->task, BAR_COLUMNS, (int)(share * BAR_COLUMNS),
                 "##############################", floor(100 * share));
    } else {
        snprintf(text, sizeof text, "%s (%.0f s)", line->task, floor(seconds));
    }
    fprintf(stderr, "\r%-*s\r", LINE_COLUMNS, text);
    line->is_drawn = true;
}

static void *keep_drawing(void *user) {
    progress_line *line = user;
    pthread_mutex_lock(&line->lock);
    while (!line->is_closing) {
        draw(line);
        const double pause = line->task[0] ? REDRAW_SECONDS : (double)INFINITY;
        pthread_mutex_unlock(&line->lock);
        wbm_event_wait(line->wake, pause);
        pthread_mutex_lock(&line->lock);
    }
    pthread_mutex_unlock(&line->lock);
    return NULL;
}

static void show(void *user, const char *task, size_t done, size_t total) {
    progress_line *line = user;
    if (!line->is_on_terminal) return;
    pthread_mutex_lock(&line->lock);
    if (task && !line->task[0]) {
        line->began = wbm_clock_now();
        if (!line->has_thread) line->has_thread = pthread_create(&line->thread, NULL, keep_drawing, line) == 0;
        wbm_event_signal(line->wake);
    }
    if (!task && line->is_drawn) fprintf(stderr, "\r%*s\r", LINE_COLUMNS, "");
    line->is_drawn &= task != NULL;
    wbm_utf8_escape(task ? task : "", task ? strlen(task) : 0, "", line->task, sizeof line->task);
    line->done = done;
    line->total = total;
    pthread_mutex_unlock(&line->lock);
}

static bool report(void *user, size_t done, size_t total) {
    progress_line *line = user;
    pthread_mutex_lock(&line->lock);
    line->done = done;
    line->total = total;
    pthread_mutex_unlock(&line->lock);
    return !atomic_load(line->cancelled);
}

void progress_open(progress_line *line, const atomic_bool *cancelled) {
    *line = (progress_line){cancelled, wbm_system_is_terminal(stderr), .wake = or_exit(wbm_event_create(NULL))};
    pthread_mutex_init(&line->lock, NULL);
}

void progress_close(progress_line *line) {
    progress_end(line);
    pthread_mutex_lock(&line->lock);
    line->is_closing = true;
    wbm_event_signal(line->wake);
    pthread_mutex_unlock(&line->lock);
    if (line->has_thread) pthread_join(line->thread, NULL);
    wbm_event_destroy(line->wake);
    pthread_mutex_destroy(&line->lock);
}

wbm_script_progress progress_of_script(progress_line *line) { return (wbm_script_progress){show, line}; }

wbm_progress progress_begin(progress_line *line, const char *task) {
    show(line, task, 0, 0);
    return (wbm_progress){report, line};
}

void progress_end(progress_line *line) { show(line, NULL, 0, 0); }
