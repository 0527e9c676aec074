/* Scalar maths with the same bits on every system. Of libm, use only what IEEE 754 pins down: sqrt, floor, ceil,
 * round, fabs, fmod, copysign, ldexp and frexp. Angles here are in radians. */
#pragma once

#include "base/internal_api.h"

#include <math.h>
#include <stdbool.h>

#define WBM_PI 3.14159265358979323846

static inline double wbm_radians(double degrees) { return degrees * (WBM_PI / 180); }
static inline double wbm_degrees(double radians) { return radians * (180 / WBM_PI); }
static inline double wbm_min(double a, double b) { return a < b ? a : b; }
static inline double wbm_max(double a, double b) { return a > b ? a : b; }
static inline double wbm_clamp(double x, double low, double high) { return wbm_min(wbm_max(x, low), high); }

/* Exactly `a` at 0, exactly `b` at 1, and exactly both where they are equal. */
static inline double wbm_lerp(double a, double b, double t) { return t == 1 ? b : a + (b - a) * t; }

/* From 0 to 1 as `t` goes from 0 to 1, level at both ends. */
static inline double wbm_ease(double t) {
    t = wbm_clamp(t, 0, 1);
    return t * t * (3 - 2 * t);
}

/* The nearest whole number, ties to even, for |x| < 2^51. Needs no call into libm on the baseline instruction set. */
static inline double wbm_nearest_whole(double x) { return (x + 0x1.8p52) - 0x1.8p52; }

typedef struct wbm_sincos {
    double sin, cos;
} wbm_sincos;

/* Within 1e-15 for angles up to 1e6. */
WBM_INTERNAL_API wbm_sincos wbm_sincos_of(double radians);
/* Exact at multiples of 90. */
WBM_INTERNAL_API wbm_sincos wbm_sincos_of_degrees(double degrees);
WBM_INTERNAL_API double wbm_atan2(double y, double x);
/* For |x| <= 700. */
double wbm_exp(double x);
/* The natural logarithm, for a finite x > 0. */
double wbm_ln(double x);

static inline double wbm_tan(double radians) {
    const wbm_sincos turn = wbm_sincos_of(radians);
    return turn.sin / turn.cos;
}
