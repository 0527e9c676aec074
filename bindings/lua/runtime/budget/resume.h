/* Running a coroutine so that the budgets reach it. */
#pragma once

#include <lua.h>
#include <stdbool.h>

/* As lua_resume, but so that the budgets reach the coroutine. */
int wbm_lua_resume(lua_State *L, lua_State *coroutine, int arguments, int *results);
/* As lua_closethread, in the same way. */
int wbm_lua_close_thread(lua_State *L, lua_State *coroutine);

static inline bool wbm_lua_has_failed(lua_State *coroutine) { return lua_status(coroutine) > LUA_YIELD; }
/* Whether it is running, or has resumed the one that is. */
bool wbm_lua_is_active(lua_State *coroutine);
