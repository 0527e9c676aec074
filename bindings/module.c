/* The `wayberm` module: its data in a Lua state, from opening to closing. */
#include "host.h"
#include "openers.h"

#include <stdio.h>

/* Their addresses are the keys in Lua's registry: one for each table, and the last for the module. */
static const char registry_keys[WBM_LUA_TABLE_COUNT + 1] = {0};
#define MODULE_KEY (&registry_keys[WBM_LUA_TABLE_COUNT])

wbm_lua_module *wbm_lua_module_of(lua_State *L) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, MODULE_KEY);
    wbm_lua_module *module = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return module;
}

wbm_context *wbm_lua_context(lua_State *L) {
    wbm_context *context = wbm_lua_module_of(L)->context;
    if (!context) wbm_lua_error(L, "wayberm has been closed");
    return context;
}

wbm_registry *wbm_lua_registry(lua_State *L) {
    wbm_registry *registry = wbm_lua_module_of(L)->registry;
    if (!registry) wbm_lua_error(L, "wayberm has been closed");
    return registry;
}

void wbm_lua_push_table(lua_State *L, wbm_lua_table table) { lua_rawgetp(L, LUA_REGISTRYINDEX, &registry_keys[table]); }

int wbm_lua_look_up(lua_State *L, wbm_lua_table table, int key) {
    key = lua_absindex(L, key);
    wbm_lua_push_table(L, table);
    lua_pushvalue(L, key);
    const int type = lua_rawget(L, -2);
    lua_replace(L, -2);
    return type;
}

bool wbm_lua_is_in(lua_State *L, wbm_lua_table table, int key) {
    const bool found = wbm_lua_look_up(L, table, key) != LUA_TNIL;
    lua_pop(L, 1);
    return found;
}

void wbm_lua_store(lua_State *L, wbm_lua_table table, int key) {
    key = lua_absindex(L, key);
    wbm_lua_push_table(L, table);
    lua_pushvalue(L, key);
    lua_pushvalue(L, -3);
    lua_rawset(L, -3);
    lua_pop(L, 2);
}

void wbm_lua_append(lua_State *L, int list) { lua_rawseti(L, list, (lua_Integer)lua_rawlen(L, list) + 1); }

void wbm_lua_adopt_world(lua_State *L, int world, uint64_t seed) {
    world = lua_absindex(L, world);
    lua_pushboolean(L, true);
    wbm_lua_store(L, WBM_LUA_WORLDS, world);
    wbm_lua_push_table(L, WBM_LUA_SINGLETONS);
    if (lua_rawgeti(L, -1, WBM_LUA_FIRST_WORLD) == LUA_TNIL && wbm_lua_module_of(L)->script) {
        lua_pushvalue(L, world);
        lua_rawseti(L, -3, WBM_LUA_FIRST_WORLD);
    }
    if (lua_rawgeti(L, -2, WBM_LUA_RANDOMSEED) == LUA_TFUNCTION) {
        lua_pushinteger(L, (lua_Integer)seed);
        lua_call(L, 1, 1);
    }
    lua_pop(L, 3);
}

bool wbm_lua_push_first_world(lua_State *L) {
    wbm_lua_push_table(L, WBM_LUA_SINGLETONS);
    const bool made = lua_rawgeti(L, -1, WBM_LUA_FIRST_WORLD) != LUA_TNIL;
    lua_replace(L, -2);
    if (!made) lua_pop(L, 1);
    return made;
}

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

static int collect_module(lua_State *L) {
    wbm_lua_module *module = lua_touserdata(L, 1);
    if (module->owns_context) wbm_context_destroy(module->context);
    if (module->registry) wbm_registry_release(module->registry);
    *module = (wbm_lua_module){0};
    return 0;
}

static void make_tables(lua_State *L) {
    for (int table = 0; table < WBM_LUA_TABLE_COUNT; table++) {
        lua_newtable(L);
        if (table >= WBM_LUA_LIVING_DEPENDENTS) {
            lua_createtable(L, 0, 1);
            lua_pushstring(L, table == WBM_LUA_LIVING_DEPENDENTS ? "v" : "k");
            lua_setfield(L, -2, "__mode");
            lua_setmetatable(L, -2);
        }
        lua_rawsetp(L, LUA_REGISTRYINDEX, &registry_keys[table]);
    }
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
    make_tables(L);
    keep_randomseed(L);
    wbm_lua_module *module = lua_newuserdatauv(L, sizeof *module, 0);
    *module = (wbm_lua_module){.context = context, .script = script};
    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, collect_module);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    if (context) module->registry = wbm_registry_retain(wbm_context_registry(context));
    wbm_lua_preload(L);
    lua_rawsetp(L, LUA_REGISTRYINDEX, MODULE_KEY);
    return module;
}

static int push_module(lua_State *L) {
    lua_newtable(L);
    lua_pushliteral(L, WBM_VERSION);
    lua_setfield(L, -2, "version");
#define OPEN(subject) wbm_lua_open_##subject(L);
    WBM_LUA_SUBJECTS(OPEN)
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
