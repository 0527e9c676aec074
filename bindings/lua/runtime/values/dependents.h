/* What was made from names, and making it again when one of them is overridden. */
#pragma once

#include "runtime/reader/reader.h"
#include "runtime/values/type.h"

/* The memory of the value on top, or of the one that it names, which must be of that type and not released. */
void *wbm_lua_read_named(wbm_lua_reader *reader, const wbm_lua_type *type);

/* Has `rebuild(owner)` called when a name that the reader met is overridden, or a value that it met is rebuilt, in
 * place of an earlier request for that owner, or with a NULL reader no longer. It keeps no owner alive. `rebuild` reads
 * the changed spec, puts the new object in place of the old, and calls this again. */
void wbm_lua_depend_on_names(lua_State *L, const wbm_lua_reader *reader, int owner, lua_CFunction rebuild);

/* Whether the value at `value` was made from the name at `name`, however indirectly. */
bool wbm_lua_depends_on(lua_State *L, int value, int name);
/* Rebuilds all that was made from the name at argument 1. */
int wbm_lua_rebuild_dependents(lua_State *L);
