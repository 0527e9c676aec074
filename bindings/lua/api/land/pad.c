/* world:pad. */
#include "api/member.h"
#include "api/openers.h"
#include "api/resources/material.h"
#include "api/world.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/reader/tuples.h"
#include "wayberm/terrain.h"

static const wbm_lua_key keys[] = {
    {"outline", WBM_LUA_LIST(wbm_pad_desc, outline, outline_count, WBM_MAX_OUTLINE_POINTS), .read = wbm_lua_read_xz,
     .required = true},
    {"height", WBM_LUA_AT(wbm_pad_desc, height), wbm_lua_read_optional},
    {"blend", WBM_LUA_AT(wbm_pad_desc, blend), wbm_lua_read_optional},
    {"material", WBM_LUA_AT(wbm_pad_desc, material), wbm_lua_read_material},
    {0},
};

static wbm_status put(wbm_lua_member *member, void *desc, wbm_error *error) {
    wbm_pad pad = {member->id};
    if (pad.id) return wbm_world_update_pad(member->world->core, pad, desc, error);
    const wbm_status status = wbm_world_add_pad(member->world->core, desc, &pad, error);
    member->id = pad.id;
    return status;
}

static wbm_status remove_from_core(wbm_world *world, uint64_t id, wbm_error *error) {
    return wbm_world_remove_pad(world, (wbm_pad){id}, error);
}

static const wbm_lua_member_kind kind = {
    {"pad", keys, .check = wbm_lua_check_member}, sizeof(wbm_pad_desc), put, remove_from_core};

void wbm_lua_open_pad(lua_State *L) { wbm_lua_open_plain_member(L, &kind, "pad"); }
