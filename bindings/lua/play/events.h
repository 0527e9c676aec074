/* Calling a script's callbacks. `play` is the stack's index of a wbm_lua_play. */
#pragma once

#include "play/play.h"

/* Pushes a box with the value at `index` in it. */
void wbm_lua_push_box(lua_State *L, int index);
/* Pops a box, and calls what is in it, if anything, with the `arguments` values below it, which stay. */
void wbm_lua_call_box(lua_State *L, int play, int arguments);
/* Pops `arguments` values, and calls each listener with them. */
void wbm_lua_emit(lua_State *L, int play, wbm_lua_event event, int arguments);
/* Empties the box whose callback did not return. It never raises or allocates. */
void wbm_lua_drop_failed_callback(lua_State *L, int play);
