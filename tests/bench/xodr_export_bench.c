/* The sample town, written as OpenDRIVE. */
#include "bench/bench.h"
#include "wayberm/export.h"
#include "wayberm/lua.h"

static void export_roads(void *snapshot) {
    BENCH_CHECK(wbm_export_opendrive(snapshot, NULL, "build/bench_town.xodr", NULL, NULL, &error));
}

int main(void) {
    wbm_context *context = NULL;
    wbm_script *town = NULL;
    wbm_snapshot *snapshot = NULL;
    BENCH_CHECK(wbm_context_create(&(wbm_context_desc){.workers = WBM_NO_WORKERS}, &context, &error));
    BENCH_CHECK(wbm_script_create(context, &(wbm_script_desc){"samples/town.lua"}, &town, &error));
    BENCH_CHECK(wbm_script_run(town, &error));
    BENCH_CHECK(wbm_world_commit(wbm_script_world(town), &snapshot, &error));

    bench_heading("The sample town, exported as OpenDRIVE");
    bench_figure("the first time, which works out its turns", bench_cpu_seconds(export_roads, snapshot, 1) * 1e3, "ms");
    bench_figure("again", bench_cpu_seconds(export_roads, snapshot, 3) * 1e3, "ms");
    wbm_script_destroy(town);
    wbm_context_destroy(context);
    return 0;
}
