/* A script's life: made, run and destroyed. */
#include "map_scene.h"
#include "open.h"
#include "runtime/access.h"
#include "runtime/budget/allocator.h"
#include "runtime/budget/free_lists.h"
#include "runtime/budget/pressure.h"
#include "runtime/budget/watchdog.h"
#include "runtime/errors/status.h"
#include "runtime/mods/mods.h"
#include "runtime/mods/source.h"
#include "runtime/module.h"
#include "runtime/reader/reader.h"
#include "runtime/script.h"
#include "sandbox/sandbox.h"
#include "wayberm/system.h"

#include <lauxlib.h>
#include <math.h>
#include <string.h>

static void free_texts(const wbm_script *script, wbm_texts *texts) {
    for (size_t i = 0; i < texts->count; i++) wbm_script_reallocate(script, texts->items[i], 0);
    wbm_script_reallocate(script, (void *)texts->items, 0);
}

static bool can_open(wbm_context *context, const char *path) {
    wbm_stream stream;
    if (wbm_context_open_file(context, path, &stream, NULL) != WBM_OK) return false;
    stream.close(stream.handle);
    return true;
}

/* Pushes and gives the path of the scene's file. A reader that lists no folders may still have a folder's main.lua. */
static const char *push_scene_path(lua_State *L, wbm_context *context, const char *path) {
    const char *inside = lua_pushfstring(L, "%s%smain.lua", path, wbm_path_separator(path));
    if (wbm_context_is_folder(context, path)) return inside;
    const char *ending = strrchr(path, '.');
    const bool is_file =
        (ending && strcmp(ending, ".lua") == 0) || can_open(context, path) || !can_open(context, inside);
    return is_file ? lua_pushstring(L, path) : inside;
}

static int prepare_state(lua_State *L) {
    wbm_script *script = lua_touserdata(L, 1);
    const wbm_script_desc *desc = lua_touserdata(L, 2);
    wbm_lua_open_libraries(L, script);
    wbm_lua_install(L, script->context, script);
    wbm_lua_push_table(L, WBM_LUA_SINGLETONS);
    lua_pushlstring(L, desc->state.bytes, desc->state.size);
    lua_rawseti(L, -2, WBM_LUA_SAVED_STATE);

    /* Reports that have no line start with the path. */
    script->has_no_scene = desc->has_no_scene;
    script->path =
        wbm_script_copy_text(script, desc->has_no_scene ? "wayberm" : push_scene_path(L, script->context, desc->path));
    bool copied = script->path && (desc->has_no_scene || wbm_script_watch(script, script->path));
    if (desc->save_path) script->save_path = wbm_script_copy_text(script, desc->save_path);
    copied = copied && (script->save_path || !desc->save_path);
    script->is_map = copied && wbm_script_is_map(script->path);
    copied = copied && wbm_lua_prepare_map_scene(script, &desc->map);
    for (size_t i = 0; copied && i < desc->mod_folder_count; i++) {
        copied = wbm_script_add_text(script, &script->mod_folders, desc->mod_folders[i]);
    }
    lua_pushboolean(L, copied);
    return 1;
}

static bool open_state(wbm_script *script, const wbm_script_desc *desc) {
    lua_State *L = script->L = lua_newstate(wbm_budget_allocate, script);
    if (!L) return false;
    lua_pushcfunction(L, prepare_state);
    lua_pushlightuserdata(L, script);
    lua_pushlightuserdata(L, (void *)desc);
    const bool prepared = lua_pcall(L, 2, 1, 0) == LUA_OK && lua_toboolean(L, -1);
    lua_settop(L, 0);
    return prepared;
}

static void set_budget(wbm_script *script, const wbm_script_desc *desc) {
    wbm_budget *budget = &script->budget;
    const double seconds = desc->seconds != 0 ? desc->seconds : desc->trusted ? -1 : WBM_DEFAULT_SCRIPT_SECONDS;
    budget->seconds = seconds < 0 ? (double)INFINITY : seconds;
    budget->memory = desc->memory ? desc->memory : desc->trusted ? SIZE_MAX : WBM_DEFAULT_SCRIPT_MEMORY;
    budget->resource_bytes = wbm_budget_resource_bytes(wbm_context_registry(script->context));
}

