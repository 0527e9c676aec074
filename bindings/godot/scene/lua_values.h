/* Plain data between GDScript and Lua. Both directions run inside wbm_script_call, and raise for what has no match. */
#pragma once

#include "scene/host.h"

#include <lua.h>

typedef struct conversion {
    const host *shared;
    const table *kept_roads; /* By GDScript's id. */
    int world;               /* Its place on the stack. */
    size_t values;           /* So far. */
    char fault[256];
} conversion;

/* Vectors and colours become lists, and so do packed arrays. A whole number under the key "road", or under "after" in
 * the outermost dictionary, is a road's id. A "position" in an entry of "points" becomes that point's first item. */
void push_converted(lua_State *L, conversion *work, const gd_value *value);
/* Raises if the world has none with that id. */
void push_road_by_id(lua_State *L, const conversion *work, int64_t id);

/* A list becomes an Array, any other table a Dictionary, a wb.vec3 a Vector3, a road its id, and other values null. */
gd_value convert_from_lua(lua_State *L, conversion *work, int index);
