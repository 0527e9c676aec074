/* A map that is being imported, as scripts read it. */
#pragma once

#include "runtime/values/type.h"
#include "wayberm/osm.h"

/* It borrows both. The import sets `core` to NULL when it ends, and the methods then raise. */
typedef struct wbm_lua_map {
    const wbm_osm_map *core;
    const wbm_osm_layout_desc *desc;
} wbm_lua_map;

extern const wbm_lua_type wbm_lua_map_type;

/* Argument 1 of a method. */
const wbm_lua_map *wbm_lua_check_map(lua_State *L);

void wbm_lua_push_tags(lua_State *L, const wbm_osm_element *element);
/* A table with its type, id and tags, and a way's nodes or a relation's members. */
void wbm_lua_push_element(lua_State *L, const wbm_osm_map *map, wbm_osm_type type, size_t index);
