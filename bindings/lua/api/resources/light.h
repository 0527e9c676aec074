/* Lights, which are plain tables. */
#pragma once

#include "runtime/reader/reader.h"
#include "wayberm/resources.h"

/* Fills a wbm_light_desc. */
wbm_lua_read_fn wbm_lua_read_light;
/* Fills a `const wbm_light_desc *`. */
wbm_lua_read_fn wbm_lua_read_light_pointer;
void wbm_lua_push_light(lua_State *L, const wbm_light *light);
