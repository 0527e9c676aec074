#include "api/import/rules.h"

#include "api/import/map.h"
#include "api/import/policy.h"
#include "runtime/results.h"

#include <lauxlib.h>

/* Adds to the `tags` of the table on top. */
static void add_tags(lua_State *L, const wbm_osm_element *element) {
    luaL_getsubtable(L, -1, "tags");
    for (size_t i = 0; i < element->tag_count; i++) wbm_lua_set_text(L, element->tags[i].key, element->tags[i].value);
    lua_pop(L, 1);
}

/* Nodes that were merged are one entry, with the tags of them all. */
static void push_nodes(lua_State *L, const wbm_osm_map *map, const wbm_osm_road_nodes *nodes) {
    lua_createtable(L, (int)nodes->count, 0);
    const int list = lua_gettop(L), way = list + 1;
    lua_Integer count = 0;
    for (const wbm_osm_road_node *node = nodes->items; node < nodes->items + nodes->count; node++) {
        if (!count || node->way != node[-1].way) {
            lua_settop(L, list);
            lua_createtable(L, 0, 2);
            wbm_lua_set_integer(L, "id", wbm_osm_get_way(map, node->way)->id);
            add_tags(L, wbm_osm_get_way(map, node->way));
        }
        if (!count || node->distance != node[-1].distance) {
            lua_settop(L, way);
            lua_createtable(L, 0, 6);
            wbm_lua_set_integer(L, "id", node->id);
            wbm_lua_set_number(L, "x", node->position.x);
            wbm_lua_set_number(L, "z", node->position.z);
            wbm_lua_set_number(L, "distance", node->distance);
            lua_pushvalue(L, way);
            lua_setfield(L, -2, "way");
            lua_pushvalue(L, -1);
            lua_rawseti(L, list, ++count);
        }
        if (node->element) add_tags(L, node->element);
    }
    lua_settop(L, list);
}

void wbm_lua_apply_map_rules(lua_State *L, wbm_lua_import_slots slots, const wbm_osm_map *map,
                             const wbm_osm_layout *layout) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    wbm_lua_push_policy(L, slots.keys, "wayberm.osm", "rules");
    lua_createtable(L, 0, 6);
    wbm_lua_set_slot(L, "world", slots.world);
    wbm_lua_set_slot(L, "map", slots.map);
    wbm_lua_set_slot(L, "roads", slots.roads);
    wbm_lua_set_slot(L, "tags", slots.tags);
    wbm_lua_set_warn(L, slots.keys);
    lua_createtable(L, (int)layout->road_count, 0);
    for (size_t i = 0; i < layout->road_count; i++) {
        push_nodes(L, map, &layout->road_nodes[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "nodes");
    lua_call(L, 1, 1);
}
