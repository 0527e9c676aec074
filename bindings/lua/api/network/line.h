/* What routes and lanes share: both are lines that a script can travel along. */
#pragma once

#include "wayberm/route.h"

#include <lua.h>

/* The bodies of `length`, `:at`, `:point` and `:nearest`. Argument 1 keeps its world in user value 1. */
int wbm_lua_line_length(lua_State *L, const wbm_route *route);
int wbm_lua_line_at(lua_State *L, const wbm_route *route, const char *what);
int wbm_lua_line_point(lua_State *L, const wbm_route *route, const char *what);
int wbm_lua_line_nearest(lua_State *L, const wbm_route *route, const char *what);

/* Nil for none. */
void wbm_lua_push_turn(lua_State *L, wbm_turn turn);
