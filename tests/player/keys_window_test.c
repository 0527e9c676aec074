/* Real keys in a real window, and the ways that one opens and closes. */
#include "process.h"
#include "screen.h"

#include <stdlib.h>
#include <string.h>

/* A game draws frame after frame while a test waits, so its window is smaller. */
#define GAME_FROM_ABOVE " --size 48x60" OVER_THE_ROAD

/* Asks the window where its camera is, for the `count`th time. */
static wbm_vec3 camera_position(int count) {
    screen_do("key End");
    wait_for_words("out", "--target", count);
    char *text = scratch_read("out", NULL), *at = text;
    for (int i = 0; i < count; i++) at = strstr(at, "--camera ") + strlen("--camera");
    wbm_vec3 position;
    position.x = strtod(at + 1, &at);
    position.y = strtod(at + 1, &at);
    position.z = strtod(at + 1, &at);
    free(text);
    return position;
}

static double brightness(void) {
    const picture seen = screen_grab();
    const double mean = picture_brightness(seen);
    free(seen.pixels);
    return mean;
}

static void the_gym_answers_keys(void **state) {
    (void)state;
    const pid_t process = process_start("wayberm run gym --size 96x64 --camera 0,200,0 --target 100,150,0");
    screen_attach();
    int asked = 0;
    for (const double began = wbm_clock_now(); camera_position(++asked).y != 200;) keep_waiting(began, "the gym");

    screen_do("key w");
    const wbm_vec3 ahead = camera_position(++asked);
    assert_true(ahead.x > 0 && ahead.y < 200 && ahead.z == 0);
    screen_do("key d");
    assert_true(camera_position(++asked).z > 0);
    screen_do("key F10");
    wait_for_words("out", "reloaded", 1);
    assert_near(camera_position(++asked).x, ahead.x, 0);
    screen_do("key Home");
    assert_near(camera_position(++asked).x, 0, 0);

    const double by_day = brightness();
    screen_do("key --delay 1 --repeat 16 Prior");
    for (const double began = wbm_clock_now(); brightness() > by_day / 2;) keep_waiting(began, "the night");
    screen_quit(process, 0);
}

/* The camera chases the car, which starts out heading east. The sample gets a gym of bare roads, which is quick to
 * draw. */
static void real_keys_drive_the_car(void **state) {
    (void)state;
    char *sample = scratch_read(SOURCE_FOLDER "/samples/drive.lua", NULL);
    scratch_write("a.lua", sample);
    free(sample);
    scratch_write("gym.lua",
                  PRELUDE("#808080") "for z = 0, 40, 20 do\n"
                                     "  world:road { profile = plain, points = { {50, 0, z}, {900, 0, z} } }\n"
                                     "end return world");
    const pid_t process = process_start("wayberm run a.lua --size 48x32");
    screen_attach();
    int asked = 0;
    for (const double began = wbm_clock_now(); camera_position(++asked).x == 0;) keep_waiting(began, "the car");
    const double start = camera_position(++asked).x;
    for (int i = 0; i < 3; i++) assert_near(camera_position(++asked).x, start, 2);

    screen_do("keydown Up");
    for (const double began = wbm_clock_now(); camera_position(++asked).x < start + 6;) keep_waiting(began, "a drive");
    screen_do("keyup Up key r");
    for (const double began = wbm_clock_now(); camera_position(++asked).x > start + 2;) keep_waiting(began, "a reset");
    screen_quit(process, 0);
}

static void keys_show_panels_and_save_a_picture(void **state) {
    (void)state;
    scratch_write("a.lua", ROAD("#00c000"));
    const pid_t process = process_start("wayberm run a.lua" FROM_ABOVE);
    screen_attach();
    static const char *const keys[] = {"key F1", "key F2", "key F4"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        screen_wait_for(GREEN, 0, ABOVE_NOTICES, 0.99, 1);
        screen_do(keys[i]);
        screen_wait_for(GREEN, 0, ABOVE_NOTICES, 0, 0.8);
        screen_do(keys[i]);
    }
    screen_do("key F12");
    wait_for_words("out", "wrote wayberm-001.png", 1);
    const picture saved = picture_load("wayberm-001.png");
    assert_true(picture_share(saved, GREEN, 0, 0, 1, 1) > 0.99);
    free(saved.pixels);
    screen_quit(process, 0);
}

