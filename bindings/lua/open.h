/* Setting the module up in a Lua state. */
#pragma once

#include "runtime/module.h"

/* Sets the module up in a state, for `require` to find. May raise. */
wbm_lua_module *wbm_lua_install(lua_State *L, wbm_context *context, wbm_script *script);

/* Opens the module if that has not been done, and then returns the shipped library of that name. */
int wbm_lua_open_library(lua_State *L, const char *name);
