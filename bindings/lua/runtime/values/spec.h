/* A spec is the private copy of the table that something was made from. Read a table first, then copy it. */
#pragma once

#include <lua.h>

/* A table's entry in WBM_LUA_ORIGINS has the path behind each key that names a file. In a changed spec it also has
 * true for each other key that came from the old spec, and true at this index. */
enum { WBM_LUA_IS_CHANGED_SPEC = 1 };

void wbm_lua_push_spec(lua_State *L, int table);
/* Pushes a copy of `spec` with the keys of the table at `changes` replaced, for `:with` and `:update`. `changes` may
 * be 0. To make a thing again, read this and never the spec itself, whose handles may have been released. */
void wbm_lua_push_changed_spec(lua_State *L, int spec, int changes);

/* Replaces the value on top with a copy that shares no table with it. */
void wbm_lua_deep_copy(lua_State *L);
