/* Terrain, roads on it, paint, water and scatter. */
#include "stage.h"

#include <stdlib.h>
#include <string.h>

/* Red whatever the light, so that any other pixel is something else. */
static wbm_material glowing_red(stage *s) {
    return stage_material(s, (wbm_material_desc){.color = WBM_SOME(RED), .emissive = RED});
}

static wbm_field *crags(stage *s) {
    const wbm_noise_desc noise = {WBM_NOISE_RIDGED, 300, 7, .gain = WBM_SOME(0.6), .seed = 3};
    return kit_times(&s->fields, kit_noise(&s->fields, noise), 40);
}

static void no_sky_shows_through_the_ground_between_levels(void **state) {
    stage *s = *state;
    stage_terrain(s, (wbm_terrain_desc){crags(s), 2}, glowing_red(s));
    for (int i = 0; i < 8; i++) {
        /* The top of the picture meets the ground about 2 km off, so it spans four levels. */
        const wbm_vec3 eye = {1e7 + 37 * i, 140, 53 * i};
        s->frame.camera = (wbm_camera){eye, {eye.x + 100 * cos(i), 95, eye.z + 100 * sin(i)}, 40};
        s->frame.quality = i < 5 ? WBM_QUALITY_LIGHT : WBM_QUALITY_MEDIUM;
        stage_shoot(s);
        for (int p = 0; p < STAGE_WIDTH * STAGE_HEIGHT; p++) {
            assert_true(is_mostly(s->pixels[p / STAGE_WIDTH][p % STAGE_WIDTH], 0));
        }
    }
}

static void the_ground_never_buries_a_road_however_far(void **state) {
    stage *s = *state;
    stage_terrain(s, (wbm_terrain_desc){kit_times(&s->fields, crags(s), 0.1), 2}, glowing_red(s));
    stage_road(s, (wbm_section_desc){0}, stage_plain(s, GREEN), (wbm_vec3){-100}, (wbm_vec3){100});
    for (int i = 0; i < 6; i++) {
        const double height = 150 * pow(4, i % 3);
        stage_look_down(s, (wbm_vec3){0}, height);
        s->frame.camera.fov = 7000 / height;
        s->frame.quality = i < 3 ? WBM_QUALITY_LIGHT : WBM_QUALITY_MEDIUM;
        stage_shoot(s);
        for (int x = -70; x <= 70; x++) {
            for (int z = -4; z <= 4; z += 2) assert_true(is_mostly(stage_pixel(s, (wbm_vec3){x, 0, z}), 1));
        }
    }
}

static void paint_covers_its_road_from_16_km_and_10000_km_out(void **state) {
    stage *s = *state;
    const wbm_uh across[] = {{0, 0}, {40, 0}};
    const wbm_section_desc section = {.surfaces = &(wbm_surface_desc){glowing_red(s), across, 2},
                                      .surface_count = 1,
                                      .markings = &(wbm_marking_desc){stage_plain(s, GREEN), 15, 30},
                                      .marking_count = 1};
    stage_road(s, section, (wbm_material){0}, (wbm_vec3){1e7 - 300}, (wbm_vec3){1e7 + 300});
    for (int i = 0; i < 6; i++) {
        s->frame.camera = (wbm_camera){{1e7 + 0.37 * i, 15000 - 1200 * i, 5000 + 1000 * i}, {1e7, 0, 0}, 1};
        s->frame.quality = i % 2 ? WBM_QUALITY_LIGHT : WBM_QUALITY_MEDIUM;
        stage_shoot(s);
        for (int x = -150; x <= 150; x += 2) {
            const uint8_t *pixel = stage_pixel(s, (wbm_vec3){1e7 + x, 0, 15});
            assert_true(pixel[1] > pixel[0] + 20);
        }
    }
}

static void a_line_thinner_than_a_pixel_does_not_break_up(void **state) {
    stage *s = *state;
    const wbm_section_desc section = {.markings = &(wbm_marking_desc){stage_plain(s, GREEN), 3, 0.2},
                                      .marking_count = 1};
    stage_road(s, section, glowing_red(s), (wbm_vec3){-100, 0, -7}, (wbm_vec3){100, 0, 7});
    stage_look_down(s, (wbm_vec3){0}, 80);
    stage_shoot(s);
    for (int x = -40; x <= 40; x++) {
        int greenest = 0;
        for (int z = -2; z <= 2; z++) {
            const int green = stage_pixel(s, (wbm_vec3){x, 0, x * 0.07 + 3 + z * 0.5})[1];
            greenest = green > greenest ? green : greenest;
        }
        assert_true(greenest > stage_pixel(s, (wbm_vec3){x, 0, x * 0.07})[1] + 20);
    }
}

