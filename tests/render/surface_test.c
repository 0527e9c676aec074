/* Materials on models: textures, patterns and cut-outs. Also copies, the view modes and the overlay. */
#include "stage.h"

/* The standard deviation of the green of the pixels that lie well inside a card. */
static double grain_of(const stage *s) {
    double sum = 0, squares = 0;
    for (int i = 0; i < 80 * 80; i++) {
        const int row = 20 + i / 80, column = 40 + i % 80;
        const double green = s->pixels[row][column][1];
        sum += green / 6400;
        squares += green * green / 6400;
    }
    return sqrt(fmax(squares - sum * sum, 0));
}

static void a_texture_reads_the_right_way_round_and_averages_far_off(void **state) {
    stage *s = *state;
    const uint8_t pixels[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 0, 0, 0, 255};
    const wbm_material_desc material = {.texture = stage_texture(s, 2, 2, pixels)};
    stage_shoot_card(s, material, 1);
    assert_true(is_mostly(stage_pixel(s, (wbm_vec3){-2, 0, -2}), 0));
    assert_true(is_mostly(stage_pixel(s, (wbm_vec3){2, 0, -2}), 1));
    assert_true(is_mostly(stage_pixel(s, (wbm_vec3){-2, 0, 2}), 2));
    stage_shoot_card(s, material, 333);
    assert_true(grain_of(s) < 2);
}

static void a_normal_map_turns_a_surface_to_the_sun(void **state) {
    stage *s = *state;
    /* Towards the right of the picture, its left, its top and its bottom. At 9 the sun is in the south-east. */
    const uint8_t tilts[4][4] = {{200, 128, 230, 255}, {56, 128, 230, 255}, {128, 200, 230, 255}, {128, 56, 230, 255}};
    double brightness[4];
    s->frame.sky.time.value = 9;
    for (int i = 0; i < 4; i++) {
        stage_shoot_card(
            s, (wbm_material_desc){.color = WBM_SOME(GREY), .normal_map = stage_texture(s, 1, 1, tilts[i])}, 1);
        brightness[i] = stage_brightness(s, (wbm_vec3){0});
    }
    assert_true(brightness[0] > brightness[1] + 25);
    assert_true(brightness[3] > brightness[2] + 15);
}

static void a_cut_out_lets_the_eye_and_the_sun_through(void **state) {
    stage *s = *state;
    const uint8_t pixels[] = {255, 0, 0, 255, 0, 0, 0, 0};
    const wbm_material half = stage_material(s, (wbm_material_desc){.texture = stage_texture(s, 2, 1, pixels)});
    const wbm_model floor =
        stage_model(s, (wbm_part_desc){.material = stage_plain(s, GREY), .box = {40, 1, 40}, .at.y = -1});
    stage_look_down(s, (wbm_vec3){0}, 30);
    stage_shoot_copies(s, (wbm_instance[]){{stage_card(s, half, 1, 6), UNMOVED}, {floor, UNMOVED}}, 2);
    assert_true(is_mostly(stage_pixel(s, (wbm_vec3){-2, 6, 0}), 0));
    const double sunlit = stage_brightness(s, (wbm_vec3){0, 0, 8});
    assert_near(stage_brightness(s, (wbm_vec3){2, 6, 0}), sunlit, 5);
    /* At noon the shadow lies 4.7 m north of the card. */
    assert_true(stage_brightness(s, (wbm_vec3){-2, 0, -7}) < sunlit - 25);
    assert_near(stage_brightness(s, (wbm_vec3){2, 0, -7}), sunlit, 5);
}

