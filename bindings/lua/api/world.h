/* A world as a Lua value. An `int world` is an index of the stack. */
#pragma once

#include "runtime/values/type.h"
#include "wayberm/objects.h"
#include "wayberm/scene.h"

/* What a script has set of its camera. A place with no height lies on the ground, as that is when somebody looks. */
typedef struct wbm_lua_view {
    wbm_position position, target;
    bool has_position, has_target;
    double fov;
    wbm_vec3 up;
} wbm_lua_view;

typedef struct wbm_lua_world {
    wbm_world *core; /* NULL once it is destroyed. */
    bool edited;     /* Since the last commit that a script asked for. */
    wbm_lua_view view;
    wbm_sky sky;
    wbm_objects *const *objects; /* Where its wbm_lua_play has them. NULL until it plays. */
    bool has_style;
    int transactions; /* That are open. */
} wbm_lua_world;

extern const wbm_lua_type wbm_lua_world_type;

/* The world at `index`, which must still stand. */
wbm_lua_world *wbm_lua_world_at(lua_State *L, int index);
wbm_world *wbm_lua_check_world(lua_State *L, int world);
/* Commits what is waiting. The snapshot is borrowed until the next edit is committed. */
wbm_snapshot *wbm_lua_snapshot(lua_State *L, int world);
/* Gives a position that has no height that of the ground there, or 0 if `world` is NULL. It never raises. */
wbm_vec3 wbm_lua_on_ground(lua_State *L, wbm_lua_world *world, wbm_position position);

static inline wbm_objects *wbm_lua_world_objects(const wbm_lua_world *world) {
    return world->objects ? *world->objects : NULL;
}

/* Pushes the world's table under a key, which is an address, or nothing if it has none yet. It never raises or
 * allocates. */
bool wbm_lua_find_world_table(lua_State *L, int world, const void *key);
/* Pushes it, and makes it first if need be. */
void wbm_lua_ensure_world_table(lua_State *L, int world, const void *key);

/* Before a road is added. A world that never has one does not pay for the default style's models. */
void wbm_lua_ensure_style(lua_State *L, int world);
