/* Where Lua code runs that a hook on the main thread would miss: in coroutines, and in the handlers of an error that
 * the hook itself raised. */
#include "runtime/budget/budget.h"
#include "runtime/budget/resume.h"
#include "runtime/errors/raise.h"
#include "runtime/module.h"
#include "runtime/script.h"
#include "sandbox/wrappers.h"

#include <lualib.h>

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
    if (wbm_lua_has_failed(coroutine) && wbm_lua_close_thread(L, coroutine) != LUA_OK &&
        !wbm_lua_has_failed(coroutine)) {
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
