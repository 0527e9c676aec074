/* Alpha modes, wrapping, roughness maps and mipmaps. */
#include "stage.h"

#include <string.h>

enum { IS_RED, IS_GREEN, IS_BLUE };

/* Four upright bands of red with these alphas. On a card their middles are at x = -3, -1, 1 and 3. */
static wbm_texture red_bands(stage *s, const uint8_t alphas[4]) {
    uint8_t texels[64][64][4];
    for (int i = 0; i < 64 * 64; i++) memcpy(texels[i / 64][i % 64], (uint8_t[]){255, 0, 0, alphas[i % 64 / 16]}, 4);
    return stage_texture(s, 64, 64, &texels[0][0][0]);
}

/* The card floats 6 m over a green floor. At noon its shadow lies 4.7 m north of it. */
static void shoot_over_floor(stage *s, wbm_material_desc material) {
    const wbm_model floor =
        stage_model(s, (wbm_part_desc){.material = stage_plain(s, GREEN), .box = {40, 1, 40}, .at.y = -1});
    stage_look_down(s, (wbm_vec3){0}, 24);
    stage_shoot_copies(
        s, (wbm_instance[]){{stage_card(s, stage_material(s, material), 1, 6), UNMOVED}, {floor, UNMOVED}}, 2);
}

static const uint8_t *band(const stage *s, int index) { return stage_pixel(s, (wbm_vec3){2 * index - 3, 6, 3.2}); }

static bool casts_shadow(const stage *s, int index) {
    return stage_pixel(s, (wbm_vec3){2 * index - 3, 0, -7.3})[1] + 25 < stage_pixel(s, (wbm_vec3){0, 0, 9})[1];
}

/* The bands from `first` on are solid and cast shadows, and the others are absent. */
static void assert_solid_from(const stage *s, int first) {
    for (int i = 0; i < 4; i++) {
        assert_true(band(s, i)[i >= first ? IS_RED : IS_GREEN] > band(s, i)[i >= first ? IS_GREEN : IS_RED] + 120);
        assert_int_equal(casts_shadow(s, i), i >= first);
    }
}

static void a_mask_is_solid_where_opacity_times_alpha_reaches_the_cutoff(void **state) {
    stage *s = *state;
    const wbm_texture bands = red_bands(s, (uint8_t[]){0, 102, 204, 255});
    const struct {
        double cutoff, opacity;
        int first;
    } cases[] = {{0, 1, 0}, {0.4, 1, 1}, {0.5, 1, 2}, {1, 1, 3}, {1.1, 1, 4}, {0.5, 0.6, 3}, {0.5, 0.4, 4}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        shoot_over_floor(s, (wbm_material_desc){.texture = bands,
                                                .opacity = WBM_SOME(cases[i].opacity),
                                                .alpha_mode = WBM_ALPHA_MASK,
                                                .alpha_cutoff = WBM_SOME(cases[i].cutoff)});
        assert_solid_from(s, cases[i].first);
    }
    for (int solid = 0; solid < 2; solid++) {
        shoot_over_floor(s, (wbm_material_desc){.color = WBM_SOME(RED),
                                                .opacity = WBM_SOME(solid ? 0.6 : 0.4),
                                                .alpha_mode = WBM_ALPHA_MASK});
        assert_solid_from(s, solid ? 0 : 4);
    }
}

static void a_mask_has_a_back_whatever_its_cutoff(void **state) {
    stage *s = *state;
    const wbm_texture bands = red_bands(s, (uint8_t[]){0, 255, 255, 255});
    s->frame.camera = (wbm_camera){{0, -12, 0.1}, {0, 0, 0}};
    for (int i = 0; i < 2; i++) {
        const wbm_material_desc mask = {
            .emissive = RED, .texture = bands, .alpha_mode = WBM_ALPHA_MASK, .alpha_cutoff = WBM_SOME(0.5 * i)};
        stage_shoot_copies(s, &(wbm_instance){stage_card(s, stage_material(s, mask), 1, 0), UNMOVED}, 1);
        assert_true(is_mostly(stage_pixel(s, (wbm_vec3){1, 0, 0}), IS_RED));
    }
}

