/* The editor in a real window, with a real mouse. */
#include "process.h"
#include "screen.h"

#include <stdlib.h>
#include <string.h>

/* Straight down, from where a pixel of the window is half a metre: 100 m / tan(25 degrees) up. */
#define OVERHEAD " --size 640x400 --camera 0,214.45,0 --target 0,0,0"
#define SCENE "-- Mine.\r\nlocal wb = require 'wayberm'\r\nlocal world = wb.world {}\r\n"

static void wait_for_file(const char *words) { wait_for_words("a.lua", words, 1); }

static void quit(pid_t process) {
    screen_do("key ctrl+q");
    const outcome *result = process_finish(process);
    assert_string_equal(result->err, "");
    assert_int_equal(result->status, 0);
}

static void a_road_is_drawn_a_point_dragged_and_that_undone(void **state) {
    (void)state;
    scratch_write("a.lua", SCENE);
    const pid_t process = process_start("wayberm edit a.lua" OVERHEAD);
    screen_attach();
    wait_for_words("out", "editing", 1);

    screen_do("key 2");
    screen_click(120, 300);
    screen_click(320, 300);
    screen_do("click 3");
    wait_for_file("points = { { -100, 50 }, { 0, 50 } }");
    char *drawn = scratch_read("a.lua", NULL);
    assert_memory_equal(drawn, SCENE, strlen(SCENE));

    screen_do("key 1 mousedown 1 mousemove_relative -- 10 0 mousemove_relative -- -10 -74 mouseup 1");
    wait_for_file("points = { { -100, 50 }, { 0, 13 } }");
    screen_do("key ctrl+z");
    wait_for_file("{ 0, 50 }");
    char *undone = scratch_read("a.lua", NULL);
    assert_string_equal(undone, drawn);
    free(undone);
    free(drawn);

    /* The window follows what is typed in the file: the end is grabbed at its new place. */
    scratch_save("a.lua", SCENE "world:road { profile = 'stock:street', points = { { -100, 50 }, { 0, 70 } } }\r\n");
    wait_for_words("out", "reloaded", 1);
    screen_click(120, 300);
    screen_click(320, 340);
    screen_do("mousedown 1 mousemove_relative -- 0 -66 mouseup 1");
    wait_for_file("{ 0, 37 } } }\r\n");
    quit(process);
}

static void a_file_that_is_not_there_is_started_and_a_map_is_refused(void **state) {
    (void)state;
    const pid_t process = process_start("wayberm edit new.lua --size 64x48");
    screen_attach();
    wait_for_words("out", "editing", 1);
    quit(process);
    wait_for_words("new.lua", "world:terrain", 1);
    assert_run("wayberm edit missing/new.lua", 1, "missing/new.lua");
    assert_run("wayberm edit town.osm", 1, "world:import");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        process_test(a_road_is_drawn_a_point_dragged_and_that_undone),
        process_test(a_file_that_is_not_there_is_started_and_a_map_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, screen_detach);
}
