#include "api/import/policy.h"

#include "runtime/context.h"

#include <lauxlib.h>

void wbm_lua_push_from_module(lua_State *L, const char *module, const char *name) {
    lua_getglobal(L, "require");
    lua_pushstring(L, module);
    lua_call(L, 1, 1);
    lua_getfield(L, -1, name);
    lua_remove(L, -2);
}

void wbm_lua_push_policy(lua_State *L, int keys, const char *module, const char *name) {
    if (lua_getfield(L, keys, name) == LUA_TFUNCTION) return;
    lua_pop(L, 1);
    wbm_lua_push_from_module(L, module, name);
}

void wbm_lua_set_slot(lua_State *L, const char *key, int slot) {
    lua_pushvalue(L, slot);
    lua_setfield(L, -2, key);
}

/* Its upvalue is the file's name. */
static int warn(lua_State *L) {
    const char *text = lua_pushfstring(L, "\"%s\": %s", lua_tostring(L, lua_upvalueindex(1)), luaL_checkstring(L, 1));
    wbm_context_log(wbm_lua_context(L), WBM_LOG_WARNING, text);
    return 0;
}

void wbm_lua_set_warn(lua_State *L, int keys) {
    lua_getfield(L, keys, "file");
    lua_pushcclosure(L, warn, 1);
    lua_setfield(L, -2, "warn");
}