static void a_masked_wall_stays_whole_far_off(void **state) {
    enum { QUADS = 36 };
    stage *s = *state;
    wbm_vec3 corners[4 * QUADS];
    uint32_t triangles[6 * QUADS];
    static const float uvs[2 * 4 * QUADS];
    for (uint32_t i = 0; i < 4 * QUADS; i++) {
        const uint32_t column = i / 4 % 6 + i % 2, row = i / 4 / 6 + i / 2 % 2;
        corners[i] = (wbm_vec3){column - 3.0, 0, 3.0 - row};
    }
    for (uint32_t i = 0; i < 6 * QUADS; i++) triangles[i] = i / 6 * 4 + (uint32_t[]){0, 1, 3, 0, 3, 2}[i % 6];
    const wbm_material_desc mask = {.texture = red_bands(s, (uint8_t[]){255, 0, 0, 255}), .alpha_mode = WBM_ALPHA_MASK};
    const wbm_model wall =
        stage_model(s, (wbm_part_desc){WBM_PART_TRIANGLES, stage_material(s, mask), .vertices = corners, .uvs = uvs,
                                       .vertex_count = (size_t)4 * QUADS, .triangles = triangles,
                                       .triangle_count = (size_t)2 * QUADS});
    stage_look_down(s, (wbm_vec3){0}, 24);
    stage_shoot_copies(s, &(wbm_instance){wall, UNMOVED}, 1);
    for (size_t i = 0; i < QUADS; i++) {
        assert_true(is_mostly(stage_pixel(s, (wbm_vec3){corners[4 * i].x + 0.5, 0, corners[4 * i].z - 0.5}), IS_RED));
    }
}

static void opaque_ignores_alpha_and_keeps_the_colour_under_it(void **state) {
    stage *s = *state;
    const wbm_texture texture = stage_texture(s, 2, 1, (uint8_t[]){0, 0, 255, 0, 255, 0, 0, 255});
    shoot_over_floor(s,
                     (wbm_material_desc){.texture = texture, .opacity = WBM_SOME(0.2), .alpha_mode = WBM_ALPHA_OPAQUE});
    assert_true(is_mostly(stage_pixel(s, (wbm_vec3){-2, 6, 0}), IS_BLUE));
    assert_true(is_mostly(stage_pixel(s, (wbm_vec3){2, 6, 0}), IS_RED));
    assert_true(casts_shadow(s, 0) && casts_shadow(s, 3));
}

static void a_blend_covers_by_its_alpha_and_casts_a_shadow_from_the_cutoff(void **state) {
    stage *s = *state;
    const uint8_t alphas[] = {0, 64, 191, 255};
    shoot_over_floor(s, (wbm_material_desc){.texture = red_bands(s, alphas), .alpha_mode = WBM_ALPHA_BLEND});
    for (int i = 0; i < 4; i++) {
        for (int k = 0; k < 2; k++)
            assert_near(band(s, i)[k], band(s, 0)[k] + (band(s, 3)[k] - band(s, 0)[k]) * alphas[i] / 255.0, 6);
        assert_int_equal(casts_shadow(s, i), i >= 2);
    }
    assert_true(is_mostly(band(s, 0), IS_GREEN) && is_mostly(band(s, 3), IS_RED));
}

static void a_marking_follows_its_alpha_mode(void **state) {
    stage *s = *state;
    const wbm_texture faint = stage_texture(s, 1, 1, (uint8_t[]){255, 0, 0, 77});
    const wbm_material_desc paints[] = {{.texture = faint, .alpha_mode = WBM_ALPHA_OPAQUE},
                                        {.texture = faint, .alpha_mode = WBM_ALPHA_MASK, .alpha_cutoff = WBM_SOME(0.2)},
                                        {.texture = faint, .alpha_mode = WBM_ALPHA_BLEND},
                                        {.texture = faint, .alpha_mode = WBM_ALPHA_MASK}};
    for (int i = 0; i < 4; i++) {
        const wbm_section_desc section = {.markings = &(wbm_marking_desc){stage_material(s, paints[i]), 3, 4},
                                          .marking_count = 1};
        stage_road(s, section, stage_plain(s, GREEN), (wbm_vec3){-50, 0, 16 * i - 24}, (wbm_vec3){50, 0, 16 * i - 24});
    }
    stage_look_down(s, (wbm_vec3){0}, 70);
    stage_shoot(s);
    int red[4];
    for (int i = 0; i < 4; i++) red[i] = stage_pixel(s, (wbm_vec3){0, 0, 16 * i - 21})[0];
    assert_true(red[0] > red[2] + 40 && red[1] > red[2] + 40 && red[2] > red[3] + 20);
    assert_near(red[3], stage_pixel(s, (wbm_vec3){0, 0, 24})[0], 3);
}

