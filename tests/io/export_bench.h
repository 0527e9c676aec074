/* A scene from a few lines of Lua, and its export. */
#pragma once

#include "glb.h"
#include "support/testing.h"
#include "wayberm/export.h"
#include "wayberm/lua.h"

typedef struct bench {
    test_context test;
    wbm_script *script;
    wbm_snapshot *snapshot;
    glb file;
} bench;

/* It works in a scratch folder. */
int open_bench(void **state);
int close_bench(void **state);
#define bench_test(function) cmocka_unit_test_setup_teardown(function, open_bench, close_bench)

/* The scene has `wb`, `f`, `world`, and the materials `red` and `blue`. `road(section, points)` lays a road with a
 * section on each side, whose ground is 3 m of red unless it has its own. */
void build(bench *b, const char *scene);

/* As "a.glb". It is lent until the next. */
const glb *export_with(bench *b, wbm_export_desc desc);
