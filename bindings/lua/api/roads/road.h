/* Roads as Lua values. */
#pragma once

#include "api/member.h"

extern const wbm_lua_member_kind wbm_lua_road_kind;

/* The road on top, which may be removed or of another world. */
const wbm_lua_member *wbm_lua_read_any_road(wbm_lua_reader *reader);
/* Fills a wbm_road from a road of the world that is argument 1. */
wbm_lua_read_fn wbm_lua_read_own_road;

/* Adds the road that the table at `table` describes, as world:road does, and pushes it. */
void wbm_lua_add_road(lua_State *L, int world, int table);