static wbm_instance glass_at(stage *s, wbm_color color, double y) {
    const wbm_material glass =
        stage_material(s, (wbm_material_desc){.color = WBM_SOME(color), .opacity = WBM_SOME(0.8)});
    return (wbm_instance){stage_card(s, glass, 1, 0), {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, y, 0}}};
}

static void the_nearest_translucent_thing_is_on_top_in_any_order(void **state) {
    stage *s = *state;
    const wbm_instance red = glass_at(s, RED, 4), green = glass_at(s, GREEN, 2);
    wbm_instance low_red = red, reflected = red;
    low_red.transform.position.y = 0;
    reflected.transform.x.x = -1;
    const wbm_instance orders[][3] = {{red, green, low_red}, {green, low_red, red}, {reflected, low_red, green}};
    stage_look_down(s, (wbm_vec3){0}, 20);
    for (int i = 0; i < 3; i++) {
        stage_shoot_copies(s, orders[i], 3);
        assert_true(is_mostly(stage_pixel(s, (wbm_vec3){0}), IS_RED));
    }
    stage_shoot_copies(s, (wbm_instance[]){low_red, green}, 2);
    assert_true(is_mostly(stage_pixel(s, (wbm_vec3){0}), IS_GREEN));
}

static void translucent_things_are_one_draw_and_have_no_back(void **state) {
    stage *s = *state;
    wbm_instance sheets[8];
    for (int i = 0; i < 8; i++) sheets[i] = glass_at(s, i % 2 ? RED : GREEN, i);
    sheets[3].transform.x.x = -1;
    stage_look_down(s, (wbm_vec3){0}, 20);
    stage_shoot_copies(s, sheets, 1);
    const size_t calls = wbm_renderer_stats(s->renderer).draw_calls;
    stage_shoot_copies(s, sheets, 8);
    assert_int_equal(wbm_renderer_stats(s->renderer).draw_calls, calls);
    s->frame.camera = (wbm_camera){{0, -20, 0.1}, {0, 0, 0}};
    stage_shoot_copies(s, sheets, 8);
    assert_true(is_mostly(stage_pixel(s, (wbm_vec3){0}), IS_BLUE));
}

static void solid_texels_of_a_blend_hide_the_rest_of_their_own_part(void **state) {
    stage *s = *state;
    const wbm_texture texture =
        stage_texture(s, 4, 1, (uint8_t[]){255, 0, 0, 255, 255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 0, 0});
    const wbm_material blend =
        stage_material(s, (wbm_material_desc){.texture = texture, .alpha_mode = WBM_ALPHA_BLEND});
    /* The red triangle is on top, and comes first. */
    const wbm_vec3 corners[] = {{-4, 1, 4}, {4, 1, 4}, {0, 1, -4}, {-4, 0, 4}, {4, 0, 4}, {0, 0, -4}};
    const float uvs[] = {0.25f, 0, 0.25f, 0, 0.25f, 0, 0.6f, 0, 0.6f, 0, 0.6f, 0};
    const wbm_model both =
        stage_model(s, (wbm_part_desc){WBM_PART_TRIANGLES, blend, .vertices = corners, .uvs = uvs, .vertex_count = 6,
                                       .triangles = (uint32_t[]){0, 1, 2, 3, 4, 5}, .triangle_count = 2});
    stage_look_down(s, (wbm_vec3){0}, 12);
    stage_shoot_copies(s, &(wbm_instance){both, UNMOVED}, 1);
    assert_true(is_mostly(stage_pixel(s, (wbm_vec3){0}), IS_RED));
}

/* Red and then green, along u or along v. */
static wbm_texture halves(stage *s, int axis) {
    return stage_texture(s, axis ? 1 : 2, axis ? 2 : 1, (uint8_t[]){255, 0, 0, 255, 0, 255, 0, 255});
}

