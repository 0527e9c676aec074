/* The commands that draw with no display. */
#include "picture.h"
#include "process.h"

#include <stdlib.h>

#define SMALL " --size 96x54 --quality light -o a.png"

static double share_of_shot(const char *line, channel most) {
    assert_says(assert_run(line, 0, "")->out, "wrote a.png (96x54)");
    const picture seen = picture_load("a.png");
    assert_int_equal(seen.width, 96);
    assert_int_equal(seen.height, 54);
    const double share = picture_share(seen, most, 0, 0, 1, 1);
    free(seen.pixels);
    return share;
}

static void options_come_before_the_script_and_that_before_the_default(void **state) {
    (void)state;
    scratch_write("a.lua", ROAD("#c00000") "world.camera.position = { 10, 4, 0 } world.camera.target = { 10, 0, 0 }");
    assert_true(share_of_shot("wayberm shot a.lua" SMALL, RED) > 0.99);
    /* From 30 m up, a field of view of 90 degrees takes in 107 m by 60 m. */
    assert_near(share_of_shot("wayberm shot a.lua --camera 10,30,0 --fov 90" SMALL, RED), 120 / (106.7 * 60), 0.006);
    /* A normal that points up is drawn green. */
    assert_true(share_of_shot("wayberm shot a.lua --view normals" SMALL, RED) == 0);
}

static void the_default_camera_finds_a_road_far_from_the_origin_by_day_and_night(void **state) {
    (void)state;
    scratch_write("a.lua", PRELUDE("#c00000") "world:road { profile = plain, points = { { 9e5, 70, -3e5 }, "
                                              "{ 9e5 + 30, 70, -3e5 } } }");
    assert_true(share_of_shot("wayberm shot a.lua" SMALL, RED) > 0.04);
    const picture day = picture_load("a.png");
    share_of_shot("wayberm shot a.lua --time 23:30" SMALL, RED);
    const picture night = picture_load("a.png");
    assert_true(picture_brightness(night) < picture_brightness(day) / 2);
    free(day.pixels);
    free(night.pixels);
}

static void a_large_world_is_framed_from_its_middle_and_not_searched_for_problems(void **state) {
    (void)state;
    scratch_write("a.lua",
                  PRELUDE("#c00000") "for z = 0, 1e5, 1e4 do\n"
                                     "  world:road { profile = plain, points = { { 0, 0, z }, { 2e4, 0, z } } }\n"
                                     "end");
    assert_run("wayberm shot a.lua" SMALL, 0, "this world is large, so its problems are not listed");
    const picture seen = picture_load("a.png");
    assert_true(picture_share(seen, RED, 0, 0, 1, 1) > 0);
    free(seen.pixels);
}

static void a_shot_has_the_objects_and_the_hud_of_a_game_that_has_played(void **state) {
    (void)state;
    scratch_write(
        "a.lua",
        PRELUDE("#808080") "world.camera.position = { 0, 4, 0 } world.camera.target = { 0, 0, 0 }\n"
                           "local paint = wb.material { color = '#c00000' }\n"
                           "local slab = wb.model { parts = { { box = { 50, 1, 50 }, material = paint } } }\n"
                           "world:start(function() wb.sleep(1.5) world:spawn { model = slab, position = { 0, 0, 0 } }\n"
                           "  wb.sleep(1) oops() end)\n"
                           "world:on('draw', function() wb.hud.rect { at = { 0, 0 }, size = { 48, 54 }, color = "
                           "'#0000ff' } end)");
    assert_near(share_of_shot("wayberm shot a.lua" SMALL, BLUE), 0.5, 0.02);
    assert_near(share_of_shot("wayberm shot a.lua --after 2" SMALL, RED), 0.5, 0.02);
    assert_run("wayberm shot a.lua --after 3" SMALL, 1, "a.lua:6:");
}

