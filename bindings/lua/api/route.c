/* world:route. */
#include "api/line.h"
#include "api/openers.h"
#include "api/world.h"
#include "runtime/budget/budget.h"
#include "runtime/errors/raise.h"
#include "runtime/reader/reader.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/reader/tuples.h"
#include "runtime/values/metatable.h"
#include "runtime/values/type.h"

static const wbm_lua_type route_type = {"route"};

static const wbm_route *self(lua_State *L) {
    const wbm_route *route = *(wbm_route **)wbm_lua_self(L, &route_type);
    if (!route) wbm_lua_error(L, "this route has been collected");
    return route;
}

static int length(lua_State *L) { return wbm_lua_line_length(L, self(L)); }
static int at(lua_State *L) { return wbm_lua_line_at(L, self(L)); }
static int point(lua_State *L) { return wbm_lua_line_point(L, self(L)); }
static int nearest(lua_State *L) { return wbm_lua_line_nearest(L, self(L)); }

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
    static const luaL_Reg methods[] = {{"at", at}, {"point", point}, {"nearest", nearest}, {"__gc", release}, {0}};
    wbm_lua_add_methods(L, &route_type, methods);
    wbm_lua_add_properties(L, &route_type, (const wbm_lua_property[]){{"length", length}, {0}});
    wbm_lua_add_methods(L, &wbm_lua_world_type, (const luaL_Reg[]){{"route", find_route}, {0}});
}