/* Along an axis of the texture, `colors` has a letter for each `step` metres from `from`. */
static void assert_colors(const stage *s, int axis, double from, double step, const char *colors) {
    for (int i = 0; colors[i]; i++) {
        const double at = from + (i + 0.5) * step;
        assert_true(is_mostly(stage_pixel(s, (wbm_vec3){axis ? 1 : at, 0, axis ? at : 1}), colors[i] == 'G'));
    }
}

static const char *const WRAPPED[WBM_WRAP_COUNT] = {"RGRGRGRG", "RGGGGGGG", "RGGRRGGR"};

static void each_axis_repeats_clamps_or_mirrors(void **state) {
    stage *s = *state;
    for (int axis = 0; axis < 2; axis++) {
        wbm_material_desc material = {.texture = halves(s, axis)};
        for (wbm_wrap wrap = 0; wrap < WBM_WRAP_COUNT; wrap++) {
            material.wrap[axis] = wrap;
            stage_shoot_card(s, material, 4);
            assert_colors(s, axis, -4, 1, WRAPPED[wrap]);
        }
    }
}

static void a_clamped_edge_has_nothing_of_the_opposite_one(void **state) {
    stage *s = *state;
    stage_shoot_card(s, (wbm_material_desc){.color = WBM_SOME(GREEN)}, 1);
    const int red_in_green = stage_pixel(s, (wbm_vec3){3, 0, 0})[0];
    const wbm_material_desc clamped = {.texture = halves(s, 0), .wrap = {WBM_WRAP_CLAMP}};
    for (int repeats = 2; repeats <= 8; repeats *= 4) {
        stage_shoot_card(s, clamped, (float)repeats);
        assert_near(stage_pixel(s, (wbm_vec3){3, 0, 0})[0], red_in_green, 6);
    }
}

static void a_shadow_wraps_as_its_mask_does(void **state) {
    stage *s = *state;
    const wbm_texture texture = stage_texture(s, 2, 1, (uint8_t[]){255, 0, 0, 0, 255, 0, 0, 255});
    shoot_over_floor(s, (wbm_material_desc){.texture = texture, .tile = 0.5, .wrap = {WBM_WRAP_CLAMP}});
    assert_solid_from(s, 1);
}

static void the_terrain_wraps_from_the_origin_wherever_the_eye_is(void **state) {
    stage *s = *state;
    const wbm_texture texture = halves(s, 0);
    for (wbm_wrap wrap = 0; wrap < WBM_WRAP_COUNT; wrap++) {
        stage_terrain(s, (wbm_terrain_desc){.cell = 8},
                      stage_material(s, (wbm_material_desc){.texture = texture, .tile = 16, .wrap = {wrap}}));
        stage_look_down(s, (wbm_vec3){32, 0, 0}, 70);
        stage_shoot(s);
        assert_colors(s, 0, 0, 8, WRAPPED[wrap]);
        stage_look_down(s, (wbm_vec3){8192 + 32, 0, 0}, 70);
        stage_shoot(s);
        assert_colors(s, 0, 8192, 8, wrap == WBM_WRAP_CLAMP ? "GGGGGGGG" : WRAPPED[wrap]);
    }
}

static void tile_along_scales_v_alone(void **state) {
    stage *s = *state;
    for (int axis = 0; axis < 2; axis++) {
        stage_shoot_card(s, (wbm_material_desc){.texture = halves(s, axis), .tile = 1, .tile_along = 2}, 4);
        assert_colors(s, axis, -4, axis ? 2 : 1, axis ? "RGRG" : "RGRGRGRG");
    }
}

static void a_roughness_maps_green_multiplies_roughness(void **state) {
    stage *s = *state;
    const wbm_texture map = stage_texture(s, 1, 1, (uint8_t[]){255, 102, 0, 255});
    const wbm_material_desc materials[] = {
        {.color = WBM_SOME({0, 0, 0}), .roughness = WBM_SOME(0.75), .roughness_map = map},
        {.color = WBM_SOME({0, 0, 0}), .roughness = WBM_SOME(0.3)},
        {.color = WBM_SOME({0, 0, 0}), .roughness = WBM_SOME(0.75)}};
    /* From where the card mirrors the sun. */
    const wbm_vec3 sun = wbm_sky_sun(&s->frame.sky);
    s->frame.camera = (wbm_camera){{-10 * sun.x, 10 * sun.y, -10 * sun.z}};
    double highlights[3];
    for (int i = 0; i < 3; i++) {
        stage_shoot_copies(s, &(wbm_instance){stage_card(s, stage_material(s, materials[i]), 1, 0), UNMOVED}, 1);
        highlights[i] = stage_brightness(s, (wbm_vec3){0});
    }
    assert_near(highlights[0], highlights[1], 2);
    assert_true(highlights[0] > highlights[2] + 40);
}