/* The scene has no callback, so only its signals ask for a clock. */
static void a_signal_changes_colour_with_the_time(void **state) {
    (void)state;
    scratch_write(
        "a.lua",
        PRELUDE("#808080") "local function slab(color) return wb.model { parts = { { box = { 90, 1, 90 },\n"
                           "  material = wb.material { color = color } } } } end\n"
                           "local dark = wb.model { parts = { { sphere = 0.1 } } }\n"
                           "local cars = { model = dark, red = slab '#c00000', green = slab '#0000c0' }\n"
                           "local main = world:road { profile = 'stock:street', points = { { -60, 0 }, { 60, 0 } } }\n"
                           "world:road { profile = 'stock:footpath', points = { { 0, -60 }, { 0, 60 } } }\n"
                           "world:junction { at = { 0, 0 }, control = 'signals',\n"
                           "  phases = { { green = { main }, time = 2, amber = 0 }, { green = {}, time = 20 } },\n"
                           "  style = wb.junction_style { heads = { height = 9, cars = cars } } }\n"
                           "world.camera.position = { 0, 20, 0 } world.camera.target = { 0, 0, 0 }");
    assert_true(share_of_shot("wayberm shot a.lua --after 1" SMALL, BLUE) > 0.99);
    assert_true(share_of_shot("wayberm shot a.lua --after 3" SMALL, RED) > 0.99);
}

static void a_preview_has_each_road_run_on_from_its_drawing(void **state) {
    (void)state;
    scratch_write("a.lua",
                  PRELUDE("#c00000") "return { plain, plain:with { name = 'wide', right = { half:with { surfaces = "
                                     "{ { material = wb.material { color = '#0000c0' }, points = { { 0, 0 }, "
                                     "{ 9, 0 } } } } } } } }");
    assert_run("wayberm preview a.lua -o a.png --size 200x140 --quality light", 0, "");
    const picture sheet = picture_load("a.png");
    assert_int_equal(sheet.width, 2 * 200 + 6);
    assert_int_equal(sheet.height, 140);
    /* Just above the card, and on it, where the ground is a thin band. The second profile is a quarter red, on its
     * left. */
    static const double rows[][3] = {{0.62, 0.65, 0.5}, {0.7, 1, 0.03}};
    for (int i = 0; i < 2; i++) {
        assert_true(picture_share(sheet, RED, 0.1, rows[i][0], 0.4, rows[i][1]) > rows[i][2]);
        assert_true(picture_share(sheet, RED, 0.57, rows[i][0], 0.63, rows[i][1]) > rows[i][2]);
        assert_true(picture_share(sheet, BLUE, 0.68, rows[i][0], 0.92, rows[i][1]) > rows[i][2]);
    }
    free(sheet.pixels);
}

static void what_cannot_be_drawn_says_why(void **state) {
    (void)state;
    if (process_is_under_wine()) skip(); /* It takes away EGL and the display, as only Linux can. */
    scratch_write("a.lua", ROAD("#c00000"));
    assert_run("export __EGL_VENDOR_LIBRARY_FILENAMES=none; wayberm shot a.lua" SMALL, 1, "need OpenGL 4.5");
    assert_run("export MESA_GL_VERSION_OVERRIDE=3.3; wayberm shot a.lua" SMALL, 1, "need OpenGL 4.5");
    assert_run("wayberm run a.lua", 1, "With no display, \"wayberm shot\" and \"wayberm preview\" draw pictures");
    assert_int_equal(scratch_count(), 3);
}

int main(void) {
    if (!process_is_under_wine()) unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    const struct CMUnitTest tests[] = {
        process_test(options_come_before_the_script_and_that_before_the_default),
        process_test(the_default_camera_finds_a_road_far_from_the_origin_by_day_and_night),
        process_test(a_large_world_is_framed_from_its_middle_and_not_searched_for_problems),
        process_test(a_shot_has_the_objects_and_the_hud_of_a_game_that_has_played),
        process_test(a_signal_changes_colour_with_the_time),
        process_test(a_preview_has_each_road_run_on_from_its_drawing),
        process_test(what_cannot_be_drawn_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
