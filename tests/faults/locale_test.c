/* A host whose locale has a decimal comma gets the same world, the same files and the same words. */
#include "support/testing.h"

#include "support/scratch.h"
#include "wayberm/export.h"
#include "wayberm/lua.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* No such locale need be installed: this compiles one that defines nothing but its numbers. */
static void take_up_a_decimal_comma(void) {
    scratch_write("comma.def", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n");
    char folder[4096], half[8];
    /* It warns of the categories that are missing, and exits with 1. */
    assert_true(system("localedef --force --inputfile comma.def ./comma 2>/dev/null") >= 0);
    assert_non_null(getcwd(folder, sizeof folder));
    setenv("LOCPATH", folder, 1);
    assert_non_null(setlocale(LC_NUMERIC, "comma"));
    snprintf(half, sizeof half, "%.1f", 0.5);
    assert_string_equal(half, "0,5");
}

static void write_line(void *file, wbm_log_level level, const char *line) { fprintf(file, "%d %s\n", level, line); }
static void write_problem(void *file, const wbm_problem *problem) { fprintf(file, "%s\n", problem->message); }

static void record_run(const char *words_path, const char *export_path, const char *roads_path, const char *json_path) {
    test_context test;
    test_context_open(&test, 2);
    FILE *words = fopen(words_path, "w");
    wbm_script *script = NULL;
    wbm_snapshot *snapshot = NULL;
    uint64_t hash = 0;
    wbm_error refusal = {0};
    assert_ok(wbm_script_create(test.context, &(wbm_script_desc){SCENE_FOLDER, .print = {write_line, words}}, &script,
                                &error));
    assert_ok(wbm_script_run(script, &error));
    assert_ok(wbm_world_commit(wbm_script_world(script), &snapshot, &error));
    assert_ok(wbm_snapshot_hash(snapshot, NULL, &hash, &error));
    assert_ok(wbm_snapshot_visit_problems(snapshot, write_problem, words, &error));
    assert_ok(wbm_export_gltf(snapshot, NULL, export_path, &error));
    assert_ok(wbm_export_opendrive(snapshot, NULL, roads_path, write_problem, words, &error));
    assert_ok(wbm_export_network(snapshot, NULL, json_path, &error));
    wbm_sky_check(&(wbm_sky){.fog = WBM_SOME(2.5)}, &refusal);
    fprintf(words, "%llx %s\n", (unsigned long long)hash, refusal.message);
    fclose(words);
    wbm_script_destroy(script);
    test_context_close(&test);
}

static void a_decimal_comma_changes_nothing(void **state) {
    (void)state;
    record_run("point.txt", "point.glb", "point.xodr", "point.json");
    take_up_a_decimal_comma();
    record_run("comma.txt", "comma.glb", "comma.xodr", "comma.json");
    assert_string_equal(localeconv()->decimal_point, ",");
    setlocale(LC_NUMERIC, "C");

    char *with_point = scratch_read("point.txt", NULL), *with_comma = scratch_read("comma.txt", NULL);
    assert_non_null(strstr(with_point, "0.5 2.5"));
    assert_string_equal(with_comma, with_point);
    free(with_point);
    free(with_comma);
    assert_true(scratch_same("point.glb", "comma.glb"));
    assert_true(scratch_same("point.xodr", "comma.xodr"));
    assert_true(scratch_same("point.json", "comma.json"));
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(a_decimal_comma_changes_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
