/* What a script prints, on its way to the host. */
#pragma once

#include "wayberm/lua.h"

#include <lua.h>

/* Prints the string on top. The host's log takes whole lines, so the rest of one waits. */
void wbm_lua_print_text(lua_State *L);
/* Prints what is left of a line that has no end yet. */
void wbm_lua_flush_print(const wbm_script *script);
