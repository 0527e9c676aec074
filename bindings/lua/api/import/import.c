/* world:import. Its roads go in as a script's tables would, so that they can be read back, updated and overridden. */
#include "api/import/features.h"
#include "api/import/grade_line.h"
#include "api/import/map.h"
#include "api/import/opendrive.h"
#include "api/import/policy.h"
#include "api/import/rules.h"
#include "api/import/way_classes.h"
#include "api/openers.h"
#include "api/progress.h"
#include "api/roads/profile.h"
#include "api/roads/road.h"
#include "api/transaction.h"
#include "api/world.h"
#include "runtime/budget/budget.h"
#include "runtime/context.h"
#include "runtime/reader/reader.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/results.h"
#include "runtime/values/metatable.h"
#include "runtime/values/type.h"
#include "wayberm/osm.h"

/* The stack, once the arguments are read. PROFILES maps each of the core's profiles to its value or name. */
enum { WORLD = 1, KEYS, CHOOSER = 5, GUARD, MAP, FEATURES, PROFILES, ROADS, TAGS, FURNISH };

typedef struct importing {
    wbm_osm_map *map;
    wbm_osm_layout_desc desc;
    wbm_osm_layout *layout;
    wbm_lua_map *view; /* What scripts see of the map. The guard's user value keeps it. */
} importing;

typedef struct import_keys {
    const char *file;
    wbm_osm_layout_desc desc;
} import_keys;

static const wbm_lua_type guard_type = {"import"};

static void read_function(wbm_lua_reader *reader, void *out) {
    (void)out;
    if (!lua_isfunction(reader->L, -1)) wbm_lua_fail_type(reader, "a function that gets a way's tags");
}

static const wbm_lua_key keys[] = {
    {"file", WBM_LUA_AT(import_keys, file), wbm_lua_read_path, .required = true},
    {"profile", .read = read_function},
    {"rules", .read = wbm_lua_read_function},
    {"max_grade", .read = wbm_lua_check_max_grade},
    {"features", .read = wbm_lua_read_features},
    {"latitude", WBM_LUA_AT(import_keys, desc.latitude), wbm_lua_read_optional},
    {"longitude", WBM_LUA_AT(import_keys, desc.longitude), wbm_lua_read_optional},
    {0},
};

static int release(lua_State *L) {
    importing *held = lua_touserdata(L, 1);
    if (held->view) held->view->core = NULL;
    wbm_osm_layout_destroy(held->layout);
    wbm_osm_destroy(held->map);
    *held = (importing){0};
    return 0;
}

static wbm_profile *choose(wbm_lua_reader *reader, const wbm_osm_way *way) {
    lua_State *L = reader->L;
    lua_pushvalue(L, CHOOSER);
    wbm_lua_push_tags(L, way);
    lua_createtable(L, 0, 3);
    wbm_lua_set_slot(L, "map", MAP);
    wbm_lua_set_integer(L, "id", way->id);
    lua_getfield(L, WORLD, "drive_on");
    const char *side = lua_tostring(L, -1);
    lua_pushstring(L, side ? side : "right");
    lua_setfield(L, -3, "drive_on");
    lua_pop(L, 1);
    lua_call(L, 2, 1);
    wbm_profile *profile = NULL;
    if (lua_toboolean(L, -1)) {
        const char *what = lua_pushfstring(L, "what profile gave for way %I", (lua_Integer)way->id);
        wbm_lua_read_argument(reader, -2, what, wbm_lua_read_profile, (void *)&profile);
        lua_pushvalue(L, -2);
        lua_rawsetp(L, PROFILES, profile);
    }
    lua_settop(L, PROFILES);
    return profile;
}

/* Sets a key of the table on top to the first sections of that list of the profile below it. */
static void set_side(lua_State *L, const char *side, size_t count) {
    lua_createtable(L, (int)count, 0);
    lua_getfield(L, -3, side);
    for (lua_Integer i = 1; i <= (lua_Integer)count; i++) {
        lua_geti(L, -1, i);
        lua_rawseti(L, -3, i);
    }
    lua_pop(L, 1);
    lua_setfield(L, -2, side);
}

