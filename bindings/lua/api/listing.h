/* Lists of what the core visits. */
#pragma once

#include "wayberm/world.h"

#include <lua.h>

/* A list that grows while the core visits its items. A Lua error must not unwind through the core, so it waits here. */
typedef struct wbm_lua_listing {
    lua_State *L;
    wbm_snapshot *snapshot;
    int world, list;
    lua_CFunction push; /* Gets the world and the item as a light userdata, and gives the entry. */
    lua_Integer count;
    bool failed, is_wait, was_collecting;
} wbm_lua_listing;

/* Pushes the empty list, and holds the snapshot. Nothing may raise until the listing ends. */
wbm_lua_listing wbm_lua_begin_listing(lua_State *L, int world, lua_CFunction push);
/* The same for a visit that may build roads, whose time is the engine's. */
wbm_lua_listing wbm_lua_begin_long_listing(lua_State *L, int world, lua_CFunction push);
void wbm_lua_list_item(wbm_lua_listing *listing, const void *item);
/* Raises what went wrong in the meantime, or in the visit; else returns the list, as a lua_CFunction does. */
int wbm_lua_end_listing(const wbm_lua_listing *listing, const char *what, wbm_status status, const wbm_error *error);
