/* What a script can ask a map. */
#include "api/import/map.h"

#include "api/openers.h"
#include "api/region.h"
#include "runtime/budget/budget.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/reader/tuples.h"
#include "runtime/results.h"
#include "runtime/values/metatable.h"

const wbm_lua_type wbm_lua_map_type = {"map"};

static const char *const type_names[] = {"node", "way", "relation", NULL};

const wbm_lua_map *wbm_lua_check_map(lua_State *L) {
    const wbm_lua_map *map = wbm_lua_self(L, &wbm_lua_map_type);
    if (!map->core) luaL_error(L, "a map can be read only while it is being imported");
    return map;
}

static void read_type(wbm_lua_reader *reader, void *out) {
    *(wbm_osm_type *)out = (wbm_osm_type)wbm_lua_read_word(reader, type_names);
}

static int64_t check_id(lua_State *L, int index, const char *what) {
    uint64_t id = 0;
    wbm_lua_check(L, index, what, "id", wbm_lua_read_seed, &id);
    return (int64_t)id;
}

void wbm_lua_push_tags(lua_State *L, const wbm_osm_element *element) {
    lua_newtable(L);
    for (size_t i = 0; i < element->tag_count; i++) wbm_lua_set_text(L, element->tags[i].key, element->tags[i].value);
}

static void push_name(lua_State *L, wbm_osm_type type, int64_t id) {
    lua_createtable(L, 0, 4);
    wbm_lua_set_text(L, "type", type_names[type]);
    wbm_lua_set_integer(L, "id", id);
}

static void set_nodes(lua_State *L, const wbm_osm_map *map, size_t way) {
    size_t count = 0;
    const int64_t *nodes = wbm_osm_way_nodes(map, way, &count);
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_pushinteger(L, nodes[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "nodes");
}

static void set_members(lua_State *L, const wbm_osm_map *map, size_t relation) {
    size_t count = 0;
    const wbm_osm_member *members = wbm_osm_members(map, relation, &count);
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        push_name(L, members[i].type, members[i].id);
        lua_pushstring(L, members[i].role);
        lua_setfield(L, -2, "role");
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "members");
}

void wbm_lua_push_element(lua_State *L, const wbm_osm_map *map, wbm_osm_type type, size_t index) {
    const wbm_osm_element *element = wbm_osm_get(map, type, index);
    push_name(L, type, element->id);
    wbm_lua_push_tags(L, element);
    lua_setfield(L, -2, "tags");
    if (type == WBM_OSM_WAY) set_nodes(L, map, index);
    if (type == WBM_OSM_RELATION) set_members(L, map, index);
}

/* The upvalues of an iterator. Any keys follow. */
enum { MAP = 1, TYPE, NEXT_INDEX, FIRST_KEY };

static bool has_wanted_key(lua_State *L, const wbm_osm_element *element) {
    int key = FIRST_KEY;
    for (; !lua_isnone(L, lua_upvalueindex(key)); key++) {
        if (wbm_osm_tag_value(element, lua_tostring(L, lua_upvalueindex(key)))) return true;
    }
    return key == FIRST_KEY;
}

static int next_element(lua_State *L) {
    lua_settop(L, 0);
    lua_pushvalue(L, lua_upvalueindex(MAP));
    wbm_lua_check_budget(L);
    const wbm_osm_map *map = wbm_lua_check_map(L)->core;
    const wbm_osm_type type = (wbm_osm_type)lua_tointeger(L, lua_upvalueindex(TYPE));
    size_t index = (size_t)lua_tointeger(L, lua_upvalueindex(NEXT_INDEX));
    while (index < wbm_osm_count(map, type) && !has_wanted_key(L, wbm_osm_get(map, type, index))) index++;
    if (index == wbm_osm_count(map, type)) return 0;
    lua_pushinteger(L, (lua_Integer)index + 1);
    lua_replace(L, lua_upvalueindex(NEXT_INDEX));
    wbm_lua_push_element(L, map, type, index);
    return 1;
}

