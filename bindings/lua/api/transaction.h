/* Calls that change a world whole or not at all. */
#pragma once

#include <lua.h>

/* Calls `edit` with the running function's arguments, of which the first is a world, and gives the count of its
 * results. If it raises, the world's members are first put back as they were. */
int wbm_lua_transact(lua_State *L, lua_CFunction edit);
