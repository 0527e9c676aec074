/* Paint that is added to a world. */
#include "stage.h"

static void add_square(stage *s, wbm_material material, double x, double size) {
    const wbm_paint_desc desc = {
        .material = material, .at.position = {x, 0}, .rotation = WBM_SOME(90), .along = size, .across = size};
    assert_ok(wbm_world_add_paint(s->world, &desc, NULL, &error));
}

static void later_paint_covers_earlier_paint_and_the_roads_own(void **state) {
    stage *s = *state;
    const uint8_t blue[] = {0, 0, 255, 255};
    const wbm_material textured = stage_material(s, (wbm_material_desc){.texture = stage_texture(s, 1, 1, blue)});
    const wbm_section_desc lined = {.markings = &(wbm_marking_desc){textured, 1, 2}, .marking_count = 1};
    stage_road(s, lined, stage_plain(s, GREY), (wbm_vec3){-50, 0, 0}, (wbm_vec3){50, 0, 0});
    add_square(s, stage_plain(s, RED), -3, 5);
    add_square(s, textured, 3, 5);
    add_square(s, stage_plain(s, GREEN), 3, 2);
    stage_look_down(s, (wbm_vec3){0}, 15);
    stage_shoot(s);
    assert_true(is_mostly(stage_pixel(s, (wbm_vec3){-3, 0, 1}), 0));
    assert_true(is_mostly(stage_pixel(s, (wbm_vec3){3, 0, 0.3}), 1));
    assert_true(is_mostly(stage_pixel(s, (wbm_vec3){5, 0, 2.2}), 2));
}

static void a_texture_is_upright_for_the_driver_and_its_clear_texels_show_the_road(void **state) {
    stage *s = *state;
    const uint8_t pixels[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 0, 0, 0};
    stage_road(s, (wbm_section_desc){0}, stage_plain(s, GREEN), (wbm_vec3){-50, 0, 0}, (wbm_vec3){50, 0, 0});
    add_square(s, stage_material(s, (wbm_material_desc){.texture = stage_texture(s, 2, 2, pixels), .tile = 3}), 0, 8);
    stage_look_down(s, (wbm_vec3){0}, 15);
    stage_shoot(s);
    assert_true(is_mostly(stage_pixel(s, (wbm_vec3){-2, 0, -2}), 0));
    assert_true(is_mostly(stage_pixel(s, (wbm_vec3){-2, 0, 2}), 2));
    assert_true(is_mostly(stage_pixel(s, (wbm_vec3){2, 0, 2}), 1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(later_paint_covers_earlier_paint_and_the_roads_own),
        stage_test(a_texture_is_upright_for_the_driver_and_its_clear_texels_show_the_road),
    };
    return cmocka_run_group_tests(tests, stage_open, stage_close);
}
