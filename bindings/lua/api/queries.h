/* What worlds and roads answer alike. */
#pragma once

#include "wayberm/world.h"

#include <lua.h>

/* The body of world:nearest and of road:nearest, whose argument 2 is the position. */
int wbm_lua_push_nearest(lua_State *L, int world, wbm_road road, const char *what);
