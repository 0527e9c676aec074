/* wbm_vec3 as a Lua value. */
#pragma once

#include "runtime/values/type.h"
#include "wayberm/base.h"

extern const wbm_lua_type wbm_lua_vec3_type;

void wbm_lua_push_vec3(lua_State *L, wbm_vec3 value);
const wbm_vec3 *wbm_lua_test_vec3(lua_State *L, int index);
