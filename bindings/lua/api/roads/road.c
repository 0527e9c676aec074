/* world:road, world:ramp and world:roads, and changing a road. */
#include "api/roads/road.h"

#include "api/decor/road_decor.h"
#include "api/import/grade_line.h"
#include "api/member.h"
#include "api/openers.h"
#include "api/roads/exact.h"
#include "api/roads/profile.h"
#include "api/roads/road_rules.h"
#include "api/roads/road_style.h"
#include "api/roads/section.h"
#include "api/roads/side_edit.h"
#include "api/world.h"
#include "runtime/errors/raise.h"
#include "runtime/module.h"
#include "runtime/reader/reader.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/reader/tuples.h"
#include "runtime/values/metatable.h"
#include "runtime/values/type.h"

#include <string.h>

static void read_pair(wbm_lua_reader *reader, void *out) {
    if (!lua_istable(reader->L, -1) || lua_rawlen(reader->L, -1) != 2) wbm_lua_fail_type(reader, "{section, section}");
    size_t count = 0;
    wbm_section **sections = wbm_lua_read_list(reader, wbm_lua_read_section, sizeof *sections, 2, &count);
    *(wbm_section_pair *)out = (wbm_section_pair){sections[0], sections[1]};
}

/* The keys of a change of profile, which points and stretches share. */
/* clang-format off */
#define CHANGE_KEYS(type) \
    {"profile", WBM_LUA_AT(type, change.profile), wbm_lua_read_profile}, \
    {"transition", WBM_LUA_AT(type, change.transition), wbm_lua_read_optional}, \
    {"pairs", WBM_LUA_LIST(type, change.pairs, change.pair_count, WBM_MAX_SECTION_PAIRS), .read = read_pair}
/* clang-format on */

static const wbm_lua_key point_keys[] = {
    CHANGE_KEYS(wbm_road_point),
    {"above", WBM_LUA_AT(wbm_road_point, above), wbm_lua_read_optional},
    {"terrain_shift", WBM_LUA_AT(wbm_road_point, terrain_shift), wbm_lua_read_xz},
    {"bank", WBM_LUA_AT(wbm_road_point, bank), wbm_lua_read_optional},
    {"heading", WBM_LUA_AT(wbm_road_point, heading), wbm_lua_read_optional},
    {"grade", WBM_LUA_AT(wbm_road_point, grade), wbm_lua_read_optional},
    {"radius", WBM_LUA_AT(wbm_road_point, radius), wbm_lua_read_positive},
    {"spiral", WBM_LUA_AT(wbm_road_point, spiral), wbm_lua_read_optional},
    {"node", WBM_LUA_AT(wbm_road_point, node), wbm_lua_read_seed},
    {"in_junction", WBM_LUA_AT(wbm_road_point, in_junction), wbm_lua_read_boolean},
    {"widths", WBM_LUA_AT(wbm_road_point, widths), wbm_lua_read_widths},
    {"left", WBM_LUA_AT(wbm_road_point, left_widths), wbm_lua_read_side_widths},
    {"right", WBM_LUA_AT(wbm_road_point, right_widths), wbm_lua_read_side_widths},
    {0},
};

static void read_point(wbm_lua_reader *reader, void *out) {
    wbm_lua_read_keyed_position(reader, point_keys, &((wbm_road_point *)out)->position, out);
}

static const wbm_lua_key stretch_keys[] = {
    {"from", WBM_LUA_AT(wbm_stretch_desc, from), wbm_lua_read_number, .required = true},
    {"to", WBM_LUA_AT(wbm_stretch_desc, to), wbm_lua_read_number, .required = true},
    CHANGE_KEYS(wbm_stretch_desc),
    {"bank", WBM_LUA_AT(wbm_stretch_desc, bank), wbm_lua_read_optional},
    {"bridge", WBM_LUA_AT(wbm_stretch_desc, bridge), wbm_lua_read_limit_or_never},
    {"tunnel", WBM_LUA_AT(wbm_stretch_desc, tunnel), wbm_lua_read_limit_or_never},
    {"style", WBM_LUA_AT(wbm_stretch_desc, style), wbm_lua_read_road_style},
    {"speed_limit", WBM_LUA_AT(wbm_stretch_desc, speed_limit), wbm_lua_read_positive},
    {"both", WBM_LUA_AT(wbm_stretch_desc, both), .keys = wbm_lua_side_edit_keys},
    {"left", WBM_LUA_AT(wbm_stretch_desc, left), .keys = wbm_lua_side_edit_keys},
    {"right", WBM_LUA_AT(wbm_stretch_desc, right), .keys = wbm_lua_side_edit_keys},
    {0},
};

