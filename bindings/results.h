/* Filling the tables that calls give back. Each `set` sets a key of the table on top. */
#pragma once

#include "binding.h"

static inline void wbm_lua_set_number(lua_State *L, const char *key, double value) {
    lua_pushnumber(L, value);
    lua_setfield(L, -2, key);
}

static inline void wbm_lua_set_count(lua_State *L, const char *key, size_t value) {
    lua_pushinteger(L, (lua_Integer)value);
    lua_setfield(L, -2, key);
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

void wbm_lua_set_numbers(lua_State *L, const char *key, const double *values, int count);
void wbm_lua_set_color(lua_State *L, const char *key, wbm_color color);

/* A __tostring for a type with a spec: `road "pass"`, or with no name its address. */
int wbm_lua_to_string(lua_State *L);

/* A list that grows while the core visits its items. A Lua error must not unwind through the core, so it waits here. */
typedef struct wbm_lua_listing {
    lua_State *L;
    wbm_snapshot *snapshot;
    int world, list;
    lua_CFunction push; /* Gets the world and the item as a light userdata, and gives the entry. */
    lua_Integer count;
    bool failed;
} wbm_lua_listing;

/* Pushes the empty list, and holds the snapshot. Nothing may raise until the listing ends. */
wbm_lua_listing wbm_lua_begin_listing(lua_State *L, int world, lua_CFunction push);
void wbm_lua_list_item(wbm_lua_listing *listing, const void *item);
/* Raises what went wrong in the meantime, or in the visit; else returns the list, as a lua_CFunction does. */
int wbm_lua_end_listing(const wbm_lua_listing *listing, const char *what, wbm_status status, const wbm_error *error);
