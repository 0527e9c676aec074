/* What the viewer makes of a scene and of keys, short of drawing it. */
#include "inside.h"
#include "preview/cross_section.h"
#include "preview/preview.h"
#include "space.h"
#include "wayberm/terrain.h"
#include "window/fly.h"
#include "window/keys.h"
#include "window/lane_markers.h"

#include <string.h>

#define GREY PRELUDE("#808080")

static const picture_size usual = {1280, 720, 1};

static void press(viewer *view, const char *name) { keys_press(view, (key_event){name, true}); }

static wbm_pixel pixel_of(const viewer *view, picture_size size, wbm_vec3 position) {
    wbm_pixel pixel;
    assert_true(wbm_camera_project(&view->camera, size.width, size.height, position, &pixel));
    return pixel;
}

static const wbm_overlay_item *find_text(const viewer *view, const char *text) {
    for (size_t i = 0; i < view->overlay.items.count; i++) {
        const wbm_overlay_item *item = &view->overlay.items.items[i];
        if (item->text && strstr(item->text, text)) return item;
    }
    return NULL;
}

static void the_default_camera_fills_the_picture_with_a_road_whichever_way_it_runs(void **state) {
    inside *in = *state;
    for (int yaw = 0; yaw < 180; yaw += 20) {
        const wbm_vec3 end = moved((wbm_vec3){0}, direction_of(yaw, 0), 200);
        char *script =
            text_of(GREY "world:road { profile = plain, points = { { 0, 0, 0 }, { %g, 0, %g } } }", end.x, end.z);
        inside_show(in, script, scene_run_commit);
        free(script);
        viewer_go_home(&in->view);
        const wbm_pixel a = pixel_of(&in->view, usual, (wbm_vec3){0}), b = pixel_of(&in->view, usual, end);
        assert_true(fmin(a.x, b.x) > 0 && fmax(a.x, b.x) < usual.width);
        assert_true(fmin(a.y, b.y) > 0 && fmax(a.y, b.y) < usual.height);
        assert_true(hypot(a.x - b.x, a.y - b.y) > 0.4 * usual.width);
    }
}

static void the_default_camera_sees_into_a_pit(void **state) {
    inside *in = *state;
    const scene_run *run = inside_show(in,
                                       ROAD("#808080") "world:terrain { height = wb.field.clamp((wb.field.distance "
                                                       "{ points = { { 0, 0 }, { 20, 0 } } } - 15) * 1.5, 0, 300) }",
                                       scene_run_commit);
    const wbm_vec3 eye = in->view.camera.position, way = way_to(eye, (wbm_vec3){10, 0.5, 0});
    for (int step = 0; step < 50; step++) {
        const wbm_vec3 at = moved(eye, way, step / 50.0);
        double ground;
        assert_ok(wbm_snapshot_height(run->snapshot, (wbm_xz){at.x, at.z}, &ground, &error));
        assert_true(at.y > ground);
    }
}

static void of_a_very_long_road_the_default_camera_shows_a_part(void **state) {
    inside *in = *state;
    inside_show(in, GREY "world:road { profile = plain, points = { { 0, 0, 0 }, { 50000, 0, 0 } } }", scene_run_commit);
    const wbm_vec3 eye = in->view.camera.position;
    assert_true(hypot(eye.y, eye.z) < 1500 && eye.x > 0 && eye.x < 50000);
}

static void the_camera_follows_a_script_only_when_that_moves_it(void **state) {
    inside *in = *state;
    viewer *view = &in->view;
    inside_show(in, GREY "world.camera.position = { 1, 2, 3 }", scene_run_commit);
    assert_near(view->camera.position.y, 2, 0);
    view->camera.position.y = 50;
    inside_show(in, GREY "world.camera.position = { 1, 2, 3 }", scene_run_commit);
    viewer_advance(view, usual, &(input){0}, 0.1);
    assert_near(view->camera.position.y, 50, 0);
    inside_show(in, GREY "world.camera.position = { 1, 9, 3 }", scene_run_commit);
    viewer_advance(view, usual, &(input){0}, 0.1);
    assert_near(view->camera.position.y, 9, 0);
}

