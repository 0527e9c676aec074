/* Setting the module up in a Lua state. */
#pragma once

#include "runtime/module.h"

/* Sets the module up in a state, for `require` to find. May raise. */
wbm_lua_module *wbm_lua_install(lua_State *L, wbm_context *context, wbm_script *script);
