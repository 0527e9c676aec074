/* A thousand reloads, each of another world, under a real renderer. */
#include "inside.h"
#include "reloader.h"
#include "support/drivers.h"
#include "wayberm/assets.h"
#include "window/screenshot.h"

enum { RELOADS = 1000, SETTLED = 100, RELOADS_PER_FRAME = 10, MAX_GL_NAME = 10000 };

/* The stock library takes nine tenths of a reload, so only every tenth has it, and with that the last of each round.
 * A block that it lost each time would still be twice the allowance. */
/* clang-format off */
static const char scene[] =
    "local wb = require 'wayberm'\n"
    "wb.define('my:style', wb.junction_style { material = wb.material {} })\n"
    "local world = wb.world { style = 'my:style' }\n"
    "world.state.n = (world.state.n or 0) + 1 local n = world.state.n % 100\n"
    "if n % 10 == 0 then wb.override('my:style', wb.get 'stock:continental') end\n"
    PLAIN_PROFILE("#808080")
    "local paint = wb.material { color = { world.state.n / 2000, 0, 0 }, texture = 't.png' }\n"
    "local post = wb.model { parts = { { box = { 1, 1 + n / 2000, 1 }, material = paint } } }\n"
    "local lit = half:with { repeats = { { model = post, light = {}, every = 10 } } }\n"
    "world:road { profile = plain:with { right = { lit } }, points = { { 0, 0, n / 2000 }, { 20, 0, n / 2000 } } }";
/* clang-format on */

typedef struct footprint {
    long blocks, bytes;
    size_t gpu_bytes, gl_objects;
    wbm_resource_counts resources;
} footprint;

static size_t count_gl_objects(void) {
    static const char *const tests[] = {"glIsBuffer",  "glIsTexture",      "glIsVertexArray", "glIsFramebuffer",
                                        "glIsProgram", "glIsRenderbuffer", "glIsSampler"};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(tests); i++) {
        unsigned char (*exists)(unsigned) = (unsigned char (*)(unsigned))wbm_headless_loader(tests[i]);
        for (unsigned name = 1; name < MAX_GL_NAME; name++) count += exists(name);
    }
    return count;
}

static void draw(inside *in, wbm_renderer *renderer) {
    uint8_t *pixels = screenshot_take(renderer, &in->view, (picture_size){16, 16, 1});
    assert_non_null(pixels);
    free(pixels);
}

/* The second frame sweeps what the first let go. */
static footprint measure(inside *in, wbm_renderer *renderer) {
    draw(in, renderer);
    draw(in, renderer);
    return (footprint){atomic_load(&in->test.heap.blocks), atomic_load(&in->test.heap.bytes),
                       wbm_renderer_stats(renderer).gpu_bytes, count_gl_objects(),
                       wbm_registry_counts(in->test.registry)};
}

static void a_thousand_reloads_leave_memory_and_gl_objects_flat(void **state) {
    inside *in = *state;
    assert_ok(wbm_png_write(in->test.context, "t.png", 1, 1, (uint8_t[]){9, 9, 9, 255}, &error));
    scratch_write("a.lua", scene);
    /* Both rounds end on the same shapes, for which the renderer needs the same shaders. */
    offscreen output;
    assert_int_equal(offscreen_open(&output, in->test.context), 0);
    keep_libraries_loaded();
    in->view.quality = WBM_QUALITY_LIGHT;
    footprint marks[2];
    for (int round = 0; round < 2; round++) {
        /* Each measure is taken with no reloader, so that no build is under way. */
        reloader *loader = reloader_start(&in->app, scene_run_commit, NULL);
        for (int i = 0; i < (round ? RELOADS : SETTLED); i++) {
            viewer_accept(&in->view, reloader_take(loader, true));
            if (in->view.failure) fail_msg("%s", in->view.failure);
            reloader_force(loader);
            if (i % RELOADS_PER_FRAME) continue;
            reloader_hold_live(loader);
            draw(in, output.renderer);
            reloader_release_live(loader);
        }
        reloader_stop(loader);
        marks[round] = measure(in, output.renderer);
    }
    offscreen_close(&output);
    assert_true(marks[0].gl_objects > 0);
    assert_int_equal(marks[1].gl_objects, marks[0].gl_objects);
    assert_int_equal(marks[1].gpu_bytes, marks[0].gpu_bytes);
    assert_int_equal(marks[1].resources.meshes, marks[0].resources.meshes);
    assert_int_equal(marks[1].resources.materials, marks[0].resources.materials);
    assert_int_equal(marks[1].resources.textures, marks[0].resources.textures);
    /* Less than one block, and 32 bytes, for each reload. */
    assert_in_range(marks[1].blocks, 0, marks[0].blocks + 50);
    assert_in_range(marks[1].bytes, 0, marks[0].bytes + 32 * RELOADS);
}

int main(void) {
    const struct CMUnitTest tests[] = {inside_test(a_thousand_reloads_leave_memory_and_gl_objects_flat)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