/* The road covers over 1,000 pixels, and its cell gives way to the next at 1.125 of that one's widths. */
static void a_road_does_not_pop_where_its_level_changes(void **state) {
    stage *s = *state;
    const wbm_uh kerbed[] = {{0, 0}, {4, 0}, {4, 0.15}, {6, 0.15}};
    const wbm_section_desc section = {.surfaces = &(wbm_surface_desc){stage_plain(s, GREY), kerbed, 4},
                                      .surface_count = 1,
                                      .markings = &(wbm_marking_desc){stage_plain(s, WHITE), 3, 0.2},
                                      .marking_count = 1};
    stage_road(s, section, (wbm_material){0}, (wbm_vec3){20, 0, 100}, (wbm_vec3){230, 0, 150});
    s->frame.quality = WBM_QUALITY_LIGHT;
    static uint8_t before[STAGE_HEIGHT][STAGE_WIDTH][4];
    size_t last_triangles = 0, changes = 0;
    for (int level = 1; level <= 2; level++) {
        for (int step = -3; step <= 3; step++) {
            stage_look_down(s, (wbm_vec3){125, 0, 125}, ldexp(1.125 * 256, level) + step * 0.5);
            s->frame.camera.fov = 10; /* Its pixels are those of 720 rows at 60 degrees. */
            memcpy(before, s->pixels, sizeof before);
            stage_shoot(s);
            const size_t triangles = wbm_renderer_stats(s->renderer).triangles;
            changes += step > -3 && triangles < last_triangles;
            last_triangles = triangles;
            int changed = 0;
            for (int p = 0; p < STAGE_WIDTH * STAGE_HEIGHT; p++)
                changed += abs(before[p / STAGE_WIDTH][p % STAGE_WIDTH][1] -
                               s->pixels[p / STAGE_WIDTH][p % STAGE_WIDTH][1]) > 24;
            assert_true(step == -3 || changed < 40);
        }
    }
    assert_true(changes >= 1);
}

static void a_texture_is_not_stretched_on_a_cliff(void **state) {
    stage *s = *state;
    uint8_t checks[64][64][4];
    for (int i = 0; i < 64 * 64; i++) {
        const bool is_red = (i / 64 < 32) == (i % 64 < 32);
        for (int k = 0; k < 4; k++) checks[i / 64][i % 64][k] = k == 3 || k == !is_red ? 255 : 0;
    }
    const wbm_material_desc checked = {.texture = stage_texture(s, 64, 64, &checks[0][0][0]), .tile = 8};
    /* It faces south, and is 83 degrees steep. */
    wbm_field *cliff = kit_times(&s->fields, kit_input(&s->fields, WBM_FIELD_Z), -8);
    stage_terrain(s, (wbm_terrain_desc){cliff, 8}, stage_material(s, checked));
    s->frame.camera = (wbm_camera){{2, 0, 50}, {2, 0, 0}};
    for (s->frame.quality = WBM_QUALITY_LIGHT; s->frame.quality <= WBM_QUALITY_MEDIUM; s->frame.quality++) {
        stage_shoot(s);
        const bool starts_red = is_mostly(stage_pixel(s, (wbm_vec3){2, -14, 14 / 8.0}), 0);
        for (int i = 0; i < 8; i++) {
            const double y = 4 * i - 14;
            assert_true(is_mostly(stage_pixel(s, (wbm_vec3){2, y, -y / 8}), (i + !starts_red) % 2));
        }
    }
}

static void water_hides_its_bed_with_depth_and_mirrors_the_sky(void **state) {
    stage *s = *state;
    /* The shore is at x = 0, and the water deepens eastward. */
    stage_terrain(s, (wbm_terrain_desc){kit_times(&s->fields, kit_input(&s->fields, WBM_FIELD_X), -0.25), 8},
                  stage_plain(s, WHITE));
    wbm_water sea;
    assert_ok(wbm_world_add_water(s->world, &(wbm_water_desc){0}, &sea, &error));
    stage_look_down(s, (wbm_vec3){20, 0, 0}, 70);
    stage_shoot(s);
    const double depths[] = {-1, 0.7, 3, 12};
    for (int i = 1; i < 4; i++) {
        assert_true(stage_brightness(s, (wbm_vec3){4 * depths[i], 0, 0}) + 10 <
                    stage_brightness(s, (wbm_vec3){4 * depths[i - 1], 0, 0}));
    }

    /* At a slant it has the colour of the sky above it, which at dawn is not its own. */
    s->frame.camera = (wbm_camera){{100, 2, 0}, {200, 2, 30}};
    s->frame.sky.time.value = 6;
    stage_shoot(s);
    const uint8_t *mirror = stage_pixel(s, (wbm_vec3){140, 0, 12}), *sky = stage_pixel(s, (wbm_vec3){140, 4, 12});
    for (int k = 0; k < 3; k++) assert_near(mirror[k], sky[k], 35);
    assert_true(mirror[0] > mirror[2]);
}

