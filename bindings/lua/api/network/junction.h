/* Junctions as Lua values. */
#pragma once

#include "wayberm/world.h"

#include <lua.h>

/* Pushes a junction's table, or nil. */
void wbm_lua_push_junction(lua_State *L, int world, wbm_junction junction);
