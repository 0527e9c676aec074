/* world:junctions. */
#include "api/network/junction.h"

#include "api/listing.h"
#include "api/openers.h"
#include "api/roads/road.h"
#include "api/world.h"
#include "runtime/reader/reader.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/reader/tuples.h"
#include "runtime/results.h"
#include "runtime/values/metatable.h"
#include "wayberm/network.h"

/* The metatable of a junction's table, which makes two answers about one junction equal. */
#define JUNCTION "wayberm.junction"

static void push_arm(lua_State *L, int world, const wbm_junction_arm *arm) {
    lua_createtable(L, 0, 3);
    wbm_lua_push_road(L, world, arm->road);
    lua_setfield(L, -2, "road");
    wbm_lua_set_number(L, "s", arm->s);
    wbm_lua_set_text(L, "direction", arm->leaves_forward ? "forward" : "backward");
}

static void push_info(lua_State *L, int world, const wbm_junction_info *info) {
    lua_createtable(L, 0, 3);
    wbm_lua_set_integer(L, "id", (lua_Integer)info->junction.id);
    wbm_lua_set_vec3(L, "position", info->position);
    lua_createtable(L, (int)info->arm_count, 0);
    for (size_t i = 0; i < info->arm_count; i++) {
        push_arm(L, world, &info->arms[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "arms");
    luaL_setmetatable(L, JUNCTION);
}

void wbm_lua_push_junction(lua_State *L, int world, wbm_junction junction) {
    world = lua_absindex(L, world);
    wbm_junction_info info;
    if (wbm_snapshot_junction(wbm_lua_snapshot(L, world), junction, &info, NULL) == WBM_OK)
        push_info(L, world, &info);
    else
        lua_pushnil(L);
}

static int push_listed(lua_State *L) {
    push_info(L, 1, lua_touserdata(L, 2));
    return 1;
}

static void list_junction(void *listing, const wbm_junction_info *info) { wbm_lua_list_item(listing, info); }

static int junctions(lua_State *L) {
    wbm_lua_listing listing = wbm_lua_begin_long_listing(L, 1, push_listed);
    wbm_error error;
    const wbm_status status = wbm_snapshot_visit_junctions(listing.snapshot, list_junction, &listing, &error);
    return wbm_lua_end_listing(&listing, "world:junctions", status, &error);
}

static bool push_id(lua_State *L, int index) {
    lua_pushliteral(L, "id");
    return lua_istable(L, index) && lua_rawget(L, index) == LUA_TNUMBER;
}

static int equal(lua_State *L) {
    lua_settop(L, 2);
    lua_pushboolean(L, push_id(L, 1) && push_id(L, 2) && lua_rawequal(L, -1, -2));
    return 1;
}

void wbm_lua_open_junction(lua_State *L) {
    luaL_newmetatable(L, JUNCTION);
    luaL_setfuncs(L, (const luaL_Reg[]){{"__eq", equal}, {0}}, 0);
    lua_pushliteral(L, "junction");
    lua_setfield(L, -2, "__metatable");
    lua_pop(L, 1);
    wbm_lua_add_methods(L, &wbm_lua_world_type, (const luaL_Reg[]){{"junctions", junctions}, {0}});
}
