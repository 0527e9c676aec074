/* Giving a type its methods and properties, and making values of it. */
#pragma once

#include "runtime/values/type.h"

#include <lauxlib.h>

/* Both get the object as argument 1 and the key as 2; `set` gets the value as 3, and may be NULL. */
typedef struct wbm_lua_property {
    const char *name;
    lua_CFunction get, set;
} wbm_lua_property;

/* Any file may add to any type, in any order. A name such as "__gc" or "__add" makes a metamethod. */
void wbm_lua_add_methods(lua_State *L, const wbm_lua_type *type, const luaL_Reg *methods);
void wbm_lua_add_properties(lua_State *L, const wbm_lua_type *type, const wbm_lua_property *properties);
/* A method that serves several types, and learns from wbm_lua_bound_value which one it was added for. */
void wbm_lua_add_bound_method(lua_State *L, const wbm_lua_type *type, const char *name, lua_CFunction method,
                              const void *value);
static inline const void *wbm_lua_bound_value(lua_State *L) { return lua_touserdata(L, lua_upvalueindex(1)); }

/* Pushes a zeroed userdata of the type. */
void *wbm_lua_new(lua_State *L, const wbm_lua_type *type, size_t size, int user_values);
/* The same with its bytes unset, for a type with no finalizer. The caller fills it before a script can see it. */
void *wbm_lua_new_unset(lua_State *L, const wbm_lua_type *type, size_t size, int user_values);
/* Argument 1 of a method. */
void *wbm_lua_self(lua_State *L, const wbm_lua_type *type);
