/* Calls from Lua, with the collector's work on their results included. */
#include "bench/bench.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>
#include <wayberm/lua.h>

enum { CALLS = 200000 };

/* A hundred winding streets of 1 km. Each subject takes a count of calls, and visits places all over them. */
static const char scene[] =
    "local wb = require 'wayberm'\n"
    "local function strip(points, lanes)\n"
    "  return wb.section { surfaces = { { material = wb.material {}, points = points } }, lanes = lanes }\n"
    "end\n"
    "local side = { strip({ { 0, 0 }, { 3.5, -0.07 } }, { { from = 0, to = 3.5 } }),\n"
    "               strip { { 0, 0 }, { 0, 0.15 }, { 2, 0.15 } } }\n"
    "local street, world = wb.profile { left = side, right = side }, wb.world {}\n"
    "local roads, xs, zs = {}, {}, {}\n"
    "for i = 1, 100 do\n"
    "  local points = {}\n"
    "  for k = 0, 10 do points[k + 1] = { 100 * k, k % 3, 60 * i + 15 * math.sin(k + i) } end\n"
    "  roads[i] = world:road { profile = street, points = points }\n"
    "end\n"
    "for i = 1, 4096 do\n"
    "  local place = roads[math.random(100)]:at(1000 * math.random(), 10 * math.random() - 5).position\n"
    "  xs[i], zs[i] = place.x, place.z\n"
    "end\n"
    "function probe(calls)\n"
    "  for i = 1, calls do assert(world:probe(xs[i % 4096 + 1], zs[i % 4096 + 1]).grip == 1) end\n"
    "end\n"
    "function raycast(calls)\n"
    "  local down = wb.vec3(0, -1, 0)\n"
    "  for i = 1, calls do assert(world:raycast(wb.vec3(xs[i % 4096 + 1], 9, zs[i % 4096 + 1]), down, 20)) end\n"
    "end\n"
    "function at(calls)\n"
    "  for i = 1, calls do roads[i % 100 + 1]:at(i % 997, 1) end\n"
    "end\n";

typedef struct subject {
    lua_State *L;
    const char *function;
} subject;

static void check_lua(lua_State *L, int status) {
    if (status == LUA_OK) return;
    fprintf(stderr, "%s\n", lua_tostring(L, -1));
    exit(1);
}

static void call(void *user) {
    const subject *called = user;
    lua_getglobal(called->L, called->function);
    lua_pushinteger(called->L, CALLS);
    check_lua(called->L, lua_pcall(called->L, 1, 0, 0));
}

static double millions_a_second(lua_State *L, const char *function) {
    return CALLS / bench_cpu_seconds(call, &(subject){L, function}, 7) / 1e6;
}

int main(void) {
    wbm_context *context = NULL;
    BENCH_CHECK(wbm_context_create(NULL, &context, &error));
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    BENCH_CHECK(wbm_lua_open(L, context, &error));
    check_lua(L, luaL_dostring(L, scene));

    bench_heading("Lua, with 100 km of road");
    bench_at_least("world:probe", millions_a_second(L, "probe"), 1, "million/s");
    bench_figure("world:raycast", millions_a_second(L, "raycast"), "million/s");
    bench_figure("road:at", millions_a_second(L, "at"), "million/s");
    lua_close(L);
    wbm_context_destroy(context);
    return 0;
}