static int elements(lua_State *L) {
    enum { MOST_KEYS = 64 };
    wbm_lua_check_map(L);
    wbm_osm_type type = WBM_OSM_NODE;
    wbm_lua_check(L, 2, "map:elements", "type", read_type, &type);
    const int key_count = lua_gettop(L) - 2;
    if (key_count > MOST_KEYS) luaL_error(L, "map:elements: takes up to %d keys, got %d", MOST_KEYS, key_count);
    for (int i = 0; i < key_count; i++) {
        const char *key = NULL;
        wbm_lua_check(L, 3 + i, "map:elements", "key", wbm_lua_read_string, (void *)&key);
    }
    lua_settop(L, key_count + 2);
    lua_pushinteger(L, type);
    lua_replace(L, TYPE);
    lua_pushinteger(L, 0);
    lua_insert(L, NEXT_INDEX);
    lua_pushcclosure(L, next_element, lua_gettop(L));
    return 1;
}

static int get(lua_State *L) {
    const wbm_osm_map *map = wbm_lua_check_map(L)->core;
    wbm_osm_type type = WBM_OSM_NODE;
    wbm_lua_check(L, 2, "map:get", "type", read_type, &type);
    const size_t index = wbm_osm_find(map, type, check_id(L, 3, "map:get"));
    lua_pushnil(L);
    if (index != WBM_OSM_MISSING) wbm_lua_push_element(L, map, type, index);
    return 1;
}

static int position(lua_State *L) {
    const wbm_lua_map *map = wbm_lua_check_map(L);
    const int64_t id = check_id(L, 2, "map:position");
    wbm_xz place;
    lua_pushnil(L);
    if (wbm_osm_locate(map->core, map->desc, id, &place)) wbm_lua_push_vec3(L, (wbm_vec3){place.x, 0, place.z});
    return 1;
}

static int region(lua_State *L) {
    const wbm_lua_map *map = wbm_lua_check_map(L);
    wbm_osm_type type = WBM_OSM_NODE;
    wbm_lua_check(L, 2, "map:region", "type", read_type, &type);
    const size_t index = wbm_osm_find(map->core, type, check_id(L, 3, "map:region"));
    size_t broken = 0;
    wbm_error error;
    wbm_region **slot = wbm_lua_new_region(L);
    wbm_lua_give_region(L, "map:region", wbm_osm_region(map->core, map->desc, type, index, slot, &broken, &error),
                        &error);
    lua_pushinteger(L, (lua_Integer)broken);
    return 2;
}

static void read_coast(wbm_lua_reader *reader, void *out) {
    uint64_t id = 0;
    wbm_lua_read_seed(reader, &id);
    *(size_t *)out = wbm_osm_find(wbm_lua_check_map(reader->L)->core, WBM_OSM_WAY, (int64_t)id);
    if (*(size_t *)out == WBM_OSM_MISSING) wbm_lua_fail(reader, "the map has no way %lld", (long long)id);
}

static int sea(lua_State *L) {
    static const wbm_lua_key keys[] = {
        {"coasts", WBM_LUA_LIST(wbm_osm_sea_desc, coasts, coast_count, WBM_MAX_REGION_POINTS), .read = read_coast,
         .required = true},
        {"middle", WBM_LUA_AT(wbm_osm_sea_desc, middle), wbm_lua_read_xz},
        {"reach", WBM_LUA_AT(wbm_osm_sea_desc, reach), wbm_lua_read_positive, .required = true},
        {0},
    };
    const wbm_lua_map *map = wbm_lua_check_map(L);
    wbm_osm_sea_desc desc = {0};
    wbm_lua_reader reader;
    wbm_error error;
    wbm_lua_check_one_table(L, 2, "map:sea");
    wbm_lua_read_desc(&reader, L, 2, "map:sea", keys, &desc);
    wbm_region **slot = wbm_lua_new_region(L);
    return wbm_lua_give_region(L, "map:sea", wbm_osm_sea(map->core, map->desc, &desc, slot, &error), &error);
}

void wbm_lua_open_map(lua_State *L) {
    wbm_lua_add_methods(
        L, &wbm_lua_map_type,
        (const luaL_Reg[]){
            {"elements", elements}, {"get", get}, {"position", position}, {"region", region}, {"sea", sea}, {0}});
}