static void make_narrowing(lua_State *L, const wbm_osm_narrowing *narrowing) {
    wbm_lua_push_profile(L, narrowing->original);
    lua_createtable(L, 0, 2);
    set_side(L, "left", narrowing->left_count);
    set_side(L, "right", narrowing->right_count);
    lua_getfield(L, -2, "with");
    lua_insert(L, -3);
    lua_call(L, 2, 1);
    lua_rawsetp(L, PROFILES, narrowing->profile);
}

static void set_profile(lua_State *L, const wbm_profile *profile) {
    lua_rawgetp(L, PROFILES, profile);
    lua_setfield(L, -2, "profile");
}

static void push_point(lua_State *L, const wbm_road_point *point) {
    lua_createtable(L, 2, 2);
    for (int i = 0; i < 2; i++) {
        lua_pushnumber(L, i ? point->position.z : point->position.x);
        lua_rawseti(L, -2, i + 1);
    }
    set_profile(L, point->change.profile);
    wbm_lua_set_optional(L, "transition", point->change.transition);
    if (point->radius > 0) wbm_lua_set_number(L, "radius", point->radius);
    if (point->in_junction) wbm_lua_set_boolean(L, "in_junction", true);
    if (!point->node) return;
    wbm_lua_set_integer(L, "node", (lua_Integer)point->node);
}

