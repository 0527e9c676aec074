/* A cubic is fixed by its values and slopes at two places, so a Hermite spline with a knot wherever one starts is the
 * same curve. Only where the list jumps or has a kink does it need two knots, a little way to each side. */
#include "road/exact/polynomials.h"

/* Metres: a cubic that holds for less is left out. */
#define SHORTEST_PIECE 1e-3
/* A Hermite cubic moves by at most this share of its length when the slope at one end changes by 1. */
#define SLOPE_LEVERAGE (4.0 / 27)
/* So many knots in a row may be thinned out. */
#define LONGEST_RUN 32

static wbm_cubic cubic_at(const wbm_polynomial *piece, double at) {
    return wbm_cubic_from((wbm_cubic){piece->a, piece->b, piece->c, piece->d}, at - piece->distance);
}

wbm_cubic wbm_polynomials_at(wbm_polynomials list, double at, bool before) {
    if (!list.count) return (wbm_cubic){0};
    size_t i = wbm_last_at_or_below(list.items, list.count, sizeof *list.items, at);
    while (before && i > 0 && list.items[i].distance >= at) i--;
    const bool has_started = before ? list.items[i].distance < at : list.items[i].distance <= at;
    return has_started ? cubic_at(&list.items[i], at) : (wbm_cubic){0};
}

static wbm_range widened(wbm_range extent, wbm_cubic cubic, double x, double length) {
    if (!(x >= 0 && x <= length)) return extent;
    const double value = wbm_cubic_from(cubic, x).value;
    return isfinite(value) ? wbm_range_union(extent, (wbm_range){value, value}) : (wbm_range){-INFINITY, INFINITY};
}

/* A cubic's extremes lie at its ends, or where its slope is 0. */
static wbm_range widened_by_cubic(wbm_range extent, wbm_cubic cubic, double length) {
    extent = widened(widened(extent, cubic, 0, length), cubic, length, length);
    const double discriminant = cubic.square * cubic.square - 3 * cubic.cube * cubic.slope;
    if (!(discriminant >= 0)) return extent;
    const double q = -(cubic.square + copysign(sqrt(discriminant), cubic.square));
    if (cubic.cube != 0) extent = widened(extent, cubic, q / (3 * cubic.cube), length);
    return q != 0 ? widened(extent, cubic, cubic.slope / q, length) : extent;
}

/* The part of a range over which one of the list holds. It may be empty. */
static wbm_range range_of(wbm_polynomials list, size_t i, wbm_range range) {
    const wbm_range own = {list.items[i].distance, i + 1 < list.count ? list.items[i + 1].distance : INFINITY};
    return wbm_range_intersection(own, range);
}

wbm_range wbm_polynomials_extent(wbm_polynomials list, wbm_range range) {
    const double first = wbm_polynomials_at(list, range.from, false).value;
    wbm_range extent = widened((wbm_range){INFINITY, -INFINITY}, (wbm_cubic){.value = first}, 0, 0);
    for (size_t i = 0; i < list.count; i++) {
        const wbm_range own = range_of(list, i, range);
        if (own.to > own.from)
            extent = widened_by_cubic(extent, cubic_at(&list.items[i], own.from), wbm_range_length(own));
    }
    return extent;
}

static wbm_knot knot_on(const wbm_polynomial *piece, double at) {
    const wbm_cubic cubic = cubic_at(piece, at);
    return (wbm_knot){at, cubic.value, cubic.slope};
}

wbm_spline wbm_polynomials_spline(wbm_arena *arena, wbm_polynomials list, wbm_range range, double ease,
                                  double tolerance) {
    static const wbm_polynomial nothing;
    const size_t most = 2 * list.count + 2;
    wbm_spline spline = {wbm_arena_alloc(arena, most, sizeof(wbm_knot)), 0, most};
    const wbm_polynomial *last = &nothing;
    double start = range.from;
    for (size_t i = 0; i < list.count; i++) {
        const wbm_range own = range_of(list, i, range);
        if (wbm_range_length(own) < wbm_min(SHORTEST_PIECE, wbm_range_length(range) / 2)) continue;
        if (own.from >= start + SHORTEST_PIECE) {
            if (!spline.count) spline.items[spline.count++] = knot_on(last, start);
            const wbm_knot ends[2] = {knot_on(last, own.from), knot_on(&list.items[i], own.from)};
            const double miss = fabs(ends[0].value - ends[1].value) +
                                fabs(ends[0].slope - ends[1].slope) * SLOPE_LEVERAGE * (own.from - start);
            const double aside = miss > tolerance ? ease : 0;
            if (aside > 0)
                spline.items[spline.count++] = knot_on(last, own.from - wbm_min(aside, (own.from - start) / 3));
            spline.items[spline.count++] =
                knot_on(&list.items[i], own.from + wbm_min(aside, wbm_range_length(own) / 3));
            start = own.from;
        }
        last = &list.items[i];
    }
    if (!spline.count) spline.items[spline.count++] = knot_on(last, start);
    spline.items[spline.count++] = knot_on(last, range.to);
    return spline;
}

/* Whether one cubic between two knots passes near those between them, and near the spline halfway to each. */
static bool spans(const wbm_knot *first, const wbm_knot *last, double tolerance) {
    const wbm_cubic whole = wbm_cubic_between((wbm_knot[]){*first, *last});
    for (const wbm_knot *knot = first; knot < last; knot++) {
        const double half = (knot[1].at - knot->at) / 2, middle = wbm_cubic_from(wbm_cubic_between(knot), half).value;
        if (fabs(wbm_cubic_from(whole, knot->at - first->at).value - knot->value) > tolerance ||
            fabs(wbm_cubic_from(whole, knot->at + half - first->at).value - middle) > tolerance)
            return false;
    }
    return true;
}

static bool is_constant(const wbm_spline *spline, double tolerance) {
    for (const wbm_knot *knot = spline->items; knot + 1 < spline->items + spline->count; knot++) {
        const double bulge = (fabs(knot->slope) + fabs(knot[1].slope)) * SLOPE_LEVERAGE * (knot[1].at - knot->at);
        if (fabs(knot[1].value - spline->items->value) + bulge > tolerance) return false;
    }
    return true;
}

void wbm_spline_thin(wbm_spline *spline, double tolerance) {
    if (!spline->count) return;
    wbm_knot *knots = spline->items;
    size_t kept = 1;
    if (is_constant(spline, tolerance / 4)) {
        knots->slope = 0;
    } else {
        for (size_t from = 0, to = 1; to < spline->count; from = to++) {
            while (to + 1 < spline->count && to - from < LONGEST_RUN && spans(&knots[from], &knots[to + 1], tolerance))
                to++;
            knots[kept++] = knots[to];
        }
    }
    spline->count = kept;
}
