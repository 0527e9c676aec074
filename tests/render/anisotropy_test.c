/* Anisotropic filtering, which is only for graphics cards. The tests' environment makes Mesa pass for one. */
#include "stage.h"

#include <string.h>

static void stripes_that_run_away_from_the_eye_stay_apart(void **state) {
    stage *s = *state;
    uint8_t texels[64][64][4];
    for (int i = 0; i < 64 * 64; i++)
        memcpy(texels[i / 64][i % 64], (uint8_t[]){i % 64 < 32 ? 255 : 0, i % 64 < 32 ? 0 : 255, 0, 255}, 4);
    const wbm_material stripes =
        stage_material(s, (wbm_material_desc){.texture = stage_texture(s, 64, 64, &texels[0][0][0])});
    /* A pixel is 0.1 m wide and 1.7 m long there, and a repeat is 1 m: filtered by its length, it would be all yellow.
     */
    s->frame.camera = (wbm_camera){{0, 6, 100}, {0, 0, 0}, 7};
    s->frame.quality = WBM_QUALITY_LIGHT;
    stage_shoot_copies(s, &(wbm_instance){stage_card(s, stripes, 8, 0), UNMOVED}, 1);
    for (int i = -3; i < 3; i++) assert_true(is_mostly(stage_pixel(s, (wbm_vec3){0.5 * i + 0.25, 0, 0}), i & 1));
}

int main(void) {
    const struct CMUnitTest tests[] = {stage_test(stripes_that_run_away_from_the_eye_stay_apart)};
    return cmocka_run_group_tests(tests, stage_open, stage_close);
}
