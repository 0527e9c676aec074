/* world:survey. */
#include "wayberm/survey.h"
#include "api/land/field.h"
#include "api/openers.h"
#include "api/region.h"
#include "api/roads/profile.h"
#include "api/roads/road.h"
#include "api/world.h"
#include "runtime/budget/budget.h"
#include "runtime/context.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/reader/tuples.h"
#include "runtime/results.h"
#include "runtime/values/metatable.h"

/* One of `avoid`: a region, or else an outline. */
typedef struct obstacle {
    const wbm_region *region;
    wbm_contour outline;
} obstacle;

static void read_obstacle(wbm_lua_reader *reader, void *out) {
    obstacle *read = out;
    if (wbm_lua_test(reader->L, -1, &wbm_lua_region_type)) {
        wbm_lua_read_region(reader, (void *)&read->region);
        return;
    }
    wbm_lua_read_contour(reader, &read->outline);
    if (read->outline.point_count < 3)
        wbm_lua_fail(reader, "an outline needs three corners or more, and has %d", (int)read->outline.point_count);
}

static void read_obstacles(wbm_lua_reader *reader, wbm_survey_desc *desc) {
    size_t count = 0;
    const obstacle *list = wbm_lua_read_list(reader, read_obstacle, sizeof *list, WBM_MAX_REGION_POINTS, &count);
    wbm_polygon *polygons = wbm_lua_scratch(reader, count, sizeof *polygons);
    const wbm_region **regions = (const wbm_region **)wbm_lua_scratch(reader, count, sizeof(void *));
    wbm_region_desc all = {polygons, .regions = regions};
    for (size_t i = 0; i < count; i++) {
        if (list[i].region)
            regions[all.region_count++] = list[i].region;
        else
            polygons[all.polygon_count++].outline = list[i].outline;
    }
    wbm_error error;
    wbm_region **slot = wbm_lua_new_region(reader->L);
    wbm_lua_keep(reader);
    wbm_lua_try(reader, wbm_region_create(wbm_lua_context(reader->L), &all, slot, &error), &error);
    desc->avoid = *slot;
}

static void read_avoid(wbm_lua_reader *reader, void *out) {
    wbm_survey_desc *desc = out;
    if (wbm_lua_test(reader->L, -1, &wbm_lua_field_type))
        wbm_lua_read_field(reader, (void *)&desc->avoid_field);
    else if (wbm_lua_test(reader->L, -1, &wbm_lua_region_type))
        wbm_lua_read_region(reader, (void *)&desc->avoid);
    else if (lua_istable(reader->L, -1))
        read_obstacles(reader, desc);
    else
        wbm_lua_fail_type(reader, "a list of outlines, a region or a field");
}

static const wbm_lua_key cost_keys[] = {
    {"length", WBM_LUA_AT(wbm_survey_costs, length), wbm_lua_read_optional},
    {"earth", WBM_LUA_AT(wbm_survey_costs, earth), wbm_lua_read_optional},
    {"bridge", WBM_LUA_AT(wbm_survey_costs, bridge), wbm_lua_read_limit_or_never},
    {"tunnel", WBM_LUA_AT(wbm_survey_costs, tunnel), wbm_lua_read_limit_or_never},
    {0},
};

static const wbm_lua_key keys[] = {
    {"from", WBM_LUA_AT(wbm_survey_desc, from), wbm_lua_read_position, .required = true},
    {"to", WBM_LUA_AT(wbm_survey_desc, to), wbm_lua_read_position, .required = true},
    {"via", WBM_LUA_LIST(wbm_survey_desc, via, via_count, WBM_MAX_SURVEY_VIA), .read = wbm_lua_read_position},
    {"profile", WBM_LUA_AT(wbm_survey_desc, profile), wbm_lua_read_profile, .required = true},
    {"max_grade", WBM_LUA_AT(wbm_survey_desc, max_grade), wbm_lua_read_positive},
    {"min_radius", WBM_LUA_AT(wbm_survey_desc, min_radius), wbm_lua_read_positive},
    {"avoid", .read = read_avoid},
    {"costs", WBM_LUA_AT(wbm_survey_desc, costs), .keys = cost_keys},
    {"ignore", WBM_LUA_LIST(wbm_survey_desc, ignore, ignore_count, WBM_MAX_SURVEY_IGNORED),
     .read = wbm_lua_read_own_road},
    {0},
};

static void push_point(lua_State *L, const wbm_road_point *point) {
    wbm_lua_push_numbers(L, (double[]){point->position.x, point->position.y.value, point->position.z}, 3);
    wbm_lua_set_number(L, "grade", point->grade.value);
    if (point->radius > 0) wbm_lua_set_number(L, "radius", point->radius);
    wbm_lua_set_optional(L, "spiral", point->spiral);
}

/* Takes the survey and the table that asked for it. */
static int push_survey(lua_State *L) {
    const wbm_survey *survey = lua_touserdata(L, 1);
    const wbm_road_desc *road = &survey->road;
    if (survey->reason) {
        lua_pushnil(L);
        lua_pushstring(L, survey->reason);
        return 2;
    }
    lua_createtable(L, 0, 6);
    lua_pushliteral(L, "profile");
    lua_rawget(L, 2);
    lua_setfield(L, -2, "profile");
    wbm_lua_set_text(L, "curve", "arcs");
    wbm_lua_set_number(L, "max_grade", road->max_grade.value);
    if (road->bridge.set) wbm_lua_set_boolean(L, "bridge", false);
    if (road->tunnel.set) wbm_lua_set_boolean(L, "tunnel", false);
    lua_createtable(L, (int)road->point_count, 0);
    for (size_t i = 0; i < road->point_count; i++) {
        push_point(L, &road->points[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "points");
    return 1;
}

static int find_road(lua_State *L) {
    wbm_lua_check_world(L, 1);
    wbm_lua_check_one_table(L, 2, "world:survey");
    const wbm_progress progress = wbm_lua_progress(L);
    wbm_survey_desc desc = {.progress = &progress};
    wbm_lua_reader reader;
    wbm_lua_read_desc(&reader, L, 2, "world:survey", keys, &desc);
    const wbm_snapshot *snapshot = wbm_lua_snapshot(L, 1);
    const wbm_survey *survey = NULL;
    wbm_error error;
    wbm_lua_begin_wait(L);
    const wbm_status status = wbm_snapshot_survey(snapshot, &desc, &survey, &error);
    wbm_lua_end_wait(L);
    wbm_lua_try(&reader, status, &error);
    /* In a protected call, so that the survey is released even if Lua runs out of memory. */
    const int top = lua_gettop(L);
    lua_pushcfunction(L, push_survey);
    lua_pushlightuserdata(L, (void *)survey);
    lua_pushvalue(L, 2);
    const int outcome = lua_pcall(L, 2, LUA_MULTRET, 0);
    wbm_survey_release(survey);
    return outcome == LUA_OK ? lua_gettop(L) - top : lua_error(L);
}

void wbm_lua_open_survey(lua_State *L) {
    wbm_lua_add_methods(L, &wbm_lua_world_type, (const luaL_Reg[]){{"survey", find_road}, {0}});
}
