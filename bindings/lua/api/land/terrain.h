/* The terrain as a Lua value. */
#pragma once

#include <lua.h>

/* Pushes that of a world, or nil. */
void wbm_lua_push_terrain(lua_State *L, int world);
