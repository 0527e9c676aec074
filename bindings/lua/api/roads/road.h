/* Roads as Lua values. */
#pragma once

#include "api/member.h"

extern const wbm_lua_member_kind wbm_lua_road_kind;

/* Fills a wbm_road from a road of the world that is argument 1. */
wbm_lua_read_fn wbm_lua_read_own_road;

/* Adds the road that the table at `table` describes, as world:road does, and pushes it. */
void wbm_lua_add_road(lua_State *L, int world, int table);