static void a_game_gets_the_keys_and_the_pad_and_draws_what_follows(void **state) {
    inside *in = *state;
    viewer *view = &in->view;
    static const char game[] = GREY
        "local box = world:spawn { model = wb.model { parts = { { box = { 1, 1, 1 } } } }, position = { 0, 0, 0 } }\n"
        "world:on('update', function(dt)\n"
        "  if wb.input.down 'w' then box.position = box.position + wb.vec3(dt, 0, 0) end\n"
        "  if wb.input.down 'r' then " TIGHT_ROAD " end\n"
        "end)\n"
        "world:on('draw', function() wb.hud.text { at = { 5, 5 }, text = '%s ' .. wb.input.axis 'pad_left_x' } end)";
    inside_show(in, game, scene_run_commit);
    input controls = {0};
    assert_true(viewer_advance(view, usual, &controls, 0.1));
    const wbm_vec3 eye = view->camera.position;
    input_add(&controls, (key_event){"w", true});
    viewer_advance(view, usual, &controls, 0.25);
    assert_near(view->game.objects.instances[0].transform.position.x, 0.25, 1.01 / 60);
    assert_near(distance_to(view->camera.position, eye), 0, 0);

    /* The key is still held after a reload. */
    inside_show(in, game, scene_run_commit);
    input_begin_frame(&controls);
    APPEND(&controls.pad, (pad_value){"pad_left_x", -0.5});
    viewer_advance(view, usual, &controls, 0.25);
    viewer_compose(view, usual);
    assert_near(viewer_frame(view, usual).instances[0].transform.position.x, 0.25, 1.01 / 60);
    assert_non_null(find_text(view, "%s -0.5"));
    assert_near(distance_to(view->camera.position, eye), 0, 0);

    input_add(&controls, (key_event){"r", true});
    input_add(&controls, (key_event){"r", false});
    viewer_advance(view, usual, &controls, 0.25);
    assert_int_equal(wbm_snapshot_stats(viewer_frame(view, usual).snapshot).roads, 1);
    assert_int_equal(view->shown->warnings.count, 1);
    input_free(&controls);
}

static void a_key_knows_of_a_ctrl_that_is_let_go_within_its_frame(void **state) {
    (void)state;
    input controls = {0};
    input_add(&controls, (key_event){"ctrl", true});
    input_begin_frame(&controls);
    input_add(&controls, (key_event){"q", true});
    input_add(&controls, (key_event){"ctrl", false});
    input_add(&controls, (key_event){"w", true});
    assert_true(controls.events.items[0].with_ctrl);
    assert_false(controls.events.items[2].with_ctrl);
    input_free(&controls);
}

static void the_mouse_orbits_looks_and_closes_in(void **state) {
    (void)state;
    wbm_camera camera = {{0, 0, 100}, {0, 0, 0}};
    input controls = {.pointer_moved = {450, 0}};
    assert_false(fly(&camera, &controls, true, 0.1));
    input_add(&controls, (key_event){"mouse1", true});
    assert_true(fly(&camera, &controls, true, 0.1));
    assert_near(distance_to(camera.position, (wbm_vec3){-100, 0, 0}), 0, 1e-6);

    input_add(&controls, (key_event){"mouse1", false});
    input_add(&controls, (key_event){"mouse2", true});
    input_begin_frame(&controls);
    controls.pointer_moved.x = 450;
    fly(&camera, &controls, true, 0.1);
    assert_near(distance_to(camera.target, (wbm_vec3){-100, 0, 100}), 0, 1e-6);

    input_begin_frame(&controls);
    controls.wheel = 3;
    fly(&camera, &controls, true, 0.1);
    assert_true(camera.position.z > 20 && camera.position.z < 80);
    assert_near(camera.target.z, 100, 1e-6);
    input_free(&controls);
}

