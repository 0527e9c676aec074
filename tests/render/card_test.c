/* What only a graphics card's way of drawing can get wrong. The tests' environment makes Mesa pass for one. */
#include "stage.h"

#include <string.h>

static void a_card_draws_the_light_preset_at_full_size(void **state) {
    enum { WIDTH = 1200, HEIGHT = 400 };
    stage *s = *state;
    assert_null(strstr(wbm_renderer_device(s->renderer), "llvmpipe"));
    static uint8_t pixels[HEIGHT][WIDTH][4];
    const wbm_frame frame = {WIDTH, HEIGHT, .quality = WBM_QUALITY_LIGHT};
    assert_ok(wbm_renderer_capture(s->renderer, &frame, &pixels[0][0][0], &error));
    assert_near(wbm_renderer_stats(s->renderer).pixel_share, 1, 0);
}

static void a_dark_window_has_no_specks_of_its_neighbours_light(void **state) {
    stage *s = *state;
    const wbm_material_desc window = {.color = WBM_SOME({0, 0, 0}), .emissive = RED, .pattern = WBM_PATTERN_WINDOW};
    /* One pane of a large building, which numbers its panes along u. */
    const wbm_vec3 corners[] = {{-4, 0, 4}, {4, 0, 4}, {4, 0, -4}, {-4, 0, -4}};
    const wbm_model pane =
        stage_model(s, (wbm_part_desc){WBM_PART_TRIANGLES, stage_material(s, window), .vertices = corners,
                                       .uvs = (float[]){500, 1, 501, 1, 501, 0, 500, 0}, .vertex_count = 4,
                                       .triangles = (uint32_t[]){0, 1, 2, 0, 2, 3}, .triangle_count = 2});
    s->frame.sky.time.value = 22;
    s->frame.quality = WBM_QUALITY_HIGH;
    /* From so far off that a pixel is wider than the frame, and one at the edge would reach the next pane's glass. */
    s->frame.camera = (wbm_camera){{0, 60, 50}};
    wbm_instance copies[12] = {0};
    int dark = 0;
    for (size_t i = 0; i < 12; i++) {
        /* Which panes are lit depends on the instance's place in the list. */
        copies[i] = (wbm_instance){pane, wbm_transform_make((wbm_vec3){0}, (wbm_vec3){0, 11, 0}, (wbm_vec3){1, 1, 1})};
        stage_shoot_copies(s, copies, i + 1);
        copies[i].model.id = 0;
        int reddish = 0;
        for (int p = 0; p < STAGE_WIDTH * STAGE_HEIGHT; p++) {
            const uint8_t *pixel = s->pixels[p / STAGE_WIDTH][p % STAGE_WIDTH];
            reddish += pixel[0] > pixel[2] + 5;
        }
        const uint8_t *middle = stage_pixel(s, (wbm_vec3){1, 0, 1});
        if (middle[0] > middle[2] + 5) continue;
        assert_int_equal(reddish, 0);
        dark++;
    }
    assert_true(dark >= 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_card_draws_the_light_preset_at_full_size),
        stage_test(a_dark_window_has_no_specks_of_its_neighbours_light),
    };
    return cmocka_run_group_tests(tests, stage_open, stage_close);
}
