/* Loading a Lua file, however an editor saved it. */
#pragma once

#include <lua.h>
#include <stdbool.h>

/* Pushes the function that a Lua file compiles to, or else an error message. `mode` is as for `load`, but bytecode
 * needs trust. Whether the path is allowed is the caller's to ask. */
bool wbm_lua_load_file(lua_State *L, const char *path, const char *mode);
