/* Calling the Lua that says what an import's things become. `keys` is the place of the import's table on the stack. */
#pragma once

#include <lua.h>

void wbm_lua_push_from_module(lua_State *L, const char *module, const char *name);
/* The function of that name among the keys, or else the module's. */
void wbm_lua_push_policy(lua_State *L, int keys, const char *module, const char *name);

/* These set a key of the table on top: to a value on the stack, and `warn` to a function that names the file. */
void wbm_lua_set_slot(lua_State *L, const char *key, int slot);
void wbm_lua_set_warn(lua_State *L, int keys);
