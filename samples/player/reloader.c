/* One thread watches the files, and starts another for each build. */
#include "reloader.h"

#include "watch.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

#define LOOK_SECONDS 0.008
/* How long files must rest before they are read, so that a save in several writes is read whole. */
#define SETTLE_SECONDS 0.003
#define HALF_SAVED_SECONDS 0.25
#define SLOW_SECONDS 0.3
/* With many files or a slow disk, looking takes no more of a core than this. */
#define LOOKING_SHARE 0.02
/* As a main thread's: Lua's parser and the readers of model files recurse. */
#define BUILDER_STACK_BYTES ((size_t)8 << 20)

struct reloader {
    const application *app;
    scene_step *step;
    void (*wake)(void);
    pthread_t watcher;
    wbm_event *flagged; /* Wakes the watcher. */
    atomic_bool slow;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool stopping, forced, built;
    scene_run *latest;

    pthread_mutex_t live_lock;
    scene_run *live;

    /* The watcher's own. */
    watch files;
    const scene_run *listed; /* The run whose files are watched... */
    size_t listed_count;     /* ...and how many it had read by then. */
    scene_run *building;
    pthread_t builder;
    bool has_builder;
    double due, began; /* When the next build may start, and when the last did. */
    int64_t began_for_files;
};

static void set_flag(reloader *loader, bool *flag) {
    pthread_mutex_lock(&loader->lock);
    *flag = true;
    wbm_event_signal(loader->flagged);
    pthread_mutex_unlock(&loader->lock);
}

static void *build(void *user) {
    reloader *loader = user;
    scene_run_build(loader->building, loader->step);
    set_flag(loader, &loader->built);
    return NULL;
}

static void begin_build(reloader *loader) {
    wbm_file state = {0};
    wbm_error error;
    reloader_hold_live(loader);
    if (loader->live && wbm_script_save_state(loader->live->script, &state, &error) != WBM_OK) complain_of(&error);
    reloader_release_live(loader);

    loader->due = INFINITY;
    loader->began = wbm_clock_now();
    loader->began_for_files = wbm_disk_now();
    loader->building = scene_run_open(loader->app, state);
    wbm_context_free_file(loader->app->context, &state);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, BUILDER_STACK_BYTES);
    loader->has_builder = pthread_create(&loader->builder, &attributes, build, loader) == 0;
    pthread_attr_destroy(&attributes);
    if (!loader->has_builder) build(loader);
}

/* Waits for the builder, and gives its run. */
static scene_run *end_build(reloader *loader) {
    if (loader->has_builder) pthread_join(loader->builder, NULL);
    scene_run *run = loader->building;
    loader->building = NULL;
    atomic_store(&loader->slow, false);
    pthread_mutex_lock(&loader->lock);
    loader->built = false;
    pthread_mutex_unlock(&loader->lock);
    return run;
}

static void abandon_build(reloader *loader) {
    if (!loader->building) return;
    scene_run_cancel(loader->building);
    scene_run_close(end_build(loader));
}

static void watch_new_files(reloader *loader, const scene_run *run) {
    for (; run->script && loader->listed_count < wbm_script_file_count(run->script); loader->listed_count++) {
        watch_add(&loader->files, wbm_script_file(run->script, loader->listed_count), loader->began_for_files);
    }
}

static void publish(reloader *loader) {
    scene_run *run = end_build(loader);
    loader->listed = run->failure ? NULL : run;
    loader->listed_count = 0;
    watch_add(&loader->files, loader->app->scene, loader->began_for_files);
    watch_new_files(loader, run);
    watch_prune(&loader->files);

    pthread_mutex_lock(&loader->lock);
    loader->latest = run;
    pthread_cond_broadcast(&loader->changed);
    pthread_mutex_unlock(&loader->lock);
    if (loader->wake) loader->wake();
}

