/* Reads side edits and widths. */
#pragma once

#include "runtime/reader/tables.h"
#include "wayberm/road.h"

extern const wbm_lua_key wbm_lua_side_edit_keys[]; /* Of a wbm_side_edit. */

wbm_lua_read_fn wbm_lua_read_widths;      /* wbm_widths, from `{ [WHICH] = metres }` */
wbm_lua_read_fn wbm_lua_read_side_widths; /* wbm_widths, from `{ widths = ... }` */
