/* The export command's tiles and shards, from processes that run at once, and its check of a sparse world. */
#include "process.h"

#include <stdio.h>
#include <stdlib.h>

#define HILLS(height)                                                                                                  \
    PRELUDE("#808080")                                                                                                 \
    "world:terrain { cell = 2, height = wb.field.perlin { wavelength = 64 } * " height ",\n"                           \
    "  scatter = { { model = 'stock:oak', density = 0.001 } } }\n"                                                     \
    "world:road { profile = plain, points = { { 0, 0 }, { 300, 200 } } }\n"

/* The shell has the command as $0. GNU parallel keeps its own files in the test's folder. */
#define IN_PARALLEL(jobs)                                                                                              \
    "export WAYBERM=\"$0\" HOME=. PARALLEL_HOME=. PARALLEL_SHELL=/bin/sh; parallel --will-cite -j6 "                   \
    "'\"$WAYBERM\"' export a.lua -o many --tiles 100 --no-patterns --threads 1 --shard {}/5 ::: " jobs

static void shards_run_by_gnu_parallel_give_the_bytes_of_one_process(void **state) {
    (void)state;
    scratch_write("a.lua", HILLS("4"));
    assert_says(assert_run("wayberm export a.lua -o one --tiles 100 --no-patterns", 0, "")->out,
                "one: 20 files: 20 written");
    /* One share is taken twice at once, as when a scheduler starts a job again too early. */
    assert_says(assert_run(IN_PARALLEL("5 4 3 3 2 1"), 0, "")->out, "many: shard 2/5 has 4 of 20 files: 4 written");
    assert_run("diff -r one many", 0, "");
    assert_says(assert_run("wayberm export a.lua -o many --tiles 100 --no-patterns", 0, "")->out,
                "0 written, 20 skipped");

    scratch_write("a.lua", HILLS("5"));
    assert_run("wayberm export a.lua -o many --tiles 50 --no-patterns", 0, "");
    assert_run(IN_PARALLEL("1 2 3 4 5"), 0, "");
    assert_run("wayberm export a.lua -o fresh --tiles 100 --no-patterns", 0, "");
    assert_run("diff -r fresh many", 0, "");
}

static void wrong_tiles_and_shards_are_refused_before_the_script_runs(void **state) {
    (void)state;
    scratch_write("a.lua", "error 'it ran'");
    static const char *const rows[][2] = {{"-o t --tiles 64 --shard 5/4", "there is no shard 5 of 4"},
                                          {"-o t --tiles 64 --shard 0/4", "--shard takes K/N, whole numbers from 1"},
                                          {"-o t --tiles 64 --shard 3", "--shard takes K/N"},
                                          {"-o t --shard 1/2", "--tiles METRES"},
                                          {"-o t --tiles 0", "--tiles takes METRES, a number from 1"},
                                          {"-o t.png --tiles 64", "tiles go into a folder"}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        char line[96];
        snprintf(line, sizeof line, "wayberm export a.lua %s", rows[i][0]);
        assert_run(line, 2, rows[i][1]);
    }
}

static void check_covers_a_road_whose_box_is_past_the_limit_of_tiles(void **state) {
    (void)state;
    scratch_write("a.lua", PRELUDE("#808080") "world:terrain {}\n"
                                              "for _, at in ipairs { 0, 1e6 } do\n"
                                              "  world:road { profile = plain, points = { {at, at}, {at + 20, at} } }\n"
                                              "end");
    assert_says(assert_run("wayberm check a.lua", 0, "")->out, "tiles round the roads");
    assert_says(assert_run("wayberm check a.lua --json", 0, "")->out, "\"covered_tiles\": ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        process_test(shards_run_by_gnu_parallel_give_the_bytes_of_one_process),
        process_test(wrong_tiles_and_shards_are_refused_before_the_script_runs),
        process_test(check_covers_a_road_whose_box_is_past_the_limit_of_tiles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