/* Gives how long to rest before the next look. */
static double look(reloader *loader, bool forced) {
    /* A game may read more files as it plays. */
    if (pthread_mutex_trylock(&loader->live_lock) == 0) {
        if (loader->live && loader->live == loader->listed) watch_new_files(loader, loader->live);
        reloader_release_live(loader);
    }
    const double start = wbm_clock_now();
    const watch_event latest = watch_look(&loader->files);
    const double now = wbm_clock_now();
    if (latest != WATCH_QUIET || forced) {
        loader->due = now + (latest == WATCH_HALF_SAVED ? HALF_SAVED_SECONDS : forced ? 0 : SETTLE_SECONDS);
        abandon_build(loader);
    }
    return fmin(fmax(LOOK_SECONDS, (now - start) / LOOKING_SHARE), 10 * LOOK_SECONDS + (now - start));
}

typedef struct signals {
    bool stopping, forced, built, has_news;
} signals;

static signals rest(reloader *loader, double seconds) {
    wbm_event_wait(loader->flagged, seconds);
    pthread_mutex_lock(&loader->lock);
    const signals heard = {loader->stopping, loader->forced, loader->built, loader->latest != NULL};
    loader->forced = false;
    pthread_mutex_unlock(&loader->lock);
    return heard;
}

static void *watch_files(void *user) {
    reloader *loader = user;
    /* Before anything is read, so that even the first build can be cut short. */
    watch_add(&loader->files, loader->app->scene, INT64_MAX);
    for (signals heard = {0}; !heard.stopping;) {
        double pause = look(loader, heard.forced);
        const double now = wbm_clock_now();
        if (loader->building && heard.built) {
            publish(loader);
        } else if (loader->building) {
            const bool turns_slow = now > loader->began + SLOW_SECONDS && !atomic_exchange(&loader->slow, true);
            if (turns_slow && loader->wake) loader->wake();
        } else if (now < loader->due) {
            pause = fmin(pause, loader->due - now);
        } else if (!heard.has_news) {
            /* Only once the last run has been taken, since this one starts from its state. */
            begin_build(loader);
        }
        heard = rest(loader, pause);
    }
    abandon_build(loader);
    return NULL;
}

static void free_reloader(reloader *loader) {
    scene_run_close(loader->latest);
    watch_free(&loader->files);
    wbm_event_destroy(loader->flagged);
    pthread_cond_destroy(&loader->changed);
    pthread_mutex_destroy(&loader->lock);
    pthread_mutex_destroy(&loader->live_lock);
    free(loader);
}

reloader *reloader_start(const application *app, scene_step *step, void (*wake)(void)) {
    reloader *loader = NEW(reloader);
    loader->app = app;
    loader->step = step;
    loader->wake = wake;
    loader->flagged = or_exit(wbm_event_create(NULL));
    pthread_cond_init(&loader->changed, NULL);
    pthread_mutex_init(&loader->lock, NULL);
    pthread_mutex_init(&loader->live_lock, NULL);
    const int failure = pthread_create(&loader->watcher, NULL, watch_files, loader);
    if (!failure) return loader;
    complain("cannot start the thread that watches for saves: %s", strerror(failure));
    free_reloader(loader);
    return NULL;
}

void reloader_stop(reloader *loader) {
    if (!loader) return;
    set_flag(loader, &loader->stopping);
    pthread_join(loader->watcher, NULL);
    free_reloader(loader);
}

scene_run *reloader_take(reloader *loader, bool wait) {
    pthread_mutex_lock(&loader->lock);
    while (wait && !loader->latest) pthread_cond_wait(&loader->changed, &loader->lock);
    scene_run *run = loader->latest;
    pthread_mutex_unlock(&loader->lock);
    if (!run) return NULL;

    reloader_hold_live(loader);
    if (!run->failure) loader->live = run;
    reloader_release_live(loader);
    pthread_mutex_lock(&loader->lock);
    loader->latest = NULL;
    pthread_mutex_unlock(&loader->lock);
    return run;
}

void reloader_hold_live(reloader *loader) { pthread_mutex_lock(&loader->live_lock); }
void reloader_release_live(reloader *loader) { pthread_mutex_unlock(&loader->live_lock); }
void reloader_force(reloader *loader) { set_flag(loader, &loader->forced); }
bool reloader_is_slow(reloader *loader) { return atomic_load(&loader->slow); }
