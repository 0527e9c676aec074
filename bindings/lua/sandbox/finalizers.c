/* Finalizers that the budgets can stop.
 *
 * Lua turns hooks off while a __gc runs. So a script's table is never marked for finalization. It gets a proxy, held in
 * an ephemeron table under it, which becomes garbage in the same cycle. The proxy's own __gc is C, and calls the
 * script's in a new coroutine, whose hooks are on. */
#include "runtime/budget/watchdog.h"
#include "runtime/module.h"
#include "runtime/script.h"
#include "runtime/values/metatable.h"
#include "runtime/values/type.h"
#include "sandbox/wrappers.h"

/* As in Lua, its error is only a warning. */
static int call_finalizer(lua_State *L) {
    if (luaL_getmetafield(L, 1, "__gc") == LUA_TNIL) return 0;
    lua_pushvalue(L, 1);
    if (lua_pcall(L, 1, 0, 0) == LUA_OK) return 0;
    const char *message = lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "error object is not a string";
    lua_warning(L, lua_pushfstring(L, "error in __gc (%s)", message), false);
    return 0;
}

/* Lua turns hooks off for a finalizer, but not for a coroutine that it starts. The collector may come here while the
 * host is in no call, so this counts as one. */
static int collect_proxy(lua_State *L) {
    wbm_script *script = wbm_lua_module_of(L)->script;
    if (!script || script->closing || wbm_script_is_stopping(script)) return 0;
    lua_getiuservalue(L, 1, 1);
    lua_pushnil(L);
    wbm_lua_store(L, WBM_LUA_FINALIZERS, 2);
    lua_State *coroutine = lua_newthread(L);
    lua_pushcfunction(coroutine, call_finalizer);
    lua_pushvalue(L, 2);
    lua_xmove(L, coroutine, 1);
    int results = 0;
    lua_State *before = wbm_watchdog_switch(script, coroutine, 1);
    lua_resume(coroutine, L, 1, &results);
    wbm_watchdog_switch(script, before, -1);
    return 0;
}

static const wbm_lua_type proxy_type = {"finalizer"};

/* A table with __gc gets a proxy that dies with it, and is itself hidden from Lua's list of what to finalize. */
static int set_metatable(lua_State *L) {
    enum { TABLE = 1, METATABLE, GC_KEY, FINALIZER };
    if (!lua_istable(L, TABLE) || !lua_istable(L, METATABLE)) return wbm_lua_call_wrapped(L);
    lua_settop(L, METATABLE);
    lua_pushliteral(L, "__gc");
    lua_pushvalue(L, GC_KEY);
    if (lua_rawget(L, METATABLE) == LUA_TNIL || luaL_getmetafield(L, TABLE, "__metatable") != LUA_TNIL) {
        return wbm_lua_call_wrapped(L);
    }
    if (!wbm_lua_is_in(L, WBM_LUA_FINALIZERS, TABLE)) {
        wbm_lua_new(L, &proxy_type, 0, 1);
        lua_pushvalue(L, TABLE);
        lua_setiuservalue(L, -2, 1);
        wbm_lua_store(L, WBM_LUA_FINALIZERS, TABLE);
    }
    lua_pushvalue(L, GC_KEY);
    lua_pushnil(L);
    lua_rawset(L, METATABLE);
    lua_pushvalue(L, METATABLE);
    lua_setmetatable(L, TABLE);
    lua_rawset(L, METATABLE);
    lua_settop(L, TABLE);
    return 1;
}

void wbm_lua_guard_finalizers(lua_State *L) {
    wbm_lua_add_methods(L, &proxy_type, (const luaL_Reg[]){{"__gc", collect_proxy}, {0}});
    wbm_lua_wrap(L, LUA_GNAME, (const luaL_Reg[]){{"setmetatable", set_metatable}, {0}});
}
