#include "inside.h"

int inside_setup(void **state) {
    inside *in = NEW(inside);
    test_context_open(&in->test, 2);
    in->app = (application){&in->opts, in->test.context, .scene = "a.lua"};
    viewer_open(&in->view, &in->app);
    *state = in;
    return scratch_enter(NULL);
}

int inside_teardown(void **state) {
    inside *in = *state;
    viewer_close(&in->view);
    test_context_close(&in->test);
    free(in);
    return scratch_leave(NULL);
}

scene_run *inside_show(inside *in, const char *script, scene_step *step) {
    scratch_write("a.lua", script);
    scene_run *run = scene_run_open(&in->app, (wbm_file){0});
    if (!scene_run_build(run, step)) fail_msg("%s", run->failure);
    viewer_accept(&in->view, run);
    return run;
}
