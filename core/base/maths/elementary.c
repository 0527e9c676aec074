/* The elementary functions of wayberm/math.h, from the basic operations alone.
 *
 * Each reduces its argument to a short range and sums a Taylor series there, in double-double arithmetic, to about 70
 * bits. The last rounding is then the only one that shows. The C library's results are nearly always the nearest double
 * too, so a script that was written for those seldom sees another. Angles are reduced by the method of Payne and Hanek,
 * "Radian reduction for trigonometric functions" (1983). The engine itself uses the quicker functions of maths.c. */
#include "wayberm/math.h"

#include "base/maths/double_double.h"
#include "base/maths/maths.h"

static const wbm_dd one = {1, 0};
static const wbm_dd half_pi = {0x1.921fb54442d18p0, 0x1.1a62633145c07p-54};
static const wbm_dd ln2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56},
                    ln10 = {0x1.26bb1bbb55516p1, -0x1.f48ad494ea3e9p-53};

/* Below this, x squared is lost beside 1. */
#define TINY 0x1p-60
/* Beyond this, the exponential is infinite or zero. */
#define LARGEST_EXPONENT 746

/* The sum of x^k / (first + k step)!, for |x| < 0.7. Its late terms are small enough for plain doubles. */
static wbm_dd factorial_series(wbm_dd x, int first, int step) {
    enum { PRECISE = 9, TERMS = 22 };
    static const wbm_dd inverses[TERMS] = {{1, 0},
                                           {1, 0},
                                           {0x1p-1, 0},
                                           {0x1.5555555555555p-3, 0x1.5555555555555p-57},
                                           {0x1.5555555555555p-5, 0x1.5555555555555p-59},
                                           {0x1.1111111111111p-7, 0x1.1111111111111p-63},
                                           {0x1.6c16c16c16c17p-10, -0x1.f49f49f49f49fp-65},
                                           {0x1.a01a01a01a01ap-13, 0x1.a01a01a01a01ap-73},
                                           {0x1.a01a01a01a01ap-16, 0x1.a01a01a01a01ap-76},
                                           {0x1.71de3a556c734p-19, -0x1.c154f8ddc6cp-73},
                                           {0x1.27e4fb7789f5cp-22, 0x1.cbbc05b4fa99ap-76},
                                           {0x1.ae64567f544e4p-26, -0x1.c062e06d1f209p-80},
                                           {0x1.1eed8eff8d898p-29, -0x1.2aec959e14c06p-83},
                                           {0x1.6124613a86d09p-33, 0x1.f28e0cc748ebep-87},
                                           {0x1.93974a8c07c9dp-37, 0x1.05d6f8a2efd1fp-92},
                                           {0x1.ae7f3e733b81fp-41, 0x1.1d8656b0ee8cbp-97},
                                           {0x1.ae7f3e733b81fp-45, 0x1.1d8656b0ee8cbp-101},
                                           {0x1.952c77030ad4ap-49, 0x1.ac981465ddc6cp-103},
                                           {0x1.6827863b97d97p-53, 0x1.eec01221a8b0bp-107},
                                           {0x1.2f49b46814157p-57, 0x1.2650f61dbdcb4p-112},
                                           {0x1.e542ba4020225p-62, 0x1.ea72b4afe3c2fp-120},
                                           {0x1.71b8ef6dcf572p-66, -0x1.d043ae40c4647p-120}};
    int n = first + (TERMS - 1 - first) / step * step;
    wbm_dd sum = {0};
    for (; n >= PRECISE; n -= step) sum.high = inverses[n].high + x.high * sum.high;
    for (; n >= first; n -= step) sum = wbm_dd_add(inverses[n], wbm_dd_mul(x, sum));
    return sum;
}

/* The sum of x^k / (2k + 1), for |x| < 0.03. */
static wbm_dd odd_series(wbm_dd x) {
    enum { PRECISE = 5, TERMS = 16 };
    static const wbm_dd inverses[PRECISE] = {{1, 0},
                                             {0x1.5555555555555p-2, 0x1.5555555555555p-56},
                                             {0x1.999999999999ap-3, -0x1.999999999999ap-57},
                                             {0x1.2492492492492p-3, 0x1.2492492492492p-57},
                                             {0x1.c71c71c71c71cp-4, 0x1.c71c71c71c71cp-58}};
    wbm_dd sum = {0};
#pragma GCC unroll 11
    for (int k = TERMS - 1; k >= PRECISE; k--) sum.high = 1.0 / (2 * k + 1) + x.high * sum.high;
    for (int k = PRECISE - 1; k >= 0; k--) sum = wbm_dd_add(inverses[k], wbm_dd_mul(x, sum));
    return sum;
}

