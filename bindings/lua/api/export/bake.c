/* wb.bake. */
#include "api/openers.h"
#include "api/resources/material.h"
#include "runtime/access.h"
#include "runtime/budget/budget.h"
#include "runtime/context.h"
#include "runtime/errors/raise.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/reader/tuples.h"
#include "runtime/results.h"
#include "wayberm/assets.h"
#include "wayberm/patterns.h"

#include <lauxlib.h>

enum { MAP_COUNT = 4 };

static const char *const map_names[MAP_COUNT] = {"color", "normal", "roughness", "alpha"};

typedef struct bake_keys {
    wbm_pattern_desc desc;
    const char *file;
} bake_keys;

typedef struct baked {
    double tile;
    const wbm_texture_data *maps[MAP_COUNT]; /* NULL for one that the pattern lacks. */
} baked;

/* In Lua's memory from here on, which may run out: so this is called under protection. */
static int push_baked(lua_State *L) {
    const baked *result = lua_touserdata(L, 1);
    lua_createtable(L, 0, MAP_COUNT + 2);
    wbm_lua_set_count(L, "size", result->maps[0]->width);
    if (result->tile > 0) wbm_lua_set_number(L, "tile", result->tile);
    for (int i = 0; i < MAP_COUNT; i++) {
        const wbm_texture_data *map = result->maps[i];
        if (!map) continue;
        lua_pushlstring(L, (const char *)map->pixels, 4 * (size_t)map->width * map->height);
        lua_setfield(L, -2, map_names[i]);
    }
    return 1;
}

static wbm_status bake_and_write(wbm_context *context, const wbm_pattern_desc *desc, const char *const paths[MAP_COUNT],
                                 wbm_pattern_maps *maps, baked *result, wbm_error *error) {
    wbm_status status = wbm_pattern_bake(context, desc, maps, error);
    const wbm_texture textures[MAP_COUNT] = {maps->color, maps->normal, maps->roughness, maps->alpha};
    result->tile = maps->tile;
    for (int i = 0; i < MAP_COUNT && status == WBM_OK; i++) {
        const wbm_texture_data *map = result->maps[i] = wbm_texture_get(wbm_context_registry(context), textures[i]);
        if (map && paths[i]) status = wbm_png_write(context, paths[i], map->width, map->height, map->pixels, error);
    }
    return status;
}

static int bake(lua_State *L) {
    static const char *const layers[] = {"grain", "broad", NULL};
    static const wbm_lua_key keys[] = {
        {"pattern", WBM_LUA_AT(bake_keys, desc.pattern), wbm_lua_read_pattern, .required = true},
        {"layer", WBM_LUA_AT(bake_keys, desc.layer), .words = layers},
        {"size", WBM_LUA_AT(bake_keys, desc.size), wbm_lua_read_pattern_size},
        {"color", WBM_LUA_AT(bake_keys, desc.color), wbm_lua_read_optional_color},
        {"file", WBM_LUA_AT(bake_keys, file), wbm_lua_read_string},
        {0},
    };
    bake_keys given = {0};
    wbm_lua_reader reader;
    wbm_lua_check_one_table(L, 1, "wb.bake");
    wbm_lua_read_desc(&reader, L, 1, "wb.bake", keys, &given);
    if (given.file && wbm_lua_is_sandboxed(L))
        wbm_lua_fail(&reader, "file: the sandbox writes no files; --trust allows it");
    const char *paths[MAP_COUNT] = {0};
    for (int i = 0; given.file && i < MAP_COUNT; i++)
        paths[i] = wbm_lua_push_path(L, lua_pushfstring(L, "%s_%s.png", given.file, map_names[i]));

    wbm_context *context = wbm_lua_context(L);
    wbm_pattern_maps maps;
    baked result = {0};
    wbm_error error;
    lua_pushcfunction(L, push_baked);
    lua_pushlightuserdata(L, &result);
    wbm_lua_begin_wait(L);
    const wbm_status status = bake_and_write(context, &given.desc, paths, &maps, &result, &error);
    wbm_lua_end_wait(L);
    const bool is_pushed = status == WBM_OK && lua_pcall(L, 1, 1, 0) == LUA_OK;
    wbm_pattern_maps_release(wbm_context_registry(context), &maps);
    wbm_registry_sweep(wbm_context_registry(context));
    wbm_lua_try(&reader, status, &error);
    return is_pushed ? 1 : lua_error(L);
}

void wbm_lua_open_bake(lua_State *L) { luaL_setfuncs(L, (const luaL_Reg[]){{"bake", bake}, {0}}, 0); }
