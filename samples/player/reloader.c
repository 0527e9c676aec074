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

typedef struct expected_save {
    char *path;
    wbm_file text;
} expected_save;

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
    bool is_busy; /* A build has begun, and its run has not been taken. */
    scene_run *latest;
    LIST(expected_save) expected;

    pthread_mutex_t live_lock;
    scene_run *live;
    bool is_live_unlisted; /* It is none of the builder's. */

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

/* With the lock held. */
static void forget_expected(reloader *loader) {
    for (size_t i = 0; i < loader->expected.count; i++) {
        free(loader->expected.items[i].path);
        free(loader->expected.items[i].text.bytes);
    }
    loader->expected.count = 0;
}

/* Whether a file holds what was last announced for it. */
static bool is_expected(void *user, const char *path) {
    reloader *loader = user;
    bool found = false;
    pthread_mutex_lock(&loader->lock);
    for (size_t i = 0; i < loader->expected.count; i++) {
        const expected_save *save = &loader->expected.items[i];
        if (strcmp(save->path, path) == 0) found = wbm_disk_holds(path, save->text);
    }
    pthread_mutex_unlock(&loader->lock);
    return found;
}

static void begin_build(reloader *loader) {
    /* A build may read a file before a save that has been announced, so no save is excused while it lasts. */
    pthread_mutex_lock(&loader->lock);
    loader->is_busy = true;
    forget_expected(loader);
    pthread_mutex_unlock(&loader->lock);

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
        if (loader->is_live_unlisted) {
            loader->listed = loader->live;
            loader->listed_count = 0;
            loader->is_live_unlisted = false;
        }
        if (loader->live && loader->live == loader->listed) watch_new_files(loader, loader->live);
        reloader_release_live(loader);
    }
    const double start = wbm_clock_now();
    const watch_event latest = watch_look(&loader->files, is_expected, loader);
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
    forget_expected(loader);
    free(loader->expected.items);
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
    loader->is_busy = false;
    pthread_mutex_unlock(&loader->lock);
    return run;
}

void reloader_expect(reloader *loader, const char *path, wbm_file text) {
    pthread_mutex_lock(&loader->lock);
    size_t at = 0;
    while (at < loader->expected.count && strcmp(loader->expected.items[at].path, path) != 0) at++;
    if (!loader->is_busy) {
        if (at == loader->expected.count) APPEND(&loader->expected, (expected_save){text_of("%s", path)});
        wbm_file *kept = &loader->expected.items[at].text;
        *kept = (wbm_file){memcpy(or_exit(realloc(kept->bytes, text.size + 1)), text.bytes, text.size), text.size};
    }
    pthread_mutex_unlock(&loader->lock);
}

void reloader_set_live(reloader *loader, scene_run *run) {
    loader->live = run;
    loader->is_live_unlisted = true;
}

void reloader_hold_live(reloader *loader) { pthread_mutex_lock(&loader->live_lock); }
void reloader_release_live(reloader *loader) { pthread_mutex_unlock(&loader->live_lock); }
void reloader_force(reloader *loader) { set_flag(loader, &loader->forced); }
bool reloader_is_slow(reloader *loader) { return atomic_load(&loader->slow); }
