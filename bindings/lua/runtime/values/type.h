/* Telling the module's values apart. Nothing here raises. */
#pragma once

#include <lua.h>
#include <stdbool.h>

struct wbm_lua_key;

/* A type is known by its address. */
typedef struct wbm_lua_type {
    const char *name;               /* "road" */
    const struct wbm_lua_key *keys; /* With these, each key of the spec in user value 1 can be read back. */
    bool nameable;                  /* wb.define takes its values. */
    void (*check)(lua_State *L);    /* May refuse to read a key back from argument 1. May be NULL. */
} wbm_lua_type;

/* Has the metatable on top stand for a type. */
void wbm_lua_tag_metatable(lua_State *L, const wbm_lua_type *type);
/* NULL if the value is none of the module's. */
const wbm_lua_type *wbm_lua_type_of(lua_State *L, int index);
/* Its memory, or NULL if the value at `index` is of another type. */
void *wbm_lua_test(lua_State *L, int index, const wbm_lua_type *type);

bool wbm_lua_is_released(lua_State *L, int index);
