/* An application and a viewer within the test's own process, on a counted heap and in a scratch folder. */
#pragma once

#include "process.h"
#include "window/viewer.h"

typedef struct inside {
    test_context test;
    options opts;
    application app; /* Its scene is a.lua. */
    viewer view;
} inside;

int inside_setup(void **state);
int inside_teardown(void **state);
#define inside_test(function) cmocka_unit_test_setup_teardown(function, inside_setup, inside_teardown)

/* Writes a.lua, builds it, and gives it to the viewer. It must be sound. */
scene_run *inside_show(inside *in, const char *script, scene_step *step);
