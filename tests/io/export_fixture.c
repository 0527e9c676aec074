#include "export_fixture.h"

#include "support/scratch.h"

#include <stdio.h>
#include <stdlib.h>

int open_fixture(void **state) {
    fixture *fx = *state = calloc(1, sizeof *fx);
    if (!fx) return -1;
    test_context_open(&fx->test, WBM_NO_WORKERS);
    return scratch_enter(NULL);
}

int close_fixture(void **state) {
    fixture *fx = *state;
    glb_free(&fx->file);
    wbm_script_destroy(fx->script);
    test_context_close(&fx->test);
    free(fx);
    return scratch_leave(NULL);
}

void run_scene(fixture *fx, const char *text) {
    scratch_write("a.lua", text);
    wbm_script_destroy(fx->script);
    assert_ok(wbm_script_create(fx->test.context, &(wbm_script_desc){"a.lua", .trusted = true}, &fx->script, &error));
    assert_ok(wbm_script_run(fx->script, &error));
    assert_ok(wbm_world_commit(wbm_script_world(fx->script), &fx->snapshot, &error));
}

void build(fixture *fx, const char *scene) {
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
    run_scene(fx, text);
}

const glb *export_with(fixture *fx, wbm_export_desc desc) {
    assert_ok(wbm_export_gltf(fx->snapshot, &desc, "a.glb", &error));
    glb_free(&fx->file);
    fx->file = glb_read("a.glb");
    return &fx->file;
}
