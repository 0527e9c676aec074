/* A node's life with its scene. A scene is run beside the last one, which stays until the new one has succeeded. */
#include "nodes/world.h"

#include <math.h>
#include <stdio.h>

static LIST(world_node *) started_nodes;

void world_fail(world_node *node, const char *report) {
    free(node->report);
    node->report = copy_text(report);
    gd_log(WBM_LOG_ERROR, report);
}

static bool start(world_node *node) {
    wbm_error error;
    node->shared = host_create(&error);
    if (node->shared) {
        shaders_open(&node->shaders, &node->properties[WORLD_MATERIALS]);
        node->stream = streamer_start(node->shared->context, &node->shaders, &node->shared->files, &error);
        if (!node->stream) shaders_close(&node->shaders);
    }
    if (!node->stream) {
        host_release(node->shared);
        node->shared = NULL;
        node->is_outdated = false;
        world_fail(node, error.message);
        return false;
    }
    replay_open(&node->player);
    node->lamps = -1;
    PUSH(&started_nodes, node);
    return true;
}

void world_stop(world_node *node) {
    if (!node->stream) return;
    loader_cancel(node->loading);
    streamer_stop(node->stream, &node->player.waiting);
    replay_run(&node->player, SERVER_RENDERING, INFINITY);
    replay_close(&node->player);
    shaders_close(&node->shaders);
    table_free(&node->shared->kept_roads);
    host_release(node->shared);
    node->loading = NULL;
    node->stream = NULL;
    node->shared = NULL;
    node->world = NULL;
    node->has_settled = false;
    node->result = (update_result){0};
    node->solid = (neighbourhood){0};
    node->is_outdated = node->is_awaited = true;
    for (size_t i = started_nodes.count; i-- > 0;) {
        if (started_nodes.items[i] == node) started_nodes.items[i] = started_nodes.items[--started_nodes.count];
    }
}

void world_stop_all(void) {
    while (started_nodes.count) world_stop(started_nodes.items[0]);
    FREE_LIST(&started_nodes);
}

/* A scene that is run again after a save goes on from the last one's `world.state`. */
static wbm_file saved_state(world_node *node) {
    wbm_file state = {0};
    wbm_error error;
    if (node->is_awaited) return state;
    wbm_script *script = streamer_lock(node->stream);
    if (script) succeeded("world.state", wbm_script_save_state(script, &state, &error), &error);
    streamer_unlock(node->stream);
    return state;
}

static void begin_load(world_node *node) {
    loader_cancel(node->loading);
    file_watch_forget(&node->shared->files);
    const gd_value *mods = &node->properties[WORLD_MODS];
    LIST(char *) folders = {0};
    for (int64_t i = 0, count = gd_size(mods); i < count; i++) {
        /* The inspector adds a row before it is filled in. */
        if (gd_take_bool(GET(mods, i))) PUSH(&folders, gd_take_text(GET(mods, i)));
    }
    char *path = gd_to_text(&node->properties[WORLD_SCENE]);
    wbm_script_desc desc = {.path = path,
                            .mod_folders = (const char *const *)folders.items,
                            .mod_folder_count = folders.count,
                            .trusted = gd_is_true(&node->properties[WORLD_TRUSTED]),
                            .state = saved_state(node),
                            .print = {host_log},
                            .has_no_scene = !path[0]};
    node->loading = loader_start(node->shared->context, &desc);
    node->is_outdated = false;
    wbm_context_free_file(node->shared->context, &desc.state);
    for (size_t i = 0; i < folders.count; i++) free(folders.items[i]);
    FREE_LIST(&folders);
    free(path);
}

/* The signals are deferred, since this may run in the middle of any call. */
static void end_load(world_node *node) {
    char *report;
    wbm_script *script = loader_finish(node->loading, &report);
    node->loading = NULL;
    node->is_awaited = false;
    if (!script) {
        world_fail(node, report);
        DO(&node->self, "call_deferred", "emit_signal", "load_failed", report);
        free(report);
        return;
    }
    free(node->report);
    node->report = NULL;
    world_restore_roads(node, script);
    node->world = wbm_script_world(script);
    node->has_edits = true;
    node->wanted.edit_count++;
    streamer_lock(node->stream);
    streamer_adopt(node->stream, script);
    streamer_unlock(node->stream);
    DO(&node->self, "call_deferred", "emit_signal", "loaded");
}

bool world_advance_loading(world_node *node, bool waits) {
    if (!node->stream && !(node->is_outdated && start(node))) return false;
    if (node->is_outdated) begin_load(node);
    if (node->loading && ((waits && node->is_awaited) || loader_is_done(node->loading))) end_load(node);
    return true;
}

bool world_require(world_node *node, const char *call) {
    if (node->is_awaited) world_advance_loading(node, true);
    return node->world || succeeded(call, WBM_ERROR_INVALID, &(wbm_error){.message = "no scene has loaded"});
}

wbm_snapshot *world_snapshot(world_node *node, const char *call) {
    if (!world_require(node, call)) return NULL;
    if (node->has_edits) {
        wbm_error error;
        streamer_lock(node->stream);
        succeeded(call, wbm_world_commit(node->world, NULL, &error), &error);
        streamer_unlock(node->stream);
        node->has_edits = false;
    }
    return wbm_world_acquire(node->world);
}
