/* wb.section and wb.mirror. */
#include "api/roads/section.h"

#include "api/openers.h"
#include "api/resources/light.h"
#include "api/resources/material.h"
#include "api/resources/model.h"
#include "runtime/context.h"
#include "runtime/reader/reader.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/reader/tuples.h"
#include "runtime/results.h"
#include "runtime/values/dependents.h"
#include "runtime/values/metatable.h"
#include "runtime/values/type.h"
#include "runtime/values/value.h"

void wbm_lua_read_uh(wbm_lua_reader *reader, void *out) {
    double point[2];
    wbm_lua_read_numbers(reader, "{u, h}", 2, 2, point);
    *(wbm_uh *)out = (wbm_uh){point[0], point[1]};
}

static const char *const bends[] = {"", "inside", "outside", NULL};

static const wbm_lua_key condition_keys[] = {
    {"drop", WBM_LUA_AT(wbm_condition, drop), wbm_lua_read_optional},
    {"rise", WBM_LUA_AT(wbm_condition, rise), wbm_lua_read_optional},
    {"bridge", WBM_LUA_AT(wbm_condition, bridge), wbm_lua_read_optional_flag},
    {"tunnel", WBM_LUA_AT(wbm_condition, tunnel), wbm_lua_read_optional_flag},
    {"bend", WBM_LUA_AT(wbm_condition, bend), .words = bends},
    {"radius", WBM_LUA_AT(wbm_condition, radius), wbm_lua_read_positive},
    {0},
};

static void read_condition(wbm_lua_reader *reader, void *out) { wbm_lua_read_table(reader, condition_keys, out); }

/* One table of conditions, or a list of them. */
static void read_when(wbm_lua_reader *reader, void *out) {
    wbm_when *when = out;
    if (lua_istable(reader->L, -1) && lua_rawlen(reader->L, -1)) {
        when->conditions =
            wbm_lua_read_list(reader, read_condition, sizeof(wbm_condition), WBM_MAX_CONDITIONS, &when->count);
        return;
    }
    wbm_condition *only = wbm_lua_scratch(reader, 1, sizeof *only);
    read_condition(reader, only);
    *when = (wbm_when){only, 1};
}

static const char *const mappings[] = {"road", "section", NULL};

static const wbm_lua_key surface_keys[] = {
    {"material", WBM_LUA_AT(wbm_surface_desc, material), wbm_lua_read_material},
    {"points", WBM_LUA_LIST(wbm_surface_desc, points, point_count, WBM_MAX_SECTION_POINTS), .read = wbm_lua_read_uh,
     .required = true},
    {"smooth", WBM_LUA_AT(wbm_surface_desc, smooth), wbm_lua_read_boolean},
    {"uv", WBM_LUA_AT(wbm_surface_desc, uv), .words = mappings},
    {0},
};

static const wbm_lua_key shape_keys[] = {
    {"material", WBM_LUA_AT(wbm_shape_desc, material), wbm_lua_read_material},
    {"points", WBM_LUA_LIST(wbm_shape_desc, points, point_count, WBM_MAX_SHAPE_POINTS), .read = wbm_lua_read_uh,
     .required = true},
    {"closed", WBM_LUA_AT(wbm_shape_desc, closed), wbm_lua_read_boolean},
    {"smooth", WBM_LUA_AT(wbm_shape_desc, smooth), wbm_lua_read_boolean},
    {"terminal", WBM_LUA_AT(wbm_shape_desc, terminal), wbm_lua_read_model},
    {"when", WBM_LUA_AT(wbm_shape_desc, when), read_when},
    {0},
};

static void read_dash(wbm_lua_reader *reader, void *out) {
    wbm_marking_desc *marking = out;
    double dash[2];
    wbm_lua_read_numbers(reader, "{paint, gap}", 2, 2, dash);
    if (dash[0] == 0) wbm_lua_fail(reader, "its paint is below the limit of %g m, got 0", WBM_MIN_SPACING);
    marking->paint = dash[0];
    marking->gap = dash[1];
}

