/* Filling the tables that calls give back. Each `set` sets a key of the table on top. */
#pragma once

#include "runtime/values/vector.h"

static inline void wbm_lua_set_number(lua_State *L, const char *key, double value) {
    lua_pushnumber(L, value);
    lua_setfield(L, -2, key);
}

/* Leaves the key out if it is not set. */
static inline void wbm_lua_set_optional(lua_State *L, const char *key, wbm_optional value) {
    if (value.set) wbm_lua_set_number(L, key, value.value);
}

static inline void wbm_lua_set_integer(lua_State *L, const char *key, lua_Integer value) {
    lua_pushinteger(L, value);
    lua_setfield(L, -2, key);
}

static inline void wbm_lua_set_count(lua_State *L, const char *key, size_t value) {
    wbm_lua_set_integer(L, key, (lua_Integer)value);
}

static inline void wbm_lua_set_boolean(lua_State *L, const char *key, bool value) {
    lua_pushboolean(L, value);
    lua_setfield(L, -2, key);
}

/* Leaves the key out if there is no text. */
static inline void wbm_lua_set_text(lua_State *L, const char *key, const char *value) {
    if (!value || !*value) return;
    lua_pushstring(L, value);
    lua_setfield(L, -2, key);
}

static inline void wbm_lua_set_vec3(lua_State *L, const char *key, wbm_vec3 value) {
    wbm_lua_push_vec3(L, value);
    lua_setfield(L, -2, key);
}

/* As a list. */
void wbm_lua_push_numbers(lua_State *L, const double *values, int count);
void wbm_lua_set_numbers(lua_State *L, const char *key, const double *values, int count);
void wbm_lua_set_color(lua_State *L, const char *key, wbm_color color);
void wbm_lua_push_color(lua_State *L, wbm_color color);

/* A __tostring for a type with a spec: `road "pass"`, or with no name its address. */
int wbm_lua_to_string(lua_State *L);
