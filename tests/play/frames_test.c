/* A script in a host's frame loop. */
#include "script/scenes.h"

#include "wayberm/play.h"

#include <lua.h>
#include <string.h>

#define WORLD WB "local world = wb.world {} "

static const wbm_screen screen = {800, 600, {.position = {0, 50, 0}, .target = {0, 0, 0}}};

static wbm_script_view frame(const stage *on, double steps) {
    wbm_script_view view;
    assert_ok(wbm_script_advance(on->script, steps / WBM_STEPS_PER_SECOND, &screen, &error));
    assert_ok(wbm_script_draw(on->script, &screen, &view, &error));
    return view;
}

static void objects_and_the_camera_are_drawn_between_two_steps(void **state) {
    assert_runs(*state, WORLD "local box = wb.model { parts = { { box = { 1, 1, 1 } } } }\n"
                              "local mover = world:spawn { model = box, light = { at = { 0, 2, 0 } } }\n"
                              "world.camera = { position = { 0, 9, 9 }, target = { 0, 0, 0 } }\n"
                              "world:on('update', function()\n"
                              "  mover.position, mover.rotation = mover.position + { 4, 0, 0 }, mover.rotation.y + 90\n"
                              "  world.camera.target = mover.position\n"
                              "end)");
    assert_near(frame(*state, 0.5).camera.position.z, 9, 0);
    const wbm_script_view view = frame(*state, 1);
    const wbm_transform *drawn = &view.objects.instances[0].transform;
    assert_near(drawn->position.x, 2, 1e-9);
    assert_near(drawn->x.x, sqrt(0.5), 1e-9);
    assert_near(drawn->x.z, -sqrt(0.5), 1e-9);
    assert_near(view.objects.lights[0].position.x, 2, 1e-9);
    assert_true(view.moves_camera && view.is_live && !view.reads_input);
    assert_near(view.camera.target.x, 2, 1e-9);
    assert_near(frame(*state, 2.25).objects.instances[0].transform.position.x, 11, 1e-9);
}

static void the_first_draw_reports_the_camera_that_the_scene_set(void **state) {
    static const char *const scenes[] = {
        WORLD "world:terrain { height = 3 } world.camera = { position = { 1, 20, 5 }, target = { 7, 8 }, fov = 40 }",
        WORLD "world:terrain { height = 3 } world.camera = { position = { 1, 20, 5 }, target = { 7, 8 }, fov = 40 }\n"
              "world:on('draw', function() assert(math.abs(world:project { 7, 8 } - 400) < 1e-6) end)",
    };
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        assert_runs(*state, scenes[i]);
        const wbm_script_view first = frame(*state, 1);
        assert_true(first.moves_camera);
        assert_true(wbm_camera_equal(&first.camera, &(wbm_camera){{1, 20, 5}, {7, 3, 8}, 40}));
        if (i) continue;
        /* From then on the camera is the host's, until the script moves it. */
        const wbm_script_view second = frame(*state, 1);
        assert_false(second.moves_camera);
        assert_true(wbm_camera_equal(&second.camera, &screen.camera));
    }
}

static void a_host_that_keeps_its_camera_hears_only_of_later_moves(void **state) {
    stage *on = *state;
    wbm_screen kept = screen;
    wbm_script_view view;
    kept.keeps_camera = true;
    assert_runs(on,
                WORLD "world.camera.position = { 1, 2, 3 } function move() world.camera.position = { 4, 5, 6 } end");
    assert_ok(wbm_script_draw(on->script, &kept, &view, &error));
    assert_false(view.moves_camera);
    assert_near(view.camera.position.y, 50, 0);
    lua_getglobal(wbm_script_lua(on->script), "move");
    assert_ok(wbm_script_call(on->script, 0, 0, &error));
    assert_ok(wbm_script_draw(on->script, &kept, &view, &error));
    assert_true(view.moves_camera);
    assert_near(view.camera.position.y, 5, 0);
}

static void a_scene_that_never_requires_the_module_has_empty_frames(void **state) {
    stage *on = *state;
    assert_runs(on, "");
    assert_ok(wbm_input_feed(wbm_script_input(on->script), "w", 1, &error));
    const wbm_script_view view = frame(on, 1);
    assert_false(view.moves_camera || view.is_live || view.hud_count);
}

static void the_hud_is_drawn_afresh_each_frame_and_keeps_its_text(void **state) {
    assert_runs(*state, WORLD "world:on('draw', function()\n"
                              "  wb.hud.rect { at = { 1, 2 }, size = { wb.hud.size() } }\n"
                              "  wb.hud.text { at = { 100, 0 }, text = 'Süd ' .. '%s', size = 10, align = 'right' }\n"
                              "  for i = 1, 40 do wb.hud.text { at = { 0, 0 }, text = i } end\n"
                              "  collectgarbage()\n"
                              "end)");
    frame(*state, 1);
    const wbm_script_view view = frame(*state, 1);
    assert_int_equal(view.hud_count, 42);
    assert_near(view.hud[0].b.x, 801, 0);
    assert_string_equal(view.hud[1].text, "Süd %s");
    assert_near(view.hud[1].a.x, 100 - 6 * 10 * WBM_TEXT_PITCH, 1e-9);
    assert_string_equal(view.hud[41].text, "40");
}

