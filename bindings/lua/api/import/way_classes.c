#include "api/import/way_classes.h"

#include "api/import/map.h"
#include "api/import/policy.h"
#include "runtime/errors/raise.h"

#include <lauxlib.h>

void wbm_lua_check_max_grade(wbm_lua_reader *reader, void *out) {
    (void)out;
    const int type = lua_type(reader->L, -1);
    if (type != LUA_TNUMBER && type != LUA_TTABLE && type != LUA_TFUNCTION)
        wbm_lua_fail_type(reader, "a number, a table of them by class, or a function that gets a way's tags");
}

static double number_within(lua_State *L, int index, double low, double high, const char *what,
                            const wbm_osm_way *way) {
    const double number = lua_tonumber(L, index);
    if (lua_type(L, index) != LUA_TNUMBER || !(number >= low && number <= high)) {
        wbm_lua_error(L, "world:import: the %s of way %lld must be a number from %g to %g, got %s", what,
                      (long long)way->id, low, high, luaL_tolstring(L, index, NULL));
    }
    return number;
}

const wbm_osm_class *wbm_lua_way_classes(wbm_lua_reader *reader, int keys, const wbm_osm_map *map,
                                         wbm_profile *const *profiles) {
    lua_State *L = reader->L;
    wbm_osm_class *classes = wbm_lua_scratch(reader, wbm_osm_way_count(map), sizeof *classes);
    const int top = lua_gettop(L);
    wbm_lua_push_from_module(L, "wayberm.osm.grades", "of");
    for (size_t i = 0; i < wbm_osm_way_count(map); i++) {
        const wbm_osm_way *way = wbm_osm_get_way(map, i);
        classes[i] = (wbm_osm_class){0};
        if (!profiles[i]) continue;
        lua_pushvalue(L, top + 1);
        wbm_lua_push_tags(L, way);
        lua_getfield(L, keys, "max_grade");
        lua_call(L, 2, 2);
        classes[i].max_grade = number_within(L, -2, 0.1, 100, "max_grade", way);
        classes[i].rank = (int)number_within(L, -1, 0, WBM_MAX_OSM_RANK, "rank", way);
        lua_pop(L, 2);
    }
    lua_settop(L, top);
    return classes;
}
