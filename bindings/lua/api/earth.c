/* world:locate and world:coordinates. */
#include "wayberm/earth.h"

#include "api/openers.h"
#include "api/world.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tuples.h"
#include "runtime/values/metatable.h"
#include "runtime/values/vector.h"

static int locate(lua_State *L) {
    const wbm_world *world = wbm_lua_check_world(L, 1);
    wbm_coordinates place;
    place.latitude = wbm_lua_check_number(L, 2, "world:locate", "latitude");
    place.longitude = wbm_lua_check_number(L, 3, "world:locate", "longitude");
    wbm_xz position = {0};
    wbm_error error;
    wbm_lua_raise_if(L, "world:locate", wbm_world_locate(world, place, &position, &error), &error);
    wbm_lua_push_vec3(L, (wbm_vec3){position.x, 0, position.z});
    return 1;
}

static int coordinates(lua_State *L) {
    const wbm_world *world = wbm_lua_check_world(L, 1);
    wbm_xz position;
    wbm_lua_check(L, 2, "world:coordinates", "position", wbm_lua_read_xz, &position);
    wbm_coordinates place = {0};
    wbm_error error;
    wbm_lua_raise_if(L, "world:coordinates", wbm_world_coordinates(world, position, &place, &error), &error);
    lua_pushnumber(L, place.latitude);
    lua_pushnumber(L, place.longitude);
    return 2;
}

void wbm_lua_open_earth(lua_State *L) {
    wbm_lua_add_methods(L, &wbm_lua_world_type,
                        (const luaL_Reg[]){{"locate", locate}, {"coordinates", coordinates}, {0}});
}
