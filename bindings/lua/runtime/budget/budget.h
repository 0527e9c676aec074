/* The budgets of time and memory. */
#pragma once

#include "runtime/script.h"

/* Raises if the script has to stop: for long loops in C. */
void wbm_lua_check_budget(lua_State *L);
/* Cancels a long call of the core once the script has been told to stop. */
wbm_progress wbm_lua_progress(lua_State *L);

/* Tells the collector of memory that a new value holds outside Lua. */
void wbm_lua_add_pressure(lua_State *L, size_t bytes);

/* Time between these two is the engine's, which a script pays for only if it asks again and again. Nothing between may
 * raise. */
void wbm_lua_begin_wait(lua_State *L);
void wbm_lua_end_wait(lua_State *L);

/* For Lua that runs in proportion to a file: lets this call of the host take so many limits of time more. Only the
 * largest of its allowances counts, so a loop gains nothing by them. */
void wbm_lua_allow_time(lua_State *L, double limits);

/* Has the coroutine stop before its next step, if the script still has to. Any thread. */
void wbm_budget_arm(lua_State *L);
bool wbm_budget_is_armed(lua_State *L);
/* Has it collect, and look at the budget of memory, before its next step. */
void wbm_budget_check_memory_soon(const wbm_script *script, lua_State *L);
/* Writes why a script is stopped. */
void wbm_budget_explain(const wbm_budget *budget, wbm_stop_reason stop, char *text, size_t size);
