/* Asking a road about itself. */
#include "api/listing.h"
#include "api/member.h"
#include "api/openers.h"
#include "api/queries.h"
#include "api/resources/light.h"
#include "api/resources/model.h"
#include "api/roads/profile.h"
#include "api/roads/road.h"
#include "api/world.h"
#include "runtime/errors/raise.h"
#include "runtime/reader/reader.h"
#include "runtime/reader/scalars.h"
#include "runtime/results.h"
#include "runtime/values/metatable.h"

#include <math.h>

static wbm_lua_member *self(lua_State *L) { return wbm_lua_self_member(L, &wbm_lua_road_kind); }

static int length(lua_State *L) {
    const wbm_lua_member *road = self(L);
    double metres = 0;
    wbm_error error;
    wbm_lua_raise_if(L, "road", wbm_world_road_length(road->world->core, (wbm_road){road->id}, &metres, &error),
                     &error);
    lua_pushnumber(L, metres);
    return 1;
}

static int s_of(lua_State *L) {
    const wbm_lua_member *road = self(L);
    const double point = wbm_lua_check_number(L, 2, "road:s_of", "i");
    if (point < 1 || point > WBM_MAX_ROAD_POINTS || point != floor(point)) {
        wbm_lua_error(L, "road:s_of: i: %.10g names no point: they count from 1", point);
    }
    double s = 0;
    wbm_error error;
    const wbm_status status =
        wbm_world_road_s_of(road->world->core, (wbm_road){road->id}, (size_t)point - 1, &s, &error);
    wbm_lua_raise_if(L, "road:s_of", status, &error);
    lua_pushnumber(L, s);
    return 1;
}

static int convert(lua_State *L, wbm_status (*read)(wbm_world *, wbm_road, double, double *, wbm_error *),
                   const char *what, const char *name) {
    const wbm_lua_member *road = self(L);
    const double given = wbm_lua_check_number(L, 2, what, name);
    double found = 0;
    wbm_error error;
    wbm_lua_raise_if(L, what, read(road->world->core, (wbm_road){road->id}, given, &found, &error), &error);
    lua_pushnumber(L, found);
    return 1;
}

static int s_at(lua_State *L) { return convert(L, wbm_world_road_s_at, "road:s_at", "distance"); }
static int distance_at(lua_State *L) { return convert(L, wbm_world_road_distance_at, "road:distance_at", "s"); }

static int at(lua_State *L) {
    const wbm_road road = {self(L)->id};
    const double s = wbm_lua_check_number(L, 2, "road:at", "s");
    const double offset = lua_isnoneornil(L, 3) ? 0 : wbm_lua_check_number(L, 3, "road:at", "offset");
    const wbm_snapshot *snapshot = wbm_lua_snapshot(L, wbm_lua_push_owner(L, 1));
    wbm_road_sample sample;
    wbm_error error;
    wbm_lua_raise_if(L, "road:at", wbm_snapshot_road_at(snapshot, road, s, offset, &sample, &error), &error);
    lua_createtable(L, 0, 9);
    wbm_lua_push_profile(L, sample.profile);
    lua_setfield(L, -2, "profile");
    wbm_lua_set_vec3(L, "position", sample.position);
    wbm_lua_set_vec3(L, "forward", sample.forward);
    wbm_lua_set_vec3(L, "up", sample.up);
    wbm_lua_set_vec3(L, "right", sample.right);
    wbm_lua_set_vec3(L, "rotation", wbm_rotation_towards(sample.forward, sample.up));
    wbm_lua_set_number(L, "curvature", sample.curvature);
    wbm_lua_set_number(L, "left_width", sample.left_width);
    wbm_lua_set_number(L, "right_width", sample.right_width);
    return 1;
}

