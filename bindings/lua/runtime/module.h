/* The module's own data in a Lua state, and its tables in Lua's registry. */
#pragma once

#include "wayberm/lua.h"

#include <lua.h>

/* It is made first, and so is finalized last. */
typedef struct wbm_lua_module {
    wbm_context *context; /* NULL once closed. */
    wbm_registry *registry;
    wbm_script *script; /* NULL in a host's own state. */
    bool owns_context;
    bool stock_begun;
    size_t pressure, watermark; /* Bytes outside Lua: made since the last collection, and when the next is due. */
    size_t live_bytes;          /* No more than this outlived the last. */
    size_t bytes_before_wait;
    lua_Integer dependents; /* How many have asked to depend on names. */
} wbm_lua_module;

/* Pushes a module with no context yet, and makes its tables. May raise. */
wbm_lua_module *wbm_lua_new_module(lua_State *L);
/* Pops that module, which wbm_lua_module_of gives from then on. */
void wbm_lua_register_module(lua_State *L);
/* NULL before that. */
wbm_lua_module *wbm_lua_module_of(lua_State *L);

/* The module's tables in Lua's registry. */
typedef enum wbm_lua_table {
    WBM_LUA_NAMES,
    WBM_LUA_WARNINGS,
    WBM_LUA_FILE_NAMES,
    WBM_LUA_MODULES,
    WBM_LUA_SINGLETONS,
    /* Dependents by their serials. It keeps none alive, and unlike a weak key, a weak value goes before its finalizer
       runs. */
    WBM_LUA_LIVING_DEPENDENTS,
    /* These keep no key alive. */
    WBM_LUA_WORLDS, /* Each has its `state`, or true until that is used. */
    WBM_LUA_DEPENDENTS,
    WBM_LUA_RELEASED,
    WBM_LUA_NAMED,
    WBM_LUA_ORIGINS,
    WBM_LUA_FINALIZERS,
    WBM_LUA_TABLE_COUNT,
} wbm_lua_table;

/* The entries of WBM_LUA_SINGLETONS. */
enum {
    WBM_LUA_FIRST_WORLD = 1,
    WBM_LUA_SCENE_RESULTS,
    WBM_LUA_RANDOMSEED,
    WBM_LUA_SAVED_STATE,
    WBM_LUA_UNPRINTED,
    WBM_LUA_SAVE_SLOT
};

void wbm_lua_push_table(lua_State *L, wbm_lua_table table);
/* Pushes the table's value for the key at `key`, and gives its type. */
int wbm_lua_look_up(lua_State *L, wbm_lua_table table, int key);
bool wbm_lua_is_in(lua_State *L, wbm_lua_table table, int key);
/* Pops a value, and stores it for the key at `key`. */
void wbm_lua_store(lua_State *L, wbm_lua_table table, int key);
/* Pops a value, and puts it at the end of the list at `list`. */
void wbm_lua_append(lua_State *L, int list);
/* Pushes a new weak table. `mode` is its __mode. */
void wbm_lua_new_weak_table(lua_State *L, const char *mode);