static void a_click_finds_the_ground_and_a_failed_callback_is_shown_once(void **state) {
    (void)state;
    scratch_write("a.lua", ROAD("#00c000") "world:on('update', function() if wb.input.down 'x' then oops() end end)\n"
                                           "world:on('click', function(at) print(('at %.1f'):format(at.x)) end)");
    const pid_t process = process_start("wayberm run a.lua" GAME_FROM_ABOVE);
    screen_attach();
    screen_wait_for(GREEN, 0, ABOVE_NOTICES, 0.99, 1);
    screen_do("keydown x");
    screen_wait_for(RED, 0, 0.4, 0.6, 1);
    /* 21 pixels right of the middle is 1 m, from 3 m up. */
    screen_click(24 + 21, 30);
    wait_for_words("out", "at 11.0", 1);
    screen_do("keyup x");
    screen_quit(process, 1);
    char *said = scratch_read("err", NULL);
    assert_says(said, "a.lua:3:");
    assert_null(strstr(strstr(said, "a.lua:3:") + 1, "a.lua:3: attempt"));
    free(said);
}

static void a_game_claims_escape_saves_in_the_users_folder_and_quits(void **state) {
    (void)state;
    scratch_write("a.lua", ROAD("#00c000") "wb.input.claim 'escape' print('saved', (wb.save.read() or {})[1])\n"
                                           "world:on('key', function(name, down) print(name, down)\n"
                                           "  if name == 'q' then wb.save.write { 7 } world:quit() end end)");
    const pid_t process = process_start("export XDG_DATA_HOME=$PWD/data; wayberm run a.lua" GAME_FROM_ABOVE);
    screen_attach();
    screen_wait_for(GREEN, 0, ABOVE_NOTICES, 0.99, 1);
    screen_do("key Escape");
    wait_for_words("out", "escape\tfalse", 1);
    screen_do("key q");
    assert_int_equal(process_finish(process)->status, 0);
    assert_says(process_run("wayberm check ./a.lua --saves data/wayberm/saves")->out, "saved\t7");
    assert_says(process_run("export XDG_DATA_HOME=$PWD/data; wayberm check a.lua")->out, "saved\tnil");
    scratch_write("b.lua", ROAD("#00c000") "print('saved', wb.save.read())");
    assert_says(process_run("wayberm check b.lua --saves data/wayberm/saves")->out, "saved\tnil");
}

static void on_a_dense_display_the_words_are_twice_as_large(void **state) {
    (void)state;
    scratch_write("a.lua", "oops()");
    screen_set_dots_per_inch(192);
    const pid_t process = process_start("wayberm run a.lua" FROM_ABOVE);
    screen_attach();
    /* The error's bar, 28 pixels high on a usual display, now ends at 55. */
    screen_wait_for(RED, 46.0 / 120, 54.0 / 120, 0.9, 1);
    screen_wait_for(RED, 57.0 / 120, 1, 0, 0);
    screen_set_dots_per_inch(96);
    screen_quit(process, 1);
}

static void frames_ends_a_run_with_the_status_of_its_scene(void **state) {
    (void)state;
    scratch_write("a.lua", ROAD("#00c000") TIGHT_ROAD);
    assert_run("wayberm run a.lua --frames 2 --size 32x32", 0, "a.lua:3: warning: ");
    assert_run("export MESA_GL_VERSION_OVERRIDE=3.3; wayberm run a.lua", 1, "a window needs OpenGL 4.5");
    scratch_write("a.lua", "oops()");
    assert_run("wayberm run a.lua --frames 2 --size 32x32", 1, "a.lua:1:");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        process_test(the_gym_answers_keys),
        process_test(real_keys_drive_the_car),
        process_test(keys_show_panels_and_save_a_picture),
        process_test(a_click_finds_the_ground_and_a_failed_callback_is_shown_once),
        process_test(a_game_claims_escape_saves_in_the_users_folder_and_quits),
        process_test(on_a_dense_display_the_words_are_twice_as_large),
        process_test(frames_ends_a_run_with_the_status_of_its_scene),
    };
    return cmocka_run_group_tests(tests, NULL, screen_detach);
}