static const wbm_lua_key marking_keys[] = {
    {"material", WBM_LUA_AT(wbm_marking_desc, material), wbm_lua_read_material},
    {"at", WBM_LUA_AT(wbm_marking_desc, at), wbm_lua_read_number, .required = true},
    {"width", WBM_LUA_AT(wbm_marking_desc, width), wbm_lua_read_positive},
    {"dash", .read = read_dash},
    {"when", WBM_LUA_AT(wbm_marking_desc, when), read_when},
    {0},
};

static void read_repeated_models(wbm_lua_reader *reader, void *out) {
    wbm_repeat_desc *repeat = out;
    repeat->models = wbm_lua_read_models(reader, &repeat->model_count);
}

static void read_repeat_place(wbm_lua_reader *reader, void *out) {
    wbm_repeat_desc *repeat = out;
    double at[2] = {0};
    if (lua_type(reader->L, -1) == LUA_TNUMBER)
        wbm_lua_read_number(reader, at);
    else
        repeat->h.set = wbm_lua_read_numbers(reader, "{u} or {u, h}", 1, 2, at) == 2;
    repeat->u = at[0];
    repeat->h.value = at[1];
}

static const wbm_lua_key jitter_keys[] = {
    {"s", WBM_LUA_AT(wbm_jitter, s), wbm_lua_read_number},
    {"u", WBM_LUA_AT(wbm_jitter, u), wbm_lua_read_number},
    {"yaw", WBM_LUA_AT(wbm_jitter, yaw), wbm_lua_read_number},
    {"scale", WBM_LUA_AT(wbm_jitter, scale), wbm_lua_read_number},
    {0},
};

static void read_jitter(wbm_lua_reader *reader, void *out) {
    if (!lua_istable(reader->L, -1) || !lua_rawlen(reader->L, -1)) {
        wbm_lua_read_table(reader, jitter_keys, out);
        return;
    }
    double ranges[4] = {0};
    wbm_lua_read_numbers(reader, "{s, u, yaw, scale}", 1, 4, ranges);
    *(wbm_jitter *)out = (wbm_jitter){ranges[0], ranges[1], ranges[2], ranges[3]};
}

static const wbm_lua_key repeat_keys[] = {
    {"model", .read = read_repeated_models},
    {"light", WBM_LUA_AT(wbm_repeat_desc, light), wbm_lua_read_light_pointer},
    {"every", WBM_LUA_AT(wbm_repeat_desc, every), wbm_lua_read_number, .required = true},
    {"start", WBM_LUA_AT(wbm_repeat_desc, start), wbm_lua_read_optional},
    {"at", .read = read_repeat_place},
    {"rotation", WBM_LUA_AT(wbm_repeat_desc, rotation), wbm_lua_read_rotation},
    {"scale", WBM_LUA_AT(wbm_repeat_desc, scale), wbm_lua_read_scale},
    {"upright", WBM_LUA_AT(wbm_repeat_desc, upright), wbm_lua_read_optional_flag},
    {"reflect", WBM_LUA_AT(wbm_repeat_desc, no_reflect), wbm_lua_read_negated},
    {"span", WBM_LUA_AT(wbm_repeat_desc, span), wbm_lua_read_boolean},
    {"chance", WBM_LUA_AT(wbm_repeat_desc, chance), wbm_lua_read_optional},
    {"jitter", WBM_LUA_AT(wbm_repeat_desc, jitter), read_jitter},
    {"when", WBM_LUA_AT(wbm_repeat_desc, when), read_when},
    {0},
};

static const char *const directions[] = {"", "forward", "backward", "both", NULL};

static const wbm_lua_key lane_keys[] = {
    {"from", WBM_LUA_AT(wbm_lane_desc, from), wbm_lua_read_number, .required = true},
    {"to", WBM_LUA_AT(wbm_lane_desc, to), wbm_lua_read_number, .required = true},
    {"kind", WBM_LUA_AT(wbm_lane_desc, kind), wbm_lua_read_string},
    {"direction", WBM_LUA_AT(wbm_lane_desc, direction), .words = directions},
    {0},
};

