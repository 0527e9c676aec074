/* The meshes of roads: ground, shapes, paint, and what is kept beside them. */
#include "support/roads.h"

static void a_straight_street_has_the_area_and_rim_of_its_profile(void **state) {
    yard *made = *state;
    const mesh_report report =
        yard_check(made, yard_course(made, .profile = made->street, .points = POINTS({AT(0, 0, 0)}, {AT(300, 0, 0)})));
    assert_true(mesh_is_sound(&report, 1, 1));
    assert_near(report.ground.area, 300 * 11.3, 0.1);
    assert_near(report.ground.rim_length, 2 * (300 + 11.3), 0.01);
}

static void solids_are_closed_across_patches_and_have_their_volume(void **state) {
    yard *made = *state;
    const wbm_course *road =
        yard_course(made, .profile = made->fenced, .points = POINTS({AT(0, 0, 0)}, {AT(200, 5, 60)}, {AT(400, 0, 0)}));
    const mesh_report report = yard_check(made, road);
    assert_true(mesh_is_sound(&report, 1, 1));
    assert_int_equal(report.solids, 2);
    assert_near(report.volume, 2 * 0.25 * road->path.length, 0.3);
}

static void every_profile_becomes_every_other(void **state) {
    yard *made = *state;
    wbm_profile *profiles[] = {
        made->plain,
        made->street,
        made->fenced,
        yard_profile(made, (wbm_profile_desc){.right = SECTIONS(made->lane)}),
        yard_profile(
            made, (wbm_profile_desc){.left = SECTIONS(wbm_section_mirror(made->pavement), made->ditch, made->fence)}),
        yard_profile(made,
                     (wbm_profile_desc){.left = SECTIONS(made->lane), SECTIONS(made->lane, made->lane), made->fence})};
    const size_t count = WBM_COUNT_OF(profiles);
    for (size_t i = 0; i < count * count; i++) {
        const wbm_course *road =
            yard_course(made, .profile = profiles[i / count],
                        .points = POINTS({AT(0, 0, 0)}, {AT(80, 4, 15), {profiles[i % count]}}, {AT(140, 5, 0)}));
        const mesh_report report = yard_check(made, road);
        assert_true(mesh_is_sound(&report, 1, 1));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        yard_test(a_straight_street_has_the_area_and_rim_of_its_profile),
        yard_test(solids_are_closed_across_patches_and_have_their_volume),
        yard_test(every_profile_becomes_every_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
