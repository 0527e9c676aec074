/* wb.field: the functions that take tables and lists. */
#include "api/land/field.h"
#include "api/land/field_sampling.h"
#include "api/openers.h"
#include "api/region.h"
#include "runtime/budget/budget.h"
#include "runtime/context.h"
#include "runtime/reader/reader.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/reader/tuples.h"
#include "wayberm/heightmap.h"

#include <lauxlib.h>

static void read_name(wbm_lua_reader *reader, void *desc) {
    (void)desc;
    const char *name = NULL;
    wbm_lua_read_string(reader, &name);
}

/* To the core, no octaves would mean the default. */
static void read_octaves(wbm_lua_reader *reader, void *out) {
    wbm_lua_read_int(reader, out);
    if (*(int *)out < 1) wbm_lua_fail(reader, "must be at least 1, got %d", *(int *)out);
}

static int push_noise(lua_State *L, const char *what, wbm_noise_kind kind, lua_CFunction constructor) {
    static const wbm_lua_key keys[] = {
        {"name", .read = read_name},
        {"wavelength", WBM_LUA_AT(wbm_noise_desc, wavelength), wbm_lua_read_number, .required = true},
        {"octaves", WBM_LUA_AT(wbm_noise_desc, octaves), read_octaves},
        {"lacunarity", WBM_LUA_AT(wbm_noise_desc, lacunarity), wbm_lua_read_positive},
        {"gain", WBM_LUA_AT(wbm_noise_desc, gain), wbm_lua_read_optional},
        {"seed", WBM_LUA_AT(wbm_noise_desc, seed), wbm_lua_read_seed},
        {0},
    };
    wbm_noise_desc desc = {kind};
    wbm_lua_reader reader;
    wbm_error error;
    wbm_lua_read_desc(&reader, L, 1, what, keys, &desc);
    wbm_lua_try(&reader, wbm_field_noise(wbm_lua_registry(L), &desc, wbm_lua_new_field(L), &error), &error);
    wbm_lua_keep_field_spec(L, constructor, 1);
    return 1;
}

static int perlin(lua_State *L) { return push_noise(L, "perlin", WBM_NOISE_PERLIN, perlin); }
static int simplex(lua_State *L) { return push_noise(L, "simplex", WBM_NOISE_SIMPLEX, simplex); }
static int ridged(lua_State *L) { return push_noise(L, "ridged", WBM_NOISE_RIDGED, ridged); }
static int cells(lua_State *L) { return push_noise(L, "cells", WBM_NOISE_CELLS, cells); }

static int distance(lua_State *L) {
    static const wbm_lua_key keys[] = {
        {"name", .read = read_name},
        {"points", WBM_LUA_LIST(wbm_distance_desc, points, point_count, WBM_MAX_DISTANCE_POINTS),
         .read = wbm_lua_read_xz, .required = true},
        {"closed", WBM_LUA_AT(wbm_distance_desc, closed), wbm_lua_read_boolean},
        {0},
    };
    wbm_distance_desc desc = {0};
    wbm_lua_reader reader;
    wbm_error error;
    wbm_lua_read_desc(&reader, L, 1, "distance", keys, &desc);
    wbm_lua_try(&reader, wbm_field_distance(wbm_lua_registry(L), &desc, wbm_lua_new_field(L), &error), &error);
    wbm_lua_keep_field_spec(L, distance, 1);
    return 1;
}

typedef struct regions_keys {
    wbm_regions_desc desc;
    size_t value_count;
} regions_keys;

static int regions(lua_State *L) {
    static const wbm_lua_key keys[] = {
        {"name", .read = read_name},
        {"regions", WBM_LUA_LIST(regions_keys, desc.regions, desc.region_count, WBM_MAX_REGION_POINTS),
         .read = wbm_lua_read_region, .required = true},
        {"values", WBM_LUA_LIST(regions_keys, desc.values, value_count, WBM_MAX_REGION_POINTS),
         .read = wbm_lua_read_number},
        {"reach", WBM_LUA_AT(regions_keys, desc.reach), wbm_lua_read_positive, .required = true},
        {0},
    };
    regions_keys read = {0};
    wbm_lua_reader reader;
    wbm_error error;
    wbm_lua_read_desc(&reader, L, 1, "regions", keys, &read);
    if (read.desc.values && read.value_count != read.desc.region_count)
        wbm_lua_fail(&reader, "has %zu regions, but %zu values", read.desc.region_count, read.value_count);
    wbm_field **slot = wbm_lua_new_field(L);
    wbm_lua_try(&reader, wbm_field_regions(wbm_lua_registry(L), &read.desc, slot, &error), &error);
    wbm_lua_add_pressure(L, wbm_field_bytes(*slot));
    wbm_lua_keep_field_spec(L, regions, 1);
    return 1;
}

typedef struct curve_points {
    const wbm_curve_point *items;
    size_t count;
} curve_points;

static void read_curve_point(wbm_lua_reader *reader, void *out) {
    double pair[2];
    wbm_lua_read_numbers(reader, "{in, out}", 2, 2, pair);
    *(wbm_curve_point *)out = (wbm_curve_point){pair[0], pair[1]};
}

static void read_curve_points(wbm_lua_reader *reader, void *out) {
    curve_points *points = out;
    points->items =
        wbm_lua_read_list(reader, read_curve_point, sizeof *points->items, WBM_MAX_CURVE_POINTS, &points->count);
}