static void a_key_leads_to_each_problem_and_its_marker_names_the_line(void **state) {
    inside *in = *state;
    viewer *view = &in->view;
    const scene_run *run = inside_show(in, ROAD("#808080") TIGHT_ROAD, scene_run_commit);
    press(view, "f8");
    viewer_compose(view, usual);
    assert_int_equal(view->overlay.markers.count, 1);
    const wbm_marker *pin = view->overlay.markers.items;
    assert_near(pixel_of(view, usual, pin->at).x, usual.width / 2.0, 1e-6);
    assert_near(distance_to(pin->at, run->warnings.items[0].position), 0, 0);
    assert_non_null(find_text(view, "a.lua:3: a radius"));
    press(view, "f7");
    viewer_compose(view, usual);
    assert_int_equal(view->overlay.markers.count, 0);
}

static void lanes_point_the_way_that_they_run(void **state) {
    inside *in = *state;
    inside_show(in, ROAD("#808080"), scene_run_commit);
    press(&in->view, "f6");
    viewer_compose(&in->view, usual);
    int sides[2] = {0};
    for (size_t i = 0; i < in->view.overlay.markers.count; i++) {
        const wbm_marker *line = &in->view.overlay.markers.items[i];
        assert_near(fabs(line->at.z), 1.5, 0.01);
        assert_int_equal(line->to.x > line->at.x, line->at.z > 0);
        sides[line->at.z > 0] += line->kind == WBM_MARKER_ARROW;
    }
    assert_true(sides[0] && sides[1]);
}

#define TEE(control)                                                                                                   \
    "local world = require 'wayberm'.world {}\n"                                                                       \
    "world:road { profile = 'stock:country_road', points = { { -60, 0 }, { 60, 0 } } }\n"                              \
    "world:road { profile = 'stock:country_road', points = { { 0, 0 }, { 0, 60 } } }\n"                                \
    "world:junction { at = { 0, 0 }, control = '" control "' }\n"                                                      \
    "world.camera = { position = { 0, 40, 20 }, target = { 0, 0 } }"

/* How many of the lanes' markers have a colour, north and south of the main road's southern edge. */
static void count_marks(viewer *view, wbm_color color, int counts[2]) {
    viewer_compose(view, usual);
    counts[0] = counts[1] = 0;
    for (size_t i = 0; i < view->overlay.markers.count; i++) {
        const wbm_marker *mark = &view->overlay.markers.items[i];
        counts[mark->at.z > 3.25] += mark->color.r == color.r && mark->color.g == color.g && mark->color.b == color.b;
    }
}

static void lanes_show_who_gives_way_and_where(void **state) {
    inside *in = *state;
    inside_show(in, TEE("priority"), scene_run_commit);
    press(&in->view, "f6");
    int counts[2];
    count_marks(&in->view, GIVE_WAY_COLOR, counts);
    assert_true(counts[1] > 0);
    /* A tee has three crossings and three merges, and each has one wedge of two lines. */
    count_marks(&in->view, CONFLICT_COLOR, counts);
    assert_int_equal(counts[0] + counts[1], 12);
}

static void lanes_show_their_signals_at_the_worlds_time(void **state) {
    inside *in = *state;
    inside_show(in, TEE("signals"), scene_run_commit);
    press(&in->view, "f6");
    int first[2], later[2];
    count_marks(&in->view, GREEN_COLOR, first);
    /* The major road has the first 24 s, and the side road its green from about 30 s. */
    in->view.game.time = 38;
    count_marks(&in->view, GREEN_COLOR, later);
    assert_true(first[0] > later[0] && later[0] > 0);
    count_marks(&in->view, GIVE_WAY_COLOR, later);
    assert_int_equal(later[0] + later[1], 0);
}

