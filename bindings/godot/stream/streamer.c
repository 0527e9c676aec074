#include "stream/streamer.h"

#include "scene/loader.h"
#include "stream/lights.h"
#include "stream/objects.h"
#include "stream/scenery.h"

#include <string.h>

/* Seconds between two looks at the files. */
#define WATCH_INTERVAL 0.1

struct streamer {
    pthread_t thread;
    shader_set *shaders;
    file_watch *files;

    pthread_mutex_t lock; /* Guards the next group. */
    pthread_cond_t changed;
    update_request wanted;
    update_result result;
    command_buffer finished;
    bool is_requested, is_working, is_stopping;

    pthread_mutex_t script_lock; /* Guards the next group. */
    wbm_script *script;
    LIST(wbm_script *) retired;

    /* The thread's own. */
    recorder to;
    resource_cache cache;
    scenery shown;
    table objects, signal_lamps;
    light_set lights;
    collision_set collision;
    LIST(wbm_object_change) changes; /* With a count on each model. */
    update_result latest;
    double next_look;
    uint64_t last_failure;
};

/* A failure that lasts is told once. */
static void check(streamer *stream, const char *what, wbm_status status, const wbm_error *error) {
    if (status == WBM_OK || hash_text(0, error->message) == stream->last_failure) return;
    stream->last_failure = hash_text(0, error->message);
    gd_report(what, error);
}

static void check_script(const wbm_script *script, wbm_status status, const wbm_error *error) {
    if (status != WBM_OK && status != WBM_ERROR_CANCELLED) gd_log(WBM_LOG_ERROR, script_failure(script, error));
}

static void take_changes(streamer *stream, wbm_objects *objects, double share) {
    const wbm_object_change *changes = NULL;
    size_t count = 0;
    wbm_error error;
    check(stream, "objects", wbm_objects_take_changes(objects, share, &changes, &count, &error), &error);
    for (size_t i = 0; i < count; i++) {
        wbm_resource_retain(stream->to.registry, changes[i].instance.model.id);
        PUSH(&stream->changes, changes[i]);
    }
}

/* With the script's lock. The caller releases the snapshot. */
static wbm_snapshot *play(streamer *stream, const update_request *wanted) {
    wbm_script *script = stream->script;
    wbm_script_view view = {.share = 1};
    wbm_error error;
    if (wanted->plays) {
        check_script(script, wbm_script_advance(script, wanted->seconds, &wanted->screen, &error), &error);
        check_script(script, wbm_script_draw(script, &wanted->screen, &view, &error), &error);
        stream->latest.time = view.time;
    }
    stream->latest.sky = wbm_script_sky(script);
    if (wbm_script_objects(script)) take_changes(stream, wbm_script_objects(script), view.share);
    check(stream, "commit", wbm_world_commit(wbm_script_world(script), NULL, &error), &error);
    return wbm_world_acquire(wbm_script_world(script));
}

static void hand_over(streamer *stream, bool has_result) {
    pthread_mutex_lock(&stream->lock);
    commands_hand_over(&stream->to.commands, &stream->finished);
    if (has_result) {
        stream->latest.files_have_changed |= stream->result.files_have_changed;
        stream->result = stream->latest;
        stream->latest.files_have_changed = false;
    }
    pthread_mutex_unlock(&stream->lock);
}

static void apply_changes(streamer *stream, wbm_vec3 camera) {
    objects_apply(&stream->objects, &stream->cache, stream->changes.items, stream->changes.count, camera);
    for (size_t i = 0; i < stream->changes.count; i++)
        wbm_resource_release(stream->to.registry, stream->changes.items[i].instance.model.id);
    stream->changes.count = 0;
}

static void follow(streamer *stream, wbm_snapshot *snapshot, const update_request *wanted) {
    const wbm_vec3 camera = wanted->screen.camera.position;
    const wbm_road_view_frame *frame = &stream->shown.frame;
    update_result *latest = &stream->latest;
    wbm_error error;
    apply_changes(stream, camera);
    check(stream, "collision",
          collision_update(&stream->collision, &stream->to, snapshot, &stream->objects, &wanted->solid, &error),
          &error);
    lights_update(&stream->lights, &stream->to,
                  &(light_request){frame, &stream->objects, camera, wbm_sky_lamps(&latest->sky), wanted->most_lights});
    /* What moves does not wait for the scenery. */
    hand_over(stream, false);
    if (!wanted->holds_scenery) {
        check(stream, "streaming",
              scenery_update(&stream->shown, snapshot, camera, wanted->view_distance, wanted->finishes, &error),
              &error);
        latest->camera = camera;
    }
    check(stream, "signals", signals_update(&stream->signal_lamps, &stream->cache, frame, camera, latest->time, &error),
          &error);
    latest->edit_count = wanted->edit_count;
    latest->solid = stream->collision.covered;
    latest->is_settled = frame->settled && frame->snapshot == snapshot;
    latest->light_count = stream->lights.lit.entries.count;
    latest->object_count = stream->objects.entries.count;
}

