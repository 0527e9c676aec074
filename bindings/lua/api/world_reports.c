/* What a world tells of itself as a whole: wait, revision, problems, stats and hash. */
#include "api/world_reports.h"

#include "api/listing.h"
#include "api/openers.h"
#include "api/roads/road.h"
#include "api/world.h"
#include "runtime/budget/budget.h"
#include "runtime/errors/raise.h"
#include "runtime/results.h"
#include "runtime/values/metatable.h"
#include "wayberm/terrain.h"

#include <inttypes.h>
#include <stdio.h>

static int finish_work(lua_State *L) {
    wbm_world *world = wbm_lua_check_world(L, 1);
    wbm_error error;
    wbm_lua_begin_wait(L);
    const wbm_status status = wbm_world_wait(world, &error);
    wbm_lua_end_wait(L);
    wbm_lua_raise_if(L, "world:wait", status, &error);
    return 0;
}

static int revision(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)wbm_snapshot_serial(wbm_lua_snapshot(L, 1)));
    return 1;
}

int wbm_lua_push_problem(lua_State *L) {
    const wbm_problem *problem = lua_touserdata(L, 2);
    lua_createtable(L, 0, 4);
    wbm_lua_set_text(L, "code", problem->code);
    wbm_lua_set_text(L, "message", problem->message);
    wbm_lua_set_vec3(L, "position", problem->position);
    wbm_lua_push_road(L, 1, problem->road);
    lua_setfield(L, -2, "road");
    return 1;
}

void wbm_lua_list_problem(void *listing, const wbm_problem *problem) { wbm_lua_list_item(listing, problem); }

static int problems(lua_State *L) {
    wbm_lua_listing listing = wbm_lua_begin_long_listing(L, 1, wbm_lua_push_problem);
    wbm_error error;
    const wbm_status status = wbm_snapshot_visit_problems(listing.snapshot, wbm_lua_list_problem, &listing, &error);
    return wbm_lua_end_listing(&listing, "world:problems", status, &error);
}

static size_t count_objects(lua_State *L) {
    const wbm_objects *objects = wbm_lua_world_objects(wbm_lua_world_at(L, 1));
    return objects ? wbm_objects_count(objects) : 0;
}

static int stats(lua_State *L) {
    const wbm_snapshot *snapshot = wbm_lua_snapshot(L, 1);
    wbm_stats counted;
    const wbm_area area = wbm_snapshot_area(snapshot);
    size_t scattered = 0;
    wbm_error error;
    wbm_lua_begin_wait(L);
    wbm_status status = wbm_snapshot_count_stats(snapshot, &counted, &error);
    if (status == WBM_OK) status = wbm_snapshot_count_scatter(snapshot, &scattered, &error);
    wbm_lua_end_wait(L);
    wbm_lua_raise_if(L, "world:stats", status, &error);
    lua_createtable(L, 0, 13);
    wbm_lua_set_count(L, "roads", counted.roads);
    wbm_lua_set_count(L, "junctions", counted.junctions);
    wbm_lua_set_count(L, "pieces", counted.pieces);
    wbm_lua_set_count(L, "props", counted.props + scattered);
    wbm_lua_set_count(L, "objects", count_objects(L));
    wbm_lua_set_count(L, "lights", counted.lights);
    wbm_lua_set_count(L, "road_triangles", counted.road_triangles);
    wbm_lua_set_number(L, "road_metres", counted.road_metres);
    wbm_lua_set_count(L, "tiles", counted.tiles);
    wbm_lua_set_count(L, "terrain_triangles", counted.terrain_triangles);
    wbm_lua_set_count(L, "pieces_built", counted.pieces_built);
    wbm_lua_set_number(L, "road_seconds", counted.road_seconds);
    wbm_lua_set_numbers(L, "area", (const double[]){area.x0, area.z0, area.x1, area.z1}, 4);
    return 1;
}

static int hash(lua_State *L) {
    const wbm_snapshot *snapshot = wbm_lua_snapshot(L, 1);
    const wbm_progress progress = wbm_lua_progress(L);
    uint64_t digest = 0;
    wbm_error error;
    wbm_lua_begin_wait(L);
    const wbm_status status = wbm_snapshot_hash(snapshot, &progress, &digest, &error);
    wbm_lua_end_wait(L);
    wbm_lua_raise_if(L, "world:hash", status, &error);
    char text[17];
    snprintf(text, sizeof text, "%016" PRIx64, digest);
    lua_pushstring(L, text);
    return 1;
}

void wbm_lua_open_reports(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"wait", finish_work}, {"problems", problems}, {"stats", stats}, {"hash", hash}, {0}};
    wbm_lua_add_methods(L, &wbm_lua_world_type, methods);
    wbm_lua_add_properties(L, &wbm_lua_world_type, (const wbm_lua_property[]){{"revision", revision}, {0}});
}
