#include "api/decor/road_decor.h"

#include "wayberm/decor.h"

const wbm_lua_member_kind wbm_lua_decor_family = {{"decor"}};

static int remove_one(lua_State *L) {
    return wbm_lua_remove_member(L, ((const wbm_lua_member *)lua_touserdata(L, 1))->kind);
}

static size_t list_decor(const wbm_lua_member *road, wbm_decor *list, size_t room) {
    return road->world->core ? wbm_world_road_decor(road->world->core, (wbm_road){road->id}, list, room) : 0;
}

void wbm_lua_remove_road_decor(lua_State *L, const wbm_lua_member *road) {
    const size_t room = list_decor(road, NULL, 0);
    if (!room) return;
    const int world = wbm_lua_push_owner(L, 1);
    wbm_decor *list = lua_newuserdatauv(L, room * sizeof *list, 0);
    /* That may have run a finalizer, which may have edited the world. */
    const size_t count = list_decor(road, list, room);
    for (size_t i = 0; i < count && i < room; i++, lua_settop(L, world + 1)) {
        lua_pushcfunction(L, remove_one);
        wbm_lua_push_member(L, &wbm_lua_decor_family, world, list[i].id);
        if (!lua_isnil(L, -1)) lua_call(L, 1, 0); /* Else the host added it from C. */
    }
    lua_settop(L, world - 1);
}
