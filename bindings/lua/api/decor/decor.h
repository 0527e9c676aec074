/* What paint and placed models share as Lua values. */
#pragma once

#include "api/decor/road_decor.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "wayberm/decor.h"

typedef struct wbm_lua_location {
    const wbm_lua_member *road;
    wbm_optional s, offset;
    bool has_position;
    wbm_position position;
} wbm_lua_location;

/* Both fill a wbm_lua_location. */
wbm_lua_read_fn wbm_lua_read_location_road, wbm_lua_read_location_position;

/* For a type that has a wbm_lua_location named `at`. */
/* clang-format off */
#define WBM_LUA_LOCATION_KEYS(type) \
    {"road", WBM_LUA_AT(type, at), wbm_lua_read_location_road}, \
    {"s", WBM_LUA_AT(type, at.s), wbm_lua_read_optional}, \
    {"offset", WBM_LUA_AT(type, at.offset), wbm_lua_read_optional}, \
    {"position", WBM_LUA_AT(type, at), wbm_lua_read_location_position}
/* clang-format on */

/* Raises "key: does not go with `other`" if the key was given. */
void wbm_lua_refuse_key(wbm_lua_reader *reader, bool is_given, const char *key, const char *other);
/* Raises "key: is missing" unless it was given. */
void wbm_lua_require_key(wbm_lua_reader *reader, bool is_given, const char *key);

/* Checks that the keys name one place, and that its road is of the member's world. */
wbm_location wbm_lua_location_of(wbm_lua_reader *reader, const wbm_lua_member *member, const wbm_lua_location *keys);

wbm_status wbm_lua_remove_decor(wbm_world *world, uint64_t id, wbm_error *error);
