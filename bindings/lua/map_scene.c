/* Hands a map to the library wayberm.map_scene, which says what becomes of it. */
#include "map_scene.h"

#include "api/import/policy.h"
#include "runtime/access.h"
#include "runtime/module.h"
#include "runtime/reader/reader.h"
#include "runtime/results.h"

#include <string.h>
#include <strings.h>

bool wbm_script_is_map(const char *path) {
    static const char *const endings[] = {".osm", ".pbf", ".xml", ".xodr", ".gz", ".bz2", ".xz", ".zst", ".zip", NULL};
    const char *dot = strrchr(path, '.');
    const char *const *ending = endings;
    while (dot && *ending && strcasecmp(dot, *ending) != 0) ending++;
    return dot && *ending;
}

bool wbm_lua_prepare_map_scene(wbm_script *script, const wbm_map_scene_desc *desc) {
    script->map = (wbm_map_scene_desc){.drive_on = desc->drive_on, .has_car = desc->has_car};
    for (size_t i = 0; i < desc->height_count; i++) {
        if (!wbm_script_add_text(script, &script->heights, desc->heights[i])) return false;
    }
    return true;
}

void wbm_lua_open_map_files(lua_State *L) {
    wbm_script *script = wbm_lua_module_of(L)->script;
    wbm_error error;
    for (size_t i = 0; i <= script->heights.count; i++) {
        const char *path = i ? script->heights.items[i - 1] : script->path;
        wbm_lua_raise_if(L, path, wbm_script_open_folder(script, path, &error), &error);
    }
}

void wbm_lua_run_map_scene(lua_State *L) {
    const wbm_script *script = wbm_lua_module_of(L)->script;
    wbm_lua_push_from_module(L, "wayberm.map_scene", "offer_car");
    wbm_lua_push_from_module(L, "wayberm.map_scene", "open");
    lua_newtable(L);
    wbm_lua_set_text(L, "file", script->path);
    if (script->map.drive_on)
        wbm_lua_set_text(L, "drive_on", script->map.drive_on == WBM_MAP_KEEPS_LEFT ? "left" : "right");
    if (script->heights.count) {
        lua_newtable(L);
        for (size_t i = 0; i < script->heights.count; i++) {
            lua_pushstring(L, script->heights.items[i]);
            lua_rawseti(L, -2, (lua_Integer)i + 1);
        }
        lua_setfield(L, -2, "heights");
    }
    lua_call(L, 1, 1);
    if (script->map.has_car) lua_call(L, 1, 0);
}
