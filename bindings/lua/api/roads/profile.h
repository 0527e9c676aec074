/* Profiles as Lua values. */
#pragma once

#include "runtime/reader/reader.h"
#include "wayberm/profile.h"

/* Fills a `wbm_profile *` from a value or its name, and borrows it from that. */
wbm_lua_read_fn wbm_lua_read_profile;
/* Pushes the value that the script made, or nil for null. */
void wbm_lua_push_profile(lua_State *L, wbm_profile *profile);

/* One entry of a layout. */
void wbm_lua_push_section_place(lua_State *L, wbm_section_place place);