/* The mean difference between the pixels along the middle of a river, and those of an earlier shot `shift` m upstream.
 */
static double change_along_river(const stage *s, const stage *earlier, double shift) {
    double sum = 0;
    for (int i = -40; i < 40; i++) {
        for (int j = -8; j <= 8; j++) {
            const wbm_vec3 at = {i / 8.0, -1.5, j / 4.0};
            sum += fabs(stage_brightness(s, at) - stage_brightness(earlier, (wbm_vec3){at.x - shift, at.y, at.z}));
        }
    }
    return sum / (80 * 17);
}

static void rapids_are_white_and_their_foam_moves_downstream(void **state) {
    stage *s = *state;
    static stage earlier;
    const wbm_river_point points[] = {{{-60, 0}}, {{60, 0}}};
    assert_ok(wbm_world_add_river(s->world, &(wbm_river_desc){points, 2, .width = 12, .depth = 3}, NULL, &error));
    stage_look_down(s, (wbm_vec3){0}, 16);
    double brightness[2] = {0};
    for (int is_steep = 0; is_steep < 2; is_steep++) {
        wbm_field *height = kit_times(&s->fields, kit_input(&s->fields, WBM_FIELD_X), is_steep ? -0.15 : -0.001);
        stage_terrain(s, (wbm_terrain_desc){height}, stage_plain(s, GREEN));
        stage_shoot(s);
        for (int x = -20; x < 20; x++) brightness[is_steep] += stage_brightness(s, (wbm_vec3){x / 4.0, -1, 0}) / 40;
    }
    assert_true(brightness[1] > brightness[0] + 20);

    /* It runs at 3.5 m/s. */
    earlier = *s;
    s->frame.time += 0.2;
    stage_shoot(s);
    assert_true(change_along_river(s, &earlier, 0.7) < 0.7 * change_along_river(s, &earlier, 0));
    assert_true(change_along_river(s, &earlier, 0.7) < 0.7 * change_along_river(s, &earlier, -0.7));
}

static void scatter_ends_at_its_range_and_is_few_draws(void **state) {
    stage *s = *state;
    const wbm_model block = stage_model(s, (wbm_part_desc){.material = stage_plain(s, GREEN), .box = {4, 4, 4}});
    const wbm_scatter_desc scatter = {&block, 1, 0.1, .range = 300};
    stage_terrain(s, (wbm_terrain_desc){.cell = 2, .scatter = &scatter, .scatter_count = 1}, glowing_red(s));
    s->frame.quality = WBM_QUALITY_MEDIUM;
    s->frame.camera = (wbm_camera){{0, 60, 0}, {200, 0, 0}};
    stage_shoot(s);
    int near = 0, far = 0;
    for (int z = -40; z < 40; z += 2) {
        near += !is_mostly(stage_pixel(s, (wbm_vec3){110, 0, z}), 0);
        far += !is_mostly(stage_pixel(s, (wbm_vec3){400, 0, z}), 0);
    }
    assert_true(near > 30);
    assert_int_equal(far, 0);
    assert_true(wbm_renderer_stats(s->renderer).instances > 2000);
    assert_in_range(wbm_renderer_stats(s->renderer).draw_calls, 1, 12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(no_sky_shows_through_the_ground_between_levels),
        stage_test(the_ground_never_buries_a_road_however_far),
        stage_test(paint_covers_its_road_from_16_km_and_10000_km_out),
        stage_test(a_line_thinner_than_a_pixel_does_not_break_up),
        stage_test(a_road_does_not_pop_where_its_level_changes),
        stage_test(a_texture_is_not_stretched_on_a_cliff),
        stage_test(water_hides_its_bed_with_depth_and_mirrors_the_sky),
        stage_test(rapids_are_white_and_their_foam_moves_downstream),
        stage_test(scatter_ends_at_its_range_and_is_few_draws),
    };
    return cmocka_run_group_tests(tests, stage_open, stage_close);
}
