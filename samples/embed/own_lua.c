/* A host with a lua_State of its own, in which it opens the module and adds a function that takes a world. */
#include "check.h"

#include <wayberm/lua.h>

#include <lauxlib.h>
#include <lualib.h>

static const char scene[] =
    "local wb = require 'wayberm'\n"
    "local world = wb.world {}\n"
    "local lane = wb.section { surfaces = { { points = { { 0, 0 }, { 3, 0 } } } } }\n"
    "world:road { profile = wb.profile { right = { lane } }, points = { { 0, 0 }, { 300, 400 } } }\n"
    "print(('paving costs %.0f'):format(paving_cost(world, 20)))\n";

/* paving_cost(world, price_per_metre) */
static int paving_cost(lua_State *L) {
    wbm_world *world = wbm_lua_to_world(L, 1);
    luaL_argexpected(L, world, 1, "world");
    const double price = luaL_checknumber(L, 2);
    wbm_snapshot *snapshot;
    wbm_error error;
    if (wbm_world_commit(world, &snapshot, &error) != WBM_OK) return luaL_error(L, "%s", error.message);
    lua_pushnumber(L, price * wbm_snapshot_plan_stats(snapshot).road_metres);
    return 1;
}

int main(void) {
    wbm_context *context;
    CHECK(wbm_context_create(NULL, &context, &error));
    lua_State *L = luaL_newstate();
    if (!L) return EXIT_FAILURE;
    luaL_openlibs(L);
    CHECK(wbm_lua_open(L, context, &error));
    lua_register(L, "paving_cost", paving_cost);

    const bool failed = luaL_dostring(L, scene);
    if (failed) fprintf(stderr, "%s\n", lua_tostring(L, -1));
    lua_close(L);
    wbm_context_destroy(context);
    return failed;
}
