/* What the views share: the turn from one snapshot to the next, and the work between two frames. */
#pragma once

#include "jobs/build_queue.h"
#include "world/snapshot.h"

typedef struct wbm_streamer wbm_streamer;
typedef struct wbm_stream_layer wbm_stream_layer;

/* A layer has a tree for the snapshot that is shown, and one for the snapshot that is coming. */
typedef struct wbm_layer_calls {
    /* Drops the coming tree, and unless the streamer's `coming` is NULL begins another. */
    void (*begin)(wbm_stream_layer *layer, const wbm_streamer *streamer);
    /* One step of the coming tree, or if there is none of the shown: takes in what is built, and fills the queue. */
    wbm_status (*stream)(wbm_stream_layer *layer, const wbm_streamer *streamer, wbm_error *error);
    /* Whether the coming tree has enough to be shown before it is whole. NULL if it always has. */
    bool (*is_presentable)(const wbm_stream_layer *layer);
    /* Drops the shown tree, and puts the coming one in its place. */
    void (*take_over)(wbm_stream_layer *layer);
    /* Lists what the shown tree draws. False when out of memory. */
    bool (*list)(wbm_stream_layer *layer, const wbm_streamer *streamer);
} wbm_layer_calls;

/* The head of a layer: the terrain's tiles, or the cells of roads. */
struct wbm_stream_layer {
    const wbm_layer_calls *calls;
    wbm_build_queue queue; /* Empty while a tree is being changed. */
    size_t pending;        /* This and the next are of the last step. */
    bool changed;
};

/* Set the context and the layers of a zeroed one. */
struct wbm_streamer {
    wbm_context *context;
    wbm_stream_layer *layers[2];
    size_t layer_count;
    wbm_snapshot *shown, *coming; /* Held, or NULL. */
    double began;                 /* When the coming one did. */
    wbm_vec3 first_camera;        /* Where the camera was then. */
    bool is_settled;

    /* The update in hand. */
    wbm_vec3 camera;
    bool finishes;
    double time, seconds; /* Its clock, and how long ago the last one was. */
};

static inline wbm_snapshot *wbm_streamer_working(const wbm_streamer *streamer) {
    return streamer->coming ? streamer->coming : streamer->shown;
}

/* What the working tree aims at. A coming tree that chased the camera might never be whole. */
static inline wbm_vec3 wbm_streamer_aim(const wbm_streamer *streamer) {
    return streamer->coming && !streamer->finishes ? streamer->first_camera : streamer->camera;
}

/* Whether both are snapshots, with equal terrains or with none. */
bool wbm_have_one_ground(const wbm_snapshot *a, const wbm_snapshot *b);

/* Checks and fills in a view's `range` and `detail`. */
wbm_status wbm_check_view_reach(double *range, double most, double *detail, wbm_error *error);

/* With `finishes`, it helps the workers until it is settled. */
wbm_status wbm_streamer_update(wbm_streamer *streamer, wbm_snapshot *snapshot, wbm_vec3 camera, bool finishes,
                               wbm_error *error);

/* Drops the layers' trees, and closes their queues. */
void wbm_streamer_close(wbm_streamer *streamer);
