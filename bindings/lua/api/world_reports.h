/* Problems, as the items of a listing. */
#pragma once

#include "wayberm/world.h"

#include <lua.h>

int wbm_lua_push_problem(lua_State *L);
void wbm_lua_list_problem(void *listing, const wbm_problem *problem);
