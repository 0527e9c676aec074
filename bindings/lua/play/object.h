/* Objects as Lua values. */
#pragma once

#include "wayberm/objects.h"

#include <lua.h>

/* Pushes the value of an object, or nil. */
void wbm_lua_push_object(lua_State *L, int play, wbm_object thing);
/* The object that an argument holds, or null for nil and for one that is not among `objects`. */
wbm_object wbm_lua_check_optional_object(lua_State *L, int index, const char *what, const char *name,
                                         const wbm_objects *objects);
