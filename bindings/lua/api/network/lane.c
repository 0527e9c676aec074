/* world:lanes and world:lane. A lane is one value for as long as the roads around it stay as they are. */
#include "api/network/lane.h"

#include "api/listing.h"
#include "api/network/junction.h"
#include "api/network/line.h"
#include "api/openers.h"
#include "api/roads/road.h"
#include "api/world.h"
#include "runtime/errors/raise.h"
#include "runtime/module.h"
#include "runtime/reader/reader.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/reader/tuples.h"
#include "runtime/values/metatable.h"
#include "runtime/values/type.h"

typedef struct lane_keys {
    const char *kind;
    wbm_area area;
} lane_keys;

const wbm_lua_type wbm_lua_lane_type = {"lane"};
/* Its address is the key, in the registry, of a weak table from the core's lanes to their values. */
static const char known_lanes = 0;

const wbm_lua_lane *wbm_lua_self_lane(lua_State *L) {
    const wbm_lua_lane *value = wbm_lua_self(L, &wbm_lua_lane_type);
    if (!value->snapshot) wbm_lua_error(L, "this lane has been collected");
    return value;
}

void wbm_lua_push_lane(lua_State *L, int world, wbm_snapshot *snapshot, const wbm_lane *lane) {
    if (!lane) {
        lua_pushnil(L);
        return;
    }
    lua_rawgetp(L, LUA_REGISTRYINDEX, &known_lanes);
    if (lua_rawgetp(L, -1, lane) == LUA_TNIL) {
        lua_pop(L, 1);
        wbm_lua_new(L, &wbm_lua_lane_type, sizeof(wbm_lua_lane), 1);
        lua_pushvalue(L, world);
        lua_setiuservalue(L, -2, 1);
        lua_pushvalue(L, -1);
        lua_rawsetp(L, -3, lane);
    }
    lua_remove(L, -2);
    wbm_lua_lane *value = lua_touserdata(L, -1);
    if (value->snapshot && wbm_snapshot_serial(value->snapshot) >= wbm_snapshot_serial(snapshot)) return;
    wbm_snapshot_release(value->snapshot);
    *value = (wbm_lua_lane){wbm_snapshot_retain(snapshot), lane};
}

/* Pushes the world of argument 1, and gives its place on the stack. */
static int push_world(lua_State *L) {
    lua_getiuservalue(L, 1, 1);
    return lua_gettop(L);
}

static const wbm_route *line_of(lua_State *L) {
    const wbm_lua_lane *value = wbm_lua_self_lane(L);
    const wbm_route *line = NULL;
    wbm_error error;
    wbm_lua_raise_if(L, "lane", wbm_snapshot_lane_line(value->snapshot, value->lane, &line, &error), &error);
    return line;
}

static int length(lua_State *L) { return wbm_lua_line_length(L, line_of(L)); }
static int at(lua_State *L) { return wbm_lua_line_at(L, line_of(L), "lane:at"); }
static int point(lua_State *L) { return wbm_lua_line_point(L, line_of(L), "lane:point"); }
static int nearest(lua_State *L) { return wbm_lua_line_nearest(L, line_of(L), "lane:nearest"); }

static int push_listed(lua_State *L) {
    const wbm_lua_listing *listing = lua_touserdata(L, 3);
    wbm_lua_push_lane(L, 1, listing->snapshot, lua_touserdata(L, 2));
    return 1;
}

static void list_lane(void *listing, const wbm_lane *lane) { wbm_lua_list_item(listing, lane); }

typedef wbm_status lane_walk(const wbm_snapshot *snapshot, const wbm_lane *lane, wbm_lane_visitor *visit, void *user,
                             wbm_error *error);

static int list_linked(lua_State *L, lane_walk *walk, const char *what) {
    const wbm_lua_lane *value = wbm_lua_self_lane(L);
    wbm_lua_listing listing = wbm_lua_begin_listing(L, push_world(L), push_listed);
    /* After an edit the lane may be part of its own snapshot alone. */
    wbm_snapshot_release(listing.snapshot);
    listing.snapshot = wbm_snapshot_retain(value->snapshot);
    wbm_error error;
    const wbm_status status = walk(listing.snapshot, value->lane, list_lane, &listing, &error);
    return wbm_lua_end_listing(&listing, what, status, &error);
}

static int next(lua_State *L) { return list_linked(L, wbm_snapshot_visit_next_lanes, "lane.next"); }
static int previous(lua_State *L) { return list_linked(L, wbm_snapshot_visit_previous_lanes, "lane.previous"); }

static int id(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)wbm_lane_describe(wbm_lua_self_lane(L)->lane).id);
    return 1;
}

static int push_neighbour(lua_State *L, bool is_right) {
    const wbm_lua_lane *value = wbm_lua_self_lane(L);
    const wbm_lane_info info = wbm_lane_describe(value->lane);
    wbm_lua_push_lane(L, push_world(L), value->snapshot, is_right ? info.right : info.left);
    return 1;
}

