#include "runtime/values/type.h"

#include "runtime/module.h"

/* The key under which a metatable names its type, which no script can forge. */
static const char type_key = 0;

void wbm_lua_tag_metatable(lua_State *L, const wbm_lua_type *type) {
    lua_pushlightuserdata(L, (void *)type);
    lua_rawsetp(L, -2, &type_key);
}

const wbm_lua_type *wbm_lua_type_of(lua_State *L, int index) {
    if (lua_type(L, index) != LUA_TUSERDATA || !lua_getmetatable(L, index)) return NULL;
    lua_rawgetp(L, -1, &type_key);
    const wbm_lua_type *type = lua_touserdata(L, -1);
    lua_pop(L, 2);
    return type;
}

void *wbm_lua_test(lua_State *L, int index, const wbm_lua_type *type) {
    return wbm_lua_type_of(L, index) == type ? lua_touserdata(L, index) : NULL;
}

bool wbm_lua_is_released(lua_State *L, int index) { return wbm_lua_is_in(L, WBM_LUA_RELEASED, index); }
