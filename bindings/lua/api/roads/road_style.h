/* The keys of earthworks, bridges and tunnels, which a terrain has and a road's `style` overrides. */
#pragma once

#include "runtime/reader/reader.h"

/* These fill a wbm_earthworks_desc, a wbm_bridge_desc and a wbm_tunnel_desc. */
wbm_lua_read_fn wbm_lua_read_earthworks, wbm_lua_read_bridge, wbm_lua_read_tunnel;
/* Fills a `const wbm_road_style_desc *`. */
wbm_lua_read_fn wbm_lua_read_road_style;
