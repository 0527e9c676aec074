/* Cubic Hermite splines: each knot has a value and a slope, which fix the cubic up to the next. A monotone slope is
 * the weighted harmonic mean of the two chords' slopes, as in PCHIP. It is at most three times either, so neither
 * cubic overshoots. */
#include "geometry/spline.h"

#include "base/hash.h"
#include "base/maths/maths.h"

int wbm_compare_doubles(const void *a, const void *b) { return WBM_COMPARE(*(const double *)a, *(const double *)b); }

static size_t knot_before(const wbm_spline *spline, double at) {
    return wbm_last_at_or_below(spline->items, spline->count, sizeof(wbm_knot), at);
}

wbm_cubic wbm_spline_at(const wbm_spline *spline, double at) {
    if (!spline->count) return (wbm_cubic){0};
    const wbm_knot *knot = &spline->items[knot_before(spline, at)];
    const bool is_last = knot == &spline->items[spline->count - 1];
    if (at < knot->at || is_last) return (wbm_cubic){.value = knot->value, .slope = at == knot->at ? knot->slope : 0};
    return wbm_cubic_from(wbm_cubic_between(knot), at - knot->at);
}

wbm_spline_extremes wbm_spline_extremes_between(const wbm_spline *spline, double from, double to) {
    wbm_spline_extremes most = {.value = fabs(wbm_spline_at(spline, from).value)};
    for (size_t i = knot_before(spline, from); i + 1 < spline->count && spline->items[i].at < to; i++) {
        const wbm_knot *knot = &spline->items[i];
        const double start = wbm_max(from - knot->at, 0), end = wbm_min(to, knot[1].at) - knot->at;
        const wbm_cubic whole = wbm_cubic_between(knot);
        for (int k = 0; k <= 2; k++) {
            const wbm_cubic here = wbm_cubic_from(whole, wbm_lerp(start, end, k / 2.0));
            most = (wbm_spline_extremes){wbm_max(most.value, fabs(here.value)), wbm_max(most.slope, fabs(here.slope)),
                                         wbm_max(most.bend, fabs(2 * here.square))};
        }
    }
    return most;
}

uint64_t wbm_spline_hash(uint64_t hash, const wbm_spline *spline, double from, double to) {
    for (size_t i = knot_before(spline, from); i + 1 < spline->count && spline->items[i].at < to; i++) {
        const wbm_knot *knot = &spline->items[i];
        const bool is_zero = knot[0].value == 0 && knot[0].slope == 0 && knot[1].value == 0 && knot[1].slope == 0;
        if (!is_zero && knot[1].at >= from) hash = wbm_hash_bytes(hash, knot, 2 * sizeof *knot);
    }
    return hash;
}

double wbm_monotone_slope(double before, double before_length, double after, double after_length) {
    if (before * after <= 0) return 0;
    if (before == after) return before;
    const double first = 2 * after_length + before_length, second = after_length + 2 * before_length;
    return (first + second) / (first / before + second / after);
}
