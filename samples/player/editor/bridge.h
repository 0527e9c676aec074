/* Lets the editor's Lua state use the values of the scene's, which stays in its sandbox and is replaced by each reload.
 *
 * Booleans, numbers, strings, vectors and plain tables are copied. Anything else of the scene's is a proxy in the
 * editor's state, which can be indexed and called: one value has one proxy. */
#pragma once

#include "common.h"
#include "wayberm/lua.h"

#include <lua.h>

typedef struct bridge {
    lua_State *editor;
    wbm_script *scene; /* NULL until there is one. */
    uint64_t serial;   /* Of the scene, so that a proxy from an earlier one is refused. */
    LIST(int) unused;  /* References in the scene's registry whose proxies were collected. */
} bridge;

/* The editor's state has the `wayberm` module, and an allocator that never fails. It is closed before the bridge. */
void bridge_open(bridge *self, lua_State *editor);
void bridge_close(bridge *self);
void bridge_switch(bridge *self, wbm_script *scene);

/* The body of a function of the editor's state: it runs `function` in the scene's, with the same arguments. */
int bridge_call(lua_State *L, lua_CFunction function);

/* For such a function too: pops a value from the scene's stack, and pushes what stands for it. */
void bridge_take(lua_State *L);

/* The world that a proxy stands for, or NULL. */
wbm_world *bridge_to_world(lua_State *L, int index);
