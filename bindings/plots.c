/* world:pad and world:water. */
#include "openers.h"
#include "wayberm/terrain.h"
#include "world.h"

#define OUTLINE(type) WBM_LUA_LIST(type, outline, outline_count, WBM_MAX_OUTLINE_POINTS), .read = wbm_lua_read_xz

static const wbm_lua_key pad_keys[] = {
    {"outline", OUTLINE(wbm_pad_desc), .required = true},
    {"height", WBM_LUA_AT(wbm_pad_desc, height), wbm_lua_read_optional},
    {"blend", WBM_LUA_AT(wbm_pad_desc, blend), wbm_lua_read_optional},
    {"material", WBM_LUA_AT(wbm_pad_desc, material), wbm_lua_read_material},
    {0},
};

static void put_pad(wbm_lua_reader *reader, lua_State *L, int table, wbm_lua_member *member) {
    wbm_pad_desc desc = {0};
    wbm_pad pad = {member->id};
    wbm_error error;
    wbm_lua_read_desc(reader, L, table, "pad", pad_keys, &desc);
    wbm_world *world = member->world->core;
    const wbm_status status =
        pad.id ? wbm_world_update_pad(world, pad, &desc, &error) : wbm_world_add_pad(world, &desc, &pad, &error);
    wbm_lua_try(reader, status, &error);
    member->id = pad.id;
}

static wbm_status take_away_pad(wbm_world *world, uint64_t id, wbm_error *error) {
    return wbm_world_remove_pad(world, (wbm_pad){id}, error);
}

static const wbm_lua_member_kind pad_kind = {{"pad", pad_keys, .check = wbm_lua_check_member}, put_pad, take_away_pad};

static int construct_pad(lua_State *L) { return wbm_lua_construct_member(L, &pad_kind); }
static int update_pad(lua_State *L) { return wbm_lua_update_member(L, &pad_kind); }
static int remove_pad(lua_State *L) { return wbm_lua_remove_member(L, &pad_kind); }

static const wbm_lua_key water_keys[] = {
    {"level", WBM_LUA_AT(wbm_water_desc, level), wbm_lua_read_number},
    {"outline", OUTLINE(wbm_water_desc)},
    {"material", WBM_LUA_AT(wbm_water_desc, material), wbm_lua_read_material},
    {0},
};

static void put_water(wbm_lua_reader *reader, lua_State *L, int table, wbm_lua_member *member) {
    wbm_water_desc desc = {0};
    wbm_water water = {member->id};
    wbm_error error;
    wbm_lua_read_desc(reader, L, table, "water", water_keys, &desc);
    wbm_world *world = member->world->core;
    const wbm_status status = water.id ? wbm_world_update_water(world, water, &desc, &error)
                                       : wbm_world_add_water(world, &desc, &water, &error);
    wbm_lua_try(reader, status, &error);
    member->id = water.id;
}

static wbm_status take_away_water(wbm_world *world, uint64_t id, wbm_error *error) {
    return wbm_world_remove_water(world, (wbm_water){id}, error);
}

static const wbm_lua_member_kind water_kind = {
    {"water", water_keys, .check = wbm_lua_check_member}, put_water, take_away_water};

static int construct_water(lua_State *L) { return wbm_lua_construct_member(L, &water_kind); }
static int update_water(lua_State *L) { return wbm_lua_update_member(L, &water_kind); }
static int remove_water(lua_State *L) { return wbm_lua_remove_member(L, &water_kind); }

void wbm_lua_open_plots(lua_State *L) {
    wbm_lua_open_member(L, &pad_kind);
    wbm_lua_open_member(L, &water_kind);
    wbm_lua_add_methods(L, &pad_kind.type, (const luaL_Reg[]){{"update", update_pad}, {"remove", remove_pad}, {0}});
    wbm_lua_add_methods(L, &water_kind.type,
                        (const luaL_Reg[]){{"update", update_water}, {"remove", remove_water}, {0}});
    wbm_lua_add_methods(L, &wbm_lua_world_type,
                        (const luaL_Reg[]){{"pad", construct_pad}, {"water", construct_water}, {0}});
}
