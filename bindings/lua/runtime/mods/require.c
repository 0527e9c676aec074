/* Modules are known by their file, so two mods may each have a "util". */
#include "runtime/mods/require.h"

#include "runtime/access.h"
#include "runtime/context.h"
#include "runtime/errors/caller.h"
#include "runtime/errors/raise.h"
#include "runtime/mods/libraries.h"
#include "runtime/mods/source.h"
#include "runtime/module.h"
#include "runtime/reader/reader.h"
#include "runtime/reader/scalars.h"
#include "runtime/script.h"

#include <lauxlib.h>
#include <string.h>

static bool is_running(lua_State *L, const char *path) {
    lua_Debug frame;
    for (int level = 0; level < WBM_LUA_MAX_FRAMES && lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "S", &frame);
        if (frame.linedefined == 0 && frame.source[0] == '@' && strcmp(frame.source + 1, path) == 0) return true;
    }
    return false;
}

void wbm_lua_run_module(lua_State *L, const char *name, const char *path) {
    char resolved[WBM_MAX_PATH];
    lua_pushstring(L, wbm_context_resolve_path(wbm_lua_context(L), path, resolved, NULL) == WBM_OK ? resolved : path);
    const int key = lua_gettop(L);
    if (wbm_lua_look_up(L, WBM_LUA_MODULES, key) == LUA_TNIL) {
        if (is_running(L, path)) {
            wbm_lua_error(L, "require: \"%s\" is still loading, so the modules require each other in a cycle", name);
        }
        if (!wbm_lua_load_file(L, path, "bt")) lua_error(L);
        lua_pushstring(L, name);
        lua_pushstring(L, path);
        lua_call(L, 2, 1);
        if (lua_isnil(L, -1)) lua_pushboolean(L, true);
        lua_pushvalue(L, -1);
        wbm_lua_store(L, WBM_LUA_MODULES, key);
    }
    lua_replace(L, key);
    lua_settop(L, key);
}

enum { NAME = 1, TRIED };

/* Runs `stem`.lua or `stem`/init.lua of a folder if it is there, and leaves its result on top. */
static bool try_folder(lua_State *L, const char *folder, const char *stem) {
    for (int form = stem[0] ? 0 : 1; form < 2; form++) {
        const char *path = lua_pushfstring(L, "%s%s%s", folder, stem,
                                           !form     ? ".lua"
                                           : stem[0] ? "/init.lua"
                                                     : "init.lua");
        wbm_error error;
        wbm_lua_raise_if(L, "require", wbm_lua_check_access(L, path, &error), &error);
        if (wbm_lua_file_exists(L, path)) {
            wbm_lua_run_module(L, lua_tostring(L, NAME), path);
            return true;
        }
        if (!form && !strstr(lua_tostring(L, TRIED), lua_pushfstring(L, " \"%s\"", path))) {
            lua_pushfstring(L, "%s%s \"%s\"", lua_tostring(L, TRIED), lua_rawlen(L, TRIED) ? " or" : "", path);
            lua_replace(L, TRIED);
        }
    }
    return false;
}

/* "base.kerbs" is kerbs.lua of the mod "base", and "base" is its init.lua. */
static bool try_mod(lua_State *L, const wbm_script *script, const char *stem) {
    const size_t length = strcspn(stem, "/");
    const wbm_mod *mod = wbm_mod_named(script, lua_pushlstring(L, stem, length));
    if (mod && !mod->begun) {
        wbm_lua_error(L, "require: mod \"%s\" has not run yet: list it under `depends` in mod.lua", mod->name);
    }
    return mod && try_folder(L, mod->folder, stem + length + (stem[length] == '/'));
}

typedef struct neighbours {
    wbm_guess guess;
    char best[256];
} neighbours;

static wbm_status offer_neighbour(void *user, const char *file, wbm_error *error) {
    (void)error;
    neighbours *near = user;
    char stem[sizeof near->best] = "";
    const size_t length = strlen(file);
    if (length <= 4 || length >= sizeof stem || strcmp(file + length - 4, ".lua") != 0) return WBM_OK;
    memcpy(stem, file, length - 4);
    wbm_guess_offer(&near->guess, stem);
    if (near->guess.best == stem) near->guess.best = memcpy(near->best, stem, sizeof stem);
    return WBM_OK;
}

_Noreturn static void fail_missing(lua_State *L, const char *name, const char *folder) {
    neighbours near = {.guess = {.word = name}};
    wbm_context_visit_folder(wbm_lua_context(L), folder[0] ? folder : ".", offer_neighbour, &near, NULL);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    wbm_lua_offer_keys(L, -1, &near.guess);
    wbm_lua_error(L, "require: module \"%.128s\" not found at%s%s", name, lua_tostring(L, TRIED),
                  wbm_lua_push_suggestion(L, near.guess.best));
}

/* Whether Lua's own `require` would find it, on package.path or package.cpath. */
static bool is_installed(lua_State *L) {
    if (lua_isnil(L, lua_upvalueindex(1)) || lua_getglobal(L, "package") != LUA_TTABLE) return false;
    if (lua_getfield(L, -1, "searchers") != LUA_TTABLE) return false;
    for (int i = 1; lua_rawgeti(L, -1, i) != LUA_TNIL; i++, lua_pop(L, 1)) {
        lua_pushvalue(L, NAME);
        lua_call(L, 1, 1);
        if (lua_isfunction(L, -1)) return true;
    }
    return false;
}

int wbm_lua_require(lua_State *L) {
    const wbm_script *script = wbm_lua_module_of(L)->script;
    const char *name = NULL;
    wbm_lua_check(L, NAME, "require", "name", wbm_lua_read_string, (void *)&name);
    if (wbm_lua_push_preloaded(L, name)) return 1;
    luaL_checkstack(L, 3 * LUA_MINSTACK, NULL);
    lua_settop(L, NAME);
    lua_pushliteral(L, "");

    const char *stem = strchr(name, '/') ? name : luaL_gsub(L, name, ".", "/"), *beside = wbm_lua_push_path(L, "");
    const wbm_mod *mod = wbm_mod_of_file(script, wbm_lua_find_caller(L).file);
    if (!stem[0]) wbm_lua_error(L, "require: the name is empty");
    if (try_folder(L, beside, stem) || (mod && try_folder(L, mod->folder, stem)) ||
        (!script->has_no_scene && try_folder(L, wbm_lua_push_folder(L, script->path), stem)) ||
        try_mod(L, script, stem)) {
        return 1;
    }
    if (!is_installed(L)) fail_missing(L, name, beside);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushvalue(L, NAME);
    lua_call(L, 1, 2);
    return 2;
}
