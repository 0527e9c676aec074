#include "runtime/results.h"

#include <lauxlib.h>

void wbm_lua_push_numbers(lua_State *L, const double *values, int count) {
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        lua_pushnumber(L, values[i]);
        lua_rawseti(L, -2, i + 1);
    }
}

void wbm_lua_set_numbers(lua_State *L, const char *key, const double *values, int count) {
    wbm_lua_push_numbers(L, values, count);
    lua_setfield(L, -2, key);
}

void wbm_lua_push_color(lua_State *L, wbm_color color) {
    wbm_lua_push_numbers(L, (const double[]){color.r, color.g, color.b}, 3);
}

void wbm_lua_set_color(lua_State *L, const char *key, wbm_color color) {
    wbm_lua_push_color(L, color);
    lua_setfield(L, -2, key);
}

int wbm_lua_to_string(lua_State *L) {
    luaL_getmetafield(L, 1, "__name");
    const char *type = lua_tostring(L, -1);
    if (lua_getiuservalue(L, 1, 1) == LUA_TTABLE && lua_getfield(L, -1, "name") == LUA_TSTRING)
        lua_pushfstring(L, "%s \"%s\"", type, lua_tostring(L, -1));
    else
        lua_pushfstring(L, "%s: %p", type, lua_topointer(L, 1));
    return 1;
}
