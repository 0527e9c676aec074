/* The portable maths against libm, and rotations against the conventions. */
#include "base/maths/vector.h"
#include "support/dice.h"
#include "support/testing.h"

#define assert_near_vec3(got, ...) assert_near(wbm_distance(got, (wbm_vec3){__VA_ARGS__}), 0, 1e-12)

static wbm_transform turned(wbm_vec3 rotation) {
    return wbm_transform_make((wbm_vec3){0}, rotation, (wbm_vec3){1, 1, 1});
}

/* Some systems' libm loses digits over a large angle, so the reference gets a small one. The two parts add up to 2 pi,
 * and the first times the turns is exact. */
static long double within_a_turn(double angle) {
    const long double turns = round(angle / (2 * WBM_PI));
    return (angle - turns * 6.28125L) - turns * 0.0019353071795864769252867665590057684L;
}

static void sine_and_cosine_agree_with_libm(void **state) {
    (void)state;
    dice random = {1};
    for (int i = 0; i < 20000; i++) {
        const double angle = roll_between(&random, -1, 1) * (i % 2 ? 7 : 1e6);
        assert_near(wbm_sincos_of(angle).sin, (double)sinl(within_a_turn(angle)), 1e-15);
        assert_near(wbm_sincos_of(angle).cos, (double)cosl(within_a_turn(angle)), 1e-15);
        const double degrees = roll_between(&random, -720, 720);
        assert_near(wbm_sincos_of_degrees(degrees).sin, sin(wbm_radians(degrees)), 4e-15);
    }
}

static void right_angles_are_exact(void **state) {
    (void)state;
    static const double sines[] = {0, 1, 0, -1};
    for (int quarters = -12; quarters <= 12; quarters++) {
        assert_near(wbm_sincos_of_degrees(90.0 * quarters).sin, sines[(quarters + 12) % 4], 0);
        assert_near(wbm_sincos_of_degrees(90.0 * quarters).cos, sines[(quarters + 13) % 4], 0);
    }
    assert_near(wbm_sincos_of_degrees(360e9 + 90).sin, 1, 0);
}

static void the_arctangent_agrees_with_libm_in_every_quadrant(void **state) {
    (void)state;
    dice random = {2};
    for (int i = 0; i < 20000; i++) {
        const wbm_vec3 v = roll_vec3(&random, 1);
        const double y = ldexp(v.y, (int)(v.z * 30));
        assert_near(wbm_atan2(y, v.x), atan2(y, v.x), 2e-15);
    }
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) assert_near(wbm_atan2(y, x), atan2(y, x), 1e-15);
    }
}

static void blends_are_exact_at_their_ends(void **state) {
    (void)state;
    assert_near(wbm_lerp(1e9, 0.1, 1), 0.1, 0);
    assert_near(wbm_lerp(0.1, 1e9, 0), 0.1, 0);
    assert_near(wbm_lerp(0.1, 0.1, 0.3), 0.1, 0);
    assert_near(wbm_ease(-1), 0, 0);
    assert_near(wbm_ease(0.5), 0.5, 0);
    assert_near(wbm_ease(2), 1, 0);
    assert_near(wbm_nearest_whole(2.5), 2, 0);
    assert_near(wbm_nearest_whole(-3.5), -4, 0);
}

static void a_rotation_rolls_then_pitches_then_yaws(void **state) {
    (void)state;
    assert_near_vec3(turned((wbm_vec3){0, 90, 0}).x, 0, 0, -1);
    assert_near_vec3(turned((wbm_vec3){0, 0, 90}).x, 0, 1, 0);
    assert_near_vec3(turned((wbm_vec3){90, 0, 0}).z, 0, -1, 0);
    const wbm_transform roll = turned((wbm_vec3){20, 0, 0}), pitch = turned((wbm_vec3){0, 0, 35});
    const wbm_transform yaw = turned((wbm_vec3){0, -110, 0}), all = turned((wbm_vec3){20, -110, 35});
    const wbm_transform tilt = wbm_transform_compose(&pitch, &roll), steps = wbm_transform_compose(&yaw, &tilt);
    assert_near(wbm_distance(steps.x, all.x) + wbm_distance(steps.y, all.y) + wbm_distance(steps.z, all.z), 0, 1e-12);
}

static void a_transform_scales_then_turns_then_moves(void **state) {
    (void)state;
    const wbm_transform pose = wbm_transform_make((wbm_vec3){10, 20, 30}, (wbm_vec3){0, 90, 0}, (wbm_vec3){2, 3, 4});
    assert_near_vec3(wbm_transform_point(&pose, (wbm_vec3){1, 1, 1}), 14, 23, 28);
    const wbm_bounds bounds = wbm_transform_bounds(&pose, (wbm_bounds){{0, 0, 0}, {1, 1, 1}});
    assert_near_vec3(bounds.low, 10, 20, 28);
    assert_near_vec3(bounds.high, 14, 23, 30);
}

static void a_rotation_is_found_again_from_its_axes(void **state) {
    (void)state;
    dice random = {3};
    for (int i = 0; i < 1000; i++) {
        wbm_vec3 rotation = roll_vec3(&random, 180);
        if (i < 10) rotation.z = i % 2 ? 90 : -90;
        const wbm_transform given = turned(rotation);
        const wbm_transform found = turned(wbm_rotation_towards(wbm_scale(given.x, 7), given.y));
        assert_near(wbm_distance(found.x, given.x) + wbm_distance(found.y, given.y), 0, 1e-12);
    }
    assert_near_vec3(wbm_rotation_towards(WBM_UP, WBM_UP), 0, 0, 90);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sine_and_cosine_agree_with_libm),
        cmocka_unit_test(right_angles_are_exact),
        cmocka_unit_test(the_arctangent_agrees_with_libm_in_every_quadrant),
        cmocka_unit_test(blends_are_exact_at_their_ends),
        cmocka_unit_test(a_rotation_rolls_then_pitches_then_yaws),
        cmocka_unit_test(a_transform_scales_then_turns_then_moves),
        cmocka_unit_test(a_rotation_is_found_again_from_its_axes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