static int layout(lua_State *L) {
    const wbm_road road = {self(L)->id};
    const double s = wbm_lua_check_number(L, 2, "road:layout", "s");
    const wbm_snapshot *snapshot = wbm_lua_snapshot(L, wbm_lua_push_owner(L, 1));
    size_t count = 0;
    wbm_error error;
    wbm_lua_raise_if(L, "road:layout", wbm_snapshot_road_layout(snapshot, road, s, NULL, 0, &count, &error), &error);
    wbm_section_place *places = lua_newuserdatauv(L, count * sizeof *places, 0);
    wbm_lua_raise_if(L, "road:layout", wbm_snapshot_road_layout(snapshot, road, s, places, count, &count, &error),
                     &error);
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        wbm_lua_push_section_place(L, places[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static double length_of(wbm_vec3 axis) { return sqrt(axis.x * axis.x + axis.y * axis.y + axis.z * axis.z); }

static int push_prop(lua_State *L) {
    const wbm_prop *prop = lua_touserdata(L, 2);
    const wbm_transform *pose = &prop->transform;
    lua_createtable(L, 0, 8);
    wbm_lua_push_model(L, prop->model);
    lua_setfield(L, -2, "model");
    if (prop->has_light) {
        wbm_lua_push_light(L, &prop->light);
        lua_setfield(L, -2, "light");
    }
    wbm_lua_set_vec3(L, "position", pose->position);
    wbm_lua_set_vec3(L, "rotation", prop->rotation);
    wbm_lua_set_vec3(L, "scale", (wbm_vec3){length_of(pose->x), length_of(pose->y), length_of(pose->z)});
    wbm_lua_set_boolean(L, "reflected", prop->reflected);
    wbm_lua_set_number(L, "s", prop->s);
    if (prop->is_panel) {
        wbm_lua_set_vec3(L, "from", prop->from);
        wbm_lua_set_vec3(L, "to", prop->to);
    }
    return 1;
}

static void list_prop(void *listing, const wbm_prop *prop) { wbm_lua_list_item(listing, prop); }

static int props(lua_State *L) {
    const wbm_road road = {self(L)->id};
    wbm_lua_listing listing = wbm_lua_begin_long_listing(L, wbm_lua_push_owner(L, 1), push_prop);
    wbm_error error;
    const wbm_status status = wbm_snapshot_visit_props(listing.snapshot, road, list_prop, &listing, &error);
    return wbm_lua_end_listing(&listing, "road:props", status, &error);
}

static int push_structure(lua_State *L) {
    const wbm_structure *structure = lua_touserdata(L, 2);
    static const char *const kinds[] = {"bridge", "tunnel", "wall", "culvert"};
    lua_createtable(L, 0, 4);
    wbm_lua_set_text(L, "kind", kinds[structure->kind]);
    if (structure->side) wbm_lua_set_text(L, "side", structure->side < 0 ? "left" : "right");
    wbm_lua_set_number(L, "from", structure->from);
    wbm_lua_set_number(L, "to", structure->to);
    return 1;
}

static void list_structure(void *listing, const wbm_structure *structure) { wbm_lua_list_item(listing, structure); }

static int structures(lua_State *L) {
    const wbm_road road = {self(L)->id};
    wbm_lua_listing listing = wbm_lua_begin_long_listing(L, wbm_lua_push_owner(L, 1), push_structure);
    wbm_error error;
    const wbm_status status = wbm_snapshot_visit_structures(listing.snapshot, road, list_structure, &listing, &error);
    return wbm_lua_end_listing(&listing, "road:structures", status, &error);
}

static int nearest(lua_State *L) {
    const wbm_road road = {self(L)->id};
    lua_settop(L, 3);
    return wbm_lua_push_nearest(L, wbm_lua_push_owner(L, 1), road, "road:nearest");
}

void wbm_lua_open_road_queries(lua_State *L) {
    static const luaL_Reg methods[] = {{"at", at},
                                       {"layout", layout},
                                       {"s_of", s_of},
                                       {"s_at", s_at},
                                       {"distance_at", distance_at},
                                       {"props", props},
                                       {"structures", structures},
                                       {"nearest", nearest},
                                       {0}};
    wbm_lua_add_methods(L, &wbm_lua_road_kind.type, methods);
    wbm_lua_add_properties(L, &wbm_lua_road_kind.type, (const wbm_lua_property[]){{"length", length}, {0}});
}