/* 32 bits of 2 / pi, of which the first is worth 2^-place, for -63 <= place <= 1152. */
static uint32_t bits_of_two_over_pi(int place) {
    static const uint32_t words[] = {0,          0,          0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599,
                                     0x3c439041, 0xfe5163ab, 0xdebbc561, 0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c,
                                     0xfe1deb1c, 0xb129a73e, 0xe88235f5, 0x2ebb4484, 0xe99c7026, 0xb45f7e41, 0x3991d639,
                                     0x835339f4, 0x9c845f8b, 0xbdf9283b, 0x1ff897ff, 0xde05980f, 0xef2f118b, 0x5a0a6d1f,
                                     0x6d367ecf, 0x27cb09b7, 0x4f463f66, 0x9e5fea2d, 0x7527bac7, 0xebe5f17b, 0x3d0739f7,
                                     0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046, 0xfc7b6bab};
    const int word = (place + 63) / 32, shift = (place + 63) % 32;
    return (uint32_t)(((uint64_t)words[word] << 32 | words[word + 1]) >> (32 - shift));
}

typedef struct reduced_angle {
    unsigned quarters;
    wbm_dd rest; /* Within an eighth of a turn. */
} reduced_angle;

/* For a finite x >= 0. Only those bits of 2 / pi are multiplied that do not make whole turns of x. */
static reduced_angle reduce(double x) {
    enum { WORDS = 6 };
    if (x <= WBM_PI / 4) return (reduced_angle){0, wbm_dd_of(x)};
    int exponent;
    const uint64_t whole = (uint64_t)(frexp(x, &exponent) * 0x1p53);
    /* Quarter turns, in fixed point with two bits before the point, from the least word up. */
    uint32_t turns[WORDS];
    uint64_t carry = 0;
    for (int i = WORDS - 1; i >= 0; i--) {
        const uint64_t word = bits_of_two_over_pi(exponent - 54 + 32 * i);
        const uint64_t low = (whole & UINT32_MAX) * word + (carry & UINT32_MAX);
        turns[i] = (uint32_t)low;
        carry = (whole >> 32) * word + (carry >> 32) + (low >> 32);
    }
    const uint64_t quarters = ((uint64_t)turns[0] + (1u << 29)) >> 30;
    wbm_dd fraction = wbm_dd_of(turns[0] * 0x1p-30 - (double)quarters);
    double worth = 0x1p-30;
    for (int i = 1; i < WORDS - 1; i++) {
        worth *= 0x1p-32;
        fraction = wbm_dd_add(fraction, wbm_dd_of(turns[i] * worth));
    }
    return (reduced_angle){(unsigned)quarters, wbm_dd_mul(fraction, half_pi)};
}

/* The sine of an angle and so many more quarter turns. */
static wbm_dd sine_of(reduced_angle angle, unsigned more) {
    const unsigned quarters = angle.quarters + more;
    const wbm_dd square = wbm_dd_negate(wbm_dd_mul(angle.rest, angle.rest));
    const wbm_dd value =
        quarters & 1 ? factorial_series(square, 0, 2) : wbm_dd_mul(angle.rest, factorial_series(square, 1, 2));
    return quarters & 2 ? wbm_dd_negate(value) : value;
}

double wbm_math_sin(double x) {
    if (!isfinite(x)) return x * 0;
    return fabs(x) < TINY ? x : sine_of(reduce(fabs(x)), x < 0 ? 2 : 0).high;
}

double wbm_math_cos(double x) { return isfinite(x) ? sine_of(reduce(fabs(x)), 1).high : x * 0; }

double wbm_math_tan(double x) {
    if (!isfinite(x)) return x * 0;
    const reduced_angle angle = reduce(fabs(x));
    return fabs(x) < TINY ? x : wbm_dd_div(sine_of(angle, x < 0 ? 2 : 0), sine_of(angle, 1)).high;
}

