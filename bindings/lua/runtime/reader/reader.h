/* The reader, which turns a script's values into descriptors and gives every error its path.
 *
 * A fault raises a Lua error, which skips C clean-up, so all that the reader allocates belongs to Lua. It lives until
 * the binding returns. Each read function takes the value on top of the stack, and leaves the stack as it was. */
#pragma once

#include "runtime/errors/status.h"

#include <lua.h>

#define WBM_LUA_MAX_PATH_STEPS 12

typedef struct wbm_lua_reader {
    lua_State *L;
    const char *what; /* "section", "world:probe" */
    const char *name; /* Of the thing being read, or NULL. */
    struct {
        const char *key; /* NULL for an entry of a list. */
        lua_Integer index;
    } path[WBM_LUA_MAX_PATH_STEPS];
    int depth;
    int scratch;      /* The stack slot that keeps its memory alive. */
    int uses;         /* The stack slot of the names that it met, and of the values made from names; nil while none. */
    bool inherited;   /* The key being read came unchanged from a spec. */
    const char *file; /* The path that this key's file name stands for, where that is known. */
} wbm_lua_reader;

typedef void wbm_lua_read_fn(wbm_lua_reader *reader, void *out);

/* Pushes the reader's two slots, which must stay on the stack while it, or what it read, is in use. */
void wbm_lua_reader_open(wbm_lua_reader *reader, lua_State *L, const char *what);

/* Reads the value at `index` under a name of its own: an argument, or what is assigned to a property. */
void wbm_lua_read_argument(wbm_lua_reader *reader, int index, const char *name, wbm_lua_read_fn *read, void *out);
/* The same with a reader of its own, for a value that needs no memory. Fast, and pushes nothing. */
void wbm_lua_check(lua_State *L, int index, const char *what, const char *name, wbm_lua_read_fn *read, void *out);

/* For writing read functions. */
/* These add a step to the path in errors, and take it off again. */
void wbm_lua_enter_key(wbm_lua_reader *reader, const char *key);
void wbm_lua_enter_index(wbm_lua_reader *reader, lua_Integer index);
static inline void wbm_lua_leave(wbm_lua_reader *reader) { reader->depth--; }
/* Zeroed, and aligned for doubles. */
void *wbm_lua_scratch(wbm_lua_reader *reader, size_t count, size_t size);
/* Pops a value, and keeps it alive as long as the reader's memory. */
void wbm_lua_keep(wbm_lua_reader *reader);

/* Raises `file:line: what "name": path: message`, at the line of the script that called. */
WBM_LUA_PRINTF(2) _Noreturn void wbm_lua_fail(wbm_lua_reader *reader, const char *format, ...);
/* Raises "must be EXPECTED, got ..." for the value on top. */
_Noreturn void wbm_lua_fail_type(wbm_lua_reader *reader, const char *expected);
/* Raises a failure of the core in that form, with the error's path after the reader's. */
void wbm_lua_try(wbm_lua_reader *reader, wbm_status status, const wbm_error *error);
/* Raises a failure of the core, as `file:line: what: path: message`. */
void wbm_lua_raise_if(lua_State *L, const char *what, wbm_status status, const wbm_error *error);
