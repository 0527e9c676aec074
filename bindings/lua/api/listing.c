#include "api/listing.h"

#include "api/world.h"
#include "runtime/budget/budget.h"
#include "runtime/reader/reader.h"

wbm_lua_listing wbm_lua_begin_listing(lua_State *L, int world, lua_CFunction push) {
    world = lua_absindex(L, world);
    lua_newtable(L);
    const int list = lua_gettop(L);
    return (wbm_lua_listing){L, wbm_snapshot_retain(wbm_lua_snapshot(L, world)), world, list, push};
}

wbm_lua_listing wbm_lua_begin_long_listing(lua_State *L, int world, lua_CFunction push) {
    wbm_lua_listing listing = wbm_lua_begin_listing(L, world, push);
    /* A script's finalizer must not run on the engine's time. */
    listing.was_collecting = lua_gc(L, LUA_GCISRUNNING) == 1;
    if (listing.was_collecting) lua_gc(L, LUA_GCSTOP);
    listing.is_wait = true;
    wbm_lua_begin_wait(L);
    return listing;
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
    if (listing->is_wait) wbm_lua_end_wait(listing->L);
    if (listing->was_collecting) lua_gc(listing->L, LUA_GCRESTART);
    wbm_snapshot_release(listing->snapshot);
    if (listing->failed) lua_error(listing->L);
    wbm_lua_raise_if(listing->L, what, status, error);
    return 1;
}
