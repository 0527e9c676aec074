/* A hook belongs to one coroutine, so the watchdog is told of each switch between them. */
#include "runtime/budget/resume.h"

#include "runtime/budget/budget.h"
#include "runtime/budget/watchdog.h"
#include "runtime/errors/raise.h"
#include "runtime/errors/report.h"
#include "runtime/module.h"
#include "runtime/script.h"

/* Lua 5.4.4 does not count its C stack across a close, and would overflow it. */
#define MAX_NESTED_CLOSES 8

bool wbm_lua_is_active(lua_State *coroutine) {
    lua_Debug frame;
    return lua_status(coroutine) == LUA_OK && lua_getstack(coroutine, 0, &frame);
}

int wbm_lua_resume(lua_State *L, lua_State *coroutine, int arguments, int *results) {
    wbm_script *script = wbm_lua_module_of(L)->script;
    const bool has_ended = lua_status(coroutine) == LUA_OK && lua_gettop(coroutine) == arguments;
    if (!script || has_ended || wbm_lua_has_failed(coroutine) || wbm_lua_is_active(coroutine)) {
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
    if (script && wbm_lua_has_failed(coroutine) && wbm_budget_is_armed(coroutine)) return lua_status(coroutine);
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
