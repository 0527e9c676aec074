/* Lets a script give the roads of a map their rules. */
#pragma once

#include "wayberm/osm.h"

#include <lua.h>

/* Places on the stack. `roads` is a list of the tables for world:road, and `tags` one of their tags. */
typedef struct wbm_lua_import_slots {
    int world, keys, map, roads, tags;
} wbm_lua_import_slots;

/* Calls the import's `rules`, which may change and lengthen both lists. Pushes what that gives. */
void wbm_lua_apply_map_rules(lua_State *L, wbm_lua_import_slots slots, const wbm_osm_map *map,
                             const wbm_osm_layout *layout);
