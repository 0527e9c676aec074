/* Runs each Lua block of the README and of docs/ as a scene, and builds its roads. A block whose first line is just a
 * comment with a path, as "-- mods/base/init.lua", is that file for the scenes below it on its page. */
#include "scenes.h"
#include "wayberm/disk.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OPENING "\n```lua\n"

static bool names_a_file(const char *block, char path[256]) {
    int length = 0;
    if (sscanf(block, "-- %255[a-z0-9_/.]%n", path, &length) != 1 || block[length] != '\n') return false;
    const char *ending = strrchr(path, '.');
    return ending && strcmp(ending, ".lua") == 0;
}

static bool run_block(stage *on, const char *page, const char *text, const char *block) {
    wbm_error error = {0};
    const bool ran = stage_run(on, block) == WBM_OK;
    wbm_world *world = wbm_script_world(on->script);
    if (ran && (!world || wbm_world_commit(world, NULL, &error) == WBM_OK)) return true;
    int line = 1;
    for (const char *at = text; at < block; at++) line += *at == '\n';
    print_error("%s:%d: %s%s\n\n", page, line, wbm_script_report(on->script), error.message);
    return false;
}

typedef struct tally {
    int blocks, failures;
} tally;

/* A map of one street, which runs east from a place. */
static void write_map(const char *name, const char *latitude, const char *longitude) {
    char map[512];
    snprintf(map, sizeof map,
             "<osm><node id='1' lat='%s' lon='%s0'/><node id='2' lat='%s' lon='%s9'/>"
             "<way id='1'><nd ref='1'/><nd ref='2'/><tag k='highway' v='residential'/></way></osm>",
             latitude, longitude, latitude, longitude);
    write_file(name, map);
}

/* For the downloads that the pages name. A file is read by its content, so these need not be packed. */
static void write_downloads(void) {
    write_map("helsinki.osm.pbf", "60.1675", "24.94");
    write_map("monaco.osm.pbf", "43.737", "7.42");
    write_file("N43E007.hgt.zip", "\1\1\1\1\1\1\1\1");
    write_file("town.xodr",
               "<OpenDRIVE><road id='1' length='200' junction='-1'>"
               "<planView><geometry s='0' x='0' y='0' hdg='0' length='200'><line/></geometry></planView>"
               "<lanes><laneSection s='0'><right><lane id='-1' type='driving'><width sOffset='0' a='3.5'/></lane>"
               "</right></laneSection></lanes></road></OpenDRIVE>");
}

static void run_page(tally *count, const char *page) {
    void *on = NULL;
    assert_int_equal(stage_setup(&on), 0);
    write_downloads();
    char *text = scratch_read(page, NULL), path[256];
    for (char *block = strstr(text, OPENING), *end; block; block = strstr(end + 1, OPENING), count->blocks++) {
        block += strlen(OPENING);
        end = strstr(block, "\n```");
        if (!end) {
            fail_msg("%s: a block has no end", page);
            break;
        }
        *end = '\0';
        if (names_a_file(block, path)) {
            write_file(path, block);
        } else {
            count->failures += !run_block(on, page, text, block);
        }
        *end = '\n';
    }
    free(text);
    assert_int_equal(stage_teardown(&on), 0);
}

static wbm_status run_if_page(void *count, const char *name, wbm_error *error) {
    (void)error;
    char page[WBM_MAX_PATH];
    snprintf(page, sizeof page, SOURCE_FOLDER "/docs/%s", name);
    const char *ending = strrchr(name, '.');
    if (ending && strcmp(ending, ".md") == 0) run_page(count, page);
    return WBM_OK;
}

static void every_example_runs(void **state) {
    (void)state;
    tally count = {0};
    run_page(&count, SOURCE_FOLDER "/README.md");
    assert_ok(wbm_disk_visit_folder(SOURCE_FOLDER "/docs", run_if_page, &count, &error));
    print_message("%d blocks\n", count.blocks);
    assert_true(count.blocks > 0);
    assert_int_equal(count.failures, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_example_runs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
