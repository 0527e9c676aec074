/* What the sandbox costs against plain Lua, and what the bindings' foundation costs. */
#include "bench/bench.h"
#include "wayberm/lua.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>

static const char arithmetic[] = "local sum = 0 for i = 1, 3000000 do sum = sum + i % 7 * 0.5 end";
static const char tables[] = "for i = 1, 300000 do local _ = { i, i } end";
static const char coroutines[] = "local go = coroutine.wrap(function() while true do coroutine.yield() end end)\n"
                                 "for _ = 1, 200000 do go() end";

static void compile(lua_State *L, const char *text) {
    if (luaL_loadstring(L, text) == LUA_OK) return;
    fprintf(stderr, "%s\n", lua_tostring(L, -1));
    exit(1);
}

static void run_plain(void *L) {
    lua_pushvalue(L, -1);
    lua_call(L, 0, 0);
}

static void run_in_script(void *script) {
    lua_pushvalue(wbm_script_lua(script), -1);
    BENCH_CHECK(wbm_script_call(script, 0, 0, &error));
}

static double seconds_in_script(wbm_script *script, const char *text) {
    compile(wbm_script_lua(script), text);
    return bench_cpu_seconds(run_in_script, script, 7);
}

static double against_plain(wbm_script *script, const char *text) {
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    compile(L, text);
    const double plain = bench_cpu_seconds(run_plain, L, 7);
    lua_close(L);
    return seconds_in_script(script, text) / plain;
}

static wbm_script *make_script(wbm_context *context) {
    wbm_script *script = NULL;
    BENCH_CHECK(wbm_script_create(context, &(wbm_script_desc){.path = "bench.lua"}, &script, &error));
    compile(wbm_script_lua(script), "wb = require 'wayberm'");
    run_in_script(script);
    return script;
}

static void start_and_end(void *context) { wbm_script_destroy(make_script(context)); }

int main(void) {
    wbm_context *context = NULL;
    BENCH_CHECK(wbm_context_create(&(wbm_context_desc){.workers = 1}, &context, &error));
    wbm_script *script = make_script(context);

    bench_heading("Scripts");
    bench_at_most("arithmetic in the sandbox, against plain Lua", against_plain(script, arithmetic), 1.1, "times");
    bench_figure("making tables, against plain Lua", against_plain(script, tables), "times");
    bench_figure("switching coroutines, against plain Lua", against_plain(script, coroutines), "times");
    bench_figure("a fresh state with the module", bench_cpu_seconds(start_and_end, context, 20) * 1e3, "ms");
    bench_figure("adding two vectors",
                 seconds_in_script(script, "local v = wb.vec3(1, 2, 3) for _ = 1, 1e6 do local _ = v + v end") * 1e3,
                 "ns");
    bench_figure("reading a vector's part",
                 seconds_in_script(script, "local v = wb.vec3(1, 2, 3) for _ = 1, 1e6 do local _ = v.y end") * 1e3,
                 "ns");
    compile(wbm_script_lua(script), "points = {} for i = 1, 1000 do points[i] = { i * 10, i % 2 } end\n"
                                    "world, street = wb.world {}, wb.get 'stock:street'");
    run_in_script(script);
    bench_figure("reading a road, per point",
                 seconds_in_script(script, "world:road { profile = street, points = points }:remove()") * 1e6, "ns");
    wbm_script_destroy(script);
    wbm_context_destroy(context);
    return 0;
}
