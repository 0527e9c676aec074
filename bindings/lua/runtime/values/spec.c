#include "runtime/values/spec.h"

#include "runtime/errors/raise.h"
#include "runtime/module.h"
#include "runtime/reader/reader.h"

#include <lauxlib.h>

static void copy_within(lua_State *L, int depth) {
    if (!lua_istable(L, -1)) return;
    if (depth > WBM_LUA_MAX_PATH_STEPS) {
        wbm_lua_error(L, "tables lie within each other past the limit of %d", WBM_LUA_MAX_PATH_STEPS);
    }
    luaL_checkstack(L, 8, NULL);
    int listed = 0;
    for (; lua_rawgeti(L, -1, listed + 1) != LUA_TNIL; lua_pop(L, 1)) listed++;
    lua_pop(L, 1);
    lua_createtable(L, listed, 0);
    for (lua_pushnil(L); lua_next(L, -3);) {
        copy_within(L, depth + 1);
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, -4);
    }
    lua_replace(L, -2);
}

void wbm_lua_deep_copy(lua_State *L) { copy_within(L, 0); }

void wbm_lua_push_spec(lua_State *L, int table) {
    table = lua_absindex(L, table);
    if (!lua_istable(L, table)) {
        lua_newtable(L);
        return;
    }
    luaL_checkstack(L, 8, NULL);
    lua_pushvalue(L, table);
    wbm_lua_deep_copy(L);
    wbm_lua_look_up(L, WBM_LUA_ORIGINS, table);
    wbm_lua_deep_copy(L);
    wbm_lua_store(L, WBM_LUA_ORIGINS, -2);
}

/* Pops a value, and sets it in `table` for the key at `key`. */
static void set_for(lua_State *L, int table, int key) {
    lua_pushvalue(L, key);
    lua_insert(L, -2);
    lua_rawset(L, table);
}

void wbm_lua_push_changed_spec(lua_State *L, int spec, int changes) {
    spec = lua_absindex(L, spec);
    changes = changes ? lua_absindex(L, changes) : 0;
    if (changes && !lua_istable(L, changes)) {
        wbm_lua_error(L, "the changes must be one table, got %s", wbm_lua_push_description(L, changes));
    }
    luaL_checkstack(L, 12, NULL);
    const int changed = lua_gettop(L) + 1, origins = changed + 1, old_origins = changed + 2, key = changed + 3;
    lua_newtable(L);
    lua_newtable(L);
    const bool has_files = wbm_lua_look_up(L, WBM_LUA_ORIGINS, spec) != LUA_TNIL;
    for (lua_pushnil(L); lua_next(L, spec); lua_settop(L, key)) {
        set_for(L, changed, key);
        lua_pushvalue(L, key);
        if (!has_files || lua_rawget(L, old_origins) == LUA_TNIL) lua_pushboolean(L, true);
        set_for(L, origins, key);
    }
    for (lua_pushnil(L); changes && lua_next(L, changes);) {
        set_for(L, changed, key);
        lua_pushnil(L);
        set_for(L, origins, key);
    }
    lua_settop(L, origins);
    lua_pushboolean(L, true);
    lua_rawseti(L, origins, WBM_LUA_IS_CHANGED_SPEC);
    wbm_lua_store(L, WBM_LUA_ORIGINS, changed);
}
