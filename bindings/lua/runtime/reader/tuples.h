/* The read functions for short lists of numbers, each with the type that it fills. */
#pragma once

#include "runtime/reader/tables.h"

wbm_lua_read_fn wbm_lua_read_vec3;           /* wbm_vec3, from {x, y, z} or a vec3 */
wbm_lua_read_fn wbm_lua_read_xz;             /* wbm_xz, from a position, whose height is dropped */
wbm_lua_read_fn wbm_lua_read_position;       /* wbm_position */
wbm_lua_read_fn wbm_lua_read_offset;         /* wbm_vec3, from a position, in which {x, z} has no height */
wbm_lua_read_fn wbm_lua_read_rotation;       /* wbm_vec3, also from a yaw */
wbm_lua_read_fn wbm_lua_read_scale;          /* wbm_vec3, also from one number */
wbm_lua_read_fn wbm_lua_read_area;           /* wbm_area */
wbm_lua_read_fn wbm_lua_read_color;          /* wbm_color */
wbm_lua_read_fn wbm_lua_read_optional_color; /* wbm_optional_color */

/* A list of `least` to `most` finite numbers; gives how many. `form` shows it in errors: "{x, z}". */
int wbm_lua_read_numbers(wbm_lua_reader *reader, const char *form, int least, int most, double *numbers);
/* The same, in a table that may also have named keys. */
int wbm_lua_read_leading_numbers(wbm_lua_reader *reader, const char *form, int least, int most, double *numbers);
/* A position, in a table that may also have those keys. They fill `out`. */
void wbm_lua_read_keyed_position(wbm_lua_reader *reader, const wbm_lua_key *keys, wbm_position *position, void *out);
