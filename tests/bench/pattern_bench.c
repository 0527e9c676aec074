/* Patterns as textures, and an export that carries them. */
#include "bench/bench.h"
#include "wayberm/export.h"
#include "wayberm/lua.h"

#include <stdio.h>

typedef struct baking {
    wbm_context *context;
    wbm_pattern_layer layer;
} baking;

static void bake_all(void *user) {
    const baking *work = user;
    const wbm_pattern end = work->layer == WBM_PATTERN_LAYER_GRAIN ? WBM_PATTERN_COUNT : WBM_PATTERN_WINDOW;
    for (wbm_pattern pattern = WBM_PATTERN_ASPHALT; pattern < end; pattern++) {
        wbm_pattern_maps maps;
        BENCH_CHECK(wbm_pattern_bake(work->context, &(wbm_pattern_desc){pattern, work->layer}, &maps, &error));
        wbm_pattern_maps_release(wbm_context_registry(work->context), &maps);
        wbm_registry_sweep(wbm_context_registry(work->context));
    }
}

static double milliseconds_to_bake(wbm_simd simd, wbm_pattern_layer layer) {
    baking work = {.layer = layer};
    BENCH_CHECK(
        wbm_context_create(&(wbm_context_desc){.workers = WBM_NO_WORKERS, .simd = simd}, &work.context, &error));
    const double seconds = bench_cpu_seconds(bake_all, &work, 3);
    wbm_context_destroy(work.context);
    return seconds * 1e3;
}

/* From the script on, as the command does it, so that nothing is cached. */
static void export_gym(void *desc) {
    wbm_context *context = NULL;
    wbm_script *gym = NULL;
    wbm_snapshot *snapshot = NULL;
    BENCH_CHECK(wbm_context_create(&(wbm_context_desc){.workers = WBM_NO_WORKERS}, &context, &error));
    BENCH_CHECK(wbm_script_create(context, &(wbm_script_desc){"samples/gym.lua"}, &gym, &error));
    BENCH_CHECK(wbm_script_run(gym, &error));
    BENCH_CHECK(wbm_world_commit(wbm_script_world(gym), &snapshot, &error));
    BENCH_CHECK(wbm_export_gltf(snapshot, desc, "build/bench_gym.glb", &error));
    wbm_script_destroy(gym);
    wbm_context_destroy(context);
}

int main(void) {
    bench_heading("Patterns as textures of 512 x 512, on one thread");
    bench_at_most("all 18, as colour, normal, roughness and alpha maps",
                  milliseconds_to_bake(WBM_SIMD_BEST, WBM_PATTERN_LAYER_GRAIN), 300, "ms");
    bench_figure("the same with AVX2", milliseconds_to_bake(WBM_SIMD_AVX2, WBM_PATTERN_LAYER_GRAIN), "ms");
    bench_figure("the same with the baseline instructions",
                 milliseconds_to_bake(WBM_SIMD_BASELINE, WBM_PATTERN_LAYER_GRAIN), "ms");
    bench_figure("the 14 broad layers", milliseconds_to_bake(WBM_SIMD_BEST, WBM_PATTERN_LAYER_BROAD), "ms");

    bench_heading("The gym as glTF, from its script, on one thread");
    bench_at_most("with its patterns as textures", bench_cpu_seconds(export_gym, &(wbm_export_desc){0}, 2), 2, "s");
    bench_figure("without them", bench_cpu_seconds(export_gym, &(wbm_export_desc){.no_patterns = true}, 2), "s");
    remove("build/bench_gym.glb");
    return 0;
}
