/* Lua's own libraries, as a script has them. */
#pragma once

#include "wayberm/lua.h"

#include <lua.h>

/* Opens Lua's libraries: all of them, or what the sandbox allows. */
void wbm_lua_open_libraries(lua_State *L, wbm_script *script);
