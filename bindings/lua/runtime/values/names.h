/* The values that scripts have given names such as "stock:asphalt". */
#pragma once

#include "runtime/reader/reader.h"

/* An entry of WBM_LUA_NAMES. Its value is a function until that has been called. */
enum { WBM_NAME_VALUE = 1, WBM_NAME_DEFINED_BY, WBM_NAME_OVERRIDDEN_BY, WBM_NAME_IN_SCENE };

/* Pushes the value that the string on top names, or raises through the reader. */
void wbm_lua_push_named(wbm_lua_reader *reader);
/* Pushes what a name stands for, or nil while that has not been made. */
void wbm_lua_push_current(lua_State *L, int name);

/* Refuses the value on top unless a name may stand for it. `demand` starts the message: "the value must be". */
void wbm_lua_check_nameable(wbm_lua_reader *reader, const char *demand);
/* Pops the value that the entry is to have. */
void wbm_lua_set_named_value(lua_State *L, int entry);

bool wbm_lua_is_stock_name(const char *name);
/* Defines the stock library's names, unless that has begun. */
void wbm_lua_load_stock(lua_State *L);
