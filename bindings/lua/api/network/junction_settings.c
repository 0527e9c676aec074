/* world:junction. */
#include "api/member.h"
#include "api/network/junction_style.h"
#include "api/openers.h"
#include "api/roads/road.h"
#include "api/roads/road_rules.h"
#include "api/world.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/reader/tuples.h"
#include "runtime/values/type.h"

/* Settings stay when one of their roads goes, and can still be updated. */
static void read_road(wbm_lua_reader *reader, void *out) {
    const wbm_lua_member *road = wbm_lua_read_any_road(reader);
    if (road->removed && !reader->inherited) wbm_lua_fail(reader, "this road was removed");
    *(wbm_road *)out = (wbm_road){road->id};
}

static const char *const directions[] = {"", "forward", "backward", NULL};
static const char *const arm_controls[] = {"", "", "give_way", "stop", NULL};
static const char *const controls[] = {"priority", "all_stop", "signals", NULL};

static const wbm_lua_key arm_keys[] = {
    {"road", WBM_LUA_AT(wbm_arm_desc, arm.road), read_road, .required = true},
    {"direction", WBM_LUA_AT(wbm_arm_desc, arm.direction), .words = directions},
    {"control", WBM_LUA_AT(wbm_arm_desc, control), .words = arm_controls},
    {"crossing", WBM_LUA_AT(wbm_arm_desc, crossing), wbm_lua_read_optional_flag},
    {"driveway", WBM_LUA_AT(wbm_arm_desc, driveway), wbm_lua_read_optional_flag},
    {"island", WBM_LUA_AT(wbm_arm_desc, island), wbm_lua_read_optional},
    {"radius", WBM_LUA_AT(wbm_arm_desc, radius), wbm_lua_read_optional},
    {"turns", WBM_LUA_LIST(wbm_arm_desc, turns, turn_count, WBM_MAX_JUNCTION_ITEMS), .read = wbm_lua_read_turns},
    {0},
};

static const wbm_lua_key forbid_keys[] = {
    {"from", WBM_LUA_AT(wbm_forbidden_turn, from), read_road, .required = true},
    {"to", WBM_LUA_AT(wbm_forbidden_turn, to), read_road, .required = true},
    {"turn", WBM_LUA_AT(wbm_forbidden_turn, turn), .words = wbm_lua_turn_words},
    {0},
};

static const wbm_lua_key group_keys[] = {
    {"road", WBM_LUA_AT(wbm_signal_group, arm.road), read_road, .required = true},
    {"direction", WBM_LUA_AT(wbm_signal_group, arm.direction), .words = directions},
    {"turns", WBM_LUA_AT(wbm_signal_group, turns), wbm_lua_read_turns},
    {0},
};

static void read_group(wbm_lua_reader *reader, void *out) {
    if (lua_istable(reader->L, -1))
        wbm_lua_read_table(reader, group_keys, out);
    else
        read_road(reader, &((wbm_signal_group *)out)->arm.road);
}

static const wbm_lua_key phase_keys[] = {
    {"green", WBM_LUA_LIST(wbm_phase_desc, green, green_count, WBM_MAX_JUNCTION_ITEMS), .read = read_group,
     .required = true},
    {"time", WBM_LUA_AT(wbm_phase_desc, time), wbm_lua_read_positive},
    {"amber", WBM_LUA_AT(wbm_phase_desc, amber), wbm_lua_read_optional},
    {"clearance", WBM_LUA_AT(wbm_phase_desc, clearance), wbm_lua_read_optional},
    {0},
};

static const wbm_lua_key keys[] = {
    {"at", WBM_LUA_AT(wbm_junction_desc, at), wbm_lua_read_position, .required = true},
    {"radius", WBM_LUA_AT(wbm_junction_desc, radius), wbm_lua_read_optional},
    {"crossings", WBM_LUA_AT(wbm_junction_desc, crossings), wbm_lua_read_boolean},
    {"control", WBM_LUA_AT(wbm_junction_desc, control), .words = controls},
    {"priority", WBM_LUA_LIST(wbm_junction_desc, priority, priority_count, WBM_MAX_JUNCTION_ITEMS), .read = read_road},
    {"arms", WBM_LUA_LIST(wbm_junction_desc, arms, arm_count, WBM_MAX_JUNCTION_ITEMS), .keys = arm_keys},
    {"forbid", WBM_LUA_LIST(wbm_junction_desc, forbid, forbid_count, WBM_MAX_JUNCTION_ITEMS), .keys = forbid_keys},
    {"u_turns", WBM_LUA_AT(wbm_junction_desc, u_turns), wbm_lua_read_boolean},
    {"phases", WBM_LUA_LIST(wbm_junction_desc, phases, phase_count, WBM_MAX_SIGNAL_PHASES), .keys = phase_keys},
    {"cycle_offset", WBM_LUA_AT(wbm_junction_desc, cycle_offset), wbm_lua_read_number},
    {"style", WBM_LUA_AT(wbm_junction_desc, style), wbm_lua_read_junction_style},
    {"road_rules", WBM_LUA_AT(wbm_junction_desc, ignores_road_rules), wbm_lua_read_negated},
    {0},
};

static wbm_status put(wbm_lua_member *member, void *desc, wbm_error *error) {
    wbm_junction_settings settings = {member->id};
    if (settings.id) return wbm_world_update_junction_settings(member->world->core, settings, desc, error);
    const wbm_status status = wbm_world_add_junction_settings(member->world->core, desc, &settings, error);
    member->id = settings.id;
    return status;
}

static wbm_status remove_from_core(wbm_world *world, uint64_t id, wbm_error *error) {
    return wbm_world_remove_junction_settings(world, (wbm_junction_settings){id}, error);
}

static const wbm_lua_member_kind kind = {
    {"junction", keys, .check = wbm_lua_check_member}, sizeof(wbm_junction_desc), put, remove_from_core};

void wbm_lua_open_junction_settings(lua_State *L) { wbm_lua_open_plain_member(L, &kind, "junction"); }
