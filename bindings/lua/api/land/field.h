/* Fields as Lua values, for the bindings that take one. */
#pragma once

#include "runtime/reader/reader.h"
#include "runtime/values/type.h"
#include "wayberm/field.h"

extern const wbm_lua_type wbm_lua_field_type;

/* Fills a `wbm_field *` from a field or a number. It is borrowed for as long as the reader's memory lives. */
wbm_lua_read_fn wbm_lua_read_field;

/* Pushes a value that owns whatever field is put in the slot. */
wbm_field **wbm_lua_new_field(lua_State *L);

/* Lets the field on top be read back and varied: `constructor` made it of the table at `table`, which is its first
 * argument, or its second after a source. */
void wbm_lua_keep_field_spec(lua_State *L, lua_CFunction constructor, int table);
