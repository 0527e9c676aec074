/* What a grid and a heightmap share. */
#pragma once

#include "runtime/reader/reader.h"

/* Fills a `size_t[2]` from {w, h}. */
wbm_lua_read_fn wbm_lua_read_sample_counts;
