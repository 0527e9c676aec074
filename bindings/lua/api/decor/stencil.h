/* The looks of paint, from a script's own tables or from those of `wayberm.paint`. A stencil lives as long as the
 * reader's memory. */
#pragma once

#include "runtime/reader/reader.h"
#include "wayberm/decor.h"

/* Each of these reads the value on top. */

/* A shape, or the name of one. `drive_on` is the world's key, and may be NULL. */
wbm_stencil *wbm_lua_read_symbol(wbm_lua_reader *reader, const char *drive_on);
/* Fills a `wbm_stencil *`. */
wbm_lua_read_fn wbm_lua_read_painted_text;
/* Fills a wbm_fill_desc, from a table or a name. */
wbm_lua_read_fn wbm_lua_read_fill;
