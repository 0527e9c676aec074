/* `require` for scenes and mods. */
#pragma once

#include <lua.h>

/* Runs a file once, and pushes what it returned then. */
void wbm_lua_run_module(lua_State *L, const char *name, const char *path);
/* `require`, whose upvalue is Lua's own or nil. */
int wbm_lua_require(lua_State *L);
