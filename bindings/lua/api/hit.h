/* The table that a probe or a ray gives. */
#pragma once

#include "wayberm/query.h"

#include <lua.h>

/* Pushes what world:probe gives for a hit, with room for more keys. Opening the queries prepares for it. */
void wbm_lua_push_hit(lua_State *L, int world, const wbm_hit *hit, int more_keys);
void wbm_lua_prepare_hits(lua_State *L);
/* Pushes the numbers that world:ground gives, or nil, and counts them. */
int wbm_lua_push_ground(lua_State *L, const wbm_hit *hit);
