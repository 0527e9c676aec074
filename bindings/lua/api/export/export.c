/* world:export. */
#include "wayberm/export.h"

#include "api/listing.h"
#include "api/openers.h"
#include "api/resources/material.h"
#include "api/world.h"
#include "api/world_reports.h"
#include "runtime/access.h"
#include "runtime/budget/budget.h"
#include "runtime/errors/raise.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/reader/tuples.h"
#include "runtime/results.h"
#include "runtime/values/metatable.h"
#include "wayberm/disk.h"
#include "wayberm/tiles.h"

#include <limits.h>

static void push_layout(lua_State *L, const wbm_heightmap_layout *layout) {
    lua_createtable(L, 0, 4);
    wbm_lua_set_numbers(L, "origin", (const double[]){layout->origin.x, layout->origin.z}, 2);
    wbm_lua_set_numbers(L, "size", (const double[]){layout->size.x, layout->size.z}, 2);
    wbm_lua_set_numbers(L, "range", (const double[]){layout->low, layout->high}, 2);
    wbm_lua_set_numbers(L, "samples", (const double[]){(double)layout->columns, (double)layout->rows}, 2);
}

/* Into the layout on top. `file` is as the script gave it. */
static void set_layers(lua_State *L, const wbm_snapshot *snapshot, const char *file) {
    const wbm_terrain_palette palette = wbm_snapshot_palette(snapshot);
    const wbm_registry *registry = wbm_context_registry(wbm_snapshot_context(snapshot));
    lua_createtable(L, (int)palette.material_count, 0);
    for (size_t slot = 0; slot < palette.material_count; slot++) {
        char image[WBM_MAX_PATH];
        lua_createtable(L, 0, 2);
        if (wbm_export_weights_path(file, slot, image, sizeof image)) wbm_lua_set_text(L, "file", image);
        wbm_lua_set_text(L, "name", wbm_material_get(registry, palette.materials[slot])->name);
        lua_rawseti(L, -2, (lua_Integer)slot + 1);
    }
    lua_setfield(L, -2, "layers");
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
    wbm_lua_listing listing = wbm_lua_begin_long_listing(L, 1, wbm_lua_push_problem);
    wbm_error error;
    const wbm_status status =
        wbm_export_opendrive(listing.snapshot, desc, path, wbm_lua_list_problem, &listing, &error);
    wbm_lua_end_listing(&listing, "world:export", WBM_OK, NULL);
    wbm_lua_try(reader, status, &error);
    return 1;
}

static void read_preset(wbm_lua_reader *reader, void *field) {
    const char *words[WBM_PRESET_COUNT + 1];
    for (wbm_export_preset preset = 0; preset <= WBM_PRESET_COUNT; preset++)
        words[preset] = wbm_export_preset_name(preset);
    *(wbm_export_preset *)field = (wbm_export_preset)wbm_lua_read_word(reader, words);
}

static void check_keys(wbm_lua_reader *reader, const export_keys *given, const char *name) {
    const wbm_export_desc *desc = &given->desc;
    const wbm_export_format format = wbm_export_format_of(name);
    if (given->tiled.tiles > 0) {
        wbm_error error;
        wbm_lua_try(reader, wbm_export_check_tiles(&given->tiled, name, &error), &error);
        return;
    }
    if (given->tiled.shards) wbm_lua_fail(reader, "shard: needs \"tiles\", whose files it shares out");
    if (format == WBM_EXPORT_UNKNOWN)
        wbm_lua_fail(reader, "file: must end in .glb, .json, .xodr, .png, .r16 or .raw, got \"%s\"", name);
    const char *only_gltf = desc->simplify > 0 ? "simplify"
                            : desc->levels     ? "levels"
                            : desc->collision  ? "collision"
                            : desc->preset     ? "preset"
                                               : NULL;
    if (only_gltf && format != WBM_EXPORT_GLB)
        wbm_lua_fail(reader, "%s: is for glTF, and \"%s\" is none", only_gltf, name);
    if (given->tiled.weights && (format == WBM_EXPORT_OPENDRIVE || format == WBM_EXPORT_NETWORK))
        wbm_lua_fail(reader, "weights: go beside glTF or a heightmap, and \"%s\" is neither", name);
}

/* A heightmap's layout takes the place of that of the weights, whose samples are the same. */
static wbm_status write_file(const wbm_snapshot *snapshot, const export_keys *given, const char *path,
                             wbm_heightmap_layout *layout, wbm_error *error) {
    const wbm_status status =
        given->tiled.weights ? wbm_export_weights(snapshot, &given->desc, path, layout, error) : WBM_OK;
    if (status != WBM_OK) return status;
    switch (wbm_export_format_of(path)) {
    case WBM_EXPORT_GLB: return wbm_export_gltf(snapshot, &given->desc, path, error);
    case WBM_EXPORT_NETWORK: return wbm_export_network(snapshot, &given->desc, path, error);
    default: return wbm_export_heightmap(snapshot, &given->desc, path, layout, error);
    }
}

static int export_world(lua_State *L) {
    static const wbm_lua_key keys[] = {
        {"area", WBM_LUA_AT(export_keys, desc.area), wbm_lua_read_area},
        {"lod", WBM_LUA_AT(export_keys, desc.lod), wbm_lua_read_int},
        {"patterns", WBM_LUA_AT(export_keys, desc.no_patterns), wbm_lua_read_negated},
        {"pattern_size", WBM_LUA_AT(export_keys, desc.pattern_size), wbm_lua_read_pattern_size},
        {"simplify", WBM_LUA_AT(export_keys, desc.simplify), wbm_lua_read_positive},
        {"levels", WBM_LUA_AT(export_keys, desc.levels), wbm_lua_read_int},
        {"collision", WBM_LUA_AT(export_keys, desc.collision), wbm_lua_read_boolean},
        {"lights", WBM_LUA_AT(export_keys, desc.no_lights), wbm_lua_read_negated},
        {"preset", WBM_LUA_AT(export_keys, desc.preset), read_preset},
        {"weights", WBM_LUA_AT(export_keys, tiled.weights), wbm_lua_read_boolean},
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
    check_keys(&reader, &given, name);
    const char *path = wbm_lua_push_path(L, name);
    if (!is_tiled && wbm_export_format_of(name) == WBM_EXPORT_OPENDRIVE)
        return export_opendrive(L, &reader, desc, path);
    const wbm_snapshot *snapshot = wbm_lua_snapshot(L, 1);
    const wbm_objects_view objects = show_objects(L);
    desc->instances = objects.instances;
    desc->instance_count = objects.instance_count;
    desc->lights = objects.lights;
    desc->light_count = objects.light_count;

    wbm_heightmap_layout layout = {0};
    wbm_tiled_report report = {0};
    wbm_error error;
    wbm_lua_begin_wait(L);
    const wbm_status status = is_tiled ? wbm_export_tiles(snapshot, desc, &given.tiled, path, &report, &error)
                                       : write_file(snapshot, &given, path, &layout, &error);
    wbm_lua_end_wait(L);
    wbm_lua_try(&reader, status, &error);
    if (is_tiled) push_tiled_report(L, &report);
    if (layout.columns) push_layout(L, &layout);
    if (layout.columns && given.tiled.weights) set_layers(L, snapshot, name);
    return is_tiled || layout.columns;
}

void wbm_lua_open_export(lua_State *L) {
    wbm_lua_add_methods(L, &wbm_lua_world_type, (const luaL_Reg[]){{"export", export_world}, {0}});
}