static const char *const endings[] = {"", "taper", "square", "hatched", NULL};

#define SECTION_LIST(items, count) WBM_LUA_LIST(wbm_section_desc, items, count, WBM_MAX_SECTION_ITEMS)

static const wbm_lua_key keys[] = {
    {"name", WBM_LUA_AT(wbm_section_desc, name), wbm_lua_read_string},
    {"role", WBM_LUA_AT(wbm_section_desc, role), wbm_lua_read_string},
    {"surfaces", SECTION_LIST(surfaces, surface_count), .keys = surface_keys},
    {"shapes", SECTION_LIST(shapes, shape_count), .keys = shape_keys},
    {"markings", SECTION_LIST(markings, marking_count), .keys = marking_keys},
    {"repeats", SECTION_LIST(repeats, repeat_count), .keys = repeat_keys},
    {"lanes", SECTION_LIST(lanes, lane_count), .keys = lane_keys},
    {"ends", WBM_LUA_AT(wbm_section_desc, ends), .words = endings},
    {"min_width", WBM_LUA_AT(wbm_section_desc, min_width), wbm_lua_read_number},
    {0},
};

static wbm_lua_object object_of(wbm_section *section) {
    wbm_lua_object object = {0};
    object.section = section;
    return object;
}

static wbm_lua_object make(wbm_lua_reader *reader, lua_State *L, int table) {
    wbm_section_desc desc = {0};
    wbm_lua_object made = {0};
    wbm_error error;
    wbm_lua_read_desc(reader, L, table, "section", keys, &desc);
    wbm_lua_try(reader, wbm_section_create(wbm_lua_registry(L), &desc, &made.section, &error), &error);
    return made;
}

static void release(wbm_registry *registry, wbm_lua_object object) {
    (void)registry;
    wbm_section_release(object.section);
}

static const wbm_lua_value_kind kind = {{"section", keys, .nameable = true}, make, release};

void wbm_lua_read_section(wbm_lua_reader *reader, void *out) {
    *(wbm_section **)out = wbm_lua_read_object(reader, &kind).section;
}

/* Makes argument 1 the mirror image of its partner. */
static int reflect(lua_State *L) {
    wbm_section *source = NULL;
    wbm_lua_reader reader;
    lua_settop(L, 1);
    lua_getiuservalue(L, 1, WBM_LUA_PARTNER);
    wbm_lua_reader_open(&reader, L, "mirror");
    wbm_lua_read_argument(&reader, 2, "section", wbm_lua_read_section, &source);
    ((wbm_lua_value *)lua_touserdata(L, 1))->mirrored = true;
    wbm_lua_set_object(L, 1, object_of(wbm_section_retain(wbm_section_mirror(source))));
    if (wbm_lua_find_value(L, &kind, object_of(source)) ||
        wbm_lua_find_value(L, &kind, object_of(wbm_section_mirror(source)))) {
        lua_getiuservalue(L, -1, WBM_LUA_SPEC);
        lua_setiuservalue(L, 1, WBM_LUA_SPEC);
    }
    wbm_lua_depend_on_names(L, &reader, 1, reflect);
    return 0;
}

/* Replaces the section or the name on top with its mirror. */
static void turn_to_mirror(lua_State *L) {
    const int source = lua_gettop(L);
    const bool is_section = wbm_lua_test(L, source, &kind.type) != NULL;
    if (is_section && lua_getiuservalue(L, source, WBM_LUA_PARTNER) == LUA_TUSERDATA) {
        lua_replace(L, source);
        return;
    }
    const bool may_pair = is_section && lua_isnil(L, -1);
    wbm_lua_new_value(L, &kind);
    lua_pushvalue(L, source);
    lua_setiuservalue(L, -2, WBM_LUA_PARTNER);
    lua_pushcfunction(L, reflect);
    lua_pushvalue(L, -2);
    lua_call(L, 1, 0);
    if (may_pair) {
        lua_pushvalue(L, -1);
        lua_setiuservalue(L, source, WBM_LUA_PARTNER);
    }
    lua_replace(L, source);
    lua_settop(L, source);
}

