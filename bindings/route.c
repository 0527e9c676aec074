/* world:route, and reading a route or a lane along its length. */
#include "route.h"

#include "openers.h"
#include "results.h"

#include <math.h>

static const wbm_lua_type route_type = {"route"};

static const wbm_route *self(lua_State *L) {
    wbm_route **route = wbm_lua_test(L, 1, &route_type);
    const wbm_route *line = route ? *route : wbm_lua_test_lane_line(L);
    if (line) return line;
    wbm_lua_self(L, &route_type);
    wbm_lua_error(L, "this route has been collected");
}

void wbm_lua_push_turn(lua_State *L, wbm_turn turn) {
    static const char *const words[] = {NULL, "straight", "left", "right"};
    lua_pushstring(L, words[turn]);
}

static int length(lua_State *L) {
    lua_pushnumber(L, wbm_route_length(self(L)));
    return 1;
}

static int at(lua_State *L) {
    const wbm_route *route = self(L);
    const double s = wbm_lua_check_number(L, 2, "route:at", "s");
    const double offset = lua_isnoneornil(L, 3) ? 0 : wbm_lua_check_number(L, 3, "route:at", "offset");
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

static int point(lua_State *L) {
    const wbm_route *route = self(L);
    const wbm_route_sample found = wbm_route_at(route, wbm_lua_check_number(L, 2, "route:point", "s"), 0);
    lua_pushnumber(L, found.position.x);
    lua_pushnumber(L, found.position.y);
    lua_pushnumber(L, found.position.z);
    lua_pushnumber(L, found.curvature);
    return 4;
}

static int nearest(lua_State *L) {
    const wbm_route *route = self(L);
    wbm_position position;
    wbm_lua_check(L, 2, "route:nearest", "position", wbm_lua_read_position, &position);
    const double from = lua_isnoneornil(L, 3) ? 0 : wbm_lua_check_number(L, 3, "route:nearest", "from");
    const double to = lua_isnoneornil(L, 4) ? INFINITY : wbm_lua_check_number(L, 4, "route:nearest", "to");
    const wbm_route_place found = wbm_route_nearest(route, position, from, to);
    lua_createtable(L, 0, 3);
    wbm_lua_set_number(L, "s", found.s);
    wbm_lua_set_number(L, "offset", found.offset);
    wbm_lua_set_number(L, "distance", found.distance);
    return 1;
}

void wbm_lua_add_line_methods(lua_State *L, const wbm_lua_type *type) {
    wbm_lua_add_methods(L, type, (const luaL_Reg[]){{"at", at}, {"point", point}, {"nearest", nearest}, {0}});
    wbm_lua_add_properties(L, type, (const wbm_lua_property[]){{"length", length}, {0}});
}

static int release(lua_State *L) {
    wbm_route **route = wbm_lua_self(L, &route_type);
    wbm_route_release(*route);
    *route = NULL;
    return 0;
}

static int find_route(lua_State *L) {
    static const wbm_lua_key keys[] = {
        {"kind", WBM_LUA_AT(wbm_route_desc, kind), wbm_lua_read_string},
        {"heading", WBM_LUA_AT(wbm_route_desc, heading), wbm_lua_read_optional},
        {0},
    };
    wbm_lua_check_world(L, 1);
    wbm_route_desc desc = {0};
    wbm_lua_check(L, 2, "world:route", "from", wbm_lua_read_position, &desc.from);
    wbm_lua_check(L, 3, "world:route", "to", wbm_lua_read_position, &desc.to);
    wbm_lua_check_one_table(L, 4, "world:route");
    wbm_lua_reader reader;
    wbm_lua_read_desc(&reader, L, 4, "world:route", keys, &desc);
    wbm_route **route = wbm_lua_new(L, &route_type, sizeof(wbm_route *), 1);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, 1);
    const char *reason = NULL;
    wbm_error error;
    wbm_lua_try(&reader, wbm_snapshot_route(wbm_lua_snapshot(L, 1), &desc, route, &reason, &error), &error);
    if (!*route) {
        lua_pushnil(L);
        lua_pushstring(L, reason);
        return 2;
    }
    size_t count = 0;
    wbm_route_samples(*route, &count);
    wbm_lua_add_pressure(L, count * sizeof(wbm_route_sample));
    return 1;
}

void wbm_lua_open_route(lua_State *L) {
    wbm_lua_add_line_methods(L, &route_type);
    wbm_lua_add_methods(L, &route_type, (const luaL_Reg[]){{"__gc", release}, {0}});
    wbm_lua_add_methods(L, &wbm_lua_world_type, (const luaL_Reg[]){{"route", find_route}, {0}});
    wbm_lua_add_lanes(L);
}
