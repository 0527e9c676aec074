/* The Lua libraries that are compiled in: scripts/wayberm/. */
#pragma once

#include <lua.h>
#include <stdbool.h>

/* Puts them, and `open` as "wayberm", where `require` looks first. */
void wbm_lua_preload(lua_State *L, lua_CFunction open);
/* Pushes a module that is loaded or preloaded; or nothing, and gives false. */
bool wbm_lua_push_preloaded(lua_State *L, const char *name);
