/* A world's clock. `world` and `play` are indices of the stack. */
#pragma once

#include "play/play.h"

/* Adds seconds to the clock, and gives how many steps fall due. */
lua_Integer wbm_lua_accumulate(wbm_lua_play *play, double seconds);
/* A sixtieth of a second: a step, or while the game is paused or held, only its keys and clicks. */
void wbm_lua_tick(lua_State *L, int world, int play, bool is_held);
