#include "runtime/mods/libraries.h"

#include "runtime/module.h"
#include "shipped_libraries.h"

#include <lauxlib.h>
#include <string.h>

static int load_library(lua_State *L) {
    const lua_Integer index = lua_tointeger(L, lua_upvalueindex(1));
    const char *path = shipped_libraries[index].path, *chunk_name = lua_pushfstring(L, "=%s", path);
    if (strcmp(path, "wayberm/stock.lua") == 0) wbm_lua_module_of(L)->stock_begun = true;
    if (luaL_loadbufferx(L, shipped_libraries[index].bytes, shipped_libraries[index].size, chunk_name, "t") != LUA_OK) {
        return lua_error(L);
    }
    lua_pushvalue(L, 1);
    lua_call(L, 1, 1);
    return 1;
}

void wbm_lua_preload(lua_State *L, lua_CFunction open) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    for (int i = 0; shipped_libraries[i].path; i++) {
        const char *path = shipped_libraries[i].path;
        luaL_gsub(L, lua_pushlstring(L, path, strlen(path) - strlen(".lua")), "/", ".");
        lua_pushinteger(L, i);
        lua_pushcclosure(L, load_library, 1);
        lua_rawset(L, -4);
        lua_pop(L, 1);
    }
    lua_pushcfunction(L, open);
    lua_setfield(L, -2, "wayberm");
    lua_pop(L, 1);
}

bool wbm_lua_push_preloaded(lua_State *L, const char *name) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    const int loaded = lua_gettop(L);
    if (lua_getfield(L, loaded, name) == LUA_TNIL) {
        luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
        if (lua_getfield(L, -1, name) == LUA_TNIL) {
            lua_settop(L, loaded - 1);
            return false;
        }
        lua_pushstring(L, name);
        lua_call(L, 1, 1);
        if (lua_isnil(L, -1)) lua_pushboolean(L, true);
        lua_pushvalue(L, -1);
        lua_setfield(L, loaded, name);
    }
    lua_replace(L, loaded);
    lua_settop(L, loaded);
    return true;
}
