/* Where Lua code runs that a hook on the main thread would miss: in coroutines, in the handlers of an error that the
 * hook itself raised, and in finalizers. */
#include "sandbox/sandbox.h"

#include <lualib.h>

/* Lua 5.4.4 does not count its C stack across a close, and would overflow it. */
#define MAX_NESTED_CLOSES 8

static bool has_failed(lua_State *coroutine) { return lua_status(coroutine) > LUA_YIELD; }

static bool is_active(lua_State *coroutine) {
    lua_Debug frame;
    return lua_status(coroutine) == LUA_OK && lua_getstack(coroutine, 0, &frame);
}

int wbm_lua_resume(lua_State *L, lua_State *coroutine, int arguments, int *results) {
    wbm_script *script = wbm_lua_module_of(L)->script;
    const bool has_ended = lua_status(coroutine) == LUA_OK && lua_gettop(coroutine) == arguments;
    if (!script || has_ended || has_failed(coroutine) || is_active(coroutine)) {
        return lua_resume(coroutine, L, arguments, results);
    }
    lua_State *before = wbm_watchdog_switch(script, coroutine, 0);
    const int status = lua_resume(coroutine, L, arguments, results);
    wbm_watchdog_switch(script, before, 0);
    if (status > LUA_YIELD) wbm_report_note_coroutine(script, coroutine, L);
    return status;
}

int wbm_lua_close_thread(lua_State *L, lua_State *coroutine) {
    wbm_script *script = wbm_lua_module_of(L)->script;
    /* One that the hook ended has hooks turned off for good, so nothing could stop its __close handlers. */
    if (script && has_failed(coroutine) && wbm_budget_is_armed(coroutine)) return lua_status(coroutine);
    if (script && script->nested_closes == MAX_NESTED_CLOSES) {
        wbm_lua_error(L, "coroutines close each other past the limit of %d at once", MAX_NESTED_CLOSES);
    }
    lua_State *before = script ? wbm_watchdog_switch(script, coroutine, 0) : NULL;
    if (script) script->nested_closes++;
#if LUA_VERSION_RELEASE_NUM >= 50406
    const int status = lua_closethread(coroutine, L);
#else
    const int status = lua_resetthread(coroutine);
#endif
    if (script) script->nested_closes--;
    if (script) wbm_watchdog_switch(script, before, 0);
    return status;
}

/* Hands over the top `arguments` values. Gives how many came back, or -1 with an error on top. */
static int resume_with(lua_State *L, lua_State *coroutine, int arguments) {
    int results = 0;
    if (!lua_checkstack(coroutine, arguments + 1)) wbm_lua_error(L, "too many arguments to resume");
    lua_xmove(L, coroutine, arguments);
    if (wbm_lua_resume(L, coroutine, arguments, &results) > LUA_YIELD) {
        lua_xmove(coroutine, L, 1);
        return -1;
    }
    if (!lua_checkstack(L, results + LUA_MINSTACK)) {
        lua_pop(coroutine, results);
        wbm_lua_error(L, "too many results to resume");
    }
    lua_xmove(coroutine, L, results);
    return results;
}

static int resume(lua_State *L) {
    luaL_argexpected(L, lua_isthread(L, 1), 1, "coroutine");
    const int results = resume_with(L, lua_tothread(L, 1), lua_gettop(L) - 1);
    lua_pushboolean(L, results >= 0);
    lua_replace(L, 1);
    return lua_gettop(L);
}

static int call_wrapper(lua_State *L) {
    lua_State *coroutine = lua_tothread(L, lua_upvalueindex(1));
    const int results = resume_with(L, coroutine, lua_gettop(L));
    if (results >= 0) return results;
    wbm_lua_check_budget(L);
    if (has_failed(coroutine) && wbm_lua_close_thread(L, coroutine) != LUA_OK && !has_failed(coroutine)) {
        lua_xmove(coroutine, L, 1);
    }
    return lua_error(L);
}

static int wrap(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    lua_State *coroutine = lua_newthread(L);
    lua_pushvalue(L, 1);
    lua_xmove(L, coroutine, 1);
    lua_pushcclosure(L, call_wrapper, 1);
    return 1;
}

static int close_coroutine(lua_State *L) {
    lua_State *coroutine = lua_tothread(L, 1);
    if (!coroutine || is_active(coroutine)) return wbm_lua_call_wrapped(L);
    const bool is_clean = wbm_lua_close_thread(L, coroutine) == LUA_OK;
    lua_pushboolean(L, is_clean);
    if (is_clean) return 1;
    if (has_failed(coroutine)) {
        lua_pushliteral(L, "the script was stopped");
    } else {
        lua_xmove(coroutine, L, 1);
    }
    return 2;
}

static int handle_unless_stopping(lua_State *L) {
    if (wbm_script_is_stopping(wbm_lua_module_of(L)->script)) return 1;
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_call(L, lua_gettop(L) - 1, 1);
    return 1;
}

static int call_with_handler(lua_State *L) {
    luaL_checktype(L, 2, LUA_TFUNCTION);
    lua_pushvalue(L, 2);
    lua_pushcclosure(L, handle_unless_stopping, 1);
    lua_replace(L, 2);
    return wbm_lua_call_wrapped(L);
}

void wbm_lua_track_coroutines(lua_State *L) {
    wbm_lua_wrap(L, LUA_COLIBNAME,
                 (const luaL_Reg[]){{"resume", resume}, {"wrap", wrap}, {"close", close_coroutine}, {0}});
    wbm_lua_wrap(L, LUA_GNAME, (const luaL_Reg[]){{"xpcall", call_with_handler}, {0}});
}

static int call_finalizer(lua_State *L) {
    luaL_callmeta(L, 1, "__gc");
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
