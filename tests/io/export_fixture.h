/* A scene from a few lines of Lua, and its export. */
#pragma once

#include "glb.h"
#include "support/testing.h"
#include "wayberm/export.h"
#include "wayberm/lua.h"

typedef struct fixture {
    test_context test;
    wbm_script *script;
    wbm_snapshot *snapshot;
    wbm_export_desc desc; /* For a test that exports many times alike. */
    glb file;
} fixture;

/* It works in a scratch folder. */
int open_fixture(void **state);
int close_fixture(void **state);
#define fixture_test(function) cmocka_unit_test_setup_teardown(function, open_fixture, close_fixture)

/* A whole script, in place of the last. Its world is committed. */
void run_scene(fixture *fx, const char *text);

/* The same for a few lines of one. The scene has `wb`, `f`, `world`, and the materials `red` and `blue`. `road(section,
 * points)` lays a road with a section on each side, whose ground is 3 m of red unless it has its own. */
void build(fixture *fx, const char *scene);

/* As "a.glb". It is lent until the next. */
const glb *export_with(fixture *fx, wbm_export_desc desc);