/* For a function of a field and one more argument. */
static wbm_field *open_with_source(wbm_lua_reader *reader, lua_State *L, const char *what) {
    wbm_field *source = NULL;
    lua_settop(L, 2);
    wbm_lua_reader_open(reader, L, what);
    wbm_lua_read_argument(reader, 1, "f", wbm_lua_read_field, &source);
    return source;
}

static int curve(lua_State *L) {
    curve_points points = {0};
    wbm_lua_reader reader;
    wbm_error error;
    wbm_field *source = open_with_source(&reader, L, "curve");
    wbm_lua_read_argument(&reader, 2, "points", read_curve_points, &points);
    wbm_lua_try(&reader, wbm_field_curve(source, points.items, points.count, wbm_lua_new_field(L), &error), &error);
    return 1;
}

static int blur(lua_State *L) {
    double radius = 0;
    wbm_lua_reader reader;
    wbm_error error;
    wbm_field *source = open_with_source(&reader, L, "blur");
    wbm_lua_read_argument(&reader, 2, "radius", wbm_lua_read_number, &radius);
    wbm_lua_try(&reader, wbm_field_blur(source, radius, wbm_lua_new_field(L), &error), &error);
    return 1;
}

static int erode(lua_State *L) {
    static const wbm_lua_key keys[] = {
        {"name", .read = read_name},
        {"cell", WBM_LUA_AT(wbm_erosion_desc, cell), wbm_lua_read_positive},
        {"iterations", WBM_LUA_AT(wbm_erosion_desc, iterations), wbm_lua_read_optional},
        {"strength", WBM_LUA_AT(wbm_erosion_desc, strength), wbm_lua_read_optional},
        {0},
    };
    wbm_erosion_desc desc = {0};
    wbm_lua_reader source_reader, reader;
    wbm_error error;
    wbm_field *source = open_with_source(&source_reader, L, "erode");
    wbm_lua_read_desc(&reader, L, 2, "erode", keys, &desc);
    wbm_lua_try(&reader, wbm_field_erode(source, &desc, wbm_lua_new_field(L), &error), &error);
    wbm_lua_keep_field_spec(L, erode, 2);
    return 1;
}

static void read_size(wbm_lua_reader *reader, void *out) {
    double size[2];
    wbm_lua_read_numbers(reader, "{w, d}", 2, 2, size);
    if (size[0] <= 0 || size[1] <= 0) wbm_lua_fail(reader, "must be above 0, got {%g, %g}", size[0], size[1]);
    *(wbm_xz *)out = (wbm_xz){size[0], size[1]};
}

static void read_range(wbm_lua_reader *reader, void *out) {
    wbm_heightmap_desc *desc = out;
    double range[2];
    wbm_lua_read_numbers(reader, "{low, high}", 2, 2, range);
    desc->low = (wbm_optional)WBM_SOME(range[0]);
    desc->high = (wbm_optional)WBM_SOME(range[1]);
}

static void read_samples(wbm_lua_reader *reader, void *out) {
    wbm_heightmap_desc *desc = out;
    size_t counts[2];
    wbm_lua_read_sample_counts(reader, counts);
    desc->columns = counts[0];
    desc->rows = counts[1];
}

static int heightmap(lua_State *L) {
    static const char *const endians[] = {"little", "big", NULL};
    static const char *const encodings[] = {"levels", "signed", "float", "terrarium", "terrain_rgb", NULL};
    static const wbm_lua_key keys[] = {
        {"name", .read = read_name},
        {"file", WBM_LUA_AT(wbm_heightmap_desc, path), wbm_lua_read_path, .required = true},
        {"origin", WBM_LUA_AT(wbm_heightmap_desc, origin), wbm_lua_read_xz},
        {"size", WBM_LUA_AT(wbm_heightmap_desc, size), read_size},
        {"range", .read = read_range},
        {"samples", .read = read_samples},
        {"endian", WBM_LUA_AT(wbm_heightmap_desc, endian), .words = endians},
        {"encoding", WBM_LUA_AT(wbm_heightmap_desc, encoding), .words = encodings},
        {0},
    };
    wbm_heightmap_desc desc = {0};
    wbm_lua_reader reader;
    wbm_error error;
    wbm_lua_read_desc(&reader, L, 1, "heightmap", keys, &desc);
    wbm_field **slot = wbm_lua_new_field(L);
    wbm_lua_try(&reader, wbm_heightmap_load(wbm_lua_context(L), &desc, slot, &error), &error);
    wbm_lua_keep_field_spec(L, heightmap, 1);
    wbm_lua_add_pressure(L, wbm_field_bytes(*slot));
    return 1;
}

void wbm_lua_open_field_constructors(lua_State *L) {
    static const luaL_Reg constructors[] = {
        {"perlin", perlin},
        {"simplex", simplex},
        {"ridged", ridged},
        {"cells", cells},
        {"distance", distance},
        {"regions", regions},
        {"curve", curve},
        {"blur", blur},
        {"erode", erode},
        {"heightmap", heightmap},
        {0},
    };
    lua_getfield(L, -1, "field");
    luaL_setfuncs(L, constructors, 0);
    lua_pop(L, 1);
}
