#include "inside.h"

int inside_setup(void **state) {
    inside *in = NEW(inside);
    test_context_open(&in->test, 2);
    in->where = (studio){&in->given, in->test.context, .scene = "a.lua"};
    viewer_open(&in->view, &in->where);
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

stage *inside_show(inside *in, const char *script, stage_step *step) {
    scratch_write("a.lua", script);
    stage *run = stage_open(&in->where, (wbm_file){0});
    if (!stage_build(run, step)) fail_msg("%s", run->failure);
    viewer_accept(&in->view, run);
    return run;
}
