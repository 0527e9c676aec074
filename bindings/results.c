#include "results.h"

void wbm_lua_set_numbers(lua_State *L, const char *key, const double *values, int count) {
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        lua_pushnumber(L, values[i]);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, key);
}

void wbm_lua_set_color(lua_State *L, const char *key, wbm_color color) {
    wbm_lua_set_numbers(L, key, (const double[]){color.r, color.g, color.b}, 3);
}

int wbm_lua_to_string(lua_State *L) {
    luaL_getmetafield(L, 1, "__name");
    const char *type = lua_tostring(L, -1);
    if (lua_getiuservalue(L, 1, 1) == LUA_TTABLE && lua_getfield(L, -1, "name") == LUA_TSTRING)
        lua_pushfstring(L, "%s \"%s\"", type, lua_tostring(L, -1));
    else
        lua_pushfstring(L, "%s: %p", type, lua_topointer(L, 1));
    return 1;
}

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
