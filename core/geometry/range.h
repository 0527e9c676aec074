/* Intervals of numbers. */
#pragma once

#include "base/maths/maths.h"

typedef struct wbm_range {
    double from, to;
} wbm_range;

static inline double wbm_range_end(wbm_range range, int end) { return end ? range.to : range.from; }
static inline double wbm_range_length(wbm_range range) { return range.to - range.from; }
static inline double wbm_range_middle(wbm_range range) { return (range.from + range.to) / 2; }
static inline bool wbm_range_holds(wbm_range range, double x) { return x >= range.from && x < range.to; }
static inline bool wbm_ranges_overlap(wbm_range a, wbm_range b) { return a.from < b.to && b.from < a.to; }
static inline wbm_range wbm_range_moved(wbm_range range, double by) {
    return (wbm_range){range.from + by, range.to + by};
}
static inline wbm_range wbm_range_grown(wbm_range range, double by) {
    return (wbm_range){range.from - by, range.to + by};
}

static inline wbm_range wbm_range_union(wbm_range a, wbm_range b) {
    return (wbm_range){wbm_min(a.from, b.from), wbm_max(a.to, b.to)};
}

/* It runs backwards if they have nothing in common. */
static inline wbm_range wbm_range_intersection(wbm_range a, wbm_range b) {
    return (wbm_range){wbm_max(a.from, b.from), wbm_min(a.to, b.to)};
}

static inline wbm_range wbm_range_mean(wbm_range a, wbm_range b, double weight) {
    return (wbm_range){wbm_lerp(a.from, b.from, weight), wbm_lerp(a.to, b.to, weight)};
}
