/* What the files of the module's foundation share, and no binding needs. */
#pragma once

#include "binding.h"

/* The module's own data in one Lua state. It is made first, and so is finalized last. */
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

wbm_lua_module *wbm_lua_module_of(lua_State *L);
/* Sets the module up in a state, for `require` to find. May raise. */
wbm_lua_module *wbm_lua_install(lua_State *L, wbm_context *context, wbm_script *script);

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
enum { WBM_LUA_FIRST_WORLD = 1, WBM_LUA_SCENE_RESULTS, WBM_LUA_RANDOMSEED, WBM_LUA_SAVED_STATE, WBM_LUA_UNPRINTED };

void wbm_lua_push_table(lua_State *L, wbm_lua_table table);
/* Pushes the table's value for the key at `key`, and gives its type. */
int wbm_lua_look_up(lua_State *L, wbm_lua_table table, int key);
bool wbm_lua_is_in(lua_State *L, wbm_lua_table table, int key);
/* Pops a value, and stores it for the key at `key`. */
void wbm_lua_store(lua_State *L, wbm_lua_table table, int key);
/* Pops a value, and puts it at the end of the list at `list`. */
void wbm_lua_append(lua_State *L, int list);

/* Errors. */

/* The chunk names of shipped libraries start so, and those of files with "@". */
#define WBM_LUA_SHIPPED "=wayberm/"

/* How far a walk of the stack goes. Lua finds each frame from the top, so a whole walk can take minutes. */
#define WBM_LUA_MAX_FRAMES 1000

/* Fills an error, which may be NULL, and gives `status`. */
WBM_LUA_PRINTF(3) wbm_status wbm_lua_set_error(wbm_error *error, wbm_status status, const char *format, ...);
static inline wbm_status wbm_lua_fail_memory(wbm_error *error) {
    wbm_lua_set_error(error, WBM_ERROR_MEMORY, "out of memory");
    return WBM_ERROR_MEMORY;
}
/* The nearest line on the stack that lies in a script's file. It allocates nothing, and the name is the frame's. */
wbm_script_line wbm_lua_find_caller(lua_State *L);
/* Pushes and gives words for a value: `a section`, `the string "x"`, `nil`. */
const char *wbm_lua_push_description(lua_State *L, int index);
/* Pushes and gives `, did you mean "best"?`, or "" for NULL. */
const char *wbm_lua_push_suggestion(lua_State *L, const char *best);
struct wbm_guess;
/* Offers each string key of the table at `table`. */
void wbm_lua_offer_keys(lua_State *L, int table, struct wbm_guess *guess);

/* Types and specs. */

/* NULL if the value is none of the module's. */
const wbm_lua_type *wbm_lua_type_of(lua_State *L, int index);
const wbm_lua_key *wbm_lua_find_key(const wbm_lua_key *keys, const char *name);
/* Whether the value on top leaves that key unset. */
bool wbm_lua_is_unset(lua_State *L, const wbm_lua_key *key);
/* Replaces the value on top with a copy that shares no table with it. */
void wbm_lua_deep_copy(lua_State *L);

/* A table's entry in WBM_LUA_ORIGINS has the path behind each key that names a file. In a changed spec it also has
 * true for each other key that came from the old spec, and true at this index. */
enum { WBM_LUA_IS_CHANGED_SPEC = 1 };

/* Names. */

/* An entry of WBM_LUA_NAMES. Its value is a function until that has been called. */
enum { WBM_NAME_VALUE = 1, WBM_NAME_DEFINED_BY, WBM_NAME_OVERRIDDEN_BY, WBM_NAME_IN_SCENE };

/* Pushes the value that the string on top names, or raises through the reader. */
void wbm_lua_push_named(wbm_lua_reader *reader);
/* Pushes what a name stands for, or nil while that has not been made. */
void wbm_lua_push_current(lua_State *L, int name);
/* Whether the value at `value` was made from the name at `name`, however indirectly. */
bool wbm_lua_depends_on(lua_State *L, int value, int name);
/* Rebuilds all that was made from the name at argument 1. */
int wbm_lua_rebuild_dependents(lua_State *L);

/* Libraries. */

/* Puts `wayberm` and the shipped libraries where `require` looks first. */
void wbm_lua_preload(lua_State *L);
/* Pushes a module that is loaded or preloaded; or nothing, and gives false. */
bool wbm_lua_push_preloaded(lua_State *L, const char *name);
