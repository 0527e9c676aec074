/* A world's clock. `world` and `play` are indices of the stack. */
#pragma once

#include "play/play.h"

/* Adds seconds to the clock, and gives how many steps fall due. */
lua_Integer wbm_lua_accumulate(wbm_lua_play *play, double seconds);
void wbm_lua_run_step(lua_State *L, int world, int play);
