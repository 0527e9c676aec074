#include "api/network/line.h"

#include "api/roads/road.h"
#include "api/roads/road_rules.h"
#include "runtime/reader/reader.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tuples.h"
#include "runtime/results.h"

#include <math.h>

void wbm_lua_push_turn(lua_State *L, wbm_turn turn) { lua_pushstring(L, turn ? wbm_lua_turn_words[turn] : NULL); }

int wbm_lua_line_length(lua_State *L, const wbm_route *route) {
    lua_pushnumber(L, wbm_route_length(route));
    return 1;
}

int wbm_lua_line_at(lua_State *L, const wbm_route *route, const char *what) {
    const double s = wbm_lua_check_number(L, 2, what, "s");
    const double offset = lua_isnoneornil(L, 3) ? 0 : wbm_lua_check_number(L, 3, what, "offset");
    const wbm_route_sample point = wbm_route_at(route, s, offset);
    lua_getiuservalue(L, 1, 1);
    lua_createtable(L, 0, 8);
    wbm_lua_set_vec3(L, "position", point.position);
    wbm_lua_set_vec3(L, "forward", point.forward);
    wbm_lua_set_vec3(L, "up", point.up);
    wbm_lua_set_vec3(L, "right", wbm_route_sample_right(&point));
    wbm_lua_set_vec3(L, "rotation", wbm_rotation_towards(point.forward, point.up));
    wbm_lua_set_number(L, "curvature", point.curvature);
    if (point.road.id) {
        wbm_lua_set_number(L, "road_s", point.road_s);
        wbm_lua_push_road(L, lua_gettop(L) - 1, point.road);
    } else {
        wbm_lua_push_turn(L, point.turn);
    }
    lua_setfield(L, -2, point.road.id ? "road" : "turn");
    return 1;
}

int wbm_lua_line_point(lua_State *L, const wbm_route *route, const char *what) {
    const wbm_route_sample found = wbm_route_at(route, wbm_lua_check_number(L, 2, what, "s"), 0);
    lua_pushnumber(L, found.position.x);
    lua_pushnumber(L, found.position.y);
    lua_pushnumber(L, found.position.z);
    lua_pushnumber(L, found.curvature);
    return 4;
}

int wbm_lua_line_nearest(lua_State *L, const wbm_route *route, const char *what) {
    wbm_position position;
    wbm_lua_check(L, 2, what, "position", wbm_lua_read_position, &position);
    const double from = lua_isnoneornil(L, 3) ? 0 : wbm_lua_check_number(L, 3, what, "from");
    const double to = lua_isnoneornil(L, 4) ? INFINITY : wbm_lua_check_number(L, 4, what, "to");
    const wbm_route_place found = wbm_route_nearest(route, position, from, to);
    lua_createtable(L, 0, 3);
    wbm_lua_set_number(L, "s", found.s);
    wbm_lua_set_number(L, "offset", found.offset);
    wbm_lua_set_number(L, "distance", found.distance);
    return 1;
}
