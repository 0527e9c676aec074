/* world:import for OpenDRIVE, and wb.opendrive_header. Its roads go in as a script's tables would, so that they can be
 * read back and updated. The library wayberm.opendrive says what the file's parts, signals and objects become. */
#include "api/import/opendrive.h"

#include "api/import/features.h"
#include "api/import/opendrive_tables.h"
#include "api/import/policy.h"
#include "api/openers.h"
#include "api/progress.h"
#include "api/roads/profile.h"
#include "api/roads/road.h"
#include "api/roads/section.h"
#include "api/world.h"
#include "runtime/budget/budget.h"
#include "runtime/context.h"
#include "runtime/errors/raise.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/results.h"
#include "runtime/values/metatable.h"
#include "runtime/values/type.h"

#include <string.h>
#include <strings.h>

/* The stack, once the arguments are read. SECTIONS maps each of the core's sections to its value or name, and PROFILES
 * keeps the profiles. */
enum { WORLD = 1, KEYS, GUARD = 5, SECTIONS, PROFILES, ROADS, SOURCES, FURNISH };

typedef struct importing {
    wbm_opendrive *file;
    wbm_opendrive_layout *layout;
} importing;

static const wbm_lua_type guard_type = {"OpenDRIVE import"};

static const wbm_lua_key keys[] = {
    {"file", .read = wbm_lua_read_path, .required = true},
    {"look", .read = wbm_lua_read_function},
    {"rules", .read = wbm_lua_read_function},
    {"features", .read = wbm_lua_read_features},
    {0},
};

static const wbm_lua_key look_keys[] = {
    {"section", WBM_LUA_AT(wbm_opendrive_look, section), wbm_lua_read_section},
    {"height", WBM_LUA_AT(wbm_opendrive_look, height), wbm_lua_read_number},
    {"filler", WBM_LUA_AT(wbm_opendrive_look, is_filler), wbm_lua_read_boolean},
    {0},
};

static void read_look(wbm_lua_reader *reader, void *out) { wbm_lua_read_table(reader, look_keys, out); }

static int release(lua_State *L) {
    importing *held = lua_touserdata(L, 1);
    wbm_opendrive_layout_destroy(held->layout);
    wbm_opendrive_destroy(held->file);
    *held = (importing){0};
    return 0;
}

bool wbm_lua_names_opendrive(lua_State *L, int table) {
    if (!lua_istable(L, table)) return false;
    const char *name = lua_getfield(L, table, "file") == LUA_TSTRING ? lua_tostring(L, -1) : "";
    const char *last = strrchr(name, '.');
    bool is_named = false;
    for (const char *dot = strchr(name, '.'); dot; dot = strchr(dot + 1, '.')) {
        const size_t size = strlen(".xodr");
        is_named |= strncasecmp(dot, ".xodr", size) == 0 && (!dot[size] || dot + size == last);
    }
    lua_pop(L, 1);
    return is_named;
}

static const wbm_opendrive_look *choose_looks(wbm_lua_reader *reader, const wbm_opendrive *file) {
    lua_State *L = reader->L;
    wbm_opendrive_look *looks = wbm_lua_scratch(reader, wbm_opendrive_part_count(file), sizeof *looks);
    for (size_t i = 0; i < wbm_opendrive_part_count(file); i++, lua_settop(L, SECTIONS)) {
        const wbm_opendrive_part *part = wbm_opendrive_get_part(file, i);
        wbm_lua_push_policy(L, KEYS, "wayberm.opendrive", "look");
        wbm_lua_push_opendrive_part(L, part);
        lua_call(L, 1, 1);
        if (!lua_toboolean(L, -1)) continue;
        const char *what =
            lua_pushfstring(L, "what look gave for \"%s\"", part->kind == WBM_OPENDRIVE_STEP ? "step" : part->type);
        wbm_lua_read_argument(reader, -2, what, read_look, &looks[i]);
        lua_getfield(L, SECTIONS + 1, "section");
        lua_rawsetp(L, SECTIONS, looks[i].section);
    }
    return looks;
}

