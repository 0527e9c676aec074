/* A number that changes smoothly along a road: cubic between knots, and constant beyond them. With no knots it is 0. */
#pragma once

#include "base/arena.h"

typedef struct wbm_knot {
    double at, value, slope;
} wbm_knot;

/* By rising `at`. */
typedef WBM_ARRAY(wbm_knot) wbm_spline;

/* The piece between two knots: value + slope * x + square * x^2 + cube * x^3, with x counted from some place. */
typedef struct wbm_cubic {
    double value, slope, square, cube;
} wbm_cubic;

static inline wbm_cubic wbm_cubic_from(wbm_cubic c, double x) {
    return (wbm_cubic){c.value + x * (c.slope + x * (c.square + x * c.cube)),
                       c.slope + x * (2 * c.square + 3 * x * c.cube), c.square + 3 * x * c.cube, c.cube};
}

/* Counted from the first of two neighbouring knots. */
static inline wbm_cubic wbm_cubic_between(const wbm_knot *first) {
    const wbm_knot a = first[0], b = first[1];
    const double length = b.at - a.at;
    if (length <= 0) return (wbm_cubic){a.value, a.slope, 0, 0};
    const double chord = (b.value - a.value) / length;
    return (wbm_cubic){a.value, a.slope, (2 * (chord - a.slope) + (chord - b.slope)) / length,
                       ((a.slope - chord) + (b.slope - chord)) / (length * length)};
}

/* Counted from `at`, so that its value and slope are the spline's there. Exact on a knot. */
wbm_cubic wbm_spline_at(const wbm_spline *spline, double at);

/* The greatest magnitudes between two places. */
typedef struct wbm_spline_extremes {
    double value, slope, bend;
} wbm_spline_extremes;

wbm_spline_extremes wbm_spline_extremes_between(const wbm_spline *spline, double from, double to);

/* Folds in the knots that shape the spline between two places. */
uint64_t wbm_spline_hash(uint64_t hash, const wbm_spline *spline, double from, double to);

/* A slope for a knot between two chords that never makes the spline overshoot. */
double wbm_monotone_slope(double before, double before_length, double after, double after_length);

/* Of `count` items `stride` bytes apart, whose first member is a rising double: the last at or below `at`, else 0. */
static inline size_t wbm_last_at_or_below(const void *items, size_t count, size_t stride, double at) {
    size_t low = 0;
    for (; count > 1; count -= count / 2) {
        if (*(const double *)((const char *)items + (low + count / 2) * stride) <= at) low += count / 2;
    }
    return low;
}

WBM_INTERNAL_API int wbm_compare_doubles(const void *a, const void *b);