static void push_road_table(lua_State *L, const wbm_road_desc *road) {
    lua_createtable(L, 0, 8);
    wbm_lua_set_text(L, "name", road->name);
    wbm_lua_set_text(L, "curve", road->curve == WBM_CURVE_ARCS ? "arcs" : "smooth");
    wbm_lua_set_boolean(L, "closed", road->closed);
    set_profile(L, road->profile);
    wbm_lua_set_optional(L, "max_grade", road->max_grade);
    wbm_lua_push_grade_line(L, road->grade_line);
    lua_setfield(L, -2, "grade_line");
    wbm_lua_set_optional(L, "bridge", road->bridge);
    if (road->tunnel.value < WBM_NEVER) {
        wbm_lua_set_optional(L, "tunnel", road->tunnel);
    } else {
        wbm_lua_set_boolean(L, "tunnel", false);
    }
    wbm_lua_set_integer(L, "level", road->level);
    lua_createtable(L, (int)road->point_count, 0);
    for (size_t i = 0; i < road->point_count; i++) {
        push_point(L, &road->points[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "points");
}

static void warn_of_no_roads(lua_State *L, const char *path, size_t ways) {
    wbm_context_log(
        wbm_lua_context(L), WBM_LOG_WARNING,
        lua_pushfstring(L, "\"%s\" gave no roads: of its %I ways, none has both a profile and two nodes in the file",
                        path, (lua_Integer)ways));
    lua_pop(L, 1);
}

static int import(lua_State *L) {
    wbm_lua_check_world(L, WORLD);
    wbm_lua_check_one_table(L, KEYS, "world:import");
    lua_settop(L, KEYS);
    import_keys read = {0};
    wbm_lua_reader reader;
    wbm_error error;
    wbm_lua_read_desc(&reader, L, KEYS, "world:import", keys, &read);
    wbm_map_projection projection;
    if (wbm_world_projection(wbm_lua_check_world(L, WORLD), &projection)) read.desc.projection = &projection;
    wbm_lua_push_policy(L, KEYS, "wayberm.osm", "profile");
    importing *held = wbm_lua_new(L, &guard_type, sizeof *held, 1);
    lua_toclose(L, GUARD);
    wbm_context *context = wbm_lua_context(L);
    wbm_lua_begin_wait(L);
    wbm_status status = wbm_osm_load(context, read.file, &held->map, &error);
    wbm_lua_end_wait(L);
    wbm_lua_try(&reader, status, &error);

    held->desc = read.desc;
    held->view = wbm_lua_new(L, &wbm_lua_map_type, sizeof *held->view, 0);
    *held->view = (wbm_lua_map){held->map, &held->desc};
    lua_pushvalue(L, MAP);
    lua_setiuservalue(L, GUARD, 1);
    wbm_lua_prepare_features(L, (wbm_lua_import_slots){WORLD, KEYS, MAP}, CHOOSER);

    wbm_lua_report_progress(L, "laying out roads", 0, 0);
    lua_newtable(L);
    wbm_profile **profiles = wbm_lua_scratch(&reader, wbm_osm_way_count(held->map), sizeof(wbm_profile *));
    for (size_t i = 0; i < wbm_osm_way_count(held->map); i++)
        profiles[i] = choose(&reader, wbm_osm_get_way(held->map, i));
    read.desc.profiles = profiles;
    read.desc.classes = wbm_lua_way_classes(&reader, KEYS, held->map, profiles);
    wbm_lua_begin_wait(L);
    status = wbm_osm_lay_out(held->map, &read.desc, &held->layout, &error);
    wbm_lua_end_wait(L);
    wbm_lua_try(&reader, status, &error);

    const wbm_osm_layout *layout = held->layout;
    if (!layout->road_count && lua_isnil(L, FEATURES)) warn_of_no_roads(L, read.file, wbm_osm_way_count(held->map));
    for (size_t i = 0; i < layout->narrowing_count; i++) make_narrowing(L, &layout->narrowings[i]);
    lua_createtable(L, (int)layout->road_count, 0);
    lua_createtable(L, (int)layout->road_count, 0);
    for (size_t i = 0; i < layout->road_count; i++) {
        wbm_lua_report_progress(L, "adding roads", i, layout->road_count);
        push_road_table(L, &layout->roads[i]);
        lua_rawseti(L, ROADS, (lua_Integer)i + 1);
        wbm_lua_push_tags(L, wbm_osm_get_way(held->map, layout->ways[i]));
        lua_rawseti(L, TAGS, (lua_Integer)i + 1);
    }
    wbm_lua_apply_map_rules(L, (wbm_lua_import_slots){WORLD, KEYS, MAP, ROADS, TAGS}, held->map, layout);
    for (lua_Integer i = 1; lua_rawgeti(L, ROADS, i) != LUA_TNIL; i++, lua_settop(L, FURNISH)) {
        wbm_lua_add_road(L, WORLD, FURNISH + 1);
        lua_rawseti(L, ROADS, i);
    }
    lua_copy(L, ROADS, -1);
    if (lua_isfunction(L, FURNISH)) lua_call(L, 1, 0);
    lua_settop(L, TAGS);
    if (!lua_isnil(L, FEATURES)) {
        for (int i = 0; i < 3; i++) lua_pushvalue(L, (int[]){FEATURES, ROADS, TAGS}[i]);
        lua_call(L, 2, 1);
    }
    wbm_osm_note_map(held->map, &read.desc, wbm_lua_check_world(L, WORLD));
    return lua_gettop(L) - ROADS + 1;
}

static int import_whole(lua_State *L) {
    wbm_lua_report_progress(L, "reading the map", 0, 0);
    const int results = wbm_lua_transact(L, wbm_lua_names_opendrive(L, KEYS) ? wbm_lua_import_opendrive : import);
    wbm_lua_report_progress(L, NULL, 0, 0);
    return results;
}

void wbm_lua_open_import(lua_State *L) {
    wbm_lua_add_methods(L, &guard_type, (const luaL_Reg[]){{"__gc", release}, {"__close", release}, {0}});
    wbm_lua_add_methods(L, &wbm_lua_world_type, (const luaL_Reg[]){{"import", import_whole}, {0}});
}
