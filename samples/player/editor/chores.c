#include "editor/chores.h"

static void keep_problem(void *user, const wbm_problem *problem) {
    wbm_problem copy = *problem;
    copy.code = text_of("%s", problem->code);
    copy.message = text_of("%s", problem->message);
    APPEND(&((chore_batch *)user)->problems, copy);
}

static void close_retired(chore_batch *batch) {
    for (size_t i = 0; i < batch->retired.count; i++) scene_run_close(batch->retired.items[i]);
    batch->retired.count = 0;
}

/* The old runs go last, since the search finds most of its meshes in them. */
static void *work(void *user) {
    chores *self = user;
    chore_batch *batch = &self->running;
    if (batch->snapshot) wbm_snapshot_visit_road_problems(batch->snapshot, keep_problem, batch, NULL);
    close_retired(batch);
    atomic_store(&self->is_done, true);
    return NULL;
}

static void free_batch(chore_batch *batch) {
    close_retired(batch);
    if (batch->snapshot) wbm_snapshot_release(batch->snapshot);
    for (size_t i = 0; i < batch->problems.count; i++) {
        free((void *)batch->problems.items[i].code);
        free((void *)batch->problems.items[i].message);
    }
    free((void *)batch->retired.items);
    free(batch->problems.items);
    *batch = (chore_batch){0};
}

void chores_follow(chores *self, scene_run *old, scene_run *shown) {
    if (self->waiting.snapshot) wbm_snapshot_release(self->waiting.snapshot);
    const bool is_put_off = shown->puts_off_search && !shown->is_unsearched;
    self->waiting.snapshot = is_put_off ? wbm_snapshot_retain(shown->snapshot) : NULL;
    self->is_stale = true;
    if (is_put_off && old) {
        const warning_list own = shown->warnings;
        shown->warnings = old->warnings;
        old->warnings = own;
    }
    if (old && shown->puts_off_search)
        APPEND(&self->waiting.retired, old);
    else
        scene_run_close(old);
}

static void deliver(const chore_batch *batch, scene_run *shown) {
    warnings_gather(&shown->warnings, shown->script, NULL, (warning_search){.skips_roads = true}, NULL);
    warning_gatherer gatherer = {&shown->warnings, shown->script, true};
    for (size_t i = 0; i < batch->problems.count; i++) warnings_add(&gatherer, &batch->problems.items[i]);
}

static void join(chores *self) {
    if (self->has_thread) pthread_join(self->thread, NULL);
    self->is_busy = self->has_thread = false;
}

bool chores_are_left(const chores *self) {
    return self->is_busy || self->waiting.snapshot || self->waiting.retired.count;
}

bool chores_advance(chores *self, scene_run *shown) {
    bool has_news = false;
    if (self->is_busy && atomic_load(&self->is_done)) {
        join(self);
        has_news = self->running.snapshot && !self->is_stale;
        if (has_news) deliver(&self->running, shown);
        free_batch(&self->running);
    }
    if (!self->is_busy && chores_are_left(self)) {
        self->running = self->waiting;
        self->waiting = (chore_batch){0};
        self->is_busy = true;
        self->is_stale = false;
        atomic_store(&self->is_done, false);
        self->has_thread = pthread_create(&self->thread, NULL, work, self) == 0;
        if (!self->has_thread) work(self);
    }
    return has_news;
}

void chores_close(chores *self) {
    join(self);
    free_batch(&self->running);
    free_batch(&self->waiting);
}
