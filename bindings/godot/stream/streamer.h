/* The streaming thread. In each frame the main thread asks it for an update and goes on, and collects the commands of
 * earlier ones. An update plays the script, commits its world, and brings the scenery, objects, lights and collision up
 * to date. These calls are the main thread's. */
#pragma once

#include "scene/files.h"
#include "stream/collision.h"
#include "stream/resources/shaders.h"
#include "wayberm/play.h"

typedef struct streamer streamer;

/* Places are in the node's space. */
typedef struct update_request {
    double seconds; /* That the script is to advance by. */
    bool plays, watches;
    bool finishes;      /* It waits until the scenery is whole. */
    bool holds_scenery; /* The main thread has enough to do. */
    wbm_screen screen;
    double view_distance;
    size_t most_lights;
    neighbourhood solid;
    uint64_t edit_count; /* The caller's own count of its edits and loads. */
} update_request;

typedef struct update_result {
    neighbourhood solid;     /* Where there is collision. */
    bool is_settled;         /* The scenery shows the latest snapshot, and lacks nothing. */
    bool files_have_changed; /* Since the last result. */
    wbm_vec3 camera;         /* That the request had, */
    uint64_t edit_count;     /* and likewise. */
    wbm_sky sky;
    double time; /* The world's. */
    size_t light_count, object_count;
} update_result;

/* All three must outlive it. NULL after a failure. */
streamer *streamer_start(wbm_context *context, shader_set *shaders, file_watch *files, wbm_error *error);
/* Destroys the script, and adds the commands that free all that is left. */
void streamer_stop(streamer *stream, command_buffer *commands);

/* Never waits. While the thread is busy, a later request replaces an earlier one, and their seconds add up. */
void streamer_request(streamer *stream, const update_request *wanted);
/* Until the last request is done. */
void streamer_wait(streamer *stream);
/* Takes over the commands so far. `result` is that of the last update among them. */
void streamer_collect(streamer *stream, command_buffer *commands, update_result *result);

/* Between these two the caller owns the script, which is NULL at first. It may have to wait for one step. */
wbm_script *streamer_lock(streamer *stream);
void streamer_unlock(streamer *stream);
/* While it is locked: takes over a script that has run, in place of the last. */
void streamer_adopt(streamer *stream, wbm_script *script);
