/* The sun, the sky, lamps and shadows. */
#include "stage.h"

#include <stdlib.h>

static const wbm_vec3 ORIGIN = {0};
static const wbm_quality QUALITIES[] = {WBM_QUALITY_LIGHT, WBM_QUALITY_HIGH};

static void lay_lit_road(stage *s, const wbm_light_desc *lamp) {
    const wbm_repeat_desc repeat = {.light = lamp, .every = 200, .start = WBM_SOME(100)};
    stage_road(s, (wbm_section_desc){.repeats = &repeat, .repeat_count = 1}, stage_plain(s, GREY), (wbm_vec3){-100},
               (wbm_vec3){100});
    stage_look_down(s, ORIGIN, 50);
}

static void a_lamp_lights_the_road_below_it_after_dusk(void **state) {
    stage *s = *state;
    lay_lit_road(s, &(wbm_light_desc){.at = {0, 6, 0}, .range = 20, .intensity = WBM_SOME(150)});
    const wbm_vec3 below = {3, 0, 0}, further = {10, 0, 0}, out_of_range = {25, 0, 0};
    stage_shoot(s);
    assert_near(stage_brightness(s, below), stage_brightness(s, out_of_range), 3);

    s->frame.sky.time.value = 23;
    stage_shoot(s);
    assert_true(stage_brightness(s, below) > stage_brightness(s, further) + 30);
    assert_true(stage_brightness(s, further) > stage_brightness(s, out_of_range) + 15);
    assert_true(stage_brightness(s, out_of_range) < 60);
}

static void a_spot_lights_its_cone_in_its_colour(void **state) {
    stage *s = *state;
    /* 10 m up and 60 degrees wide: the pool ends 5.8 m out. */
    lay_lit_road(s, &(wbm_light_desc){.color = WBM_SOME(RED), .at = {0, 10, 0}, .angle = 60});
    s->frame.quality = WBM_QUALITY_LIGHT; /* Bloom would spread the pool. */
    s->frame.sky.time.value = 23;
    stage_shoot(s);
    assert_true(is_mostly(stage_pixel(s, (wbm_vec3){3, 0, 0}), 0));
    assert_near(stage_brightness(s, (wbm_vec3){7, 0, 0}), stage_brightness(s, (wbm_vec3){25, 0, 0}), 3);
}

/* Through this lens, lamps light their surroundings less from 4.3 km on, and not at all from 6.4 km. */
static void a_pool_of_light_stays_as_the_camera_backs_past_where_lamps_light_anything(void **state) {
    stage *s = *state;
    lay_lit_road(s, &(wbm_light_desc){.intensity = WBM_SOME(900), .at = {0, 8, 0}});
    s->frame.quality = WBM_QUALITY_LIGHT;
    s->frame.sky.time.value = 23;
    double last = 0;
    for (int height = 3000; height < 8000; height += height / 10) {
        stage_look_down(s, ORIGIN, height);
        s->frame.camera.fov = 8000.0 / height;
        stage_shoot(s);
        const double pool = stage_brightness(s, (wbm_vec3){9, 0, 0}) - stage_brightness(s, (wbm_vec3){40, 0, 0});
        assert_true(pool > 20 && (last == 0 || fabs(pool / last - 1) < 0.25));
        assert_int_equal(wbm_renderer_stats(s->renderer).lights, 2);
        last = pool;
    }
}

