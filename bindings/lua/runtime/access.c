/* The sandbox opens a list of folders. A path is first resolved, so that no link or ".." is left in it, and is allowed
 * if one of them is then a prefix of it in whole parts. */
#include "runtime/access.h"

#include "runtime/context.h"
#include "runtime/errors/caller.h"
#include "runtime/errors/raise.h"
#include "runtime/errors/status.h"
#include "runtime/module.h"
#include "runtime/script.h"

#include <lauxlib.h>
#include <stdio.h>
#include <string.h>

bool wbm_lua_is_sandboxed(lua_State *L) {
    const wbm_script *script = wbm_lua_module_of(L)->script;
    return script && !script->trusted;
}

const char *wbm_lua_push_folder(lua_State *L, const char *path) {
    return lua_pushlstring(L, path, (size_t)(wbm_path_name(path) - path));
}

const char *wbm_lua_push_path(lua_State *L, const char *name) {
    const wbm_script *script = wbm_lua_module_of(L)->script;
    const char *caller = wbm_lua_find_caller(L).file;
    if (!caller[0] && script && !script->is_map) caller = script->path;
    wbm_lua_push_folder(L, wbm_path_is_absolute(name) ? "" : caller);
    /* A mod that was written on Windows works everywhere. */
    luaL_gsub(L, name, "\\", "/");
    lua_concat(L, 2);
    return lua_tostring(L, -1);
}

wbm_status wbm_script_open_folder(wbm_script *script, const char *folder, wbm_error *error) {
    char resolved[WBM_MAX_PATH];
    const wbm_status status = wbm_context_resolve_path(script->context, folder, resolved, error);
    if (status != WBM_OK || wbm_script_add_text(script, &script->roots, resolved)) return status;
    return wbm_lua_fail_memory(error);
}

/* To resolve a path on a server is to call that server, which a script may do only where its own files lie. */
static bool names_other_server(const wbm_script *script, const char *path) {
    char server[WBM_MAX_PATH];
    if (!wbm_path_server_length(path)) return false;
    snprintf(server, sizeof server, "//%.*s", (int)strcspn(path + 2, "/\\"), path + 2);
    for (size_t i = 0; i < script->roots.count; i++) {
        if (wbm_path_below(script->roots.items[i], server)) return false;
    }
    return true;
}

static wbm_status check_within_roots(const wbm_script *script, const char *path, wbm_error *error) {
    if (!names_other_server(script, path)) {
        char resolved[WBM_MAX_PATH];
        const wbm_status status = wbm_context_resolve_path(script->context, path, resolved, error);
        if (status != WBM_OK) return status;
        for (size_t i = 0; i < script->roots.count; i++) {
            if (wbm_path_below(resolved, script->roots.items[i])) return WBM_OK;
        }
    }
    return wbm_lua_set_error(error, WBM_ERROR_DENIED,
                             "\"%.800s\" leads outside the folders of the scene and its mods; --trust allows it", path);
}

wbm_status wbm_lua_check_access(lua_State *L, const char *path, wbm_error *error) {
    wbm_script *script = wbm_lua_module_of(L)->script;
    if (!script) return WBM_OK;
    const wbm_status status = script->trusted ? WBM_OK : check_within_roots(script, path, error);
    if (status != WBM_OK || wbm_script_watch(script, path)) return status;
    return wbm_lua_fail_memory(error);
}

static wbm_status open_if_allowed(void *L, const char *path, wbm_stream *stream, wbm_error *error) {
    const wbm_status status = wbm_lua_check_access(L, path, error);
    return status == WBM_OK ? wbm_context_open_file(wbm_lua_module_of(L)->context, path, stream, error) : status;
}

static wbm_status list_if_allowed(void *L, const char *path, wbm_folder_visitor *visit, void *user, wbm_error *error) {
    const wbm_lua_module *module = wbm_lua_module_of(L);
    const wbm_status status = wbm_lua_is_sandboxed(L) ? check_within_roots(module->script, path, error) : WBM_OK;
    return status == WBM_OK ? wbm_context_visit_folder(module->context, path, visit, user, error) : status;
}

wbm_file_reader wbm_lua_file_reader(lua_State *L) {
    wbm_lua_context(L);
    return (wbm_file_reader){open_if_allowed, L, list_if_allowed};
}

bool wbm_lua_file_exists(lua_State *L, const char *path) {
    wbm_script *script = wbm_lua_module_of(L)->script;
    wbm_stream stream;
    const wbm_status status =
        wbm_script_watch(script, path) ? wbm_context_open_file(script->context, path, &stream, NULL) : WBM_ERROR_MEMORY;
    if (status == WBM_ERROR_MEMORY) wbm_lua_error(L, "out of memory");
    if (status == WBM_OK) stream.close(stream.handle);
    return status == WBM_OK;
}