/* For 0 <= y <= x, about 1. The angle is taken from the nearest slope of whole quarters, whose own is known. */
static wbm_dd acute_angle(wbm_dd y, wbm_dd x) {
    static const wbm_dd angles[] = {{0, 0},
                                    {0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},
                                    {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
                                    {0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},
                                    {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55}};
    const int quarters = (int)(4 * y.high / x.high + 0.5);
    const wbm_dd slope = wbm_dd_of(quarters / 4.0);
    const wbm_dd rest = wbm_dd_div(wbm_dd_sub(y, wbm_dd_mul(slope, x)), wbm_dd_add(x, wbm_dd_mul(slope, y)));
    return wbm_dd_add(angles[quarters], wbm_dd_mul(rest, odd_series(wbm_dd_negate(wbm_dd_mul(rest, rest)))));
}

/* For y >= 0, where the longer of the two is about 1. */
static double upper_angle(wbm_dd y, wbm_dd x) {
    const wbm_dd along = signbit(x.high) ? wbm_dd_negate(x) : x;
    const wbm_dd angle = y.high <= along.high ? acute_angle(y, along) : wbm_dd_sub(half_pi, acute_angle(along, y));
    return (signbit(x.high) ? wbm_dd_sub(wbm_dd_add(half_pi, half_pi), angle) : angle).high;
}

double wbm_math_atan2(double y, double x) {
    if (isnan(x) || isnan(y)) return x + y;
    if (isinf(x) || isinf(y)) {
        x = copysign(isinf(x) ? 1 : 0, x);
        y = copysign(isinf(y) ? 1 : 0, y);
    }
    if (y == 0) return copysign(signbit(x) ? WBM_PI : 0, y);
    if (fabs(y) < TINY * x) return y / x;
    int exponent;
    frexp(wbm_max(fabs(x), fabs(y)), &exponent);
    return copysign(upper_angle(wbm_dd_of(ldexp(fabs(y), -exponent)), wbm_dd_of(ldexp(x, -exponent))), y);
}

static wbm_dd other_side(double side) { return wbm_dd_sqrt(wbm_dd_mul(wbm_dd_sum(1, -side), wbm_dd_sum(1, side))); }

double wbm_math_asin(double x) {
    if (!(fabs(x) <= 1)) return NAN;
    return fabs(x) < TINY ? x : copysign(upper_angle(wbm_dd_of(fabs(x)), other_side(x)), x);
}

double wbm_math_acos(double x) { return fabs(x) <= 1 ? upper_angle(other_side(x), wbm_dd_of(x)) : (double)NAN; }

/* The exponential of x is the result times 2^doublings. */
static wbm_dd exponential(wbm_dd x, int *doublings) {
    const double whole = wbm_nearest_whole(x.high / ln2.high);
    *doublings = (int)whole;
    return factorial_series(wbm_dd_sub(x, wbm_dd_mul(ln2, wbm_dd_of(whole))), 0, 1);
}

static double rounded_exponential(wbm_dd x) {
    if (fabs(x.high) > LARGEST_EXPONENT) return x.high > 0 ? HUGE_VAL : 0;
    int doublings;
    const double value = exponential(x, &doublings).high;
    return ldexp(value, doublings);
}

double wbm_math_exp(double x) { return isnan(x) ? x : rounded_exponential(wbm_dd_of(x)); }

/* For a finite x > 0. With m within a factor of the root of 2 of 1, ln m is twice artanh((m - 1) / (m + 1)). */
static wbm_dd logarithm(double x) {
    int doublings;
    double m = frexp(x, &doublings);
    if (m * m < 0.5) {
        m *= 2;
        doublings--;
    }
    const wbm_dd t = wbm_dd_div(wbm_dd_of(m - 1), wbm_dd_sum(m, 1));
    const wbm_dd half = wbm_dd_mul(t, odd_series(wbm_dd_mul(t, t)));
    return wbm_dd_add(wbm_dd_mul(ln2, wbm_dd_of(doublings)), wbm_dd_add(half, half));
}

static double logarithm_in(double x, wbm_dd unit) {
    if (x > 0 && isfinite(x)) return wbm_dd_div(logarithm(x), unit).high;
    return x == 0 ? -HUGE_VAL : x < 0 ? (double)NAN : x;
}

double wbm_math_log(double x) { return logarithm_in(x, one); }
double wbm_math_log2(double x) { return logarithm_in(x, ln2); }
double wbm_math_log10(double x) { return logarithm_in(x, ln10); }

double wbm_math_pow(double x, double y) {
    if (y == 0 || x == 1) return 1;
    if (isnan(x) || isnan(y)) return x + y;
    if (x < 0 && isfinite(x) && y != floor(y)) return NAN;
    const double size = fabs(x), sign = signbit(x) && isfinite(y) && fabs(fmod(y, 2)) == 1 ? -1 : 1;
    if (size == 1) return sign;
    /* No logarithm but 0 is under 2^-54, so such a power is out of range. */
    if (size == 0 || isinf(size) || fabs(y) > 0x1p64) return sign * ((size > 1) == (y > 0) ? HUGE_VAL : 0);
    return sign * rounded_exponential(wbm_dd_mul(logarithm(size), wbm_dd_of(y)));
}

/* The hyperbolic sine (`odd` is 1) or cosine (0) of 0 <= x <= LARGEST_EXPONENT is the result times 2^doublings. */
static wbm_dd hyperbolic(double x, int odd, int *doublings) {
    const wbm_dd whole = wbm_dd_of(x);
    *doublings = 0;
    if (x < 0.75) return wbm_dd_mul(odd ? whole : one, factorial_series(wbm_dd_mul(whole, whole), odd, 2));
    const wbm_dd rising = exponential(whole, doublings);
    const wbm_dd falling = wbm_dd_div(wbm_dd_of(ldexp(odd ? -1 : 1, -2 * *doublings)), rising);
    --*doublings;
    return wbm_dd_add(rising, falling);
}

static double rounded_hyperbolic(double x, int odd) {
    if (!(fabs(x) <= LARGEST_EXPONENT)) return fabs(x) * HUGE_VAL;
    int doublings;
    const double value = hyperbolic(fabs(x), odd, &doublings).high;
    return ldexp(value, doublings);
}

double wbm_math_sinh(double x) { return fabs(x) < TINY ? x : copysign(rounded_hyperbolic(x, 1), x); }
double wbm_math_cosh(double x) { return rounded_hyperbolic(x, 0); }

double wbm_math_tanh(double x) {
    if (isnan(x) || fabs(x) < TINY) return x;
    int doublings;
    const double size = wbm_min(fabs(x), LARGEST_EXPONENT);
    const wbm_dd sine = hyperbolic(size, 1, &doublings), cosine = hyperbolic(size, 0, &doublings);
    return copysign(wbm_dd_div(sine, cosine).high, x);
}
