/* Calls from a sandboxed script, with the collector's work on their results included. */
#include "bench/bench.h"

#include <lua.h>
#include <wayberm/lua.h>

/* Enough for the collector to go round many times. */
enum { CALLS = 50000 };

typedef struct subject {
    wbm_script *script;
    const char *function;
} subject;

static void call(void *user) {
    const subject *called = user;
    lua_State *L = wbm_script_lua(called->script);
    lua_getglobal(L, called->function);
    lua_pushinteger(L, CALLS);
    BENCH_CHECK(wbm_script_call(called->script, 1, 0, &error));
}

static double millions_a_second(wbm_script *script, const char *function) {
    return CALLS / bench_cpu_seconds(call, &(subject){script, function}, 21) / 1e6;
}

int main(void) {
    wbm_context *context = NULL;
    wbm_script *script = NULL;
    BENCH_CHECK(wbm_context_create(NULL, &context, &error));
    BENCH_CHECK(wbm_script_create(context, &(wbm_script_desc){"tests/bench/scenes/lua_queries.lua"}, &script, &error));
    BENCH_CHECK(wbm_script_run(script, &error));

    bench_heading("Lua, with 100 km of road");
    bench_at_least("world:probe", millions_a_second(script, "probe"), 1, "million/s");
    bench_figure("world:raycast", millions_a_second(script, "raycast"), "million/s");
    bench_figure("road:at", millions_a_second(script, "at"), "million/s");
    wbm_script_destroy(script);
    wbm_context_destroy(context);
    return 0;
}
