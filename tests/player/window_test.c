/* Saving files under a real window. */
#include "process.h"
#include "screen.h"

static void a_saved_file_changes_the_picture_breaks_and_mends(void **state) {
    (void)state;
    scratch_write("a.lua", "require 'road'");
    scratch_write("road.lua", ROAD("#0000c0"));
    const pid_t process = process_start("wayberm run a.lua" FROM_ABOVE);
    screen_attach();
    screen_wait_for(BLUE, 0, ABOVE_NOTICES, 0.99, 1);

    scratch_save("road.lua", ROAD("#00c000"));
    screen_wait_for(GREEN, 0, ABOVE_NOTICES, 0.99, 1);

    /* The error's red bar is at the top, and the last good world stays below. */
    scratch_save("road.lua", ROAD("#0000c0") "oops()");
    screen_wait_for(RED, 0, 0.2, 0.6, 1);
    screen_wait_for(GREEN, 0.9, 1, 0.99, 1);
    wait_for_words("err", "road.lua:3:", 1);

    scratch_write("road.lua", ROAD("#0000c0"));
    screen_wait_for(BLUE, 0, ABOVE_NOTICES, 0.99, 1);

    screen_resize(240, 60);
    screen_wait_for(BLUE, 0, 0.1, 0.99, 1);

    screen_minimise(true);
    scratch_save("road.lua", ROAD("#00c000") TIGHT_ROAD);
    wait_for_words("err", "warning", 1);
    screen_minimise(false);
    screen_wait_for(GREEN, 0, 0.1, 0.99, 1);
    screen_quit(process, 0);
}

static void the_window_opens_while_the_script_runs_and_a_save_ends_its_loop(void **state) {
    (void)state;
    scratch_write("a.lua", "print 'begun' while true do end");
    const pid_t process = process_start("wayberm run a.lua --time-limit 0" FROM_ABOVE);
    screen_attach();
    wait_for_words("out", "begun", 1);
    screen_do("key End");
    wait_for_words("out", "--camera", 1);
    scratch_save("a.lua", ROAD("#00c000"));
    screen_wait_for(GREEN, 0, ABOVE_NOTICES, 0.99, 1);

    scratch_save("a.lua", "print 'again' while true do end");
    wait_for_words("out", "again", 1);
    screen_quit(process, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        process_test(a_saved_file_changes_the_picture_breaks_and_mends),
        process_test(the_window_opens_while_the_script_runs_and_a_save_ends_its_loop),
    };
    return cmocka_run_group_tests(tests, NULL, screen_detach);
}
