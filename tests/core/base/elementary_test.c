/* The elementary functions that scripts get. */
#include "support/testing.h"
#include "wayberm/math.h"

#include <float.h>
#include <math.h>

#define assert_same(got, wanted) assert_memory_equal(&(double){got}, &(double){wanted}, sizeof(double))

/* The compiler rounds each of these constants to the nearest double. */
static void known_values_are_the_nearest_doubles(void **state) {
    (void)state;
    assert_same(wbm_math_exp(1), 2.71828182845904523536);
    assert_same(wbm_math_log(10), 2.30258509299404568402);
    assert_same(wbm_math_log10(2), 0.30102999566398119521);
    assert_same(wbm_math_sin(1), 0.84147098480789650665);
    assert_same(wbm_math_cos(1), 0.54030230586813971740);
    assert_same(wbm_math_tan(-1), -1.55740772465490223051);
    assert_same(wbm_math_asin(0.5), 0.52359877559829887308);
    assert_same(wbm_math_acos(-0.5), 2.09439510239319549231);
    assert_same(wbm_math_atan2(-1, -1), -2.35619449019234492885);
    assert_same(wbm_math_pow(2, 0.5), 1.41421356237309504880);
    assert_same(wbm_math_sinh(1), 1.17520119364380145688);
    assert_same(wbm_math_cosh(1), 1.54308063481524377848);
    assert_same(wbm_math_tanh(0.5), 0.46211715726000975850);
    /* The second is the double that lies nearest to a multiple of a quarter turn. */
    assert_same(wbm_math_sin(1e22), -0.85220084976718880177);
    assert_same(wbm_math_cos(0x1.6ac5b262ca1ffp849), -4.6871659242546276111e-19);
}

static void exact_results_are_exact(void **state) {
    (void)state;
    double power = 1;
    for (int i = 0; i <= 22; i++) {
        assert_same(wbm_math_pow(10, i), power);
        assert_same(wbm_math_log10(power), i);
        power *= 10;
    }
    for (int i = -1074; i < 1024; i++) assert_same(wbm_math_log2(ldexp(1, i)), i);
    assert_same(wbm_math_pow(-3, 3), -27);
    assert_same(wbm_math_acos(1), 0);
}

static void edges_are_as_in_the_c_standard(void **state) {
    (void)state;
    assert_true(isnan(wbm_math_sin(HUGE_VAL)) && isnan(wbm_math_tan(NAN)) && isnan(wbm_math_asin(1.5)));
    assert_true(isnan(wbm_math_log(-1)) && isnan(wbm_math_pow(-8, 0.5)) && isnan(wbm_math_atan2(NAN, 1)));
    assert_true(isnan(wbm_math_exp(NAN)) && isnan(wbm_math_cosh(NAN)) && isnan(wbm_math_tanh(NAN)));
    assert_same(wbm_math_sin(-0.0), -0.0);
    assert_same(wbm_math_log(0), -HUGE_VAL);
    assert_same(wbm_math_exp(710), HUGE_VAL);
    assert_same(wbm_math_exp(-1e300), 0);
    assert_same(wbm_math_pow(-0.0, -3), -HUGE_VAL);
    assert_same(wbm_math_pow(NAN, 0), 1);
    assert_same(wbm_math_pow(0.5, -1e300), HUGE_VAL);
    assert_same(wbm_math_atan2(0, -0.0), 3.14159265358979323846);
    assert_same(wbm_math_atan2(HUGE_VAL, HUGE_VAL), 0.78539816339744830962);
    assert_same(wbm_math_tanh(-HUGE_VAL), -1);
    assert_true(fabs(wbm_math_sin(DBL_MAX)) <= 1);
}

/* `precise` has 11 bits more than a double, of which the last few may be wrong. */
static void assert_nearest(double got, long double precise) {
    const double step = nextafter(fabs(got), INFINITY) - fabs(got);
    assert_true(fabsl(got - precise) <= 0.51L * step);
}

static void each_result_is_the_nearest_double(void **state) {
    (void)state;
    if (LDBL_MANT_DIG < 64) skip();
    for (int i = 1; i < 4000; i++) {
        const double unit = i / 4000.0, x = 3 * unit - 1.5, y = 37.7 * unit;
        assert_nearest(wbm_math_sin(x), sinl(x));
        assert_nearest(wbm_math_cos(x), cosl(x));
        assert_nearest(wbm_math_tan(x), tanl(x));
        assert_nearest(wbm_math_asin(unit), asinl(unit));
        assert_nearest(wbm_math_acos(-unit), acosl(-unit));
        assert_nearest(wbm_math_atan2(unit, x), atan2l(unit, x));
        assert_nearest(wbm_math_exp(y), expl(y));
        assert_nearest(wbm_math_log(y), logl(y));
        assert_nearest(wbm_math_pow(y, unit), powl(y, unit));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_values_are_the_nearest_doubles),
        cmocka_unit_test(exact_results_are_exact),
        cmocka_unit_test(edges_are_as_in_the_c_standard),
        cmocka_unit_test(each_result_is_the_nearest_double),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
