#include "sandbox/wrappers.h"

void wbm_lua_wrap(lua_State *L, const char *library, const luaL_Reg *wrappers) {
    lua_getglobal(L, library);
    for (; wrappers->name; wrappers++) {
        lua_getfield(L, -1, wrappers->name);
        lua_pushcclosure(L, wrappers->func, 1);
        lua_setfield(L, -2, wrappers->name);
    }
    lua_pop(L, 1);
}
