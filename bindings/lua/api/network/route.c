/* world:route. */
#include "api/network/lane.h"
#include "api/network/line.h"
#include "api/openers.h"
#include "api/roads/road.h"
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

typedef struct route_value {
    wbm_route *route;
    wbm_snapshot *snapshot; /* Keeps its lanes. */
} route_value;

static const wbm_route *self(lua_State *L) {
    const wbm_route *route = ((const route_value *)wbm_lua_self(L, &route_type))->route;
    if (!route) wbm_lua_error(L, "this route has been collected");
    return route;
}

static int length(lua_State *L) { return wbm_lua_line_length(L, self(L)); }
static int at(lua_State *L) { return wbm_lua_line_at(L, self(L), "route:at"); }
static int point(lua_State *L) { return wbm_lua_line_point(L, self(L), "route:point"); }
static int nearest(lua_State *L) { return wbm_lua_line_nearest(L, self(L), "route:nearest"); }

static int lanes(lua_State *L) {
    size_t count = 0;
    const wbm_lane *const *list = wbm_route_lanes(self(L), &count);
    lua_settop(L, 1);
    lua_getiuservalue(L, 1, 1);
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        wbm_lua_push_lane(L, 2, ((const route_value *)lua_touserdata(L, 1))->snapshot, list[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int release(lua_State *L) {
    route_value *value = wbm_lua_self(L, &route_type);
    wbm_route_release(value->route);
    wbm_snapshot_release(value->snapshot);
    *value = (route_value){0};
    return 0;
}

/* A road's id or a lane's. The other is 0. */
typedef struct avoided {
    uint64_t road, lane;
} avoided;

static void read_avoided(wbm_lua_reader *reader, void *out) {
    const wbm_lua_member *road = wbm_lua_test(reader->L, -1, &wbm_lua_road_kind.type);
    const wbm_lua_lane *lane = wbm_lua_test(reader->L, -1, &wbm_lua_lane_type);
    if (!road && !(lane && lane->snapshot)) wbm_lua_fail_type(reader, "a road or a lane");
    *(avoided *)out = (avoided){road ? road->id : 0, road ? 0 : wbm_lane_describe(lane->lane).id};
}

static void read_avoid(wbm_lua_reader *reader, void *out) {
    wbm_route_desc *desc = out;
    size_t count = 0;
    const avoided *list = wbm_lua_read_list(reader, read_avoided, sizeof *list, WBM_MAX_AVOIDED, &count);
    wbm_road *roads = wbm_lua_scratch(reader, count, sizeof *roads);
    uint64_t *ids = wbm_lua_scratch(reader, count, sizeof *ids);
    for (size_t i = 0; i < count; i++) {
        if (list[i].road)
            roads[desc->avoid_road_count++].id = list[i].road;
        else
            ids[desc->avoid_lane_count++] = list[i].lane;
    }
    desc->avoid_roads = roads;
    desc->avoid_lanes = ids;
}

static int find_route(lua_State *L) {
    static const char *const measures[] = {"distance", "time", NULL};
    static const wbm_lua_key keys[] = {
        {"kind", WBM_LUA_AT(wbm_route_desc, kind), wbm_lua_read_string},
        {"heading", WBM_LUA_AT(wbm_route_desc, heading), wbm_lua_read_optional},
        {"by", WBM_LUA_AT(wbm_route_desc, by), .words = measures},
        {"avoid", .read = read_avoid},
        {0},
    };
    wbm_lua_check_world(L, 1);
    wbm_route_desc desc = {0};
    wbm_lua_check(L, 2, "world:route", "from", wbm_lua_read_position, &desc.from);
    wbm_lua_check(L, 3, "world:route", "to", wbm_lua_read_position, &desc.to);
    wbm_lua_check_one_table(L, 4, "world:route");
    wbm_lua_reader reader;
    wbm_lua_read_desc(&reader, L, 4, "world:route", keys, &desc);
    route_value *value = wbm_lua_new(L, &route_type, sizeof *value, 1);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, 1);
    const char *reason = NULL;
    wbm_error error;
    value->snapshot = wbm_snapshot_retain(wbm_lua_snapshot(L, 1));
    wbm_lua_begin_wait(L);
    const wbm_status status = wbm_snapshot_route(value->snapshot, &desc, &value->route, &reason, &error);
    wbm_lua_end_wait(L);
    wbm_lua_try(&reader, status, &error);
    if (!value->route) {
        lua_pushnil(L);
        lua_pushstring(L, reason);
        return 2;
    }
    size_t count = 0;
    wbm_route_samples(value->route, &count);
    wbm_lua_add_pressure(L, count * sizeof(wbm_route_sample));
    return 1;
}

static void read_lane(wbm_lua_reader *reader, void *out) {
    const wbm_lua_lane *lane = wbm_lua_test(reader->L, -1, &wbm_lua_lane_type);
    if (!lane || !lane->snapshot) wbm_lua_fail_type(reader, "a lane");
    *(const wbm_lane **)out = lane->lane;
}

typedef struct lane_list {
    const wbm_lane *const *items;
    size_t count;
} lane_list;

static void read_lanes(wbm_lua_reader *reader, void *out) {
    lane_list *list = out;
    list->items =
        (const wbm_lane **)wbm_lua_read_list(reader, read_lane, sizeof(void *), WBM_MAX_AVOIDED, &list->count);
}

static int allows(lua_State *L) {
    wbm_lua_check_world(L, 1);
    lua_settop(L, 2);
    const wbm_snapshot *snapshot = wbm_lua_snapshot(L, 1);
    wbm_lua_reader reader;
    lane_list list = {0};
    wbm_lua_reader_open(&reader, L, "world:allows");
    wbm_lua_read_argument(&reader, 2, "lanes", read_lanes, &list);
    bool is_allowed = false;
    wbm_error error;
    wbm_lua_try(&reader, wbm_snapshot_allows(snapshot, list.items, list.count, &is_allowed, &error), &error);
    lua_pushboolean(L, is_allowed);
    return 1;
}

void wbm_lua_open_route(lua_State *L) {
    static const luaL_Reg methods[] = {{"at", at},       {"point", point},  {"nearest", nearest},
                                       {"lanes", lanes}, {"__gc", release}, {0}};
    wbm_lua_add_methods(L, &route_type, methods);
    wbm_lua_add_properties(L, &route_type, (const wbm_lua_property[]){{"length", length}, {0}});
    wbm_lua_add_methods(L, &wbm_lua_world_type, (const luaL_Reg[]){{"route", find_route}, {"allows", allows}, {0}});
}
