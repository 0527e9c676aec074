/* world:sculpt. */
#include "wayberm/sculpt.h"
#include "api/member.h"
#include "api/openers.h"
#include "api/resources/material.h"
#include "api/world.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/reader/tuples.h"

static const wbm_lua_key keys[] = {
    {"points", WBM_LUA_LIST(wbm_stroke_desc, points, point_count, WBM_MAX_STROKE_POINTS), .read = wbm_lua_read_xz,
     .required = true},
    {"radius", WBM_LUA_AT(wbm_stroke_desc, radius), wbm_lua_read_number, .required = true},
    {"raise", WBM_LUA_AT(wbm_stroke_desc, raise), wbm_lua_read_optional},
    {"level", WBM_LUA_AT(wbm_stroke_desc, level), wbm_lua_read_optional},
    {"smooth", WBM_LUA_AT(wbm_stroke_desc, smooth), wbm_lua_read_optional},
    {"material", WBM_LUA_AT(wbm_stroke_desc, material), wbm_lua_read_material},
    {0},
};

static wbm_status put(wbm_lua_member *member, void *desc, wbm_error *error) {
    wbm_stroke stroke = {member->id};
    if (stroke.id) return wbm_world_update_stroke(member->world->core, stroke, desc, error);
    const wbm_status status = wbm_world_add_stroke(member->world->core, desc, &stroke, error);
    member->id = stroke.id;
    return status;
}

static wbm_status remove_from_core(wbm_world *world, uint64_t id, wbm_error *error) {
    return wbm_world_remove_stroke(world, (wbm_stroke){id}, error);
}

static const wbm_lua_member_kind kind = {
    {"sculpt", keys, .check = wbm_lua_check_member}, sizeof(wbm_stroke_desc), put, remove_from_core};

void wbm_lua_open_stroke(lua_State *L) { wbm_lua_open_plain_member(L, &kind, "sculpt"); }