typedef struct terminal_keys {
    wbm_ramp_terminal desc;
    const wbm_lua_member *road;
} terminal_keys;

typedef struct road_keys {
    wbm_road_desc desc;
    const wbm_lua_member *after;
    terminal_keys terminals[2];
} road_keys;

static void read_bank(wbm_lua_reader *reader, void *out) {
    wbm_road_desc *desc = &((road_keys *)out)->desc;
    if (lua_type(reader->L, -1) == LUA_TNUMBER)
        wbm_lua_read_number(reader, &desc->bank);
    else if (lua_type(reader->L, -1) == LUA_TSTRING && !strcmp(lua_tostring(reader->L, -1), "auto"))
        desc->auto_bank = true;
    else
        wbm_lua_fail_type(reader, "a number of degrees or \"auto\"");
}

const wbm_lua_member *wbm_lua_read_any_road(wbm_lua_reader *reader) {
    const wbm_lua_member *road = wbm_lua_test(reader->L, -1, &wbm_lua_road_kind.type);
    if (!road) wbm_lua_fail_type(reader, "a road");
    return road;
}

static void read_road(wbm_lua_reader *reader, void *out) {
    *(const wbm_lua_member **)out = wbm_lua_read_any_road(reader);
}

void wbm_lua_read_own_road(wbm_lua_reader *reader, void *out) {
    const wbm_lua_member *road = wbm_lua_read_any_road(reader);
    if (road->removed || road->world != lua_touserdata(reader->L, 1))
        wbm_lua_fail(reader, "was removed, or is of another world");
    ((wbm_road *)out)->id = road->id;
}

static const char *const sides[] = {"", "right", "left", NULL};

static const wbm_lua_key ramp_terminal_keys[] = {
    {"road", WBM_LUA_AT(terminal_keys, road), read_road, .required = true},
    {"s", WBM_LUA_AT(terminal_keys, desc.s), wbm_lua_read_number, .required = true},
    {"side", WBM_LUA_AT(terminal_keys, desc.side), .words = sides},
    {"lane", WBM_LUA_AT(terminal_keys, desc.lane), wbm_lua_read_optional},
    {"taper", WBM_LUA_AT(terminal_keys, desc.taper), wbm_lua_read_positive},
    {"gore", WBM_LUA_AT(terminal_keys, desc.gore), wbm_lua_read_positive},
    {"gap", WBM_LUA_AT(terminal_keys, desc.gap), wbm_lua_read_optional},
    {"section", WBM_LUA_AT(terminal_keys, desc.section), wbm_lua_read_section},
    {0},
};

static const char *const curves[] = {"smooth", "arcs", NULL};

