/* A Lua state with the editor's document, for tests, benchmarks and fuzzers. It has the global `rig`:
 *
 *     rig.load([path])   runs the scene (main.lua) from disk as the live run; gives true, or nil and the report
 *     rig.watch()        starts a reloader, and waits for its first run
 *     rig.take(seconds)  whether the reloader has given a sound run, now live, within that time
 *     rig.hash()         of the live world
 *     rig.source         the project's folder */
#pragma once

#include "editor/document/document.h"

typedef struct rig {
    options opts;
    application app;
    document_host host;
    scene_run *live;
    lua_State *L;
} rig;

/* `context` may be NULL if no scene is to run. */
void rig_open(rig *self, wbm_context *context);
void rig_close(rig *self);

/* As lua_pcall, but it prints a failure with its traceback. */
bool rig_call(rig *self, int arguments, int results);