/* Checks of single texels, which from far off are their mean. */
static wbm_texture checks(stage *s, const uint8_t one[4], const uint8_t other[4]) {
    uint8_t texels[64][64][4];
    for (int i = 0; i < 64 * 64; i++) memcpy(texels[i / 64][i % 64], (i / 64 + i) % 2 ? one : other, 4);
    return stage_texture(s, 64, 64, &texels[0][0][0]);
}

static void mipmaps_average_light_in_colours_and_numbers_in_normals_whatever_loads_later(void **state) {
    stage *s = *state;
    s->frame.sky.time.value = 9;
    const wbm_texture bumps = checks(s, (uint8_t[]){28, 128, 207, 255}, (uint8_t[]){227, 128, 207, 255});
    const wbm_texture grid = checks(s, (uint8_t[]){0, 0, 0, 255}, (uint8_t[]){255, 255, 255, 255});
    /* The tilts cancel, and half of white's light is 0.735 in sRGB. */
    const wbm_color half_white = {0.735f, 0.735f, 0.735f};
    stage_shoot_card(s, (wbm_material_desc){.color = WBM_SOME(half_white)}, 1);
    const double expected = stage_brightness(s, (wbm_vec3){0});
    const wbm_material_desc materials[] = {{.color = WBM_SOME(half_white), .normal_map = bumps}, {.texture = grid}};
    /* The unrelated texture is of the other kind, and the array grows meanwhile. */
    for (int i = 0; i < 6; i++) {
        stage_shoot_card(s, materials[i % 2], 16);
        assert_near(stage_brightness(s, (wbm_vec3){0}), expected, 2);
        const wbm_texture unrelated = stage_texture(s, 1, 1, (uint8_t[]){9, 9, 9, 255});
        stage_shoot_card(
            s, i % 2 ? (wbm_material_desc){.normal_map = unrelated} : (wbm_material_desc){.texture = unrelated}, 1);
        stage_shoot_card(s, materials[i % 2], 16);
        assert_near(stage_brightness(s, (wbm_vec3){0}), expected, 2);
    }
}

static void a_new_texture_uploads_itself_alone(void **state) {
    stage *s = *state;
    const size_t layer_bytes = (size_t)64 * 64 * 4;
    for (int i = 0; i < 10; i++) {
        stage_shoot_card(s, (wbm_material_desc){.texture = stage_texture(s, 1, 1, (uint8_t[]){9, 9, 9, 255})}, 1);
        assert_in_range(wbm_renderer_stats(s->renderer).uploaded_bytes, layer_bytes, 2 * layer_bytes - 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_mask_is_solid_where_opacity_times_alpha_reaches_the_cutoff),
        stage_test(a_mask_has_a_back_whatever_its_cutoff),
        stage_test(a_masked_wall_stays_whole_far_off),
        stage_test(opaque_ignores_alpha_and_keeps_the_colour_under_it),
        stage_test(a_blend_covers_by_its_alpha_and_casts_a_shadow_from_the_cutoff),
        stage_test(a_marking_follows_its_alpha_mode),
        stage_test(the_nearest_translucent_thing_is_on_top_in_any_order),
        stage_test(translucent_things_are_one_draw_and_have_no_back),
        stage_test(solid_texels_of_a_blend_hide_the_rest_of_their_own_part),
        stage_test(each_axis_repeats_clamps_or_mirrors),
        stage_test(a_clamped_edge_has_nothing_of_the_opposite_one),
        stage_test(a_shadow_wraps_as_its_mask_does),
        stage_test(the_terrain_wraps_from_the_origin_wherever_the_eye_is),
        stage_test(tile_along_scales_v_alone),
        stage_test(a_roughness_maps_green_multiplies_roughness),
        stage_test(mipmaps_average_light_in_colours_and_numbers_in_normals_whatever_loads_later),
        stage_test(a_new_texture_uploads_itself_alone),
    };
    return cmocka_run_group_tests(tests, stage_open, stage_close);
}
