/* world:water. */
#include "api/member.h"
#include "api/openers.h"
#include "api/resources/material.h"
#include "api/world.h"
#include "runtime/reader/reader.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/reader/tuples.h"
#include "wayberm/terrain.h"

/* To the core no outline is a sea, which an empty list must not pass for. */
static void read_shore(wbm_lua_reader *reader, void *out) {
    wbm_water_desc *desc = out;
    desc->outline =
        wbm_lua_read_list(reader, wbm_lua_read_xz, sizeof *desc->outline, WBM_MAX_OUTLINE_POINTS, &desc->outline_count);
    if (!desc->outline_count) wbm_lua_fail(reader, "is empty; leave it out for water everywhere");
}

static const wbm_lua_key keys[] = {
    {"level", WBM_LUA_AT(wbm_water_desc, level), wbm_lua_read_number},
    {"outline", .read = read_shore},
    {"material", WBM_LUA_AT(wbm_water_desc, material), wbm_lua_read_material},
    {0},
};

static wbm_status put(wbm_lua_member *member, void *desc, wbm_error *error) {
    wbm_water water = {member->id};
    if (water.id) return wbm_world_update_water(member->world->core, water, desc, error);
    const wbm_status status = wbm_world_add_water(member->world->core, desc, &water, error);
    member->id = water.id;
    return status;
}

static wbm_status remove_from_core(wbm_world *world, uint64_t id, wbm_error *error) {
    return wbm_world_remove_water(world, (wbm_water){id}, error);
}

static const wbm_lua_member_kind kind = {
    {"water", keys, .check = wbm_lua_check_member}, sizeof(wbm_water_desc), put, remove_from_core};

void wbm_lua_open_water(lua_State *L) { wbm_lua_open_plain_member(L, &kind, "water"); }
