#include "base/maths/maths.h"
#include "support/testing.h"

static void the_exponential_and_the_logarithm_agree_with_libm(void **state) {
    (void)state;
    for (int i = -5000; i <= 5000; i++) {
        const double x = i * 0.0137;
        assert_near(wbm_exp(x) / exp(x), 1, 1e-15);
        assert_near(wbm_ln(exp(x)), log(exp(x)), 1e-15 * fmax(1, fabs(x)));
    }
    assert_true(wbm_exp(0) == 1 && wbm_ln(1) == 0);
}

/* The eastings and northings are those of PROJ 9.1. */
static void each_projection_agrees_with_proj_both_ways(void **state) {
    (void)state;
    const struct {
        wbm_map_projection projection;
        wbm_coordinates place;
        double easting, northing, tolerance;
    } cases[] = {
        {{.origin = {47, 8}}, {46.5, 8.5}, 38381.271824, -55461.501812, 2e-6},
        {{.origin = {47, 8}}, {10, 40}, 3694107.300968, -3906702.576619, 1e-4},
        {{.origin = {0, 0}}, {1, 58}, 7983559.356439, 210440.514677, 0.02},
        {{.origin = {-16.8, 179.9}}, {-16.7, -179.9}, 21330.795479, 11055.957924, 2e-6},
        {{.origin = {89.5, 0}}, {89.8, 170}, 3879.083640, 77846.396646, 2e-6},
        {wbm_projection_utm(32, false), {43.735, 7.42}, 372761.711754, 4843653.558798, 2e-6},
        {wbm_projection_utm(56, true), {-33.87, 151.21}, 334435.706142, 6250816.397805, 2e-6},
        {{WBM_PROJECTION_TRANSVERSE_MERCATOR, {49, -2}, 0.9996012717, 4e5, -1e5},
         {52.6, 1.7},
         650551.797002,
         306750.745137,
         2e-6},
        {{WBM_PROJECTION_WEB_MERCATOR}, {43.735, 7.42}, 825990.621686, 5424523.988518, 2e-6},
        {{WBM_PROJECTION_DEGREES}, {43.735, 7.42}, 7.42, 43.735, 0},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const wbm_xz position = wbm_project(&cases[i].projection, cases[i].place);
        assert_near(position.x, cases[i].easting, cases[i].tolerance);
        assert_near(position.z, -cases[i].northing, cases[i].tolerance);
        const wbm_coordinates back = wbm_unproject(&cases[i].projection, position);
        assert_near(back.latitude, cases[i].place.latitude, cases[i].tolerance / 1e5);
        assert_near(back.longitude, cases[i].place.longitude, cases[i].tolerance / 1e4);
    }
}

static void the_origin_is_exactly_zero(void **state) {
    (void)state;
    for (int latitude = -90; latitude <= 90; latitude += 9) {
        const wbm_map_projection projection = {.origin = {latitude, 2 * latitude}};
        const wbm_xz position = wbm_project(&projection, projection.origin);
        assert_true(position.x == 0 && position.z == 0);
    }
}

static void both_names_of_the_antimeridian_are_one_place(void **state) {
    (void)state;
    for (int side = -1; side <= 1; side += 2) {
        const wbm_map_projection projection = {.origin = {-16.8, side * 179.93}};
        const wbm_xz east = wbm_project(&projection, (wbm_coordinates){-16.7, 180});
        const wbm_xz west = wbm_project(&projection, (wbm_coordinates){-16.7, -180});
        assert_true(east.x == west.x && east.z == west.z);
    }
}

static void no_place_gives_a_number_that_is_not_finite(void **state) {
    (void)state;
    for (int kind = 0; kind <= WBM_PROJECTION_DEGREES; kind++) {
        for (int i = 0; i < 5 * 9; i++) {
            const int row = i / 9, column = i % 9;
            const wbm_map_projection projection = {(wbm_map_projection_kind)kind, {i % 2 ? 90 : 0, 0}};
            const wbm_xz position = wbm_project(&projection, (wbm_coordinates){row * 45 - 90, column * 45 - 180});
            const wbm_coordinates place = wbm_unproject(&projection, (wbm_xz){(row - 2) * 5e8, (column - 4) * 2e8});
            assert_true(isfinite(position.x) && isfinite(position.z));
            assert_true(fabs(place.latitude) <= 90 && fabs(place.longitude) <= 180);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_exponential_and_the_logarithm_agree_with_libm),
        cmocka_unit_test(each_projection_agrees_with_proj_both_ways),
        cmocka_unit_test(the_origin_is_exactly_zero),
        cmocka_unit_test(both_names_of_the_antimeridian_are_one_place),
        cmocka_unit_test(no_place_gives_a_number_that_is_not_finite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
