/* Numbers of about 106 bits, each the unevaluated sum of two doubles. The method is Dekker's, "A floating-point
 * technique for extending the available precision" (1971). Magnitudes must stay between about 2^-900 and 2^900. */
#pragma once

#include <math.h>

/* `high` is the sum, rounded. */
typedef struct wbm_dd {
    double high, low;
} wbm_dd;

static inline wbm_dd wbm_dd_of(double a) { return (wbm_dd){a, 0}; }
static inline wbm_dd wbm_dd_negate(wbm_dd a) { return (wbm_dd){-a.high, -a.low}; }

/* Exact. */
static inline wbm_dd wbm_dd_sum(double a, double b) {
    const double sum = a + b, b_part = sum - a;
    return (wbm_dd){sum, (a - (sum - b_part)) + (b - b_part)};
}

/* Exact, for |large| >= |little|. */
static inline wbm_dd wbm_dd_ordered_sum(double large, double little) {
    const double sum = large + little;
    return (wbm_dd){sum, little - (sum - large)};
}

/* Into halves of 26 bits, whose products are exact. */
static inline wbm_dd wbm_dd_split(double a) {
    const double spread = a * (0x1p27 + 1), high = spread - (spread - a);
    return (wbm_dd){high, a - high};
}

static inline wbm_dd wbm_dd_add(wbm_dd a, wbm_dd b) {
    const wbm_dd sum = wbm_dd_sum(a.high, b.high);
    return wbm_dd_ordered_sum(sum.high, sum.low + (a.low + b.low));
}

static inline wbm_dd wbm_dd_sub(wbm_dd a, wbm_dd b) { return wbm_dd_add(a, wbm_dd_negate(b)); }

static inline wbm_dd wbm_dd_mul(wbm_dd a, wbm_dd b) {
    const wbm_dd x = wbm_dd_split(a.high), y = wbm_dd_split(b.high);
    const double product = a.high * b.high;
    const double lost = ((x.high * y.high - product) + x.high * y.low + x.low * y.high) + x.low * y.low;
    return wbm_dd_ordered_sum(product, lost + (a.high * b.low + a.low * b.high));
}

static inline wbm_dd wbm_dd_div(wbm_dd a, wbm_dd b) {
    const double guess = a.high / b.high;
    return wbm_dd_ordered_sum(guess, wbm_dd_sub(a, wbm_dd_mul(b, wbm_dd_of(guess))).high / b.high);
}

static inline wbm_dd wbm_dd_sqrt(wbm_dd a) {
    const wbm_dd guess = wbm_dd_of(sqrt(a.high));
    if (guess.high == 0) return guess;
    return wbm_dd_ordered_sum(guess.high, wbm_dd_sub(a, wbm_dd_mul(guess, guess)).high / (2 * guess.high));
}
