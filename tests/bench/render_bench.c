/* What a frame costs: the renderer's own work for a town, the whole of it for the gym, and loading textures. */
#include "bench.h"

#include "support/testing.h"
#include "wayberm/lua.h"
#include "wayberm/render.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 1280, HEIGHT = 720 };

typedef struct fixture {
    test_heap heap;
    wbm_context *context;
    wbm_renderer *renderer;
    wbm_script *script;
    wbm_frame frame;
    uint8_t *pixels;
    double least_prepare;
} fixture;

/* A capture, because that waits until the driver has drawn it. */
static void draw(void *user) {
    fixture *s = user;
    BENCH_CHECK(wbm_renderer_capture(s->renderer, &s->frame, s->pixels, &error));
    s->least_prepare = fmin(s->least_prepare, wbm_renderer_stats(s->renderer).prepare_seconds);
}

/* Draws it twice, after which nothing is left to build, upload or compile. */
static void load(fixture *s, const char *path, wbm_quality quality) {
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

static void measure_town(fixture *s) {
    load(s, SOURCE_ROOT "/tests/bench/scenes/render_town.lua", WBM_QUALITY_HIGH);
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

static void measure_gym(fixture *s) {
    load(s, SOURCE_ROOT "/samples/gym.lua", WBM_QUALITY_LIGHT);
    bench_at_least("the gym at 1280x720 on light", 1 / bench_seconds(draw, s, 20), 10, "frames/s");
    bench_figure("triangles in all passes", (double)wbm_renderer_stats(s->renderer).triangles / 1e6, "million");
    bench_figure("of those pixels, the share that the scene is drawn with",
                 100 * wbm_renderer_stats(s->renderer).pixel_share, "%");
}

enum { TEXTURE_SIZE = 512, FEW_TEXTURES = 16, MANY_TEXTURES = 64 };

typedef struct texture_load {
    fixture *fixture;
    size_t count;
} texture_load;

static wbm_model make_textured_box(wbm_registry *registry, const uint8_t *pixels) {
    wbm_texture texture;
    wbm_material material;
    wbm_model model;
    BENCH_CHECK(
        wbm_texture_create(registry, &(wbm_texture_desc){NULL, TEXTURE_SIZE, TEXTURE_SIZE, pixels}, &texture, &error));
    BENCH_CHECK(wbm_material_create(registry, &(wbm_material_desc){.texture = texture}, &material, &error));
    const wbm_part_desc box = {.material = material, .box = {1, 1, 1}};
    BENCH_CHECK(wbm_model_create(registry, &(wbm_model_desc){.parts = &box, .part_count = 1}, &model, &error));
    wbm_resource_release(registry, texture.id);
    wbm_resource_release(registry, material.id);
    return model;
}

/* Makes the textures and draws a tiny frame, which uploads them. */
static void load_textures(void *user) {
    const texture_load *load = user;
    fixture *s = load->fixture;
    wbm_registry *registry = wbm_context_registry(s->context);
    wbm_instance boxes[MANY_TEXTURES];
    memset(s->pixels, UINT8_MAX, (size_t)TEXTURE_SIZE * TEXTURE_SIZE * 4);
    for (size_t i = 0; i < load->count; i++) {
        boxes[i] =
            (wbm_instance){make_textured_box(registry, s->pixels), {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, -5}}};
    }
    s->frame = (wbm_frame){16, 16, .quality = WBM_QUALITY_LIGHT, .instances = boxes, .instance_count = load->count};
    draw(s);
    s->frame = (wbm_frame){0};
    for (size_t i = 0; i < load->count; i++) wbm_resource_release(registry, boxes[i].model.id);
    wbm_registry_sweep(registry);
}

static void measure_textures(fixture *s) {
    const double few = bench_seconds(load_textures, &(texture_load){s, FEW_TEXTURES}, 3) / FEW_TEXTURES;
    const double many = bench_seconds(load_textures, &(texture_load){s, MANY_TEXTURES}, 3) / MANY_TEXTURES;
    bench_figure("loading 64 textures of 512 x 512: each", many * 1e3, "ms");
    bench_at_most("that, over the time for each of 16", many / few, 1.25, "times");
}

int main(void) {
    fixture s = {.pixels = malloc((size_t)WIDTH * HEIGHT * 4)};
    wbm_headless *headless = NULL;
    BENCH_CHECK(wbm_context_create(&(wbm_context_desc){test_allocator(&s.heap)}, &s.context, &error));
    BENCH_CHECK(wbm_headless_create(s.context, &headless, &error));
    BENCH_CHECK(wbm_renderer_create(s.context, &(wbm_renderer_desc){wbm_headless_loader}, &s.renderer, &error));
    char heading[200];
    snprintf(heading, sizeof heading, "Rendering, on %s", wbm_renderer_device(s.renderer));
    bench_heading(heading);

    measure_textures(&s);
    measure_gym(&s);
    measure_town(&s);

    wbm_renderer_destroy(s.renderer);
    wbm_headless_destroy(headless);
    wbm_script_destroy(s.script);
    wbm_context_destroy(s.context);
    free(s.pixels);
    return 0;
}
