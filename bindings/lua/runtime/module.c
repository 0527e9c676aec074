#include "runtime/module.h"

/* Their addresses are the keys in Lua's registry: one for each table, and the last for the module. */
static const char registry_keys[WBM_LUA_TABLE_COUNT + 1] = {0};

#define MODULE_KEY (&registry_keys[WBM_LUA_TABLE_COUNT])

wbm_lua_module *wbm_lua_module_of(lua_State *L) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, MODULE_KEY);
    wbm_lua_module *module = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return module;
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

void wbm_lua_new_weak_table(lua_State *L, const char *mode) {
    lua_newtable(L);
    lua_createtable(L, 0, 1);
    lua_pushstring(L, mode);
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
}

bool wbm_lua_push_first_world(lua_State *L) {
    wbm_lua_push_table(L, WBM_LUA_SINGLETONS);
    const bool made = lua_rawgeti(L, -1, WBM_LUA_FIRST_WORLD) != LUA_TNIL;
    lua_replace(L, -2);
    if (!made) lua_pop(L, 1);
    return made;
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
        if (table < WBM_LUA_LIVING_DEPENDENTS) {
            lua_newtable(L);
        } else {
            wbm_lua_new_weak_table(L, table == WBM_LUA_LIVING_DEPENDENTS ? "v" : "k");
        }
        lua_rawsetp(L, LUA_REGISTRYINDEX, &registry_keys[table]);
    }
}

wbm_lua_module *wbm_lua_new_module(lua_State *L) {
    make_tables(L);
    wbm_lua_module *module = lua_newuserdatauv(L, sizeof *module, 0);
    *module = (wbm_lua_module){0};
    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, collect_module);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    return module;
}

void wbm_lua_register_module(lua_State *L) { lua_rawsetp(L, LUA_REGISTRYINDEX, MODULE_KEY); }