static const wbm_lua_key keys[] = {
    {"name", WBM_LUA_AT(road_keys, desc.name), wbm_lua_read_string},
    {"profile", WBM_LUA_AT(road_keys, desc.profile), wbm_lua_read_profile},
    {"points", WBM_LUA_LIST(road_keys, desc.points, desc.point_count, WBM_MAX_ROAD_POINTS), .read = read_point},
    {"closed", WBM_LUA_AT(road_keys, desc.closed), wbm_lua_read_boolean},
    {"curve", WBM_LUA_AT(road_keys, desc.curve), .words = curves},
    {"radius", WBM_LUA_AT(road_keys, desc.radius), wbm_lua_read_positive},
    {"spiral", WBM_LUA_AT(road_keys, desc.spiral), wbm_lua_read_number},
    {"max_grade", WBM_LUA_AT(road_keys, desc.max_grade), wbm_lua_read_optional},
    {"grade_line", WBM_LUA_AT(road_keys, desc.grade_line), wbm_lua_read_grade_line},
    {"bank", .read = read_bank},
    {"stretches", WBM_LUA_LIST(road_keys, desc.stretches, desc.stretch_count, WBM_MAX_ROAD_STRETCHES),
     .keys = stretch_keys},
    {"speed_limit", WBM_LUA_AT(road_keys, desc.speed_limit), wbm_lua_read_positive},
    {"rules", WBM_LUA_LIST(road_keys, desc.rules, desc.rule_count, WBM_MAX_ROAD_RULES), .keys = wbm_lua_road_rule_keys},
    {"rank", WBM_LUA_AT(road_keys, desc.rank), wbm_lua_read_number},
    {"after", WBM_LUA_AT(road_keys, after), read_road},
    {"leaves", WBM_LUA_AT(road_keys, terminals[0]), .keys = ramp_terminal_keys},
    {"joins", WBM_LUA_AT(road_keys, terminals[1]), .keys = ramp_terminal_keys},
    {"level", WBM_LUA_AT(road_keys, desc.level), wbm_lua_read_int},
    {"junctions", WBM_LUA_AT(road_keys, desc.no_junctions), wbm_lua_read_negated},
    {"bridge", WBM_LUA_AT(road_keys, desc.bridge), wbm_lua_read_limit_or_never},
    {"tunnel", WBM_LUA_AT(road_keys, desc.tunnel), wbm_lua_read_limit_or_never},
    {"style", WBM_LUA_AT(road_keys, desc.style), wbm_lua_read_road_style},
    WBM_LUA_EXACT_KEYS(road_keys, desc.exact),
    {0},
};

/* The id of a road that another depends on, or 0. That stays where it is when the road goes, and can still be updated.
 */
static wbm_road id_of(wbm_lua_reader *reader, const wbm_lua_member *dependent, const wbm_lua_member *road,
                      const char *key, uint64_t before) {
    if (!road) return (wbm_road){0};
    if (road->world == dependent->world && (!road->removed || road->id == before)) return (wbm_road){road->id};
    wbm_lua_enter_key(reader, key);
    wbm_lua_fail(reader, "this road %s", road->world == dependent->world ? "was removed" : "is part of another world");
}

static void read_ramp_profile(wbm_lua_reader *reader, int member, wbm_road_desc *desc) {
    lua_State *L = reader->L;
    lua_getfield(L, wbm_lua_push_owner(L, member), "drive_on");
    const char *drive_on = lua_tostring(L, -1);
    lua_pushstring(L, drive_on && strcmp(drive_on, "left") == 0 ? "stock:left_hand_ramp" : "stock:ramp");
    wbm_lua_read_argument(reader, -1, "profile", wbm_lua_read_profile, (void *)&desc->profile);
    lua_pop(L, 3);
}

static void complete(wbm_lua_reader *reader, int member, int table, void *desc) {
    road_keys *read = desc;
    const wbm_lua_member *road = lua_touserdata(reader->L, member);
    wbm_lua_ensure_style(reader->L, wbm_lua_push_owner(reader->L, member));
    lua_pop(reader->L, 1);
    read->desc.after = id_of(reader, road, read->after, "after", road->after);
    for (int end = 0; end < 2; end++) {
        terminal_keys *terminal = &read->terminals[end];
        terminal->desc.road = id_of(reader, road, terminal->road, end ? "joins.road" : "leaves.road", road->meets[end]);
    }
    read->desc.leaves = read->terminals[0].desc;
    read->desc.joins = read->terminals[1].desc;
    if (read->terminals[0].road || read->terminals[1].road) {
        if (!read->desc.profile) read_ramp_profile(reader, member, &read->desc);
        return;
    }
    lua_getfield(reader->L, table, "points");
    wbm_lua_override_exact(&read->desc);
    if (!lua_toboolean(reader->L, -1) && !read->desc.exact.plan_count) {
        wbm_lua_enter_key(reader, "points");
        wbm_lua_fail(reader, "is missing");
    }
    lua_pop(reader->L, 1);
}

