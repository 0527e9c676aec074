/* The line of a script from which a binding was called. */
#pragma once

#include "wayberm/lua.h"

#include <lua.h>

/* The chunk names of shipped libraries start so, and those of files with "@". */
#define WBM_LUA_SHIPPED "=wayberm/"

/* How far a walk of the stack goes. Lua finds each frame from the top, so a whole walk can take minutes. */
#define WBM_LUA_MAX_FRAMES 1000

/* The nearest line on the stack that lies in a script's file. It allocates nothing, and the name is the frame's. */
wbm_script_line wbm_lua_find_caller(lua_State *L);
/* The same line, with a name that lives as long as the state. */
wbm_script_line wbm_lua_caller(lua_State *L);
/* Whether the function that called the binding is in a shipped library. */
bool wbm_lua_is_called_by_library(lua_State *L);
