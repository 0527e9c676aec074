/* The events that triggers cause. */
#pragma once

#include <lua.h>

/* Calls `enter` and `leave` for the last step. `play` is the stack's index of a wbm_lua_play. */
void wbm_lua_emit_crossings(lua_State *L, int play);
