/* world:river. */
#include "wayberm/river.h"
#include "api/member.h"
#include "api/openers.h"
#include "api/resources/material.h"
#include "api/world.h"
#include "runtime/reader/reader.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/reader/tuples.h"
#include "runtime/results.h"
#include "runtime/values/metatable.h"

typedef struct river_keys {
    wbm_river_desc desc;
    bool has_source;
} river_keys;

static const wbm_lua_key point_keys[] = {
    {"width", WBM_LUA_AT(wbm_river_point, width), wbm_lua_read_positive},
    {"depth", WBM_LUA_AT(wbm_river_point, depth), wbm_lua_read_positive},
    {0},
};

static void read_point(wbm_lua_reader *reader, void *out) {
    wbm_position position;
    wbm_lua_read_keyed_position(reader, point_keys, &position, out);
    ((wbm_river_point *)out)->place = (wbm_xz){position.x, position.z};
}

static void read_source(wbm_lua_reader *reader, void *out) {
    river_keys *river = out;
    read_point(reader, &river->desc.from);
    river->has_source = true;
}

static const wbm_lua_key keys[] = {
    {"points", WBM_LUA_LIST(river_keys, desc.points, desc.point_count, WBM_MAX_RIVER_POINTS), .read = read_point},
    {"from", .read = read_source},
    {"length", WBM_LUA_AT(river_keys, desc.length), wbm_lua_read_positive},
    {"width", WBM_LUA_AT(river_keys, desc.width), wbm_lua_read_positive},
    {"depth", WBM_LUA_AT(river_keys, desc.depth), wbm_lua_read_positive},
    {"material", WBM_LUA_AT(river_keys, desc.material), wbm_lua_read_material},
    {0},
};

static void complete(wbm_lua_reader *reader, int member, int table, void *out) {
    (void)member, (void)table;
    const river_keys *river = out;
    if (river->has_source && river->desc.point_count) wbm_lua_fail(reader, "takes \"points\" or \"from\", not both");
    if (river->desc.point_count || river->has_source == (river->desc.length > 0)) return;
    wbm_lua_fail(reader, "needs \"from\" and \"length\" together");
}

static wbm_status put(wbm_lua_member *member, void *desc, wbm_error *error) {
    wbm_river river = {member->id};
    if (river.id) return wbm_world_update_river(member->world->core, river, desc, error);
    const wbm_status status = wbm_world_add_river(member->world->core, desc, &river, error);
    member->id = river.id;
    return status;
}

static wbm_status remove_from_core(wbm_world *world, uint64_t id, wbm_error *error) {
    return wbm_world_remove_river(world, (wbm_river){id}, error);
}

static const wbm_lua_member_kind kind = {
    {"river", keys, .check = wbm_lua_check_member}, sizeof(river_keys), put, remove_from_core, complete};

static int length(lua_State *L) {
    const wbm_river river = {wbm_lua_self_member(L, &kind)->id};
    const wbm_snapshot *snapshot = wbm_lua_snapshot(L, wbm_lua_push_owner(L, 1));
    double metres = 0;
    wbm_error error;
    wbm_lua_raise_if(L, "river", wbm_snapshot_river_length(snapshot, river, &metres, &error), &error);
    lua_pushnumber(L, metres);
    return 1;
}

static int at(lua_State *L) {
    const wbm_river river = {wbm_lua_self_member(L, &kind)->id};
    const double s = wbm_lua_check_number(L, 2, "river:at", "s");
    const wbm_snapshot *snapshot = wbm_lua_snapshot(L, wbm_lua_push_owner(L, 1));
    wbm_river_sample sample;
    wbm_error error;
    wbm_lua_raise_if(L, "river:at", wbm_snapshot_river_at(snapshot, river, s, &sample, &error), &error);
    lua_createtable(L, 0, 5);
    wbm_lua_set_vec3(L, "position", sample.position);
    wbm_lua_set_vec3(L, "forward", sample.forward);
    wbm_lua_set_number(L, "width", sample.width);
    wbm_lua_set_number(L, "depth", sample.depth);
    wbm_lua_set_number(L, "speed", sample.speed);
    return 1;
}

void wbm_lua_open_river(lua_State *L) {
    wbm_lua_open_plain_member(L, &kind, "river");
    wbm_lua_add_methods(L, &kind.type, (const luaL_Reg[]){{"at", at}, {0}});
    wbm_lua_add_properties(L, &kind.type, (const wbm_lua_property[]){{"length", length}, {0}});
}
