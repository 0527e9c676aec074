/* Replacing functions of Lua's own libraries, which are already open. */
#pragma once

#include "wayberm/lua.h"

#include <lauxlib.h>

/* Replaces functions of the global table `library`. Each new one has the old as its first upvalue. */
void wbm_lua_wrap(lua_State *L, const char *library, const luaL_Reg *wrappers);
/* Goes on as the function that the running one replaced, with the arguments as they now are. */
static inline int wbm_lua_call_wrapped(lua_State *L) { return lua_tocfunction(L, lua_upvalueindex(1))(L); }

/* For any script: so that the watchdog reaches coroutines and message handlers. */
void wbm_lua_track_coroutines(lua_State *L);
/* For the sandbox: so that it reaches finalizers, and loops that run in C. */
void wbm_lua_guard_finalizers(lua_State *L);
void wbm_lua_guard_tables(lua_State *L);
void wbm_lua_guard_strings(lua_State *L);
/* So that `math` gives the same bits on every system. */
void wbm_lua_replace_math(lua_State *L);
/* So that text goes to the host, and files come through its reader. */
void wbm_lua_route_print(lua_State *L, wbm_script *script);
void wbm_lua_route_files(lua_State *L);