static void each_pattern_has_grain_nearby_and_keeps_its_colour_far_off(void **state) {
    stage *s = *state;
    stage_shoot_card(s, (wbm_material_desc){.color = WBM_SOME(GREY)}, 2);
    const double plain = stage_brightness(s, (wbm_vec3){0}), plain_grain = grain_of(s);
    for (wbm_pattern pattern = WBM_PATTERN_NONE + 1; pattern < WBM_PATTERN_WINDOW; pattern++) {
        const wbm_material_desc material = {.color = WBM_SOME(GREY), .pattern = pattern};
        stage_shoot_card(s, material, 2);
        assert_true(grain_of(s) > plain_grain + 0.5);
        stage_shoot_card(s, material, 33333);
        assert_true(grain_of(s) < 2);
        assert_near(stage_brightness(s, (wbm_vec3){0}), plain, 12);
    }
}

static int count_mostly(const stage *s, int channel) {
    int count = 0;
    for (int i = 0; i < STAGE_WIDTH * STAGE_HEIGHT; i++)
        count += is_mostly(s->pixels[i / STAGE_WIDTH][i % STAGE_WIDTH], channel);
    return count;
}

static void twigs_cover_part_of_their_card(void **state) {
    stage *s = *state;
    stage_shoot_card(s, (wbm_material_desc){.color = WBM_SOME(GREEN)}, 1);
    const int whole = count_mostly(s, 1);
    for (wbm_pattern pattern = WBM_PATTERN_LEAVES; pattern <= WBM_PATTERN_NEEDLES; pattern++) {
        stage_shoot_card(s, (wbm_material_desc){.color = WBM_SOME(GREEN), .pattern = pattern}, 1);
        assert_in_range(count_mostly(s, 1), whole / 6, whole * 2 / 3);
    }
}

/* A window takes 0.46 by 0.52 of its tile. */
static void a_facade_shows_its_colour_round_its_windows(void **state) {
    stage *s = *state;
    stage_shoot_card(s, (wbm_material_desc){.color = WBM_SOME(RED)}, 3);
    const int whole = count_mostly(s, 0);
    stage_shoot_card(s, (wbm_material_desc){.color = WBM_SOME(RED), .pattern = WBM_PATTERN_FACADE}, 3);
    assert_near((double)count_mostly(s, 0) / whole, 1 - 0.46 * 0.52, 0.06);
}

static void some_windows_glow_after_dusk_and_none_by_day(void **state) {
    stage *s = *state;
    const wbm_material_desc window = {.emissive = RED, .pattern = WBM_PATTERN_WINDOW};
    stage_shoot_card(s, window, 6);
    assert_int_equal(count_mostly(s, 0), 0);
    s->frame.sky.time.value = 22;
    stage_shoot_card(s, (wbm_material_desc){.emissive = RED}, 6);
    const int whole = count_mostly(s, 0);
    stage_shoot_card(s, window, 6);
    assert_in_range(count_mostly(s, 0), whole / 8, whole * 2 / 3);
}

