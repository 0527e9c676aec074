/* wb.define, wb.override and wb.get. */
#include "api/openers.h"
#include "runtime/context.h"
#include "runtime/errors/caller.h"
#include "runtime/errors/raise.h"
#include "runtime/module.h"
#include "runtime/reader/reader.h"
#include "runtime/reader/scalars.h"
#include "runtime/script.h"
#include "runtime/values/dependents.h"
#include "runtime/values/names.h"
#include "runtime/values/type.h"

#include <lauxlib.h>
#include <string.h>

/* Pushes and gives who is calling: `mod "base" (base/init.lua:3)`. */
static const char *push_author(lua_State *L) {
    if (wbm_lua_is_called_by_library(L)) return lua_pushliteral(L, "the stock library");
    const wbm_script_line caller = wbm_lua_find_caller(L);
    const wbm_mod *mod = wbm_mod_of_file(wbm_lua_module_of(L)->script, caller.file);
    if (mod) return lua_pushfstring(L, "mod \"%s\" (%s:%d)", mod->name, caller.file, caller.line);
    return lua_pushfstring(L, "the scene (%s:%d)", caller.file, caller.line);
}

enum { NAME = 1, VALUE };

static const char *open_call(wbm_lua_reader *reader, lua_State *L, const char *what) {
    const char *checked = NULL;
    lua_settop(L, VALUE);
    wbm_lua_reader_open(reader, L, what);
    wbm_lua_read_argument(reader, NAME, "name", wbm_lua_read_string, (void *)&checked);
    return lua_tostring(L, NAME);
}

/* Marks the entry as one for a preview, if the scene is calling, or the mod that the scene lies in. */
static void note_if_scene(lua_State *L, int entry) {
    const wbm_script *script = wbm_lua_module_of(L)->script;
    if (!script || wbm_lua_is_called_by_library(L)) return;
    const wbm_mod *home = wbm_mod_of_file(script, script->path);
    if (!script->scene_begun && (!home || home != wbm_mod_of_file(script, wbm_lua_find_caller(L).file))) return;
    lua_pushboolean(L, true);
    lua_rawseti(L, entry, WBM_NAME_IN_SCENE);
}

static int define(lua_State *L) {
    wbm_lua_reader reader;
    const char *name = open_call(&reader, L, "define"), *colon = strchr(name, ':');
    if (!colon || colon == name || !colon[1]) {
        wbm_lua_fail(&reader, "name: must have the form \"mod:thing\", got %s", wbm_lua_push_description(L, NAME));
    }
    reader.name = name;
    lua_pushvalue(L, VALUE);
    if (!lua_isfunction(L, VALUE)) wbm_lua_check_nameable(&reader, "the value must be");
    if (wbm_lua_is_stock_name(name) && !wbm_lua_is_called_by_library(L)) wbm_lua_load_stock(L);
    const char *author = push_author(L);
    if (wbm_lua_look_up(L, WBM_LUA_NAMES, NAME) != LUA_TNIL) {
        lua_rawgeti(L, -1, WBM_NAME_DEFINED_BY);
        wbm_lua_fail(&reader, "is defined twice: by %s and by %s; wb.override replaces a name", lua_tostring(L, -1),
                     author);
    }
    lua_createtable(L, WBM_NAME_DEFINED_BY, 0);
    const int entry = lua_gettop(L);
    lua_pushstring(L, author);
    lua_rawseti(L, entry, WBM_NAME_DEFINED_BY);
    lua_pushvalue(L, VALUE);
    wbm_lua_set_named_value(L, entry);
    note_if_scene(L, entry);
    wbm_lua_store(L, WBM_LUA_NAMES, NAME);
    lua_settop(L, VALUE);
    return lua_isfunction(L, VALUE) ? 0 : 1;
}

static void note_override(lua_State *L, int entry, const char *name) {
    const char *author = push_author(L);
    if (lua_rawgeti(L, entry, WBM_NAME_OVERRIDDEN_BY) != LUA_TNIL && !lua_rawequal(L, -1, -2)) {
        lua_pushfstring(L, "\"%s\" is overridden by %s and then by %s, which wins", name, lua_tostring(L, -1), author);
        /* The list is also a set, so that a game which switches to and fro warns only once. */
        if (!wbm_lua_is_in(L, WBM_LUA_WARNINGS, -1)) {
            if (!wbm_lua_module_of(L)->script)
                wbm_context_log(wbm_lua_context(L), WBM_LOG_WARNING, lua_tostring(L, -1));
            lua_pushboolean(L, true);
            wbm_lua_store(L, WBM_LUA_WARNINGS, -2);
            wbm_lua_push_table(L, WBM_LUA_WARNINGS);
            lua_pushvalue(L, -2);
            wbm_lua_append(L, -2);
        }
    }
    lua_pushstring(L, author);
    lua_rawseti(L, entry, WBM_NAME_OVERRIDDEN_BY);
}

/* Gives the name the value at `value`. After a failure, its message is on top. */
static bool rebind(lua_State *L, int entry, int value) {
    lua_pushvalue(L, value);
    wbm_lua_set_named_value(L, entry);
    lua_pushcfunction(L, wbm_lua_rebuild_dependents);
    lua_pushvalue(L, NAME);
    return lua_pcall(L, 1, 0, 0) == LUA_OK;
}

static int override(lua_State *L) {
    wbm_lua_reader reader;
    const char *name = open_call(&reader, L, "override");
    lua_pushvalue(L, NAME);
    wbm_lua_push_named(&reader);
    const int old = lua_gettop(L);
    reader.name = name;
    lua_pushvalue(L, VALUE);
    if (lua_isfunction(L, VALUE)) lua_call(L, 0, 1);
    const int value = lua_gettop(L);
    wbm_lua_check_nameable(&reader, "the value must be");
    if (wbm_lua_type_of(L, value) != wbm_lua_type_of(L, old)) {
        wbm_lua_fail(&reader, "the value must be a %s, as the one that it replaces, got %s",
                     wbm_lua_type_of(L, old)->name, wbm_lua_push_description(L, value));
    }
    if (wbm_lua_depends_on(L, value, NAME)) {
        wbm_lua_fail(&reader,
                     "the value is made from \"%s\" itself, which is a cycle; wb.get(\"%s\") gives the old value", name,
                     name);
    }
    wbm_lua_look_up(L, WBM_LUA_NAMES, NAME);
    const int entry = lua_gettop(L);
    if (!rebind(L, entry, value)) {
        rebind(L, entry, old);
        lua_settop(L, entry + 1);
        lua_pushfstring(L, "; so \"%s\" keeps its old value", name);
        if (lua_isstring(L, -2)) lua_concat(L, 2);
        return lua_error(L);
    }
    note_if_scene(L, entry);
    note_override(L, entry, name);
    lua_settop(L, value);
    return 1;
}

static int get(lua_State *L) {
    wbm_lua_reader reader;
    open_call(&reader, L, "get");
    lua_pushvalue(L, NAME);
    wbm_lua_push_named(&reader);
    /* The name kept it alive, so the script may have it again. */
    lua_pushnil(L);
    wbm_lua_store(L, WBM_LUA_RELEASED, -2);
    return 1;
}

void wbm_lua_open_define(lua_State *L) {
    luaL_setfuncs(L, (const luaL_Reg[]){{"define", define}, {"override", override}, {"get", get}, {0}}, 0);
}