static int left(lua_State *L) { return push_neighbour(L, false); }
static int right(lua_State *L) { return push_neighbour(L, true); }

static int kind(lua_State *L) {
    lua_pushstring(L, wbm_lane_describe(wbm_lua_self_lane(L)->lane).kind);
    return 1;
}

static int width(lua_State *L) {
    lua_pushnumber(L, wbm_lane_describe(wbm_lua_self_lane(L)->lane).width);
    return 1;
}

static int road(lua_State *L) {
    const wbm_lane_info info = wbm_lane_describe(wbm_lua_self_lane(L)->lane);
    wbm_lua_push_road(L, push_world(L), info.road);
    return 1;
}

static int junction(lua_State *L) {
    const wbm_lane_info info = wbm_lane_describe(wbm_lua_self_lane(L)->lane);
    wbm_lua_push_junction(L, push_world(L), info.junction);
    return 1;
}

static int turn(lua_State *L) {
    wbm_lua_push_turn(L, wbm_lane_describe(wbm_lua_self_lane(L)->lane).turn);
    return 1;
}

static int changes_lane(lua_State *L) {
    lua_pushboolean(L, wbm_lane_describe(wbm_lua_self_lane(L)->lane).changes_lane);
    return 1;
}

static int release(lua_State *L) {
    wbm_lua_lane *value = wbm_lua_self(L, &wbm_lua_lane_type);
    wbm_snapshot_release(value->snapshot);
    value->snapshot = NULL;
    return 0;
}

static int list_lanes(lua_State *L) {
    static const wbm_lua_key keys[] = {
        {"kind", WBM_LUA_AT(lane_keys, kind), wbm_lua_read_string},
        {"area", WBM_LUA_AT(lane_keys, area), wbm_lua_read_area},
        {0},
    };
    const double far = 2 * WBM_MAX_COORDINATE;
    lane_keys read = {.area = {-far, -far, far, far}};
    wbm_lua_reader reader;
    wbm_lua_check_world(L, 1);
    wbm_lua_check_one_table(L, 2, "world:lanes");
    wbm_lua_read_desc(&reader, L, 2, "world:lanes", keys, &read);
    wbm_lua_listing listing = wbm_lua_begin_long_listing(L, 1, push_listed);
    wbm_error error;
    const wbm_status status =
        wbm_snapshot_visit_lanes(listing.snapshot, &read.area, read.kind, list_lane, &listing, &error);
    return wbm_lua_end_listing(&listing, "world:lanes", status, &error);
}

static int nearest_lane(lua_State *L) {
    static const wbm_lua_key keys[] = {{"kind", WBM_LUA_AT(lane_keys, kind), wbm_lua_read_string}, {0}};
    lane_keys read = {0};
    wbm_position position;
    wbm_lua_reader reader;
    wbm_lua_check_world(L, 1);
    wbm_lua_check(L, 2, "world:lane", "position", wbm_lua_read_position, &position);
    wbm_lua_check_one_table(L, 3, "world:lane");
    wbm_lua_read_desc(&reader, L, 3, "world:lane", keys, &read);
    wbm_lua_listing listing = wbm_lua_begin_listing(L, 1, push_listed);
    const wbm_lane *lane = NULL;
    double s = 0;
    wbm_error error;
    const wbm_status status = wbm_snapshot_nearest_lane(listing.snapshot, position, read.kind, &lane, &s, &error);
    if (lane) wbm_lua_list_item(&listing, lane);
    wbm_lua_end_listing(&listing, "world:lane", status, &error);
    if (lua_rawgeti(L, listing.list, 1) == LUA_TNIL) return 1;
    lua_pushnumber(L, s);
    return 2;
}

void wbm_lua_open_lane(lua_State *L) {
    static const luaL_Reg methods[] = {{"at", at}, {"point", point}, {"nearest", nearest}, {"__gc", release}, {0}};
    static const wbm_lua_property properties[] = {
        {"kind", kind},
        {"width", width},
        {"road", road},
        {"junction", junction},
        {"turn", turn},
        {"id", id},
        {"next", next},
        {"previous", previous},
        {"left", left},
        {"right", right},
        {"changes_lane", changes_lane},
        {"length", length},
        {0},
    };
    wbm_lua_new_weak_table(L, "v");
    lua_rawsetp(L, LUA_REGISTRYINDEX, &known_lanes);
    wbm_lua_add_properties(L, &wbm_lua_lane_type, properties);
    wbm_lua_add_methods(L, &wbm_lua_lane_type, methods);
    wbm_lua_add_methods(L, &wbm_lua_world_type, (const luaL_Reg[]){{"lanes", list_lanes}, {"lane", nearest_lane}, {0}});
}