static void a_reflected_copy_is_lit_as_the_other_is(void **state) {
    stage *s = *state;
    const wbm_model ball = stage_model(s, (wbm_part_desc){WBM_PART_SPHERE, stage_plain(s, RED), .radius = 4});
    stage_look_down(s, (wbm_vec3){0}, 16);
    s->frame.sky.time.value = 10;
    stage_shoot_copies(s, &(wbm_instance){ball, UNMOVED}, 1);
    const wbm_vec3 east = {2, 7.4, 0}, west = {-2, 7.4, 0};
    const double in_sun = stage_brightness(s, east), in_shade = stage_brightness(s, west);
    stage_shoot_copies(s, &(wbm_instance){ball, {{-1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, 1);
    assert_near(stage_brightness(s, east), in_sun, 4);
    assert_near(stage_brightness(s, west), in_shade, 4);
}

static void a_tint_colours_one_copy_and_only_its_tinted_parts(void **state) {
    stage *s = *state;
    const wbm_material white = stage_plain(s, WHITE);
    const wbm_part_desc parts[] = {{.material = white, .box = {2, 1, 2}, .tinted = true},
                                   {.material = white, .box = {2, 1, 2}, .at.z = 3}};
    wbm_model pair = {0};
    wbm_registry *registry = wbm_context_registry(s->test.context);
    assert_int_equal(wbm_model_create(registry, &(wbm_model_desc){.parts = parts, .part_count = 2}, &pair, NULL),
                     WBM_OK);
    const wbm_model plain = stage_model(s, parts[1]);
    wbm_instance copies[] = {{pair, UNMOVED, {true, RED}}, {pair, UNMOVED}, {plain, UNMOVED, {true, GREEN}}};
    copies[1].transform.position.x = 3;
    copies[2].transform.position.x = -3;
    stage_look_down(s, (wbm_vec3){0}, 16);
    stage_shoot_copies(s, copies, 3);
    assert_true(is_mostly(stage_pixel(s, (wbm_vec3){0, 1, 0}), 0));
    assert_true(is_mostly(stage_pixel(s, (wbm_vec3){-3, 1, 3}), 1));
    assert_false(is_mostly(stage_pixel(s, (wbm_vec3){3, 1, 0}), 0));
    assert_near(stage_brightness(s, (wbm_vec3){0, 1, 3}), stage_brightness(s, (wbm_vec3){3, 1, 3}), 4);
    wbm_resource_release(registry, pair.id);
}

static void a_copy_is_coarser_far_off_and_left_out_behind(void **state) {
    stage *s = *state;
    const wbm_instance ball = {stage_model(s, (wbm_part_desc){WBM_PART_SPHERE, stage_plain(s, RED), .radius = 4}),
                               UNMOVED};
    size_t triangles[3];
    const wbm_camera cameras[] = {{{0, 4, 10}, {0, 4, 0}}, {{0, 4, 200}, {0, 4, 0}}, {{0, 4, 400}, {0, 4, 500}}};
    for (int i = 0; i < 3; i++) {
        s->frame.camera = cameras[i];
        stage_shoot_copies(s, &ball, 1);
        triangles[i] = wbm_renderer_stats(s->renderer).triangles;
        assert_int_equal(is_mostly(s->pixels[STAGE_HEIGHT / 2][STAGE_WIDTH / 2], 0), i < 2);
    }
    assert_in_range(triangles[1], 1, triangles[0] * 2 / 3);
    assert_int_equal(triangles[2], 0);
}

static void copies_and_lights_that_are_nowhere_are_left_out(void **state) {
    stage *s = *state;
    const wbm_model card = stage_card(s, stage_plain(s, RED), 1, 0);
    const wbm_light lost[] = {
        {WHITE, 500, 20, .position.x = NAN}, {WHITE, 500, NAN}, {WHITE, 500, 20, .position.z = 1e300}};
    const wbm_instance copies[] = {{card, {{NAN}, {0, 1, 0}, {0, 0, 1}}},
                                   {card, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {INFINITY}}},
                                   {card, {{0}}},
                                   {{0}, UNMOVED},
                                   {{stage_plain(s, RED).id}, UNMOVED}};
    s->frame.lights = lost;
    s->frame.light_count = 3;
    s->frame.sky.time.value = 22;
    stage_look_down(s, (wbm_vec3){0}, 10);
    stage_shoot_copies(s, copies, 5);
    assert_int_equal(wbm_renderer_stats(s->renderer).instances + wbm_renderer_stats(s->renderer).lights, 0);
}

static void the_normals_view_shows_normals(void **state) {
    stage *s = *state;
    s->frame.mode = WBM_VIEW_NORMALS;
    stage_shoot_card(s, (wbm_material_desc){0}, 1);
    const uint8_t up[] = {128, 255, 128};
    for (int k = 0; k < 3; k++) assert_near(stage_pixel(s, (wbm_vec3){0})[k], up[k], 1);
    s->frame.mode = WBM_VIEW_WIREFRAME;
    stage_shoot_card(s, (wbm_material_desc){0}, 1);
    assert_true(grain_of(s) > 3);
}

static void the_overlay_keeps_to_its_places_at_any_density(void **state) {
    stage *s = *state;
    const wbm_overlay_item items[] = {{WBM_OVERLAY_RECT, {5, 5}, {15, 10}, .color = RED},
                                      {WBM_OVERLAY_TEXT, {5, 20}, .color = GREEN, .text = "Wäy %s"}};
    s->frame.overlay = items;
    s->frame.overlay_count = 2;
    for (int scale = 1; scale <= 2; scale++) {
        s->frame.pixel_scale = scale;
        stage_shoot(s);
        assert_int_equal(count_mostly(s, 0), 50 * scale * scale);
        assert_true(count_mostly(s, 1) > 60 * scale);
        const wbm_pixel extent = wbm_text_extent(items[1].text, 16);
        for (int i = 0; i < STAGE_WIDTH * STAGE_HEIGHT; i++) {
            const int x = i % STAGE_WIDTH, y = i / STAGE_WIDTH;
            if (!is_mostly(s->pixels[y][x], 1)) continue;
            assert_true(x >= 4 * scale && x <= (5 + extent.x) * scale && y >= 20 * scale &&
                        y <= (20 + extent.y) * scale);
        }
    }
}

static void a_large_frame_shows_things_where_the_camera_says(void **state) {
    enum { WIDTH = 1400, HEIGHT = 500 };
    stage *s = *state;
    static uint8_t pixels[HEIGHT][WIDTH][4];
    const wbm_instance card = {stage_card(s, stage_plain(s, RED), 1, 0), UNMOVED};
    const wbm_overlay_item dot = {WBM_OVERLAY_RECT, {WIDTH - 2, 1}, {WIDTH - 1, 2}, .color = GREEN};
    const wbm_frame frame = {WIDTH,
                             HEIGHT,
                             .camera = {{-9, 14, 0}, {-9, 0, 0}},
                             .quality = WBM_QUALITY_LIGHT,
                             .instances = &card,
                             .instance_count = 1,
                             .overlay = &dot,
                             .overlay_count = 1};
    assert_ok(wbm_renderer_capture(s->renderer, &frame, &pixels[0][0][0], &error));
    wbm_pixel corner = {0};
    assert_true(wbm_camera_project(&frame.camera, WIDTH, HEIGHT, (wbm_vec3){4, 0, 4}, &corner));
    const int x = (int)corner.x, y = (int)corner.y;
    assert_true(is_mostly(pixels[y - 3][x - 3], 0));
    assert_false(is_mostly(pixels[y + 3][x - 3], 0) || is_mostly(pixels[y - 3][x + 3], 0));
    assert_memory_equal(pixels[1][WIDTH - 2], ((uint8_t[]){0, 255, 0, 255}), 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_large_frame_shows_things_where_the_camera_says),
        stage_test(a_texture_reads_the_right_way_round_and_averages_far_off),
        stage_test(a_normal_map_turns_a_surface_to_the_sun),
        stage_test(a_cut_out_lets_the_eye_and_the_sun_through),
        stage_test(each_pattern_has_grain_nearby_and_keeps_its_colour_far_off),
        stage_test(twigs_cover_part_of_their_card),
        stage_test(a_facade_shows_its_colour_round_its_windows),
        stage_test(some_windows_glow_after_dusk_and_none_by_day),
        stage_test(a_reflected_copy_is_lit_as_the_other_is),
        stage_test(a_tint_colours_one_copy_and_only_its_tinted_parts),
        stage_test(a_copy_is_coarser_far_off_and_left_out_behind),
        stage_test(copies_and_lights_that_are_nowhere_are_left_out),
        stage_test(the_normals_view_shows_normals),
        stage_test(the_overlay_keeps_to_its_places_at_any_density),
    };
    return cmocka_run_group_tests(tests, stage_open, stage_close);
}
