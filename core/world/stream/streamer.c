/* Each snapshot gets a tree of its own in every layer. A new one is filled behind the one that is shown, mostly from
 * the caches, and all layers turn to it at once: so roads and the ground under them always change in the same frame. */
#include "world/stream/streamer.h"

#include "base/error.h"

/* Seconds for which the old world stays while one with a different terrain is still coarse. */
#define PATIENCE 0.5
/* Seconds that an update spends on building where there are no workers. */
#define OWN_WORK 0.004

static const wbm_terrain *terrain_of(const wbm_snapshot *snapshot) {
    return snapshot ? snapshot->land.landscape.terrain : NULL;
}

bool wbm_have_one_ground(const wbm_snapshot *a, const wbm_snapshot *b) {
    if (!terrain_of(a) || !terrain_of(b)) return a && b && terrain_of(a) == terrain_of(b);
    return terrain_of(a)->hash == terrain_of(b)->hash;
}

wbm_status wbm_check_view_reach(double *range, double most, double *detail, wbm_error *error) {
    *range = wbm_nonzero_or(*range, 16000);
    *detail = wbm_nonzero_or(*detail, 2.5);
    WBM_TRY(wbm_check_positive(*range, most, "range", error));
    return wbm_check_range(*detail, 2.25, 16, "detail", error);
}

static void empty_queues(wbm_streamer *streamer) {
    for (size_t i = 0; i < streamer->layer_count; i++) wbm_build_queue_empty(&streamer->layers[i]->queue);
}

static void begin(wbm_streamer *streamer, wbm_snapshot *snapshot) {
    wbm_snapshot *dropped = streamer->coming;
    streamer->coming = wbm_snapshot_retain(snapshot);
    streamer->began = wbm_clock_now();
    streamer->first_camera = streamer->camera;
    for (size_t i = 0; i < streamer->layer_count; i++) streamer->layers[i]->calls->begin(streamer->layers[i], streamer);
    wbm_snapshot_release(dropped);
}

static void take_over(wbm_streamer *streamer) {
    for (size_t i = 0; i < streamer->layer_count; i++) streamer->layers[i]->calls->take_over(streamer->layers[i]);
    wbm_snapshot_release(streamer->shown);
    streamer->shown = streamer->coming;
    streamer->coming = NULL;
}

/* A snapshot of the same ground waits its turn, or a road that is being dragged would never show. */
static void follow(wbm_streamer *streamer, wbm_snapshot *snapshot) {
    if (snapshot == wbm_streamer_working(streamer)) return;
    if (!streamer->finishes && wbm_have_one_ground(snapshot, streamer->coming)) return;
    begin(streamer, snapshot == streamer->shown ? NULL : snapshot);
}

static bool may_take_over(const wbm_streamer *streamer) {
    bool is_whole = true, is_presentable = !wbm_have_one_ground(streamer->coming, streamer->shown);
    for (size_t i = 0; i < streamer->layer_count; i++) {
        const wbm_stream_layer *layer = streamer->layers[i];
        is_whole &= layer->pending == 0;
        is_presentable &= !layer->calls->is_presentable || layer->calls->is_presentable(layer);
    }
    return is_whole ||
           (is_presentable && (!terrain_of(streamer->shown) || wbm_clock_now() - streamer->began > PATIENCE));
}

static bool is_at_rest(const wbm_streamer *streamer) {
    for (size_t i = 0; i < streamer->layer_count; i++) {
        if (streamer->layers[i]->pending || streamer->layers[i]->changed) return false;
    }
    return true;
}

static wbm_status advance(wbm_streamer *streamer, wbm_snapshot *snapshot, wbm_error *error) {
    empty_queues(streamer);
    follow(streamer, snapshot);
    const bool is_behind = !wbm_vec3_equal(wbm_streamer_aim(streamer), streamer->camera);
    for (size_t i = 0; i < streamer->layer_count; i++) {
        wbm_stream_layer *layer = streamer->layers[i];
        WBM_TRY(layer->calls->stream(layer, streamer, error));
        layer->changed |= is_behind;
        if (layer->pending) {
            wbm_pool_start(streamer->context->pool, &layer->queue.job,
                           wbm_context_workers(streamer->context) - streamer->finishes);
        }
    }
    if (streamer->coming && may_take_over(streamer)) take_over(streamer);
    return WBM_OK;
}

/* One task of each layer. False if none had any. */
static bool build_here(wbm_streamer *streamer) {
    bool has_built = false;
    for (size_t i = 0; i < streamer->layer_count; i++) has_built |= wbm_build_queue_step(&streamer->layers[i]->queue);
    return has_built;
}

static wbm_status work_towards(wbm_streamer *streamer, wbm_snapshot *snapshot, wbm_error *error) {
    streamer->is_settled = false;
    WBM_TRY(advance(streamer, snapshot, error));
    while (streamer->finishes && !is_at_rest(streamer)) {
        while (build_here(streamer)) {}
        for (size_t i = 0; i < streamer->layer_count; i++) wbm_build_queue_wait(&streamer->layers[i]->queue);
        WBM_TRY(advance(streamer, snapshot, error));
    }
    while (wbm_context_workers(streamer->context) == 0 && build_here(streamer) &&
           wbm_clock_now() - streamer->time < OWN_WORK) {}

    for (size_t i = 0; i < streamer->layer_count; i++) {
        if (!streamer->layers[i]->calls->list(streamer->layers[i], streamer)) return wbm_fail_memory(error);
    }
    streamer->is_settled = is_at_rest(streamer) && streamer->shown == snapshot;
    return WBM_OK;
}

wbm_status wbm_streamer_update(wbm_streamer *streamer, wbm_snapshot *snapshot, wbm_vec3 camera, bool finishes,
                               wbm_error *error) {
    WBM_TRY(wbm_check_vec3(camera, 1.25 * WBM_MAX_COORDINATE, "camera", error));
    if (!snapshot) return wbm_fail(error, WBM_ERROR_INVALID, "snapshot", "is missing");
    if (snapshot->context != streamer->context)
        return wbm_fail(error, WBM_ERROR_INVALID, "snapshot", "belongs to another context");
    const double time = wbm_clock_now();
    streamer->seconds = time - streamer->time;
    streamer->time = time;
    if (streamer->is_settled && snapshot == streamer->shown && wbm_vec3_equal(camera, streamer->camera) &&
        (streamer->finishes || !finishes))
        return WBM_OK;
    streamer->camera = camera;
    streamer->finishes = finishes;
    return work_towards(streamer, snapshot, error);
}

void wbm_streamer_close(wbm_streamer *streamer) {
    empty_queues(streamer);
    begin(streamer, NULL);
    take_over(streamer);
    for (size_t i = 0; i < streamer->layer_count; i++) wbm_build_queue_close(&streamer->layers[i]->queue);
}
