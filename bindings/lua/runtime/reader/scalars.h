/* The read functions for single values, each with the type that it fills. */
#pragma once

#include "runtime/reader/reader.h"

#include <math.h>

/* The read functions, each with the type that it fills. */
wbm_lua_read_fn wbm_lua_read_number;         /* double, finite */
wbm_lua_read_fn wbm_lua_read_positive;       /* double, above 0: for a field in which 0 would mean the default */
wbm_lua_read_fn wbm_lua_read_optional;       /* wbm_optional */
wbm_lua_read_fn wbm_lua_read_int;            /* int */
wbm_lua_read_fn wbm_lua_read_seed;           /* uint64_t, from any whole number */
wbm_lua_read_fn wbm_lua_read_boolean;        /* bool */
wbm_lua_read_fn wbm_lua_read_negated;        /* bool, true for false */
wbm_lua_read_fn wbm_lua_read_optional_flag;  /* wbm_optional: 1 or 0, from a boolean */
wbm_lua_read_fn wbm_lua_read_limit_or_never; /* wbm_optional: a number, or WBM_NEVER for false */
wbm_lua_read_fn wbm_lua_read_string;         /* const char * */
wbm_lua_read_fn wbm_lua_read_path;           /* const char *: a file name, as wbm_lua_push_path resolves it */
wbm_lua_read_fn wbm_lua_read_function;       /* nothing: it only checks */

/* Gives the place of the string on top among `words`, which are as in wbm_lua_key. */
int wbm_lua_read_word(wbm_lua_reader *reader, const char *const *words);

/* A finite number, as an argument. */
double wbm_lua_check_number(lua_State *L, int index, const char *what, const char *name);

static inline bool wbm_lua_to_finite(lua_State *L, int index, double *number) {
    if (lua_type(L, index) != LUA_TNUMBER) return false;
    *number = lua_tonumber(L, index);
    return isfinite(*number);
}
