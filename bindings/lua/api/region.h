/* Regions as Lua values, for the bindings that take or give one. */
#pragma once

#include "runtime/reader/reader.h"
#include "runtime/values/type.h"
#include "wayberm/region.h"

extern const wbm_lua_type wbm_lua_region_type;

/* Fills a `const wbm_region *`. It is borrowed for as long as the reader's memory lives. */
wbm_lua_read_fn wbm_lua_read_region;
/* Fills a wbm_contour from a list of positions. */
wbm_lua_read_fn wbm_lua_read_contour;

/* Pushes a value that owns whatever region is put in the slot. */
wbm_region **wbm_lua_new_region(lua_State *L);
/* Raises if the region on top could not be made; else returns it, as a lua_CFunction does. */
int wbm_lua_give_region(lua_State *L, const char *what, wbm_status status, const wbm_error *error);
/* As a list of {x, z}. */
void wbm_lua_push_contour(lua_State *L, wbm_contour ring);