static void a_failed_callback_is_reported_once_and_the_others_go_on(void **state) {
    stage *on = *state;
    on->desc.seconds = 0.2;
    assert_runs(on, WORLD "world:on('update', function() error 'broken' end)\n"
                          "world:on('update', function() while true do end end)\n"
                          "world:on('update', function() print 'sound' end)\n"
                          "world:on('draw', function() wb.hud.text { txt = 'x' } end)");
    const double step = 1.0 / WBM_STEPS_PER_SECOND;
    wbm_script_view view;
    assert_fails(wbm_script_advance(on->script, step, &screen, &error), WBM_ERROR_SCRIPT, "main.lua:1: broken");
    assert_fails(wbm_script_advance(on->script, step, &screen, &error), WBM_ERROR_SCRIPT, "main.lua:2:");
    assert_fails(wbm_script_draw(on->script, &screen, &view, &error), WBM_ERROR_SCRIPT, "main.lua:4: hud.text: txt");
    frame(on, 2);
    assert_string_equal(on->printed, "sound|sound|");
}

static void a_tap_between_two_steps_is_not_lost(void **state) {
    stage *on = *state;
    assert_runs(on, WORLD "world:terrain {}\n"
                          "world:on('update', function() print(wb.input.down 'w', wb.input.axis 'wheel') end)\n"
                          "world:on('click', function(position) print(position:length() < 1e-6) end)");
    static const struct {
        const char *name;
        double value;
    } fed[] = {{"w", 1}, {"w", 0}, {"wheel", 1}, {"wheel", 2}, {"mouse_x", 400}, {"mouse_y", 300}, {"mouse1", 1}};
    for (size_t i = 0; i < sizeof fed / sizeof *fed; i++) {
        assert_ok(wbm_input_feed(wbm_script_input(on->script), fed[i].name, fed[i].value, &error));
    }
    assert_true(frame(on, 2).reads_input);
    assert_string_equal(on->printed, "true|true\t3.0|false\t0.0|");
}

#define MOVER                                                                                                          \
    WORLD "local mover = world:spawn { model = wb.model { parts = { { box = { 1, 1, 1 } } } } }\n"                     \
          "world:on('update', function() mover.position = mover.position + { 1, 0, 0 } end)\n"

static double drawn_x(wbm_script_view view) { return view.objects.instances[0].transform.position.x; }

static void a_paused_game_is_drawn_still_and_can_quit(void **state) {
    stage *on = *state;
    assert_runs(on, MOVER
                "world:on('key', function(name) if name == 'q' then world:quit() else world.paused = true end end)");
    frame(on, 2);
    assert_ok(wbm_input_feed(wbm_script_input(on->script), "p", 1, &error));
    assert_true(frame(on, 2).is_paused);
    for (int i = 0; i < 5; i++) assert_near(drawn_x(frame(on, 0.3)), 3, 0);
    assert_false(frame(on, 1).has_quit);
    assert_ok(wbm_input_feed(wbm_script_input(on->script), "q", 1, &error));
    assert_true(frame(on, 1).has_quit);
}

static void while_the_ground_is_loading_a_game_takes_only_its_first_step(void **state) {
    stage *on = *state;
    wbm_screen loading = screen;
    wbm_script_view view;
    loading.is_loading = true;
    assert_runs(on, MOVER);
    for (int i = 0; i < 3; i++) assert_ok(wbm_script_advance(on->script, 1, &loading, &error));
    assert_ok(wbm_script_draw(on->script, &loading, &view, &error));
    assert_near(drawn_x(view), 1, 0);
    assert_near(drawn_x(frame(on, 2.5)), 2.5, 1e-9);
}

static void a_host_reads_claims_and_tints(void **state) {
    stage *on = *state;
    assert_runs(on, MOVER
                "mover.tint = '#00ff00' wb.input.claim 'escape' wb.input.claim 'home' wb.input.claim('home', false)");
    assert_true(wbm_input_is_claimed(wbm_script_input(on->script), "escape"));
    assert_false(wbm_input_is_claimed(wbm_script_input(on->script), "home"));
    const wbm_script_view view = frame(on, 1);
    const wbm_optional_color tint = view.objects.instances[0].tint;
    assert_true(tint.set && tint.value.r == 0 && tint.value.g == 1);
    assert_false(view.reads_input);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(objects_and_the_camera_are_drawn_between_two_steps),
        stage_test(the_first_draw_reports_the_camera_that_the_scene_set),
        stage_test(a_host_that_keeps_its_camera_hears_only_of_later_moves),
        stage_test(a_scene_that_never_requires_the_module_has_empty_frames),
        stage_test(the_hud_is_drawn_afresh_each_frame_and_keeps_its_text),
        stage_test(a_failed_callback_is_reported_once_and_the_others_go_on),
        stage_test(a_tap_between_two_steps_is_not_lost),
        stage_test(a_paused_game_is_drawn_still_and_can_quit),
        stage_test(while_the_ground_is_loading_a_game_takes_only_its_first_step),
        stage_test(a_host_reads_claims_and_tints),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
