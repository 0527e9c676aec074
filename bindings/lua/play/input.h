/* The events that input causes. */
#pragma once

#include <lua.h>

/* Calls the listeners of "key" and "click". `world` and `play` are indices of the stack. */
void wbm_lua_emit_input(lua_State *L, int world, int play);