/* The layout may have mirrored it. */
static void push_section(lua_State *L, wbm_section *section) {
    if (lua_rawgetp(L, SECTIONS, section) != LUA_TNIL || !section) return;
    lua_pop(L, 1);
    wbm_lua_push_from_module(L, "wayberm", "mirror");
    lua_rawgetp(L, SECTIONS, wbm_section_mirror(section));
    lua_call(L, 1, 1);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, SECTIONS, section);
}

static void set_side(lua_State *L, const char *side, wbm_section *const *sections, size_t count) {
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        push_section(L, sections[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, side);
}

static void make_profiles(wbm_lua_reader *reader, wbm_opendrive_layout *layout) {
    lua_State *L = reader->L;
    wbm_profile **profiles = wbm_lua_scratch(reader, layout->profile_count, sizeof(wbm_profile *));
    wbm_lua_push_from_module(L, "wayberm", "profile");
    for (size_t i = 0; i < layout->profile_count; i++) {
        const wbm_profile_desc *desc = &layout->profiles[i];
        lua_pushvalue(L, -1);
        lua_createtable(L, 0, 3);
        set_side(L, "left", desc->left, desc->left_count);
        set_side(L, "right", desc->right, desc->right_count);
        push_section(L, desc->center);
        lua_setfield(L, -2, "center");
        lua_call(L, 1, 1);
        wbm_lua_read_argument(reader, -1, "profile", wbm_lua_read_profile, (void *)&profiles[i]);
        lua_rawseti(L, PROFILES, (lua_Integer)i + 1);
    }
    lua_pop(L, 1);
    wbm_opendrive_use_profiles(layout, profiles);
}

/* Leaves what the rules give. */
static void apply_rules(lua_State *L, const wbm_opendrive_layout *layout) {
    const bool has_objects = lua_getfield(L, KEYS, "features") != LUA_TBOOLEAN || lua_toboolean(L, -1);
    lua_pop(L, 1);
    wbm_lua_push_policy(L, KEYS, "wayberm.opendrive", "rules");
    lua_createtable(L, 0, 7);
    wbm_lua_set_slot(L, "world", WORLD);
    wbm_lua_set_slot(L, "roads", ROADS);
    wbm_lua_set_slot(L, "sources", SOURCES);
    wbm_lua_set_warn(L, KEYS);
    wbm_lua_push_opendrive_junctions(L, layout);
    lua_setfield(L, -2, "junctions");
    wbm_lua_push_opendrive_items(L, layout->signals, layout->signal_count);
    lua_setfield(L, -2, "signals");
    wbm_lua_push_opendrive_items(L, layout->objects, has_objects ? layout->object_count : 0);
    lua_setfield(L, -2, "objects");
    lua_call(L, 1, 1);
}

static int add_road(lua_State *L) {
    wbm_lua_add_road(L, 1, 2);
    return 1;
}

/* A road that the world refuses is named as the file has it. */
static void add_roads(lua_State *L, const char *path, const wbm_opendrive_layout *layout) {
    for (size_t i = 0; i < layout->road_count; i++) {
        wbm_lua_report_progress(L, "adding roads", i, layout->road_count);
        lua_pushcfunction(L, add_road);
        lua_pushvalue(L, WORLD);
        lua_rawgeti(L, ROADS, (lua_Integer)i + 1);
        const int status = lua_pcall(L, 2, 1, 0);
        const char *fault =
            status == LUA_ERRRUN && lua_type(L, -1) == LUA_TSTRING ? strstr(lua_tostring(L, -1), "road") : NULL;
        if (fault && strstr(fault, ": "))
            wbm_lua_error(L, "world:import: file: %s:%lu: road \"%s\": %s", path, layout->sources[i].line,
                          layout->sources[i].id, strstr(fault, ": ") + 2);
        if (status != LUA_OK) lua_error(L);
        lua_rawseti(L, ROADS, (lua_Integer)i + 1);
    }
}

int wbm_lua_import_opendrive(lua_State *L) {
    wbm_lua_check_world(L, WORLD);
    wbm_lua_check_one_table(L, KEYS, "world:import");
    lua_settop(L, KEYS);
    const char *path = NULL;
    wbm_lua_reader reader;
    wbm_error error;
    wbm_lua_read_desc(&reader, L, KEYS, "world:import", keys, (void *)&path);
    luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
    importing *held = wbm_lua_new(L, &guard_type, sizeof *held, 0);
    lua_toclose(L, GUARD);
    wbm_context *context = wbm_lua_context(L);
    wbm_lua_begin_wait(L);
    wbm_status status = wbm_opendrive_load(context, path, &held->file, &error);
    wbm_lua_end_wait(L);
    wbm_lua_try(&reader, status, &error);

    wbm_lua_report_progress(L, "laying out roads", 0, 0);
    lua_newtable(L);
    wbm_opendrive_layout_desc desc = {choose_looks(&reader, held->file)};
    wbm_map_projection projection;
    if (wbm_world_projection(wbm_lua_check_world(L, WORLD), &projection)) desc.projection = &projection;
    wbm_lua_begin_wait(L);
    status = wbm_opendrive_lay_out(held->file, &desc, &held->layout, &error);
    wbm_lua_end_wait(L);
    wbm_lua_try(&reader, status, &error);

    wbm_opendrive_layout *layout = held->layout;
    lua_createtable(L, (int)layout->profile_count, 0);
    make_profiles(&reader, layout);
    lua_createtable(L, (int)layout->road_count, 0);
    for (size_t i = 0; i < layout->road_count; i++) {
        wbm_lua_push_opendrive_road(L, &layout->roads[i]);
        lua_rawseti(L, ROADS, (lua_Integer)i + 1);
    }
    wbm_lua_push_opendrive_sources(L, layout);
    apply_rules(L, layout);
    add_roads(L, path, layout);
    lua_pushvalue(L, ROADS);
    if (lua_isfunction(L, FURNISH)) lua_call(L, 1, 0);
    lua_settop(L, SOURCES);
    if (layout->is_moved && layout->road_count)
        wbm_world_note_map(wbm_lua_check_world(L, WORLD), &projection, layout->area);
    return 2;
}

static int read_header(lua_State *L) {
    const char *path = NULL;
    wbm_lua_reader reader;
    wbm_error error;
    wbm_opendrive_header header;
    lua_settop(L, 1);
    wbm_lua_reader_open(&reader, L, "wb.opendrive_header");
    wbm_lua_read_argument(&reader, 1, "file", wbm_lua_read_path, (void *)&path);
    wbm_context *context = wbm_lua_context(L);
    wbm_lua_begin_wait(L);
    const wbm_status status = wbm_opendrive_read_header(context, path, &header, &error);
    wbm_lua_end_wait(L);
    wbm_lua_try(&reader, status, &error);
    lua_createtable(L, 0, 4);
    wbm_lua_set_text(L, "drive_on", header.drive_on == WBM_SIDE_LEFT ? "left" : "right");
    wbm_lua_set_boolean(L, "keeps_coordinates", header.keeps_coordinates);
    if (!header.has_place) return 1;
    wbm_lua_set_number(L, "latitude", header.place.latitude);
    wbm_lua_set_number(L, "longitude", header.place.longitude);
    return 1;
}

void wbm_lua_open_opendrive(lua_State *L) {
    wbm_lua_add_methods(L, &guard_type, (const luaL_Reg[]){{"__gc", release}, {"__close", release}, {0}});
    luaL_setfuncs(L, (const luaL_Reg[]){{"opendrive_header", read_header}, {0}}, 0);
}