static void each_of_2500_lamps_has_its_pool(void **state) {
    enum { SIDE = 50, COUNT = SIDE * SIDE };
    stage *s = *state;
    static wbm_light lamps[COUNT];
    for (int i = 0; i < COUNT; i++) {
        const int column = i % SIDE, row = i / SIDE;
        const wbm_light_desc desc = {WBM_SOME((column + row) % 2 ? RED : GREEN), WBM_SOME(250), 6,
                                     .at = {(column - SIDE / 2.0) * 10, 3, (row - SIDE / 2.0) * 10}};
        assert_ok(wbm_light_make(&desc, &lamps[i], &error));
    }
    stage_terrain(s, (wbm_terrain_desc){.cell = 16}, stage_plain(s, GREY));
    s->frame.lights = lamps;
    s->frame.light_count = COUNT;
    s->frame.sky.time.value = 23;

    /* Larger than the stage, so that a pool is some pixels wide. */
    wbm_frame frame = s->frame;
    frame.width = frame.height = 400;
    frame.camera = (wbm_camera){{0, 570, 0}};
    uint8_t(*pixels)[400][4] = malloc((size_t)400 * 400 * 4);
    assert_ok(wbm_world_commit(s->world, &frame.snapshot, &error));
    assert_ok(wbm_renderer_capture(s->renderer, &frame, &pixels[0][0][0], &error));
    assert_int_equal(wbm_renderer_stats(s->renderer).lights, COUNT);
    for (int i = 0; i < COUNT; i++) {
        wbm_pixel at = {0};
        assert_true(wbm_camera_project(&frame.camera, 400, 400,
                                       (wbm_vec3){lamps[i].position.x + 2, 0, lamps[i].position.z}, &at));
        assert_true(is_mostly(pixels[(int)at.y][(int)at.x], lamps[i].color.r > 0 ? 0 : 1));
    }
    free(pixels);
}

/* Runs north and south through `at`, with a fence 2 m high on either side, 6 m out of 12. */
static void lay_fenced_road(stage *s, wbm_vec3 at) {
    const wbm_material grey = stage_plain(s, GREY);
    const wbm_uh across[] = {{0, 0}, {12, 0}}, fence[] = {{5.9, 0}, {6, 0}, {6, 2}, {5.9, 2}};
    const wbm_section_desc section = {.surfaces = &(wbm_surface_desc){grey, across, 2},
                                      .surface_count = 1,
                                      .shapes = &(wbm_shape_desc){grey, fence, 4, .closed = true},
                                      .shape_count = 1};
    stage_road(s, section, grey, (wbm_vec3){at.x, at.y, at.z - 50}, (wbm_vec3){at.x, at.y, at.z + 50});
    stage_look_down(s, at, 22);
}

static void a_fence_casts_a_shadow_as_long_as_the_sun_says(void **state) {
    stage *s = *state;
    lay_fenced_road(s, ORIGIN);
    for (size_t i = 0; i < 4; i++) {
        s->frame.quality = QUALITIES[i / 2];
        s->frame.sky.time.value = i % 2 ? 8 : 16;
        stage_shoot(s);
        const wbm_vec3 sun = wbm_sky_sun(&s->frame.sky);
        const double length = -2 * sun.x / sun.y, sunlit = stage_brightness(s, (wbm_vec3){6 - length * 0.5, 0, 0});
        assert_true(stage_brightness(s, (wbm_vec3){6 + length * 0.8, 0, 0}) < sunlit - 25);
        assert_near(stage_brightness(s, (wbm_vec3){6 + length * 1.2, 0, 0}), sunlit, 6);
    }
}

/* Where the eastern fence's shadow ends in the morning, in metres from the centreline, to a fraction of a pixel. */
static double shadow_edge(stage *s, wbm_vec3 at) {
    stage_shoot(s);
    const double step = 22 * 2 * tan(25 * 3.14159265358979 / 180) / STAGE_HEIGHT;
    const double lit = stage_brightness(s, (wbm_vec3){at.x - 1, 0, at.z});
    const double dark = stage_brightness(s, (wbm_vec3){at.x + 4, 0, at.z});
    double edge = 0;
    for (int i = 0; i * step < 4; i++) {
        edge += step * (stage_brightness(s, (wbm_vec3){at.x + (i + 0.5) * step, 0, at.z}) - dark) / (lit - dark);
    }
    return edge;
}

static void a_shadow_holds_still_as_the_camera_moves_10000_km_out(void **state) {
    stage *s = *state;
    const wbm_vec3 far = {1e7, 0, -1e7};
    lay_fenced_road(s, far);
    s->frame.sky.time.value = 8;
    const double step = 22 * 2 * tan(25 * 3.14159265358979 / 180) / STAGE_HEIGHT, first = shadow_edge(s, far);
    for (int pixels = 1; pixels < 6; pixels++) {
        stage_look_down(s, (wbm_vec3){far.x + pixels * step, 0, far.z - pixels * step}, 22);
        /* A texel of the shadow map covers 0.3 m of this ground. */
        assert_near(shadow_edge(s, far), first, 0.06);
    }
}

