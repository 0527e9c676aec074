/* Coroutines on a world's clock. */
#pragma once

#include <lua.h>

/* Resumes those that are due. `play` is the stack's index of a wbm_lua_play. */
void wbm_lua_wake_sleepers(lua_State *L, int play);
