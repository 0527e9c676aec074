/* What it costs the renderer to follow a camera across a large town: `flight_bench [KILOMETRES]`.
 *
 * The driver is told to draw nothing, since a software renderer would take an hour over it. Uploads still happen. */
#include "bench.h"

#include "support/testing.h"
#include "wayberm/lua.h"
#include "wayberm/render.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Metres. At 60 frames a second, a step is 300 m/s. The flight is a circle round the town's middle. */
#define STEP 5.0
#define HEIGHT 120.0
#define MIDDLE 12400.0
#define RADIUS 9000.0
/* Seconds that the workers get between two frames, for each tile and cell that they owe. */
#define GRACE 2e-4

typedef struct flight {
    test_heap heap;
    wbm_renderer *renderer;
    wbm_frame frame;
    double *seconds;               /* By frame. */
    double bytes[2], gpu_bytes[2]; /* The most in the first half, and in the second. */
} flight;

static void draw_nothing(void) {}

static wbm_gl_function load_without_drawing(const char *name) {
    static const char *const skipped[] = {"glDrawArrays", "glMultiDraw", "glClearNamed", "glBlitNamed"};
    for (size_t i = 0; i < sizeof skipped / sizeof *skipped; i++) {
        if (strncmp(name, skipped[i], strlen(skipped[i])) == 0) return draw_nothing;
    }
    return wbm_headless_loader(name);
}

static wbm_frame_stats draw_at(flight *run, double metres) {
    const double angle = metres / RADIUS;
    const wbm_vec3 eye = {MIDDLE + RADIUS * cos(angle), HEIGHT, MIDDLE + RADIUS * sin(angle)};
    run->frame.camera = (wbm_camera){eye, {eye.x - 500 * sin(angle), 0, eye.z + 500 * cos(angle)}};
    BENCH_CHECK(wbm_renderer_draw(run->renderer, &run->frame, &error));
    const wbm_frame_stats stats = wbm_renderer_stats(run->renderer);
    const double rest = fmin(GRACE * (double)(stats.pending_tiles + stats.pending_cells), 0.1);
    nanosleep(&(struct timespec){0, (long)(rest * 1e9)}, NULL);
    return stats;
}

static int compare_seconds(const void *first, const void *second) {
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static void fly(flight *run, size_t count) {
    const double start = wbm_clock_now();
    while (!draw_at(run, 0).complete) {}
    bench_figure("from the plan to a whole view", wbm_clock_now() - start, "s");
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        const wbm_frame_stats stats = draw_at(run, (double)i * STEP);
        const size_t half = 2 * i / count;
        sum += run->seconds[i] = stats.prepare_seconds;
        run->bytes[half] = fmax(run->bytes[half], (double)run->heap.bytes);
        run->gpu_bytes[half] = fmax(run->gpu_bytes[half], (double)stats.gpu_bytes);
    }
    qsort(run->seconds, count, sizeof *run->seconds, compare_seconds);
    bench_at_most("at night on high: the renderer's own work, mean", sum / (double)count * 1e3, 1, "ms");
    bench_figure("  median", run->seconds[count / 2] * 1e3, "ms");
    bench_figure("  99th percentile", run->seconds[count * 99 / 100] * 1e3, "ms");
    bench_figure("the most memory", run->bytes[1] / 1e6, "MB");
    bench_at_most("that of the second half, over the first's", run->bytes[1] / run->bytes[0], 1.1, "times");
    bench_figure("the most on the GPU", fmax(run->gpu_bytes[0], run->gpu_bytes[1]) / 1e6, "MB");
}

int main(int count, char **words) {
    const double kilometres = count > 1 ? fmin(fmax(strtod(words[1], NULL), 1), 1e4) : 100;
    const size_t frames = (size_t)(kilometres * 1000 / STEP);
    flight run = {.frame = {1280, 720, .sky.time = WBM_SOME(21), .quality = WBM_QUALITY_HIGH},
                  .seconds = calloc(frames, sizeof(double))};
    wbm_context *context = NULL;
    wbm_headless *headless = NULL;
    wbm_script *script = NULL;
    BENCH_CHECK(wbm_context_create(&(wbm_context_desc){test_allocator(&run.heap)}, &context, &error));
    BENCH_CHECK(wbm_headless_create(context, &headless, &error));
    BENCH_CHECK(wbm_renderer_create(context, &(wbm_renderer_desc){load_without_drawing}, &run.renderer, &error));
    BENCH_CHECK(wbm_script_create(context, &(wbm_script_desc){SOURCE_ROOT "/tests/bench/scenes/flight_town.lua"},
                                  &script, &error));
    BENCH_CHECK(wbm_script_run(script, &error));
    BENCH_CHECK(wbm_world_commit(wbm_script_world(script), &run.frame.snapshot, &error));
    char heading[80];
    snprintf(heading, sizeof heading, "Flying %g km across a town of 10,000 km", kilometres);
    bench_heading(heading);

    fly(&run, frames);

    wbm_renderer_destroy(run.renderer);
    wbm_headless_destroy(headless);
    wbm_script_destroy(script);
    wbm_context_destroy(context);
    free(run.seconds);
    return 0;
}
