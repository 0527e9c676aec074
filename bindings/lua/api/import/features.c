#include "api/import/features.h"

#include "api/import/map.h"
#include "api/land/terrain.h"
#include "runtime/budget/budget.h"
#include "runtime/context.h"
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

/* Its upvalue is the file's name. */
static int warn(lua_State *L) {
    const char *text = lua_pushfstring(L, "\"%s\": %s", lua_tostring(L, lua_upvalueindex(1)), luaL_checkstring(L, 1));
    wbm_context_log(wbm_lua_context(L), WBM_LOG_WARNING, text);
    return 0;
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
    lua_getglobal(L, "require");
    lua_pushliteral(L, "wayberm.osm.features");
    lua_call(L, 1, 1);
    lua_getfield(L, -1, "prepare");
    lua_createtable(L, 0, 4);
    lua_pushvalue(L, slots.world);
    lua_setfield(L, -2, "world");
    lua_pushvalue(L, slots.map);
    lua_setfield(L, -2, "map");
    wbm_lua_push_terrain(L, slots.world);
    lua_setfield(L, -2, "terrain");
    lua_getfield(L, slots.keys, "file");
    lua_pushcclosure(L, warn, 1);
    lua_setfield(L, -2, "warn");
    lua_pushvalue(L, asked);
    lua_pushvalue(L, chooser);
    lua_call(L, 3, 2);
    lua_replace(L, asked);
    lua_replace(L, chooser);
    lua_settop(L, asked);
}
