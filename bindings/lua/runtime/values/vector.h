/* wbm_vec3 as a Lua value. */
#pragma once

#include "runtime/values/type.h"
#include "wayberm/lua.h"

extern const wbm_lua_type wbm_lua_vec3_type;

void wbm_lua_push_vec3(lua_State *L, wbm_vec3 value);
