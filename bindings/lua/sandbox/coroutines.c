/* Where Lua code runs that a hook on the main thread would miss: in coroutines, and in the handlers of an error that
 * the hook itself raised. */
#include "runtime/budget/budget.h"
#include "runtime/budget/resume.h"
#include "runtime/errors/caller.h"
#include "runtime/module.h"
#include "runtime/script.h"
#include "sandbox/wrappers.h"

#include <lualib.h>
#include <string.h>

/* Hands over the top `arguments` values. Gives how many came back, or -1 with an error on top. */
static int resume_with(lua_State *L, lua_State *coroutine, int arguments) {
    int results = 0;
    if (!lua_checkstack(coroutine, arguments + 1)) {
        lua_pushliteral(L, "too many arguments to resume");
        return -1;
    }
    lua_xmove(L, coroutine, arguments);
    if (wbm_lua_resume(L, coroutine, arguments, &results) > LUA_YIELD) {
        lua_xmove(coroutine, L, 1);
        return -1;
    }
    if (!lua_checkstack(L, results + LUA_MINSTACK)) {
        lua_pop(coroutine, results);
        lua_pushliteral(L, "too many results to resume");
        return -1;
    }
    lua_xmove(coroutine, L, results);
    return results;
}

static int resume(lua_State *L) {
    if (!lua_isthread(L, 1)) return wbm_lua_call_wrapped(L);
    const int results = resume_with(L, lua_tothread(L, 1), lua_gettop(L) - 1);
    lua_pushboolean(L, results >= 0);
    const int count = results >= 0 ? results + 1 : 2;
    lua_insert(L, -count);
    return count;
}

static int call_wrapper(lua_State *L) {
    lua_State *coroutine = lua_tothread(L, lua_upvalueindex(1));
    const int results = resume_with(L, coroutine, lua_gettop(L));
    if (results >= 0) return results;
    wbm_lua_check_budget(L);
    int status = lua_status(coroutine);
    if (wbm_lua_has_failed(coroutine)) {
        /* A __close handler may put another error in the place of the first. */
        status = wbm_lua_close_thread(L, coroutine);
        if (status != LUA_OK && !wbm_lua_has_failed(coroutine)) lua_xmove(coroutine, L, 1);
    }
    if (status != LUA_ERRMEM && lua_type(L, -1) == LUA_TSTRING) {
        luaL_where(L, 1);
        lua_insert(L, -2);
        lua_concat(L, 2);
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
    if (!coroutine || wbm_lua_is_active(coroutine)) return wbm_lua_call_wrapped(L);
    const bool is_clean = wbm_lua_close_thread(L, coroutine) == LUA_OK;
    lua_pushboolean(L, is_clean);
    if (is_clean) return 1;
    if (wbm_lua_has_failed(coroutine)) {
        lua_pushliteral(L, "the script was stopped");
    } else {
        lua_xmove(coroutine, L, 1);
    }
    return 2;
}

static int is_stopping(lua_State *L) {
    lua_pushboolean(L, wbm_script_is_stopping(wbm_lua_module_of(L)->script));
    return 1;
}

/* Gives the function that guards a message handler. The guard is Lua, as its tail call leaves each level of the stack
 * where the handler expects it. No call to C is a tail call, but debug.traceback always ends and needs no guard. */
static const char guard_source[] = "local is_stopping, traceback = ...\n"
                                   "return function(handler)\n"
                                   "  return handler == traceback and handler or function(message)\n"
                                   "    if is_stopping() then return message end\n"
                                   "    return handler(message)\n"
                                   "  end\n"
                                   "end";

static void prepare_guard(lua_State *L) {
    if (luaL_loadbuffer(L, guard_source, strlen(guard_source), WBM_LUA_SHIPPED "xpcall") != LUA_OK) lua_error(L);
    lua_pushcfunction(L, is_stopping);
    lua_getglobal(L, LUA_DBLIBNAME);
    lua_getfield(L, -1, "traceback");
    lua_remove(L, -2);
    lua_call(L, 2, 1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, guard_source);
}

static int call_with_handler(lua_State *L) {
    luaL_checktype(L, 2, LUA_TFUNCTION);
    lua_rawgetp(L, LUA_REGISTRYINDEX, guard_source);
    lua_pushvalue(L, 2);
    lua_call(L, 1, 1);
    lua_replace(L, 2);
    return wbm_lua_call_wrapped(L);
}

void wbm_lua_track_coroutines(lua_State *L) {
    prepare_guard(L);
    wbm_lua_wrap(L, LUA_COLIBNAME,
                 (const luaL_Reg[]){{"resume", resume}, {"wrap", wrap}, {"close", close_coroutine}, {0}});
    wbm_lua_wrap(L, LUA_GNAME, (const luaL_Reg[]){{"xpcall", call_with_handler}, {0}});
}
