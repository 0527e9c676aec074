/* wb.read_map: a look at a map, with no world to import it into. */
#include "api/import/map.h"
#include "api/openers.h"
#include "runtime/budget/budget.h"
#include "runtime/context.h"
#include "runtime/reader/scalars.h"
#include "runtime/values/metatable.h"

enum { FILE_NAME = 1, READ };

typedef struct open_map {
    wbm_osm_map *core;
    wbm_osm_layout_desc desc;
    wbm_lua_map *view; /* Kept alive by a user value. */
} open_map;

static const wbm_lua_type guard_type = {"open map"};

static int release(lua_State *L) {
    open_map *held = lua_touserdata(L, 1);
    if (held->view) held->view->core = NULL;
    wbm_osm_destroy(held->core);
    *held = (open_map){0};
    return 0;
}

static int read_map(lua_State *L) {
    const char *path = NULL;
    wbm_lua_reader reader;
    wbm_error error;
    lua_settop(L, READ);
    wbm_lua_reader_open(&reader, L, "wb.read_map");
    wbm_lua_read_argument(&reader, FILE_NAME, "file", wbm_lua_read_path, (void *)&path);
    wbm_lua_read_argument(&reader, READ, "read", wbm_lua_read_function, NULL);
    open_map *held = wbm_lua_new(L, &guard_type, sizeof *held, 1);
    const int guard = lua_gettop(L);
    lua_toclose(L, guard);
    wbm_context *context = wbm_lua_context(L);
    wbm_lua_begin_wait(L);
    const wbm_status status = wbm_osm_load(context, path, &held->core, &error);
    wbm_lua_end_wait(L);
    wbm_lua_try(&reader, status, &error);

    lua_pushvalue(L, READ);
    held->view = wbm_lua_new(L, &wbm_lua_map_type, sizeof *held->view, 0);
    *held->view = (wbm_lua_map){held->core, &held->desc};
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, guard, 1);
    const wbm_coordinates middle = wbm_osm_projection(held->core, &held->desc).origin;
    lua_pushnumber(L, middle.latitude);
    lua_pushnumber(L, remainder(middle.longitude, 360));
    lua_call(L, 3, LUA_MULTRET);
    return lua_gettop(L) - guard;
}

void wbm_lua_open_map_file(lua_State *L) {
    wbm_lua_add_methods(L, &guard_type, (const luaL_Reg[]){{"__gc", release}, {"__close", release}, {0}});
    luaL_setfuncs(L, (const luaL_Reg[]){{"read_map", read_map}, {0}}, 0);
}
