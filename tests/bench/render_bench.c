/* What a frame costs: the renderer's own work for a town, and the whole of it for the gym. */
#include "bench.h"

#include "support/testing.h"
#include "wayberm/lua.h"
#include "wayberm/render.h"

#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 1280, HEIGHT = 720 };

typedef struct studio {
    test_heap heap;
    wbm_context *context;
    wbm_renderer *renderer;
    wbm_script *script;
    wbm_frame frame;
    uint8_t *pixels;
    double least_prepare;
} studio;

/* A capture, because that waits until the driver has drawn it. */
static void draw(void *user) {
    studio *s = user;
    BENCH_CHECK(wbm_renderer_capture(s->renderer, &s->frame, s->pixels, &error));
    s->least_prepare = fmin(s->least_prepare, wbm_renderer_stats(s->renderer).prepare_seconds);
}

/* Draws it twice, after which nothing is left to build, upload or compile. */
static void load(studio *s, const char *path, wbm_quality quality) {
    wbm_script_destroy(s->script);
    s->frame = (wbm_frame){WIDTH, HEIGHT, .quality = quality};
    BENCH_CHECK(wbm_script_create(s->context, &(wbm_script_desc){path}, &s->script, &error));
    BENCH_CHECK(wbm_script_run(s->script, &error));
    BENCH_CHECK(wbm_world_commit(wbm_script_world(s->script), &s->frame.snapshot, &error));
    wbm_script_camera(s->script, &s->frame.camera);
    s->frame.sky = wbm_script_sky(s->script);
    draw(s);
    draw(s);
    s->least_prepare = INFINITY;
}

static void measure_town(studio *s) {
    load(s, SOURCE_ROOT "/tests/bench/render_town.lua", WBM_QUALITY_HIGH);
    const wbm_stats town = wbm_snapshot_stats(s->frame.snapshot);
    bench_figure("the town: roads", town.road_metres / 1000, "km");
    bench_figure("the town: lamps", (double)town.lights, "");
    const long calls = s->heap.calls;
    const double seconds = bench_seconds(draw, s, 5);
    const wbm_frame_stats stats = wbm_renderer_stats(s->renderer);
    bench_at_most("at night on high: the renderer's own work", s->least_prepare * 1e3, 1, "ms");
    bench_at_most("draw calls", (double)stats.draw_calls, 200, "");
    bench_at_most("allocations in a steady frame", (double)(s->heap.calls - calls), 0, "");
    bench_figure("lamps in sight", (double)stats.lights, "");
    bench_figure("triangles in all passes", (double)stats.triangles / 1e6, "million");
    bench_figure("the whole frame", seconds * 1e3, "ms");
}

static void measure_gym(studio *s) {
    load(s, SOURCE_ROOT "/samples/gym.lua", WBM_QUALITY_LIGHT);
    bench_at_least("the gym at 1280x720 on light", 1 / bench_seconds(draw, s, 20), 10, "frames/s");
    bench_figure("triangles in all passes", (double)wbm_renderer_stats(s->renderer).triangles / 1e6, "million");
    bench_figure("of those pixels, the share that the scene is drawn with",
                 100 * wbm_renderer_stats(s->renderer).pixel_share, "%");
}

int main(void) {
    studio s = {.pixels = malloc((size_t)WIDTH * HEIGHT * 4)};
    wbm_headless *headless = NULL;
    BENCH_CHECK(wbm_context_create(&(wbm_context_desc){test_allocator(&s.heap)}, &s.context, &error));
    BENCH_CHECK(wbm_headless_create(s.context, &headless, &error));
    BENCH_CHECK(wbm_renderer_create(s.context, &(wbm_renderer_desc){wbm_headless_loader}, &s.renderer, &error));
    char heading[200];
    snprintf(heading, sizeof heading, "Rendering, on %s", wbm_renderer_device(s.renderer));
    bench_heading(heading);

    measure_gym(&s);
    measure_town(&s);

    wbm_renderer_destroy(s.renderer);
    wbm_headless_destroy(headless);
    wbm_script_destroy(s.script);
    wbm_context_destroy(s.context);
    free(s.pixels);
    return 0;
}
