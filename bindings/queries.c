/* Asking a world what lies somewhere: height, probe, ground, raycast and nearest. */
#include "openers.h"
#include "play/play.h"
#include "results.h"
#include "wayberm/terrain.h"
#include "world.h"

#define DEFAULT_RAY_RANGE 10000.0 /* Metres. */

wbm_vec3 wbm_lua_on_ground(wbm_world *world, wbm_position position) {
    wbm_vec3 placed = {position.x, position.y.set ? position.y.value : 0, position.z};
    wbm_snapshot *snapshot = NULL;
    wbm_hit hit;
    if (position.y.set || !world || wbm_world_commit(world, &snapshot, NULL) != WBM_OK) return placed;
    if (wbm_snapshot_probe(snapshot, position, &hit, NULL) == WBM_OK && hit.found) placed.y = hit.position.y;
    return placed;
}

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
    if (!hit.found) {
        lua_pushnil(L);
        return 1;
    }
    const double numbers[] = {hit.position.y, hit.grip, hit.normal.x, hit.normal.y, hit.normal.z};
    enum { COUNT = sizeof numbers / sizeof *numbers };
    for (int i = 0; i < COUNT; i++) lua_pushnumber(L, numbers[i]);
    return COUNT;
}

static int raycast(lua_State *L) {
    const wbm_snapshot *snapshot = wbm_lua_snapshot(L, 1);
    wbm_position start = {0};
    wbm_vec3 direction = {0};
    wbm_lua_check(L, 2, "world:raycast", "from", wbm_lua_read_position, &start);
    wbm_lua_check(L, 3, "world:raycast", "direction", wbm_lua_read_offset, &direction);
    const double range =
        lua_isnoneornil(L, 4) ? DEFAULT_RAY_RANGE : wbm_lua_check_number(L, 4, "world:raycast", "range");
    const wbm_vec3 from = wbm_lua_on_ground(wbm_lua_check_world(L, 1), start);
    wbm_hit hit;
    wbm_error error;
    wbm_lua_raise_if(L, "world:raycast", wbm_snapshot_raycast(snapshot, from, direction, range, &hit, &error), &error);
    const wbm_object object = wbm_lua_raycast_objects(L, 1, from, direction, range, 5, &hit);
    if (!hit.found) {
        lua_pushnil(L);
        return 1;
    }
    wbm_lua_push_hit(L, 1, &hit, 2);
    wbm_lua_set_vec3(L, "position", hit.position);
    wbm_lua_set_number(L, "distance", hit.distance);
    wbm_lua_set_hit_object(L, 1, object);
    return 1;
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
    static const luaL_Reg methods[] = {{"height", height},   {"probe", probe},     {"ground", ground},
                                       {"raycast", raycast}, {"nearest", nearest}, {0}};
    wbm_lua_add_methods(L, &wbm_lua_world_type, methods);
    wbm_lua_prepare_hits(L);
}
