#include "api/import/features.h"

#include "api/import/map.h"
#include "api/import/policy.h"
#include "api/land/terrain.h"
#include "runtime/budget/budget.h"
#include "runtime/reader/tables.h"

#include <lauxlib.h>

/* With the default limit that is 5 ms for each, or about ten times what a building takes. */
#define WAYS_PER_TIME_LIMIT 2000.0

static void read_choice(wbm_lua_reader *reader, void *out) {
    (void)out;
    if (!lua_isboolean(reader->L, -1) && !lua_isfunction(reader->L, -1))
        wbm_lua_fail_type(reader, "true, false, or a function that builds a feature");
}

void wbm_lua_read_features(wbm_lua_reader *reader, void *out) {
    static const wbm_lua_key keys[] = {
        {"buildings", .read = read_choice}, {"paths", .read = read_choice},
        {"rails", .read = read_choice},     {"water", .read = read_choice},
        {"trees", .read = read_choice},     {"land_cover", .read = read_choice},
        {"parking", .read = read_choice},   {0},
    };
    if (lua_isboolean(reader->L, -1)) return;
    if (!lua_istable(reader->L, -1)) wbm_lua_fail_type(reader, "true, or a table such as { buildings = true }");
    wbm_lua_read_table(reader, keys, out);
}

void wbm_lua_prepare_features(lua_State *L, wbm_lua_import_slots slots, int chooser) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_getfield(L, slots.keys, "features");
    const int asked = lua_gettop(L);
    if (!lua_toboolean(L, asked)) {
        lua_pop(L, 1);
        lua_pushnil(L);
        return;
    }
    const wbm_lua_map *map = lua_touserdata(L, slots.map);
    wbm_lua_allow_time(L, (double)wbm_osm_way_count(map->core) / WAYS_PER_TIME_LIMIT);
    wbm_lua_push_from_module(L, "wayberm.osm.features", "prepare");
    lua_createtable(L, 0, 4);
    wbm_lua_set_slot(L, "world", slots.world);
    wbm_lua_set_slot(L, "map", slots.map);
    wbm_lua_push_terrain(L, slots.world);
    lua_setfield(L, -2, "terrain");
    wbm_lua_set_warn(L, slots.keys);
    lua_pushvalue(L, asked);
    lua_pushvalue(L, chooser);
    lua_call(L, 3, 2);
    lua_replace(L, asked);
    lua_replace(L, chooser);
    lua_settop(L, asked);
}