static wbm_status put(wbm_lua_member *member, void *desc, wbm_error *error) {
    const road_keys *read = desc;
    wbm_world *world = member->world->core;
    wbm_road road = {member->id};
    const wbm_status status = road.id ? wbm_world_update_road(world, road, &read->desc, error)
                                      : wbm_world_add_road(world, &read->desc, &road, error);
    if (status != WBM_OK) return status;
    member->id = road.id;
    member->after = read->desc.after.id;
    for (int end = 0; end < 2; end++) member->meets[end] = read->terminals[end].desc.road.id;
    return WBM_OK;
}

static wbm_status remove_from_core(wbm_world *world, uint64_t id, wbm_error *error) {
    return wbm_world_remove_road(world, (wbm_road){id}, error);
}

const wbm_lua_member_kind wbm_lua_road_kind = {
    {"road", keys, .check = wbm_lua_check_member}, sizeof(road_keys), put, remove_from_core, complete};

void wbm_lua_add_road(lua_State *L, int world, int table) { wbm_lua_add_member(L, &wbm_lua_road_kind, world, table); }

void wbm_lua_push_road(lua_State *L, int world, wbm_road road) {
    wbm_lua_push_member(L, &wbm_lua_road_kind, world, road.id);
}

wbm_road wbm_lua_to_road(lua_State *L, int index) {
    const wbm_lua_member *member = wbm_lua_test(L, index, &wbm_lua_road_kind.type);
    return (wbm_road){member ? member->id : 0};
}

wbm_script_line wbm_script_road_line(const wbm_script *script, wbm_road road) {
    lua_State *L = wbm_script_lua(script);
    wbm_script_line line = {""};
    if (!wbm_lua_push_first_world(L)) return line;
    wbm_lua_push_road(L, -1, road);
    const wbm_lua_member *member = lua_touserdata(L, -1);
    if (member) line = member->line;
    lua_pop(L, 2);
    return line;
}

static int construct(lua_State *L) { return wbm_lua_construct_member(L, &wbm_lua_road_kind); }

static int construct_ramp(lua_State *L) {
    wbm_lua_world_at(L, 1);
    wbm_lua_check_one_table(L, 2, "ramp");
    bool meets_a_road = false;
    for (int end = 0; end < 2 && lua_istable(L, 2); end++, lua_pop(L, 1)) {
        lua_getfield(L, 2, end ? "joins" : "leaves");
        meets_a_road |= lua_toboolean(L, -1);
    }
    if (!meets_a_road) wbm_lua_error(L, "ramp: needs `leaves`, `joins` or both, each as { road = ..., s = ... }");
    return construct(L);
}

static int update(lua_State *L) { return wbm_lua_update_member(L, &wbm_lua_road_kind); }

static int remove_road(lua_State *L) {
    wbm_lua_remove_road_decor(L, wbm_lua_self(L, &wbm_lua_road_kind.type));
    return wbm_lua_remove_member(L, &wbm_lua_road_kind);
}

static int list_roads(lua_State *L) {
    const wbm_world *world = wbm_lua_check_world(L, 1);
    const size_t count = wbm_world_roads(world, NULL, 0);
    wbm_road *roads = lua_newuserdatauv(L, count * sizeof *roads, 0);
    wbm_world_roads(world, roads, count);
    lua_createtable(L, (int)count, 0);
    lua_Integer listed = 0;
    for (size_t i = 0; i < count; i++) {
        wbm_lua_push_road(L, 1, roads[i]);
        if (lua_isnil(L, -1))
            lua_pop(L, 1); /* The host added it from C. */
        else
            lua_rawseti(L, -2, ++listed);
    }
    return 1;
}

void wbm_lua_open_road(lua_State *L) {
    wbm_lua_open_grade_line(L);
    wbm_lua_open_member(L, &wbm_lua_road_kind);
    wbm_lua_add_methods(L, &wbm_lua_road_kind.type,
                        (const luaL_Reg[]){{"update", update}, {"remove", remove_road}, {0}});
    wbm_lua_add_methods(L, &wbm_lua_world_type,
                        (const luaL_Reg[]){{"road", construct}, {"ramp", construct_ramp}, {"roads", list_roads}, {0}});
}
