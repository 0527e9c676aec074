#include "scene/loader.h"

#include "support/containers.h"

#include <lauxlib.h>
#include <stdatomic.h>
#include <stdio.h>

#define STACK_BYTES ((size_t)8 << 20)

struct loader {
    pthread_t thread;
    bool has_thread, has_no_scene;
    atomic_bool is_done;
    wbm_script *script;
    wbm_status status;
    wbm_error error;
    char *path;
};

typedef struct thread_start {
    pthread_t *thread;
    void *(*run)(void *user);
    void *user;
    bool has_started;
} thread_start;

static void start_thread(void *user) {
    thread_start *start = user;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    start->has_started = pthread_create(start->thread, &attributes, start->run, start->user) == 0;
    pthread_attr_destroy(&attributes);
}

wbm_status start_script_thread(pthread_t *thread, void *(*run)(void *user), void *user, wbm_error *error) {
    thread_start start = {thread, run, user};
    wbm_with_signals_blocked(start_thread, &start);
    if (start.has_started) return WBM_OK;
    *error = (wbm_error){WBM_ERROR_THREAD, "", "cannot start a thread"};
    return WBM_ERROR_THREAD;
}

const char *script_failure(const wbm_script *script, const wbm_error *error) {
    return script && error->status == WBM_ERROR_SCRIPT ? wbm_script_report(script) : error->message;
}

static int make_empty_world(lua_State *L) {
    if (luaL_loadstring(L, "require('wayberm').world {}") != LUA_OK) return lua_error(L);
    lua_call(L, 0, 0);
    return 0;
}

static wbm_status build(loader *load) {
    wbm_script *script = load->script;
    wbm_status status = wbm_script_run(script, &load->error);
    if (status == WBM_OK && load->has_no_scene && !wbm_script_world(script)) {
        lua_pushcfunction(wbm_script_lua(script), make_empty_world);
        status = wbm_script_call(script, 0, 0, &load->error);
    }
    if (status != WBM_OK) return status;
    if (wbm_script_world(script)) return wbm_world_commit(wbm_script_world(script), NULL, &load->error);
    load->error = (wbm_error){WBM_ERROR_INVALID};
    snprintf(load->error.message, sizeof load->error.message, "%s: the scene makes no world; call wb.world {}",
             load->path);
    return WBM_ERROR_INVALID;
}

static void *run(void *user) {
    loader *load = user;
    load->status = build(load);
    atomic_store(&load->is_done, true);
    return NULL;
}

loader *loader_start(wbm_context *context, const wbm_script_desc *desc) {
    loader *load = NEW(loader);
    load->has_no_scene = desc->has_no_scene;
    load->path = copy_text(desc->path);
    wbm_status status = wbm_script_create(context, desc, &load->script, &load->error);
    if (status == WBM_OK) status = start_script_thread(&load->thread, run, load, &load->error);
    load->has_thread = status == WBM_OK;
    if (load->has_thread) return load;
    load->status = status;
    atomic_store(&load->is_done, true);
    return load;
}

bool loader_is_done(const loader *load) { return atomic_load(&load->is_done); }

wbm_script *loader_finish(loader *load, char **report) {
    if (load->has_thread) pthread_join(load->thread, NULL);
    wbm_script *script = load->status == WBM_OK ? load->script : NULL;
    *report = script ? NULL : copy_text(script_failure(load->script, &load->error));
    if (!script) wbm_script_destroy(load->script);
    free(load->path);
    free(load);
    return script;
}

void loader_cancel(loader *load) {
    if (!load) return;
    if (load->script) wbm_script_interrupt(load->script);
    char *report;
    wbm_script_destroy(loader_finish(load, &report));
    free(report);
}