static void text_is_broken_and_cut_between_characters(void **state) {
    (void)state;
    canvas overlay = {0};
    const double column = 10 * WBM_TEXT_PITCH, row = 10 * WBM_TEXT_LEADING;
    assert_string_equal(canvas_fit(&overlay, "one two three\nfour", 10, 9 * column, 9 * row), "one two\nthree\nfour");
    assert_string_equal(canvas_fit(&overlay, "\xc3\xa4\xc3\xb6\xc3\xbc", 10, 2 * column, 2 * row),
                        "\xc3\xa4\xc3\xb6\n\xc3\xbc");
    assert_string_equal(canvas_fit(&overlay, "\xc3\xa4\xc3\xb6\xc3\xbc", 10, 2 * column, row), "\xc3\xa4\xe2\x80\xa6");
    assert_string_equal(canvas_fit(&overlay, "", 10, 0, 0), "");
    canvas_free(&overlay);
}

static void a_cut_has_the_ground_the_solids_and_the_lanes(void **state) {
    inside *in = *state;
    const scene_run *run = inside_show(
        in,
        GREY
        "local wall = wb.section { surfaces = { { points = { { 0, 0 }, { 2, 0 } } } }, shapes = { { closed = true, "
        "points = { {0,0}, {2,0}, {2,2}, {0,2}, {0,1.5}, {1,1.5}, {1,0.5}, {0,0.5} } } } }\n"
        "world:road { profile = plain:with { left = { half, wall }, right = { half, half } },"
        " points = { { 7, 1, 0 }, { 7, 1, -50 } } }",
        scene_run_commit);
    wbm_road road;
    wbm_world_roads(run->world, &road, 1);
    cross_section cut = cross_section_slice(run->snapshot, road, (wbm_vec3){7, 1, 0}, 10);
    assert_near(cut.low.u, -5, 1e-3);
    assert_near(cut.high.u, 6, 1e-3);
    assert_near(cut.high.h, 2, 1e-3);
    double area = 0;
    for (size_t i = 0; i < cut.solids.count; i++) {
        const wbm_uh *p = cut.solids.items[i].corners;
        area += fabs((p[1].u - p[0].u) * (p[2].h - p[0].h) - (p[2].u - p[0].u) * (p[1].h - p[0].h)) / 2;
    }
    assert_near(area, 2 * 2 - 1, 1e-2);
    assert_int_equal(cut.lanes.count, 3);
    for (int i = 0; i < 3; i++) {
        assert_near(cut.lanes.items[i].from, 3 * i - 3, 0.03);
        assert_int_equal(cut.lanes.items[i].direction, i ? WBM_DIRECTION_FORWARD : WBM_DIRECTION_BACKWARD);
    }
    cross_section_free(&cut);
}

#define THREE_PROFILES                                                                                                 \
    GREY "local kerb = wb.section { name = 'kerb', surfaces = { { points = { { 0, 0 }, { 0, 0.1 }, { 0.15, 0.1 } } } " \
         "} }\n"                                                                                                       \
         "local kerbs = plain:with { name = 'kerbs', right = { half, kerb, kerb, kerb } }\n"                           \
         "local wide = plain:with { name = 'wide', left = { half, half } }\n"

static void a_preview_labels_each_section_with_no_overlap(void **state) {
    inside *in = *state;
    inside_show(in, THREE_PROFILES "return kerbs", preview_build);
    viewer_compose(&in->view, usual);
    assert_non_null(find_text(&in->view, "6.45 m wide"));
    assert_non_null(find_text(&in->view, "+0.30"));
    double edge = 0;
    int found = 0;
    for (const wbm_overlay_item *item = find_text(&in->view, "3.00"); found < 5; item++) {
        if (!item->text) continue;
        assert_string_equal(item->text, found < 2 ? "3.00" : "0.15");
        assert_string_equal((++item)->text, found++ < 2 ? "half" : "kerb");
        assert_true(item->a.x > edge);
        edge = item->a.x + wbm_text_extent(item->text, item->size).x;
    }
    assert_true(edge < usual.width);
}

