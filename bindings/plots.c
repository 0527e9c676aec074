/* world:pad and world:water. */
#include "openers.h"
#include "wayberm/terrain.h"
#include "world.h"

static const wbm_lua_key pad_keys[] = {
    {"outline", WBM_LUA_LIST(wbm_pad_desc, outline, outline_count, WBM_MAX_OUTLINE_POINTS), .read = wbm_lua_read_xz,
     .required = true},
    {"height", WBM_LUA_AT(wbm_pad_desc, height), wbm_lua_read_optional},
    {"blend", WBM_LUA_AT(wbm_pad_desc, blend), wbm_lua_read_optional},
    {"material", WBM_LUA_AT(wbm_pad_desc, material), wbm_lua_read_material},
    {0},
};

static wbm_status put_pad(wbm_lua_member *member, void *desc, wbm_error *error) {
    wbm_pad pad = {member->id};
    if (pad.id) return wbm_world_update_pad(member->world->core, pad, desc, error);
    const wbm_status status = wbm_world_add_pad(member->world->core, desc, &pad, error);
    member->id = pad.id;
    return status;
}

static wbm_status remove_from_core_pad(wbm_world *world, uint64_t id, wbm_error *error) {
    return wbm_world_remove_pad(world, (wbm_pad){id}, error);
}

static const wbm_lua_member_kind pad_kind = {
    {"pad", pad_keys, .check = wbm_lua_check_member}, sizeof(wbm_pad_desc), put_pad, remove_from_core_pad};

static int construct_pad(lua_State *L) { return wbm_lua_construct_member(L, &pad_kind); }
static int update_pad(lua_State *L) { return wbm_lua_update_member(L, &pad_kind); }
static int remove_pad(lua_State *L) { return wbm_lua_remove_member(L, &pad_kind); }

/* To the core no outline is a sea, which an empty list must not pass for. */
static void read_shore(wbm_lua_reader *reader, void *out) {
    wbm_water_desc *desc = out;
    desc->outline =
        wbm_lua_read_list(reader, wbm_lua_read_xz, sizeof *desc->outline, WBM_MAX_OUTLINE_POINTS, &desc->outline_count);
    if (!desc->outline_count) wbm_lua_fail(reader, "is empty; leave it out for water everywhere");
}

static const wbm_lua_key water_keys[] = {
    {"level", WBM_LUA_AT(wbm_water_desc, level), wbm_lua_read_number},
    {"outline", .read = read_shore},
    {"material", WBM_LUA_AT(wbm_water_desc, material), wbm_lua_read_material},
    {0},
};

static wbm_status put_water(wbm_lua_member *member, void *desc, wbm_error *error) {
    wbm_water water = {member->id};
    if (water.id) return wbm_world_update_water(member->world->core, water, desc, error);
    const wbm_status status = wbm_world_add_water(member->world->core, desc, &water, error);
    member->id = water.id;
    return status;
}

static wbm_status remove_from_core_water(wbm_world *world, uint64_t id, wbm_error *error) {
    return wbm_world_remove_water(world, (wbm_water){id}, error);
}

static const wbm_lua_member_kind water_kind = {
    {"water", water_keys, .check = wbm_lua_check_member}, sizeof(wbm_water_desc), put_water, remove_from_core_water};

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
