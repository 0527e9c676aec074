/* The `wayberm` module, from opening to closing. */
#include "open.h"

#include "api/openers.h"
#include "assertions.h"
#include "play/openers.h"
#include "play/ui.h"
#include "runtime/errors/raise.h"
#include "runtime/errors/status.h"
#include "runtime/mods/libraries.h"
#include "runtime/module.h"

#include <lauxlib.h>
#include <stdio.h>

void wbm_lua_close(lua_State *L) {
    wbm_lua_module *module = wbm_lua_module_of(L);
    if (!module || !module->context) return;
    /* A world whose making failed half way is garbage, and on no list. */
    lua_gc(L, LUA_GCCOLLECT);

    wbm_lua_push_table(L, WBM_LUA_WORLDS);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        if (luaL_getmetafield(L, -2, "__gc") == LUA_TNIL) continue;
        lua_pushvalue(L, -3);
        if (lua_pcall(L, 1, 0, 0) != LUA_OK) lua_pop(L, 1);
    }
    lua_pop(L, 1);
    if (module->owns_context) wbm_context_destroy(module->context);
    module->context = NULL;
}

/* Taken now, so that a script which replaces math.randomseed changes nothing. */
static void keep_randomseed(lua_State *L) {
    const int top = lua_gettop(L);
    wbm_lua_push_table(L, WBM_LUA_SINGLETONS);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    if (lua_getfield(L, -1, "math") == LUA_TTABLE) {
        lua_getfield(L, -1, "randomseed");
        lua_rawseti(L, top + 1, WBM_LUA_RANDOMSEED);
    }
    lua_settop(L, top);
}

wbm_lua_module *wbm_lua_install(lua_State *L, wbm_context *context, wbm_script *script) {
    wbm_lua_module *module = wbm_lua_new_module(L);
    module->context = context;
    module->script = script;
    if (context) module->registry = wbm_registry_retain(wbm_context_registry(context));
    keep_randomseed(L);
    wbm_lua_create_ui(L);
    wbm_lua_preload(L, luaopen_wayberm);
    wbm_lua_register_module(L);
    return module;
}

/* clang-format off */
static void (*const openers[])(lua_State *L) = {
    wbm_lua_open_vec3,
    wbm_lua_open_material,
    wbm_lua_open_bake,
    wbm_lua_open_model,
    wbm_lua_open_section,
    wbm_lua_open_profile,
    wbm_lua_open_junction_style,
    wbm_lua_open_field,
    wbm_lua_open_field_constructors,
    wbm_lua_open_field_sampling,
    wbm_lua_open_world,
    wbm_lua_open_earth,
    wbm_lua_open_road,
    wbm_lua_open_junction,
    wbm_lua_open_junction_settings,
    wbm_lua_open_road_queries,
    wbm_lua_open_terrain,
    wbm_lua_open_stroke,
    wbm_lua_open_lots,
    wbm_lua_open_pad,
    wbm_lua_open_water,
    wbm_lua_open_river,
    wbm_lua_open_paint,
    wbm_lua_open_place,
    wbm_lua_open_queries,
    wbm_lua_open_reports,
    wbm_lua_open_export,
    wbm_lua_open_region,
    wbm_lua_open_road_plan,
    wbm_lua_open_survey,
    wbm_lua_open_map,
    wbm_lua_open_transaction,
    wbm_lua_open_map_file,
    wbm_lua_open_opendrive,
    wbm_lua_open_progress,
    wbm_lua_open_import,
    wbm_lua_open_state,
    wbm_lua_open_route,
    wbm_lua_open_lane,
    wbm_lua_open_lane_rules,
    wbm_lua_open_define,
    wbm_lua_open_view,
    wbm_lua_open_play,
    wbm_lua_open_clock,
    wbm_lua_open_coroutines,
    wbm_lua_open_events,
    wbm_lua_open_objects,
    wbm_lua_open_triggers,
    wbm_lua_open_raycast,
    wbm_lua_open_input,
    wbm_lua_open_hud,
    wbm_lua_open_save,
};
/* clang-format on */

static int push_module(lua_State *L) {
    lua_newtable(L);
    const int module = lua_gettop(L);
    lua_pushliteral(L, WBM_VERSION);
    lua_setfield(L, module, "version");
    for (size_t i = 0; i < sizeof openers / sizeof *openers; i++) {
        openers[i](L);
        WBM_ASSERT(lua_gettop(L) == module);
    }
    return 1;
}

static int install_for_host(lua_State *L) {
    wbm_lua_install(L, lua_touserdata(L, 1), NULL);
    return 0;
}

wbm_status wbm_lua_open(lua_State *L, wbm_context *context, wbm_error *error) {
    wbm_status status = WBM_ERROR_MEMORY;
    if (lua_checkstack(L, 2) && wbm_lua_module_of(L)) {
        status = WBM_ERROR_INVALID;
    } else if (lua_checkstack(L, 2)) {
        lua_pushcfunction(L, install_for_host);
        lua_pushlightuserdata(L, context);
        if (lua_pcall(L, 1, 0, 0) == LUA_OK) return WBM_OK;
        lua_pop(L, 1);
    }
    return wbm_lua_set_error(error, status, "%s",
                             status == WBM_ERROR_MEMORY ? "out of memory" : "wayberm is already open in this state");
}

static void log_to_stderr(void *user, wbm_log_level level, const char *message) {
    (void)user;
    if (level != WBM_LOG_INFO) fprintf(stderr, "wayberm: %s\n", message);
}

int luaopen_wayberm(lua_State *L) {
    luaL_checkversion(L);
    wbm_lua_module *module = wbm_lua_module_of(L);
    if (!module) module = wbm_lua_install(L, NULL, NULL);
    if (!module->registry) {
        wbm_error error;
        if (wbm_context_create(&(wbm_context_desc){.log = {log_to_stderr}}, &module->context, &error) != WBM_OK) {
            wbm_lua_error(L, "wayberm: %s", error.message);
        }
        module->owns_context = true;
        module->registry = wbm_registry_retain(wbm_context_registry(module->context));
    }
    return push_module(L);
}

int wbm_lua_open_library(lua_State *L, const char *name) {
    luaL_requiref(L, "wayberm", luaopen_wayberm, false);
    if (!wbm_lua_push_preloaded(L, name)) wbm_lua_error(L, "module \"%s\" was taken out of package.preload", name);
    return 1;
}