/* One that no script made, such as the plain verge of a transition. Of its keys, only its name can be read. */
static void push_foreign_section(lua_State *L, wbm_section *section) {
    wbm_lua_new_value(L, &kind);
    lua_createtable(L, 0, 1);
    if (*wbm_section_name(section)) wbm_lua_set_text(L, "name", wbm_section_name(section));
    lua_setiuservalue(L, -2, WBM_LUA_SPEC);
    wbm_lua_set_object(L, lua_gettop(L), object_of(wbm_section_retain(section)));
}

void wbm_lua_push_section(lua_State *L, wbm_section *section) {
    if (!section) {
        lua_pushnil(L);
    } else if (wbm_lua_find_value(L, &kind, object_of(section))) {
        return;
    } else if (wbm_lua_find_value(L, &kind, object_of(wbm_section_mirror(section)))) {
        turn_to_mirror(L);
    } else {
        push_foreign_section(L, section);
    }
}

static void push_lane(lua_State *L, const wbm_lane_desc *lane, wbm_direction direction) {
    static const wbm_lua_type lane_type = {"lane", lane_keys};
    wbm_lua_new(L, &lane_type, 0, WBM_LUA_SPEC);
    lua_createtable(L, 0, 4);
    wbm_lua_set_number(L, "from", lane->from);
    wbm_lua_set_number(L, "to", lane->to);
    wbm_lua_set_text(L, "kind", lane->kind ? lane->kind : "car");
    wbm_lua_set_text(L, "direction", directions[direction]);
    lua_setiuservalue(L, -2, WBM_LUA_SPEC);
}

void wbm_lua_push_section_lane(lua_State *L, int section, const wbm_lane_desc *lane, wbm_direction direction) {
    if (lua_getiuservalue(L, section, WBM_LUA_LANES) == LUA_TNIL) {
        lua_newtable(L);
        lua_copy(L, -1, -2);
        lua_setiuservalue(L, section, WBM_LUA_LANES);
    }
    const char *key = (const char *)lane + direction;
    if (lua_rawgetp(L, -1, key) == LUA_TNIL) {
        push_lane(L, lane, direction);
        lua_copy(L, -1, -2);
        lua_rawsetp(L, -3, key);
    }
    lua_replace(L, -2);
}

static int mirror(lua_State *L) {
    lua_settop(L, 1);
    turn_to_mirror(L);
    return 1;
}

static int construct(lua_State *L) { return wbm_lua_construct(L, &kind); }
static wbm_section *self(lua_State *L) { return wbm_lua_self_object(L, &kind).section; }

/* Only the values that stand as they were drawn are known by their objects. */
static bool is_mirrored(lua_State *L) {
    const bool known = wbm_lua_find_value(L, &kind, object_of(self(L)));
    if (known) lua_pop(L, 1);
    return !known;
}

static int with(lua_State *L) {
    const bool mirrored = is_mirrored(L);
    wbm_lua_make_variant(L, &kind);
    if (mirrored) turn_to_mirror(L);
    return 1;
}

static int width(lua_State *L) {
    lua_pushnumber(L, wbm_section_width(self(L)));
    return 1;
}

static int rise(lua_State *L) {
    lua_pushnumber(L, wbm_section_rise(self(L)));
    return 1;
}

static int mirrored(lua_State *L) {
    lua_pushboolean(L, is_mirrored(L));
    return 1;
}

void wbm_lua_open_section(lua_State *L) {
    wbm_lua_open_value(L, &kind, construct);
    wbm_lua_add_methods(L, &kind.type, (const luaL_Reg[]){{"with", with}, {0}});
    wbm_lua_add_properties(L, &kind.type,
                           (const wbm_lua_property[]){{"width", width}, {"rise", rise}, {"mirrored", mirrored}, {0}});
    luaL_setfuncs(L, (const luaL_Reg[]){{"mirror", mirror}, {0}}, 0);
}
