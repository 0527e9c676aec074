/* Finding a script's mods, and running them. */
#pragma once

#include <lua.h>

void wbm_lua_run_mods(lua_State *L);
