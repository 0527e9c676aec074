/* The import of a generated town with its buildings, paths, water and trees, on one thread. */
#include "bench/bench.h"

#include <lua.h>
#include <wayberm/lua.h>

typedef struct cost {
    double seconds, buildings;
} cost;

static cost measure(int blocks) {
    wbm_context *context = NULL;
    wbm_script *script = NULL;
    BENCH_CHECK(wbm_context_create(&(wbm_context_desc){.workers = WBM_NO_WORKERS}, &context, &error));
    BENCH_CHECK(wbm_script_create(context, &(wbm_script_desc){"tests/bench/scenes/features.lua", .trusted = true},
                                  &script, &error));
    BENCH_CHECK(wbm_script_run(script, &error));
    lua_State *L = wbm_script_lua(script);
    lua_getglobal(L, "import");
    lua_pushinteger(L, blocks);
    BENCH_CHECK(wbm_script_call(script, 1, 2, &error));
    const cost found = {lua_tonumber(L, -2), lua_tonumber(L, -1)};
    wbm_script_destroy(script);
    wbm_context_destroy(context);
    return found;
}

int main(void) {
    const cost town = measure(8), city = measure(27);
    bench_heading("A map with its features");
    bench_figure("buildings", city.buildings, "");
    bench_figure("time", city.seconds * 1e3, "ms");
    bench_at_most("time for each building, against a town of a tenth of the size",
                  city.seconds / city.buildings / (town.seconds / town.buildings), 1.5, "times");
    return 0;
}
