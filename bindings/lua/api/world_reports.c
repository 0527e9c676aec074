/* What a world tells of itself as a whole: wait, revision, problems, stats, hash and export. */
#include "api/listing.h"
#include "api/material.h"
#include "api/openers.h"
#include "api/road.h"
#include "api/world.h"
#include "runtime/access.h"
#include "runtime/budget/budget.h"
#include "runtime/errors/raise.h"
#include "runtime/reader/reader.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/reader/tuples.h"
#include "runtime/results.h"
#include "runtime/values/metatable.h"
#include "wayberm/export.h"
#include "wayberm/terrain.h"

#include <inttypes.h>
#include <limits.h>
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

static int push_problem(lua_State *L) {
    const wbm_problem *problem = lua_touserdata(L, 2);
    lua_createtable(L, 0, 4);
    wbm_lua_set_text(L, "code", problem->code);
    wbm_lua_set_text(L, "message", problem->message);
    wbm_lua_set_vec3(L, "position", problem->position);
    wbm_lua_push_road(L, 1, problem->road);
    lua_setfield(L, -2, "road");
    return 1;
}

static void list_problem(void *listing, const wbm_problem *problem) { wbm_lua_list_item(listing, problem); }

static int problems(lua_State *L) {
    wbm_lua_listing listing = wbm_lua_begin_long_listing(L, 1, push_problem);
    wbm_error error;
    const wbm_status status = wbm_snapshot_visit_problems(listing.snapshot, list_problem, &listing, &error);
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
    wbm_status status = wbm_snapshot_count(snapshot, &counted, &error);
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

static void push_layout(lua_State *L, const wbm_heightmap_layout *layout) {
    lua_createtable(L, 0, 4);
    wbm_lua_set_numbers(L, "origin", (const double[]){layout->origin.x, layout->origin.z}, 2);
    wbm_lua_set_numbers(L, "size", (const double[]){layout->size.x, layout->size.z}, 2);
    wbm_lua_set_numbers(L, "range", (const double[]){layout->low, layout->high}, 2);
    wbm_lua_set_numbers(L, "samples", (const double[]){(double)layout->columns, (double)layout->rows}, 2);
}

/* The objects as the last step left them. */
static wbm_objects_view show_objects(lua_State *L) {
    wbm_objects *objects = wbm_lua_world_objects(wbm_lua_world_at(L, 1));
    wbm_objects_view view = {0};
    wbm_error error;
    if (objects) wbm_lua_raise_if(L, "world", wbm_objects_show(objects, 1, &view, &error), &error);
    return view;
}

static void push_tiled_report(lua_State *L, const wbm_tiled_report *report) {
    lua_createtable(L, 0, 5);
    wbm_lua_set_count(L, "files", report->files);
    wbm_lua_set_count(L, "share", report->share);
    wbm_lua_set_count(L, "written", report->written);
    wbm_lua_set_count(L, "skipped", report->skipped);
    wbm_lua_set_count(L, "removed", report->removed);
}

typedef struct export_keys {
    wbm_export_desc desc;
    wbm_tiled_desc tiled;
} export_keys;

static void read_shard(wbm_lua_reader *reader, void *field) {
    double pair[2];
    wbm_lua_read_numbers(reader, "{k, n}", 2, 2, pair);
    if (pair[0] != floor(pair[0]) || pair[1] != floor(pair[1]) || pair[0] < 1 || pair[0] > pair[1] || pair[1] > INT_MAX)
        wbm_lua_fail(reader, "must be whole numbers {k, n} with k from 1 to n, got {%g, %g}", pair[0], pair[1]);
    wbm_tiled_desc *tiled = field;
    tiled->shard = (int)pair[0];
    tiled->shards = (int)pair[1];
}

/* Gives the warnings. */
static int export_opendrive(lua_State *L, wbm_lua_reader *reader, const wbm_export_desc *desc, const char *path) {
    wbm_lua_listing listing = wbm_lua_begin_long_listing(L, 1, push_problem);
    wbm_error error;
    const wbm_status status = wbm_export_opendrive(listing.snapshot, desc, path, list_problem, &listing, &error);
    wbm_lua_end_listing(&listing, "world:export", WBM_OK, NULL);
    wbm_lua_try(reader, status, &error);
    return 1;
}

static int export_world(lua_State *L) {
    static const wbm_lua_key keys[] = {
        {"area", WBM_LUA_AT(export_keys, desc.area), wbm_lua_read_area},
        {"lod", WBM_LUA_AT(export_keys, desc.lod), wbm_lua_read_int},
        {"patterns", WBM_LUA_AT(export_keys, desc.no_patterns), wbm_lua_read_negated},
        {"pattern_size", WBM_LUA_AT(export_keys, desc.pattern_size), wbm_lua_read_pattern_size},
        {"tiles", WBM_LUA_AT(export_keys, tiled.tiles), wbm_lua_read_positive},
        {"shard", WBM_LUA_AT(export_keys, tiled), read_shard},
        {0},
    };
    wbm_lua_check_world(L, 1);
    if (wbm_lua_is_sandboxed(L)) wbm_lua_error(L, "world:export: the sandbox writes no files; --trust allows it");
    const char *name = NULL;
    export_keys given = {{.progress = wbm_lua_progress(L)}};
    wbm_export_desc *desc = &given.desc;
    wbm_lua_reader reader;
    lua_settop(L, 3);
    wbm_lua_read_desc(&reader, L, 3, "world:export", keys, &given);
    wbm_lua_read_argument(&reader, 2, "file", wbm_lua_read_string, &name);
    const bool is_tiled = given.tiled.tiles > 0;
    const wbm_export_format format = wbm_export_format_of(name);
    wbm_error error;
    if (is_tiled) wbm_lua_try(&reader, wbm_export_check_tiles(&given.tiled, name, &error), &error);
    if (!is_tiled && given.tiled.shards) wbm_lua_fail(&reader, "shard: needs \"tiles\", whose files it shares out");
    if (!is_tiled && format == WBM_EXPORT_UNKNOWN)
        wbm_lua_fail(&reader, "file: must end in .glb, .xodr, .png, .r16 or .raw, got \"%s\"", name);
    const char *path = wbm_lua_push_path(L, name);
    if (!is_tiled && format == WBM_EXPORT_OPENDRIVE) return export_opendrive(L, &reader, desc, path);
    const wbm_snapshot *snapshot = wbm_lua_snapshot(L, 1);
    const wbm_objects_view objects = show_objects(L);
    desc->instances = objects.instances;
    desc->instance_count = objects.instance_count;
    desc->lights = objects.lights;
    desc->light_count = objects.light_count;

    wbm_heightmap_layout layout = {0};
    wbm_tiled_report report = {0};
    wbm_lua_begin_wait(L);
    const wbm_status status = is_tiled ? wbm_export_tiles(snapshot, desc, &given.tiled, path, &report, &error)
                              : format == WBM_EXPORT_GLB ? wbm_export_gltf(snapshot, desc, path, &error)
                                                         : wbm_export_heightmap(snapshot, desc, path, &layout, &error);
    wbm_lua_end_wait(L);
    wbm_lua_try(&reader, status, &error);
    if (is_tiled) {
        push_tiled_report(L, &report);
    } else if (format != WBM_EXPORT_GLB) {
        push_layout(L, &layout);
    }
    return is_tiled || format != WBM_EXPORT_GLB;
}

void wbm_lua_open_reports(lua_State *L) {
    static const luaL_Reg methods[] = {{"wait", finish_work}, {"problems", problems},   {"stats", stats},
                                       {"hash", hash},        {"export", export_world}, {0}};
    wbm_lua_add_methods(L, &wbm_lua_world_type, methods);
    wbm_lua_add_properties(L, &wbm_lua_world_type, (const wbm_lua_property[]){{"revision", revision}, {0}});
}