static void a_preview_steps_through_pairs_and_keeps_its_place_on_a_reload(void **state) {
    inside *in = *state;
    viewer *view = &in->view;
    inside_show(in, THREE_PROFILES "return { plain, kerbs, wide }", preview_build);
    press(view, "right");
    viewer_compose(view, usual);
    assert_non_null(find_text(view, "2 of 3"));
    assert_string_equal(view->overlay.items.items[view->overlay.items.count - 1].text, "wide");
    press(view, "up");
    viewer_compose(view, usual);
    assert_string_equal(view->overlay.items.items[view->overlay.items.count - 1].text, "plain");

    inside_show(in, THREE_PROFILES "return { kerbs, wide }", preview_build);
    viewer_compose(view, usual);
    assert_non_null(find_text(view, "kerbs"));
    assert_non_null(find_text(view, "1 of 2"));
}

static void a_preview_of_a_scene_shows_the_profiles_of_its_roads(void **state) {
    inside *in = *state;
    const scene_run *run = inside_show(
        in,
        THREE_PROFILES "world:road { profile = wide, points = { { 0, 0 }, { 90, 0, profile = kerbs }, { 200, 0 } } }",
        preview_build);
    assert_int_equal(preview_count(run->preview), 2);
}

static void a_preview_adds_a_picture_wherever_a_condition_adds_a_part(void **state) {
    inside *in = *state;
    const scene_run *run =
        inside_show(in,
                    GREY "return plain:with { right = { half:with { markings = { { at = 1, when = { bridge = true } }, "
                         "{ at = 2, when = { rise = 3, bend = 'outside' } } } } } }",
                    preview_build);
    assert_int_equal(preview_count(run->preview), 3);
    static const char *const captions[] = {"1 of 3", "at a rise, in a left bend", "on a bridge"};
    for (size_t i = 0; i < COUNT_OF(captions); i++, press(&in->view, "right")) {
        viewer_compose(&in->view, usual);
        assert_non_null(find_text(&in->view, captions[i]));
    }
}

static void a_previewed_section_ends_beside_a_plain_road(void **state) {
    inside *in = *state;
    inside_show(in, THREE_PROFILES "return kerb", preview_build);
    viewer_compose(&in->view, usual);
    assert_non_null(find_text(&in->view, "0.15 m wide"));
    assert_non_null(find_text(&in->view, "(plain lane)"));
    assert_non_null(find_text(&in->view, "plain road"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        inside_test(the_default_camera_fills_the_picture_with_a_road_whichever_way_it_runs),
        inside_test(the_default_camera_sees_into_a_pit),
        inside_test(of_a_very_long_road_the_default_camera_shows_a_part),
        inside_test(the_camera_follows_a_script_only_when_that_moves_it),
        inside_test(a_game_gets_the_keys_and_the_pad_and_draws_what_follows),
        cmocka_unit_test(the_mouse_orbits_looks_and_closes_in),
        inside_test(a_key_leads_to_each_problem_and_its_marker_names_the_line),
        inside_test(lanes_point_the_way_that_they_run),
        inside_test(lanes_show_who_gives_way_and_where),
        inside_test(lanes_show_their_signals_at_the_worlds_time),
        cmocka_unit_test(text_is_broken_and_cut_between_characters),
        inside_test(a_cut_has_the_ground_the_solids_and_the_lanes),
        inside_test(a_preview_labels_each_section_with_no_overlap),
        cmocka_unit_test(a_key_knows_of_a_ctrl_that_is_let_go_within_its_frame),
        inside_test(a_preview_steps_through_pairs_and_keeps_its_place_on_a_reload),
        inside_test(a_preview_adds_a_picture_wherever_a_condition_adds_a_part),
        inside_test(a_previewed_section_ends_beside_a_plain_road),
        inside_test(a_preview_of_a_scene_shows_the_profiles_of_its_roads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
