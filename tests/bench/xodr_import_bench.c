/* An OpenDRIVE file, from its bytes to finished meshes on one core. It takes a file as its argument, and else writes a
 * town of its own. */
#include "bench/bench.h"
#include "wayberm/lua.h"
#include "wayberm/opendrive.h"

#include <lua.h>
#include <math.h>
#include <stdio.h>

enum { BLOCKS = 5, RUNS = 7 };

typedef struct scene {
    wbm_context *context;
    wbm_script *script;
    const char *file;
    size_t roads;
} scene;

static scene open_scene(const char *file) {
    scene made = {.file = file};
    BENCH_CHECK(wbm_context_create(&(wbm_context_desc){.workers = WBM_NO_WORKERS}, &made.context, &error));
    BENCH_CHECK(wbm_script_create(
        made.context, &(wbm_script_desc){"tests/bench/scenes/xodr_import.lua", .trusted = true}, &made.script, &error));
    BENCH_CHECK(wbm_script_run(made.script, &error));
    return made;
}

static void close_scene(const scene *own) {
    wbm_script_destroy(own->script);
    wbm_context_destroy(own->context);
}

static void call(const scene *own, const char *function) {
    lua_State *L = wbm_script_lua(own->script);
    lua_getglobal(L, function);
    lua_pushstring(L, own->file);
    lua_pushinteger(L, BLOCKS);
    BENCH_CHECK(wbm_script_call(own->script, 2, 0, &error));
}

static void read_file(void *user) {
    const scene *own = user;
    wbm_opendrive *file = NULL;
    BENCH_CHECK(wbm_opendrive_load(own->context, own->file, &file, &error));
    wbm_opendrive_destroy(file);
}

static void import_and_mesh(void *user) {
    scene *own = user;
    call(own, "import");
    bench_build(wbm_script_world(own->script));
    own->roads = wbm_world_roads(wbm_script_world(own->script), NULL, 0);
}

int main(int count, char **arguments) {
    scene own = open_scene(count > 1 ? arguments[1] : "build/bench_grid.xodr");
    if (count <= 1) call(&own, "write_town");
    const double reading = bench_cpu_seconds(read_file, &own, RUNS);
    close_scene(&own);
    double least = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        own = open_scene(own.file);
        least = fmin(least, bench_cpu_seconds(import_and_mesh, &own, 1));
        close_scene(&own);
    }
    bench_heading("An OpenDRIVE town, imported and meshed on one core");
    bench_figure("roads", (double)own.roads, "");
    bench_figure("reading the file", reading * 1e3, "ms");
    bench_figure("from the file to its meshes", least * 1e3, "ms");
    return 0;
}
