/* What a step of a game costs, with the collector's work included. */
#include "bench/bench.h"

#include "wayberm/play.h"

enum { SECONDS = 5 };

static void play(void *script) {
    for (int i = 0; i < SECONDS; i++) BENCH_CHECK(wbm_script_advance(script, 1, &(wbm_screen){0}, &error));
}

static double milliseconds_a_step(wbm_context *context, const char *path) {
    wbm_script *script = NULL;
    BENCH_CHECK(wbm_script_create(context, &(wbm_script_desc){path}, &script, &error));
    BENCH_CHECK(wbm_script_run(script, &error));
    /* Cars first get up to speed. */
    play(script);
    const double seconds = bench_cpu_seconds(play, script, 8);
    wbm_script_destroy(script);
    return 1000 * seconds / (SECONDS * WBM_STEPS_PER_SECOND);
}

int main(void) {
    wbm_context *context = NULL;
    BENCH_CHECK(wbm_context_create(&(wbm_context_desc){.workers = WBM_NO_WORKERS}, &context, &error));
    bench_heading("A step of a game, in the sandbox");
    bench_at_most("200 cars with sprung wheels", milliseconds_a_step(context, "tests/bench/scenes/play_cars.lua"), 2,
                  "ms");
    bench_at_most("500 cars in traffic", milliseconds_a_step(context, "tests/bench/scenes/play_traffic.lua"), 3, "ms");
    bench_at_most("10,000 still objects", milliseconds_a_step(context, "tests/bench/scenes/play_still.lua"), 0.1, "ms");
    wbm_context_destroy(context);
    return 0;
}
