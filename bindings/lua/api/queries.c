/* Asking a world what lies somewhere: height, probe, ground and nearest. */
#include "api/queries.h"

#include "api/hit.h"
#include "api/openers.h"
#include "api/roads/road.h"
#include "api/world.h"
#include "runtime/reader/reader.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tuples.h"
#include "runtime/results.h"
#include "runtime/values/metatable.h"
#include "wayberm/terrain.h"

/* The arguments `x, z`, or one position. */
static wbm_position check_place(lua_State *L, const char *what) {
    wbm_position place = {0};
    const int type = lua_type(L, 2);
    if (type == LUA_TTABLE || type == LUA_TUSERDATA) {
        wbm_lua_check(L, 2, what, "position", wbm_lua_read_position, &place);
    } else {
        place.x = wbm_lua_check_number(L, 2, what, "x");
        place.z = wbm_lua_check_number(L, 3, what, "z");
    }
    return place;
}

static int height(lua_State *L) {
    const wbm_snapshot *snapshot = wbm_lua_snapshot(L, 1);
    const wbm_position place = check_place(L, "world:height");
    double y = 0;
    wbm_error error;
    wbm_lua_raise_if(L, "world:height", wbm_snapshot_height(snapshot, (wbm_xz){place.x, place.z}, &y, &error), &error);
    lua_pushnumber(L, y);
    return 1;
}

static void probe_place(lua_State *L, const char *what, wbm_hit *hit) {
    const wbm_snapshot *snapshot = wbm_lua_snapshot(L, 1);
    wbm_position place = check_place(L, what);
    if (!lua_isnoneornil(L, 4)) place.y = (wbm_optional)WBM_SOME(wbm_lua_check_number(L, 4, what, "y"));
    wbm_error error;
    wbm_lua_raise_if(L, what, wbm_snapshot_probe(snapshot, place, hit, &error), &error);
}

static int probe(lua_State *L) {
    wbm_hit hit;
    probe_place(L, "world:probe", &hit);
    if (hit.found)
        wbm_lua_push_hit(L, 1, &hit, 0);
    else
        lua_pushnil(L);
    return 1;
}

static int ground(lua_State *L) {
    wbm_hit hit;
    probe_place(L, "world:ground", &hit);
    return wbm_lua_push_ground(L, &hit);
}

int wbm_lua_push_nearest(lua_State *L, int world, wbm_road road, const char *what) {
    const wbm_snapshot *snapshot = wbm_lua_snapshot(L, world);
    const wbm_position position = check_place(L, what);
    wbm_nearest nearest;
    wbm_error error;
    wbm_lua_raise_if(L, what, wbm_snapshot_nearest(snapshot, road, position, &nearest, &error), &error);
    if (!nearest.road.id) {
        lua_pushnil(L);
        return 1;
    }
    lua_createtable(L, 0, 4);
    wbm_lua_push_road(L, world, nearest.road);
    lua_setfield(L, -2, "road");
    wbm_lua_set_number(L, "s", nearest.s);
    wbm_lua_set_number(L, "offset", nearest.offset);
    wbm_lua_set_number(L, "distance", nearest.distance);
    return 1;
}

static int nearest(lua_State *L) { return wbm_lua_push_nearest(L, 1, (wbm_road){0}, "world:nearest"); }

void wbm_lua_open_queries(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"height", height}, {"probe", probe}, {"ground", ground}, {"nearest", nearest}, {0}};
    wbm_lua_add_methods(L, &wbm_lua_world_type, methods);
    wbm_lua_prepare_hits(L);
}
