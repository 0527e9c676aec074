/* The core's context and registry, for a binding. Both calls raise once the module has been closed. */
#pragma once

#include "wayberm/context.h"

#include <lua.h>

wbm_context *wbm_lua_context(lua_State *L);
/* Outlives every value of the state, so a finalizer may use it. */
wbm_registry *wbm_lua_registry(lua_State *L);