static void update(streamer *stream, const update_request *wanted) {
    pthread_mutex_lock(&stream->script_lock);
    wbm_script **retired = stream->retired.items;
    const size_t retired_count = stream->retired.count;
    memset(&stream->retired, 0, sizeof stream->retired);
    wbm_snapshot *snapshot = stream->script ? play(stream, wanted) : NULL;
    pthread_mutex_unlock(&stream->script_lock);

    /* A new script's objects have ids of their own. */
    if (retired_count) {
        objects_clear(&stream->objects, &stream->to);
        lights_clear(&stream->lights, &stream->to);
    }
    if (snapshot) follow(stream, snapshot, wanted);
    wbm_snapshot_release(snapshot);
    for (size_t i = 0; i < retired_count; i++) wbm_script_destroy(retired[i]);
    free((void *)retired);
    wbm_registry_sweep(stream->to.registry);
    if (wanted->watches && wbm_clock_now() >= stream->next_look) {
        stream->latest.files_have_changed = file_watch_has_changed(stream->files);
        stream->next_look = wbm_clock_now() + WATCH_INTERVAL;
    }
    hand_over(stream, true);
}

static void close_all(streamer *stream) {
    scenery_clear(&stream->shown);
    objects_clear(&stream->objects, &stream->to);
    groups_sweep(&stream->to, &stream->signal_lamps);
    lights_clear(&stream->lights, &stream->to);
    collision_clear(&stream->collision, &stream->to);
    for (size_t i = 0; i < stream->retired.count; i++) wbm_script_destroy(stream->retired.items[i]);
    wbm_script_destroy(stream->script);
    resources_close(&stream->cache);
    hand_over(stream, false);
}

static void *run(void *user) {
    streamer *stream = user;
    wbm_error error;
    check(stream, "streaming", resources_open(&stream->cache, &stream->to, stream->shaders, &error), &error);
    update_request *wanted = NEW(update_request);
    pthread_mutex_lock(&stream->lock);
    while (!stream->is_stopping) {
        stream->is_working = stream->is_requested;
        if (!stream->is_requested) {
            pthread_cond_broadcast(&stream->changed);
            pthread_cond_wait(&stream->changed, &stream->lock);
            continue;
        }
        *wanted = stream->wanted;
        stream->is_requested = false;
        pthread_mutex_unlock(&stream->lock);
        update(stream, wanted);
        pthread_mutex_lock(&stream->lock);
    }
    pthread_mutex_unlock(&stream->lock);
    free(wanted);
    close_all(stream);
    return NULL;
}

static void free_streamer(streamer *stream) {
    FREE_LIST(&stream->retired);
    FREE_LIST(&stream->changes);
    FREE_LIST(&stream->to.commands.moves);
    FREE_LIST(&stream->finished.moves);
    pthread_cond_destroy(&stream->changed);
    pthread_mutex_destroy(&stream->lock);
    pthread_mutex_destroy(&stream->script_lock);
    free(stream);
}

streamer *streamer_start(wbm_context *context, shader_set *shaders, file_watch *files, wbm_error *error) {
    streamer *stream = NEW(streamer);
    stream->shaders = shaders;
    stream->files = files;
    stream->to = (recorder){.context = context, wbm_context_registry(context)};
    stream->shown.cache = &stream->cache;
    pthread_mutex_init(&stream->lock, NULL);
    pthread_mutex_init(&stream->script_lock, NULL);
    pthread_cond_init(&stream->changed, NULL);
    if (start_script_thread(&stream->thread, run, stream, error) == WBM_OK) return stream;
    free_streamer(stream);
    return NULL;
}

void streamer_stop(streamer *stream, command_buffer *commands) {
    if (stream->script) wbm_script_interrupt(stream->script);
    pthread_mutex_lock(&stream->lock);
    stream->is_stopping = true;
    pthread_cond_broadcast(&stream->changed);
    pthread_mutex_unlock(&stream->lock);
    pthread_join(stream->thread, NULL);
    commands_hand_over(&stream->finished, commands);
    free_streamer(stream);
}

void streamer_request(streamer *stream, const update_request *wanted) {
    pthread_mutex_lock(&stream->lock);
    const double owed = stream->is_requested ? stream->wanted.seconds : 0;
    stream->wanted = *wanted;
    stream->wanted.seconds += owed;
    stream->is_requested = true;
    pthread_mutex_unlock(&stream->lock);
    pthread_cond_broadcast(&stream->changed);
}

void streamer_wait(streamer *stream) {
    pthread_mutex_lock(&stream->lock);
    while (stream->is_requested || stream->is_working) pthread_cond_wait(&stream->changed, &stream->lock);
    pthread_mutex_unlock(&stream->lock);
}

void streamer_collect(streamer *stream, command_buffer *commands, update_result *result) {
    pthread_mutex_lock(&stream->lock);
    commands_hand_over(&stream->finished, commands);
    *result = stream->result;
    stream->result.files_have_changed = false;
    pthread_mutex_unlock(&stream->lock);
}

wbm_script *streamer_lock(streamer *stream) {
    pthread_mutex_lock(&stream->script_lock);
    return stream->script;
}

void streamer_unlock(streamer *stream) { pthread_mutex_unlock(&stream->script_lock); }

void streamer_adopt(streamer *stream, wbm_script *script) {
    if (stream->script) PUSH(&stream->retired, stream->script);
    stream->script = script;
}
