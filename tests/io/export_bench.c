#include "export_bench.h"

#include "support/scratch.h"

#include <stdio.h>
#include <stdlib.h>

int open_bench(void **state) {
    bench *b = *state = calloc(1, sizeof *b);
    if (!b) return -1;
    test_context_open(&b->test, WBM_NO_WORKERS);
    return scratch_enter(NULL);
}

int close_bench(void **state) {
    bench *b = *state;
    glb_free(&b->file);
    wbm_script_destroy(b->script);
    test_context_close(&b->test);
    free(b);
    return scratch_leave(NULL);
}

void build(bench *b, const char *scene) {
    char text[4096];
    snprintf(text, sizeof text,
             "local wb = require 'wayberm' local f, world = wb.field, wb.world {}\n"
             "local red, blue = wb.material { name = 'red', color = '#ff0000' }, wb.material { name = 'blue', color = "
             "'#0000ff' }\n"
             "local function profile(keys)\n"
             "  keys.surfaces = keys.surfaces or { { material = red, points = { { 0, 0 }, { 3, 0 } } } }\n"
             "  return wb.profile { left = { wb.section(keys) }, right = { wb.section(keys) } }\n"
             "end\n"
             "local function road(keys, points)\n"
             "  return world:road { profile = profile(keys), points = points or { { 0, 0, 0 }, { 20, 0, 0 } } }\n"
             "end\n%s",
             scene);
    scratch_write("a.lua", text);
    wbm_script_destroy(b->script);
    assert_ok(wbm_script_create(b->test.context, &(wbm_script_desc){"a.lua", .trusted = true}, &b->script, &error));
    assert_ok(wbm_script_run(b->script, &error));
    assert_ok(wbm_world_commit(wbm_script_world(b->script), &b->snapshot, &error));
}

const glb *export_with(bench *b, wbm_export_desc desc) {
    assert_ok(wbm_export_gltf(b->snapshot, &desc, "a.glb", &error));
    glb_free(&b->file);
    b->file = glb_read("a.glb");
    return &b->file;
}
