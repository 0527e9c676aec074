/* What routes and lanes share: both are lines that a script can travel along. */
#pragma once

#include "binding.h"
#include "wayberm/route.h"

/* Gives a type `length`, `:at`, `:point` and `:nearest`. Its values keep their world in user value 1. */
void wbm_lua_add_line_methods(lua_State *L, const wbm_lua_type *type);

/* The line of argument 1, if that is a lane. */
const wbm_route *wbm_lua_test_lane_line(lua_State *L);

void wbm_lua_add_lanes(lua_State *L);

/* Nil for none. */
void wbm_lua_push_turn(lua_State *L, wbm_turn turn);