static void a_corner_is_shaded_and_open_ground_is_even(void **state) {
    stage *s = *state;
    lay_fenced_road(s, ORIGIN);
    s->frame.quality = WBM_QUALITY_HIGH;
    s->frame.sky.clouds.value = 1;
    s->frame.camera = (wbm_camera){{0, 4, 0}, {5, 0, 0}};
    stage_shoot(s);
    const double open = stage_brightness(s, (wbm_vec3){3, 0, 0});
    assert_true(stage_brightness(s, (wbm_vec3){5.75, 0, 0}) < open - 6);
    for (int i = 0; i < 40; i++) assert_near(stage_brightness(s, (wbm_vec3){2.3 + i * 0.04, 0, 0}), open, 2);
}

static void a_tunnel_is_dark_at_noon_but_for_its_lamps(void **state) {
    stage *s = *state;
    const wbm_material grey = stage_plain(s, GREY);
    stage_road(s, (wbm_section_desc){0}, grey, (wbm_vec3){-150}, (wbm_vec3){150});
    s->frame.camera = (wbm_camera){{-20, 2, 0}, {0, 0, 0}};
    double brightness[3];
    for (int i = 0; i < 3; i++) {
        const wbm_terrain_desc open = {kit_number(&s->fields, 0), 4};
        const wbm_terrain_desc mountain = {kit_number(&s->fields, 60), 4,
                                           .tunnel.light_every = WBM_SOME(i == 1 ? 0 : 16)};
        stage_terrain(s, i ? mountain : open, grey);
        stage_shoot(s);
        brightness[i] = stage_brightness(s, ORIGIN);
    }
    assert_true(brightness[1] < brightness[0] / 3);
    assert_true(brightness[2] > brightness[1] + 40);
}

static void the_sky_follows_the_hour(void **state) {
    stage *s = *state;
    const wbm_vec3 low_east = {100, 3, 0}, high = {100, 40, 0};
    s->frame.camera.target = (wbm_vec3){100, 15, 0};
    stage_shoot(s);
    assert_true(is_mostly(stage_pixel(s, high), 2));

    s->frame.sky.time.value = 6;
    stage_shoot(s);
    assert_true(stage_pixel(s, low_east)[0] > stage_pixel(s, low_east)[2] + 30);

    s->frame.sky.time.value = 24;
    stage_shoot(s);
    assert_true(stage_brightness(s, high) < 40);
}

static void haze_grows_with_distance_and_with_fog(void **state) {
    stage *s = *state;
    const wbm_model wall = stage_model(s, (wbm_part_desc){.material = stage_plain(s, RED), .box = {1, 1, 1}});
    const double distances[] = {10, 150, 10000, 150}, fogs[] = {0.2, 0.2, 0.2, 1};
    int blue[4];
    for (int i = 0; i < 4; i++) {
        const double size = distances[i] / 4;
        const wbm_instance copy = {
            wall, wbm_transform_make((wbm_vec3){0, -size / 2, -distances[i]}, ORIGIN, (wbm_vec3){size, size, 1})};
        s->frame.instances = &copy;
        s->frame.instance_count = 1;
        s->frame.sky.fog.value = fogs[i];
        stage_shoot(s);
        blue[i] = stage_pixel(s, (wbm_vec3){0, 0, -1})[2];
    }
    assert_true(blue[0] < blue[1] && blue[1] + 40 < blue[2] && blue[2] < blue[3]);
    assert_false(is_mostly(stage_pixel(s, (wbm_vec3){0, 0, -1}), 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_lamp_lights_the_road_below_it_after_dusk),
        stage_test(a_spot_lights_its_cone_in_its_colour),
        stage_test(a_pool_of_light_stays_as_the_camera_backs_past_where_lamps_light_anything),
        stage_test(each_of_2500_lamps_has_its_pool),
        stage_test(a_fence_casts_a_shadow_as_long_as_the_sun_says),
        stage_test(a_shadow_holds_still_as_the_camera_moves_10000_km_out),
        stage_test(a_corner_is_shaded_and_open_ground_is_even),
        stage_test(a_tunnel_is_dark_at_noon_but_for_its_lamps),
        stage_test(the_sky_follows_the_hour),
        stage_test(haze_grows_with_distance_and_with_fog),
    };
    return cmocka_run_group_tests(tests, stage_open, stage_close);
}
