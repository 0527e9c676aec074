/* Fits cubics by adaptive interpolation.
 *
 * A range gets the cubic through four evenly spread samples, by Newton's divided differences, and is halved while
 * other samples lie off that. So neighbouring records share their ends, and a function that is a cubic already, as the
 * width in a taper is, comes out as itself. */
#include "io/opendrive/write/fit.h"

/* Metres: between the samples that check a cubic, and of a range that is not halved again. */
#define CHECK_STEP 2.0
#define SHORTEST_RANGE 0.1
/* Terms are rounded to so many decimals of their effect, which is far above the noise of the samples. */
#define DECIMALS 10
#define MOST_DECIMALS 22 /* Higher powers of ten are not exact in a double. */
/* Two cubics that differ by less are one. */
#define SAME_VALUE 1e-8

double wbm_odr_rounded(double value, int decimals) {
    double scale = 1;
    for (int i = 0; i < decimals && i < MOST_DECIMALS; i++) scale *= 10;
    return fabs(value * scale) < 0x1p51 ? wbm_nearest_whole(value * scale) / scale : value;
}

void wbm_odr_add_record(wbm_arena *arena, wbm_odr_records *records, wbm_odr_record record, double length) {
    bool is_new = !records->count;
    for (int i = 0; i < 4 && !is_new; i++) {
        const double along = length * i / 3;
        is_new = fabs(wbm_odr_records_at(records, record.s + along).value - wbm_cubic_from(record.cubic, along).value) >
                 SAME_VALUE;
    }
    if (is_new) WBM_APPEND(arena, records, record);
}

/* `x` counts from the first of the four. */
static wbm_cubic cubic_through(const double x[4], double y[4]) {
    for (int order = 1; order < 4; order++) {
        for (int i = 3; i >= order; i--) y[i] = (y[i] - y[i - 1]) / (x[i] - x[i - order]);
    }
    return (wbm_cubic){y[0], y[1] - x[1] * y[2] + x[1] * x[2] * y[3], y[2] - (x[1] + x[2]) * y[3], y[3]};
}

static bool dips_below_zero(wbm_cubic cubic, double length) {
    const double discriminant = cubic.square * cubic.square - 3 * cubic.cube * cubic.slope;
    if (discriminant < 0 || cubic.square + sqrt(discriminant) == 0) return false;
    const double lowest = -cubic.slope / (cubic.square + sqrt(discriminant));
    return lowest > 0 && lowest < length && wbm_cubic_from(cubic, lowest).value < -SAME_VALUE / 1000;
}

/* A Bezier curve stays within its control points, so none of those may be negative. */
static wbm_cubic never_negative(wbm_cubic cubic, double length) {
    if (!dips_below_zero(cubic, length)) return cubic;
    const wbm_cubic end = wbm_cubic_from(cubic, length);
    return wbm_cubic_between((wbm_knot[]){{0, cubic.value, wbm_max(cubic.slope, -3 * cubic.value / length)},
                                          {length, end.value, wbm_min(end.slope, 3 * end.value / length)}});
}

static wbm_cubic rounded_cubic(wbm_cubic cubic, double length) {
    int digits = 0;
    for (int64_t reach = 1; (double)reach < length; reach *= 10) digits++;
    return (wbm_cubic){wbm_odr_rounded(cubic.value, DECIMALS + 2), wbm_odr_rounded(cubic.slope, DECIMALS + digits),
                       wbm_odr_rounded(cubic.square, DECIMALS + 2 * digits),
                       wbm_odr_rounded(cubic.cube, DECIMALS + 3 * digits)};
}

typedef struct fitter {
    const wbm_odr_fit *fit;
    double *values; /* Four samples. */
    wbm_cubic *cubics;
} fitter;

static bool holds_between(const fitter *work, wbm_range range, double start) {
    const wbm_odr_fit *fit = work->fit;
    const size_t checks = 3 * (1 + (size_t)(wbm_range_length(range) / (3 * CHECK_STEP)));
    for (size_t i = 0; i < checks; i++) {
        const double at = wbm_lerp(range.from, range.to, ((double)i + 0.5) / (double)checks);
        const double along = fit->sample(fit->user, at, work->values) - start;
        for (size_t k = 0; k < fit->count; k++) {
            if (fabs(wbm_cubic_from(work->cubics[k], along).value - work->values[k]) > fit->tolerance) return false;
        }
    }
    return true;
}

static void fit_or_halve(const fitter *work, wbm_range range) {
    const wbm_odr_fit *fit = work->fit;
    double x[4];
    for (size_t i = 0; i < 4; i++)
        x[i] = fit->sample(fit->user, wbm_lerp(range.from, range.to, (double)i / 3), work->values + i * fit->count);
    const double start = x[0], length = x[3] - start;
    for (size_t i = 0; i < 4; i++) x[i] -= start;
    for (size_t k = 0; k < fit->count; k++) {
        double y[4];
        bool is_level = true;
        for (size_t i = 0; i < 4; i++) {
            y[i] = work->values[i * fit->count + k];
            is_level &= fabs(y[i] - y[0]) < SAME_VALUE / 100;
        }
        const bool has_length = x[1] > 0 && x[2] > x[1] && x[3] > x[2];
        work->cubics[k] = is_level || !has_length ? (wbm_cubic){y[0]} : cubic_through(x, y);
        if (k < fit->width_count) work->cubics[k] = never_negative(work->cubics[k], length);
    }
    if (wbm_range_length(range) > SHORTEST_RANGE && !holds_between(work, range, start)) {
        fit_or_halve(work, (wbm_range){range.from, wbm_range_middle(range)});
        fit_or_halve(work, (wbm_range){wbm_range_middle(range), range.to});
        return;
    }
    for (size_t k = 0; k < fit->count; k++)
        wbm_odr_add_record(fit->arena, fit->into[k], (wbm_odr_record){start, rounded_cubic(work->cubics[k], length)},
                           length);
}

void wbm_odr_fit_range(const wbm_odr_fit *fit, wbm_range range) {
    const fitter work = {fit, WBM_ARENA_NEW(fit->scratch, double, 4 * fit->count),
                         WBM_ARENA_NEW(fit->scratch, wbm_cubic, fit->count)};
    fit_or_halve(&work, range);
}

/* As Douglas and Peucker thin a line, but with cubic Hermite pieces for its chords. */
static void fit_knots(wbm_arena *arena, wbm_odr_records *records, const wbm_knot *first, const wbm_knot *last,
                      double tolerance) {
    const wbm_cubic cubic = wbm_cubic_between((wbm_knot[]){*first, *last});
    const wbm_knot *worst = NULL;
    double most = tolerance;
    for (const wbm_knot *knot = first + 1; knot < last; knot++) {
        const double error = fabs(wbm_cubic_from(cubic, knot->at - first->at).value - knot->value);
        if (error > most && knot->at > first->at && knot->at < last->at) worst = knot, most = error;
    }
    if (worst) {
        fit_knots(arena, records, first, worst, tolerance);
        fit_knots(arena, records, worst, last, tolerance);
    } else {
        const double length = last->at - first->at;
        wbm_odr_add_record(arena, records, (wbm_odr_record){first->at, rounded_cubic(cubic, length)}, length);
    }
}

wbm_odr_records wbm_odr_fit_knots(wbm_arena *arena, const wbm_knot *knots, size_t count, double tolerance) {
    wbm_odr_records records = {0};
    fit_knots(arena, &records, knots, knots + count - 1, tolerance);
    return records;
}
