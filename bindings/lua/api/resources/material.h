/* Materials as Lua values. */
#pragma once

#include "runtime/reader/reader.h"
#include "wayberm/registry.h"

/* Fills a wbm_material from a value or its name, and borrows it from that. */
wbm_lua_read_fn wbm_lua_read_material;
wbm_lua_read_fn wbm_lua_read_pattern;      /* wbm_pattern */
wbm_lua_read_fn wbm_lua_read_pattern_size; /* uint32_t */
/* Pushes the value that the script made, or nil for null. */
void wbm_lua_push_material(lua_State *L, wbm_material material);
