/* Sections as Lua values. */
#pragma once

#include "runtime/reader/reader.h"
#include "wayberm/profile.h"

/* Fills a `wbm_section *` from a value or its name, and borrows it from that. */
wbm_lua_read_fn wbm_lua_read_section;
/* Fills a wbm_uh. */
wbm_lua_read_fn wbm_lua_read_uh;
/* Pushes the value that the script made, or nil for null. */
void wbm_lua_push_section(lua_State *L, wbm_section *section);
/* Pushes the value for a lane of the section at `section`. */
void wbm_lua_push_section_lane(lua_State *L, int section, const wbm_lane_desc *lane, wbm_direction direction);
