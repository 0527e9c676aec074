/* The subjects of the `wayberm` module, in the order in which they open. */
#pragma once

#include <lua.h>

/* clang-format off */
#define WBM_LUA_SUBJECTS(X) \
    X(vec3) \
    X(material) \
    X(model) \
    X(section) \
    X(profile) \
    X(field) \
    X(world) \
    X(road) \
    X(junction) \
    X(road_queries) \
    X(terrain) \
    X(plots) \
    X(queries) \
    X(reports) \
    X(view) \
    X(import) \
    X(state) \
    X(route) \
    X(play) \
    X(names)
/* clang-format on */

#define WBM_LUA_DECLARE_OPENER(subject) void wbm_lua_open_##subject(lua_State *L);
WBM_LUA_SUBJECTS(WBM_LUA_DECLARE_OPENER)