wbm_status wbm_script_create(wbm_context *context, const wbm_script_desc *desc, wbm_script **script, wbm_error *error) {
    if (!desc->has_no_scene && (!desc->path || !desc->path[0]))
        return wbm_lua_set_error(error, WBM_ERROR_INVALID, "a script needs a path");
    if (isnan(desc->seconds)) return wbm_lua_set_error(error, WBM_ERROR_INVALID, "a script's seconds must not be NaN");
    const wbm_allocator *allocator = wbm_context_allocator(context);
    wbm_script *made = allocator->reallocate(allocator->user, NULL, sizeof *made);
    if (!made) return wbm_lua_fail_memory(error);
    *made =
        (wbm_script){.context = context, .trusted = desc->trusted, .print = desc->print, .progress = desc->progress};
    set_budget(made, desc);
    wbm_status status = wbm_watchdog_start(made, error);
    if (status == WBM_OK && !open_state(made, desc)) status = wbm_lua_fail_memory(error);
    if (status != WBM_OK) {
        wbm_script_destroy(made);
        return status;
    }
    *script = made;
    return WBM_OK;
}

void wbm_script_destroy(wbm_script *script) {
    if (!script) return;
    script->closing = true;
    if (script->L) lua_close(script->L);
    wbm_free_lists_drain(script);
    wbm_watchdog_stop(&script->budget.watchdog);
    for (size_t i = 0; i < script->file_count; i++) {
        wbm_script_reallocate(script, script->files[i].path, 0);
        wbm_context_free_file(script->context, &script->files[i].source);
    }
    free_texts(script, &script->mod_folders);
    free_texts(script, &script->listing);
    free_texts(script, &script->roots);
    free_texts(script, &script->heights);
    wbm_script_reallocate(script, script->files, 0);
    wbm_script_reallocate(script, script->path, 0);
    wbm_script_reallocate(script, script->save_path, 0);
    wbm_script_reallocate(script, script, 0);
}

static int run_scene(lua_State *L) {
    wbm_script *script = wbm_lua_module_of(L)->script;
    wbm_error error;
    if (script->is_map) {
        wbm_lua_open_map_files(L);
    } else if (!script->has_no_scene) {
        const char *folder = wbm_lua_push_folder(L, script->path);
        wbm_lua_raise_if(L, script->path, wbm_script_open_folder(script, folder, &error), &error);
    }
    wbm_lua_run_mods(L);
    script->scene_begun = true;
    lua_settop(L, 0);
    if (script->has_no_scene) return 0;
    if (script->is_map) {
        wbm_lua_run_map_scene(L);
        return 0;
    }
    if (!wbm_lua_load_file(L, script->path, "bt")) return lua_error(L);
    lua_call(L, 0, LUA_MULTRET);

    const int count = lua_gettop(L);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    wbm_lua_push_table(L, WBM_LUA_SINGLETONS);
    lua_createtable(L, count, 0);
    for (int i = 1; i <= count; i++) {
        lua_pushvalue(L, i);
        lua_rawseti(L, -2, i);
    }
    lua_rawseti(L, -2, WBM_LUA_SCENE_RESULTS);
    return 0;
}

wbm_status wbm_script_run(wbm_script *script, wbm_error *error) {
    if (script->begun) return wbm_lua_set_error(error, WBM_ERROR_INVALID, "the script has run before");
    script->begun = true;
    lua_pushcfunction(script->L, run_scene);
    return wbm_script_call(script, 0, 0, error);
}

void wbm_script_visit_warnings(const wbm_script *script, void (*visit)(void *user, const wbm_problem *problem),
                               void *user) {
    lua_State *L = script->L;
    wbm_lua_push_table(L, WBM_LUA_WARNINGS);
    for (int i = 1; lua_rawgeti(L, -1, i) != LUA_TNIL; i++, lua_pop(L, 1)) {
        visit(user, &(wbm_problem){.code = "overridden_twice", .message = lua_tostring(L, -1)});
    }
    lua_pop(L, 2);
}
