/* What a binding needs beside the reader: types, specs, worlds, files and errors. Each subject has an opener, listed
 * in openers.h, which finds the `wayberm` table on top of the stack and leaves it there. */
#pragma once

#include "reader.h"
#include "wayberm/lua.h"
#include "wayberm/query.h"

/* The module. */

wbm_context *wbm_lua_context(lua_State *L);
/* Outlives every value of the state, so a finalizer may use it. */
wbm_registry *wbm_lua_registry(lua_State *L);

/* Raises `file:line: message`, at the line of the script that called. */
WBM_LUA_PRINTF(2) _Noreturn void wbm_lua_error(lua_State *L, const char *format, ...);
/* Raises a failure of the core, as `file:line: what: path: message`. */
void wbm_lua_raise_if(lua_State *L, const char *what, wbm_status status, const wbm_error *error);

/* That line. Its file lives as long as the state. */
wbm_script_line wbm_lua_caller(lua_State *L);

/* Tells the collector of memory that a new value holds outside Lua. */
void wbm_lua_add_pressure(lua_State *L, size_t bytes);

/* Time between these two is the engine's, and is not taken from the script's budget. Nothing between may raise. */
void wbm_lua_begin_wait(lua_State *L);
void wbm_lua_end_wait(lua_State *L);
/* Cancels a long call of the core once the script has been told to stop. */
wbm_progress wbm_lua_progress(lua_State *L);
/* As lua_resume, but so that the budgets reach the coroutine. */
int wbm_lua_resume(lua_State *L, lua_State *coroutine, int arguments, int *results);
/* As lua_closethread, in the same way. */
int wbm_lua_close_thread(lua_State *L, lua_State *coroutine);

/* Files. */

bool wbm_lua_is_sandboxed(lua_State *L);
/* Pushes and gives the path of a file that the calling script names, to read or to write. It checks nothing. */
const char *wbm_lua_push_path(lua_State *L, const char *name);
/* Refuses a path that the sandbox does not allow, and has the others watched. wbm_lua_read_path does both. */
wbm_status wbm_lua_check_access(lua_State *L, const char *path, wbm_error *error);
/* The context's reader behind wbm_lua_check_access, for a file that names others. */
wbm_file_reader wbm_lua_file_reader(lua_State *L);

/* Types. */

/* A type is known by its address. */
typedef struct wbm_lua_type {
    const char *name;            /* "road" */
    const wbm_lua_key *keys;     /* With these, each key of the spec in user value 1 can be read back. */
    bool nameable;               /* wb.define takes its values. */
    void (*check)(lua_State *L); /* May refuse to read a key back from argument 1. May be NULL. */
} wbm_lua_type;

/* Both get the object as argument 1 and the key as 2; `set` gets the value as 3, and may be NULL. */
typedef struct wbm_lua_property {
    const char *name;
    lua_CFunction get, set;
} wbm_lua_property;

/* Any file may add to any type, in any order. A name such as "__gc" or "__add" makes a metamethod. */
void wbm_lua_add_methods(lua_State *L, const wbm_lua_type *type, const luaL_Reg *methods);
void wbm_lua_add_properties(lua_State *L, const wbm_lua_type *type, const wbm_lua_property *properties);

/* Pushes a zeroed userdata of the type. */
void *wbm_lua_new(lua_State *L, const wbm_lua_type *type, size_t size, int user_values);
/* Its memory, or NULL if the value at `index` is of another type. */
void *wbm_lua_test(lua_State *L, int index, const wbm_lua_type *type);
/* Argument 1 of a method. */
void *wbm_lua_self(lua_State *L, const wbm_lua_type *type);

/* Specs: the private copy of the table that something was made from. Read a table first, then copy it. */

void wbm_lua_push_spec(lua_State *L, int table);
/* Pushes a copy of `spec` with the keys of the table at `changes` replaced, for `:with` and `:update`. `changes` may
 * be 0. To make a thing again, read this and never the spec itself, whose handles may have been released. */
void wbm_lua_push_changed_spec(lua_State *L, int spec, int changes);

/* Names. */

/* The memory of the value on top, or of the one that it names, which must be of that type and not released. */
void *wbm_lua_read_named(wbm_lua_reader *reader, const wbm_lua_type *type);

/* Has `rebuild(owner)` called when a name that the reader met is overridden, or a value that it met is rebuilt, in
 * place of an earlier request for that owner, or with a NULL reader no longer. It keeps no owner alive. `rebuild` reads
 * the changed spec, puts the new object in place of the old, and calls this again. */
void wbm_lua_depend_on_names(lua_State *L, const wbm_lua_reader *reader, int owner, lua_CFunction rebuild);

/* Makes any further use of the value an error. True if its count is to be dropped now; false if it was released
 * before, or if a name holds it, and then the count is its finalizer's to drop. */
bool wbm_lua_release(lua_State *L, int index);
bool wbm_lua_is_released(lua_State *L, int index);

/* Values. */

void wbm_lua_push_vec3(lua_State *L, wbm_vec3 value);
const wbm_vec3 *wbm_lua_test_vec3(lua_State *L, int index);
/* Each pushes the value that the script made, or nil for null. */
void wbm_lua_push_material(lua_State *L, wbm_material material);
void wbm_lua_push_model(lua_State *L, wbm_model model);
void wbm_lua_push_section(lua_State *L, wbm_section *section);
void wbm_lua_push_profile(lua_State *L, wbm_profile *profile);
void wbm_lua_push_light(lua_State *L, const wbm_light *light);

/* Refuses all but one table, or nothing, as the last argument, and leaves exactly `index` arguments. */
void wbm_lua_check_one_table(lua_State *L, int index, const char *what);
/* Fills a wbm_vec3 from a position, in which {x, z} has no height. */
wbm_lua_read_fn wbm_lua_read_offset;

/* Worlds. `world` is an index of the stack. */

extern const wbm_lua_type wbm_lua_world_type;

/* wb.world calls this once the world is whole. It seeds math.random, and wbm_lua_close will call the world's __gc. */
void wbm_lua_adopt_world(lua_State *L, int world, uint64_t seed);
/* Pushes the state's first world, or nothing. It never raises or allocates. */
bool wbm_lua_push_first_world(lua_State *L);

wbm_world *wbm_lua_check_world(lua_State *L, int world);
/* Commits what is waiting. The snapshot is borrowed until the next edit is committed. */
wbm_snapshot *wbm_lua_snapshot(lua_State *L, int world);

/* Pushes the value for a road of that world, or nil. */
void wbm_lua_push_road(lua_State *L, int world, wbm_road road);
/* Adds the road that the table at `table` describes, as world:road does, and pushes it. */
void wbm_lua_add_road(lua_State *L, int world, int table);
