/* world:import for an OpenDRIVE file. */
#pragma once

#include <lua.h>
#include <stdbool.h>

/* Whether the `file` of a table of keys is named as one, packed or not. */
bool wbm_lua_names_opendrive(lua_State *L, int keys);

/* Takes the arguments of world:import, and gives its results. */
int wbm_lua_import_opendrive(lua_State *L);
