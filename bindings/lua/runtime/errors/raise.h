/* Raising errors at the script's own line, and the words that they are made of. */
#pragma once

#include "runtime/errors/status.h"
#include "wayberm/spelling.h"

#include <lua.h>

/* Raises `file:line: message`, at the line of the script that called. */
WBM_LUA_PRINTF(2) _Noreturn void wbm_lua_error(lua_State *L, const char *format, ...);

/* Pushes and gives words for a value: `a section`, `the string "x"`, `nil`. */
const char *wbm_lua_push_description(lua_State *L, int index);
/* Pushes and gives `, did you mean "best"?`, or "" for NULL. */
const char *wbm_lua_push_suggestion(lua_State *L, const char *best);
/* Offers each string key of the table at `table`. */
void wbm_lua_offer_keys(lua_State *L, int table, wbm_guess *guess);
