#include "api/listing.h"

#include "api/world.h"
#include "runtime/reader/reader.h"

wbm_lua_listing wbm_lua_begin_listing(lua_State *L, int world, lua_CFunction push) {
    world = lua_absindex(L, world);
    lua_newtable(L);
    const int list = lua_gettop(L);
    return (wbm_lua_listing){L, wbm_snapshot_retain(wbm_lua_snapshot(L, world)), world, list, push};
}

/* Arguments: the world, the item, the listing and the list. */
static int append(lua_State *L) {
    wbm_lua_listing *listing = lua_touserdata(L, 3);
    listing->push(L);
    lua_rawseti(L, 4, ++listing->count);
    return 0;
}

void wbm_lua_list_item(wbm_lua_listing *listing, const void *item) {
    lua_State *L = listing->L;
    if (listing->failed) return;
    lua_pushcfunction(L, append);
    lua_pushvalue(L, listing->world);
    lua_pushlightuserdata(L, (void *)item);
    lua_pushlightuserdata(L, listing);
    lua_pushvalue(L, listing->list);
    listing->failed = lua_pcall(L, 4, 0, 0) != LUA_OK;
}

int wbm_lua_end_listing(const wbm_lua_listing *listing, const char *what, wbm_status status, const wbm_error *error) {
    wbm_snapshot_release(listing->snapshot);
    if (listing->failed) lua_error(listing->L);
    wbm_lua_raise_if(listing->L, what, status, error);
    return 1;
}
