/* Sine, cosine, exponential, logarithm and arctangent from the basic operations alone, so that they give the same bits
 * on every system. Each reduces its argument to a short range, by Cody and Waite's method for the first three, and sums
 * a Taylor series there by Horner's rule. */
#include "base/maths/maths.h"

#include "base/maths/short_vectors.h"

/* Taylor series for |x| <= pi/4, turned on by whole quarters. */
static wbm_sincos turn_by_quarters(double x, double quarters) {
    const double xx = x * x;
    /* The sine's and the cosine's, side by side. */
    static const wbm_double2 steps[] = {{1. / 272, 1. / 240}, {1. / 210, 1. / 182}, {1. / 156, 1. / 132},
                                        {1. / 110, 1. / 90},  {1. / 72, 1. / 56},   {1. / 42, 1. / 30},
                                        {1. / 20, 1. / 12},   {1. / 6, 1. / 2}};
    wbm_double2 sums = {1, 1};
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++) sums = 1 - xx * steps[i] * sums;
    const double sine = sums[0] * x, cosine = sums[1];
    switch (fabs(quarters) < 0x1p62 ? (long long)quarters & 3 : 0) {
    case 0: return (wbm_sincos){sine, cosine};
    case 1: return (wbm_sincos){cosine, 0 - sine};
    case 2: return (wbm_sincos){0 - sine, 0 - cosine};
    default: return (wbm_sincos){0 - cosine, sine};
    }
}

wbm_sincos wbm_sincos_of(double radians) {
    /* Half of pi in two parts, the first short enough that its multiples are exact. */
    const double half_pi_high = 0x1.921fb544p0, half_pi_low = 0x1.0b4611a626331p-34;
    const double quarters = wbm_nearest_whole(radians * (2 / WBM_PI));
    return turn_by_quarters((radians - quarters * half_pi_high) - quarters * half_pi_low, quarters);
}

wbm_sincos wbm_sincos_of_degrees(double degrees) {
    if (fabs(degrees) > 360) degrees = fmod(degrees, 360);
    const double quarters = wbm_nearest_whole(degrees / 90);
    return turn_by_quarters(wbm_radians(degrees - quarters * 90), quarters);
}

/* For 0 <= x <= 1. Two halvings of the angle bring the series within 0.2 of its centre. */
static double arctangent(double x) {
    x /= 1 + sqrt(1 + x * x);
    x /= 1 + sqrt(1 + x * x);
    static const double terms[] = {1. / 21, 1. / 19, 1. / 17, 1. / 15, 1. / 13, 1. / 11,
                                   1. / 9,  1. / 7,  1. / 5,  1. / 3,  1};
    double sum = 0;
    for (int i = 0; i < 11; i++) sum = terms[i] - x * x * sum;
    return 4 * x * sum;
}

double wbm_atan2(double y, double x) {
    const double across = fabs(y), along = fabs(x);
    if (across == 0) return x < 0 ? WBM_PI : 0;
    const double acute = across <= along ? arctangent(across / along) : WBM_PI / 2 - arctangent(along / across);
    return copysign(x < 0 ? WBM_PI - acute : acute, y);
}

/* The logarithm of 2 in two parts, the first short enough that its multiples are exact. */
#define LN2_HIGH 0x1.62e42feep-1
#define LN2_LOW 0x1.a39ef35793c76p-33

double wbm_exp(double x) {
    const double doublings = wbm_nearest_whole(x * (1 / (LN2_HIGH + LN2_LOW)));
    const double rest = (x - doublings * LN2_HIGH) - doublings * LN2_LOW;
    double sum = 1;
#pragma GCC unroll 14
    for (int k = 14; k > 0; k--) sum = 1 + rest * (1.0 / k) * sum;
    return ldexp(sum, (int)doublings);
}

/* With m within a factor of the root of 2 of 1, ln m is twice the inverse hyperbolic tangent of (m - 1) / (m + 1). */
double wbm_ln(double x) {
    int doublings;
    frexp(x * sqrt(0.5), &doublings);
    const double m = ldexp(x, -doublings), t = (m - 1) / (m + 1);
    double sum = 0;
#pragma GCC unroll 11
    for (int k = 21; k > 0; k -= 2) sum = 1.0 / k + t * t * sum;
    return doublings * LN2_HIGH + (2 * t * sum + doublings * LN2_LOW);
}
