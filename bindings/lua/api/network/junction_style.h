/* Junction styles as Lua values. */
#pragma once

#include "runtime/reader/reader.h"

/* Fills a `wbm_junction_style *` from a value or its name, and borrows it from that. */
wbm_lua_read_fn wbm_lua_read_junction_style;
