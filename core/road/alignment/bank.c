/* A road's bank: as its exact geometry says, or by curvature if it asks for that and eased between its points. Its
 * stretches override either. */
#include "road/alignment/alignment.h"
#include "road/exact/laying.h"

#include <string.h>

/* Degrees. An automatic bank nears the first in tight bends, and is half of it at the radius given by the second. */
#define AUTO_BANK 10.0
#define AUTO_HALF_RADIUS 120.0
/* Metres: it follows the mean curvature this far to each side, with a knot at each step. */
#define AUTO_WINDOW 20.0
#define AUTO_STEP 10.0
/* Metres over which a stretch's bank eases in, for each degree, and at least. */
#define EASE_PER_DEGREE 3.0
#define SHORTEST_EASE 10.0
#define SHORTEST_ASKED_EASE 1.0

static double heading_at(const wbm_alignment *alignment, double s) {
    const wbm_path *path = &alignment->path;
    const double laps = alignment->spec->desc.closed ? floor(s / path->length) : 0;
    return wbm_path_heading(path, s - laps * path->length) +
           laps * (path->segments[path->count].heading - path->segments->heading);
}

static double auto_bank_at(const wbm_alignment *alignment, double s) {
    if (!alignment->spec->desc.auto_bank) return 0;
    const bool closed = alignment->spec->desc.closed;
    const double from = closed ? s - AUTO_WINDOW : wbm_max(s - AUTO_WINDOW, 0);
    const double to = closed ? s + AUTO_WINDOW : wbm_min(s + AUTO_WINDOW, alignment->path.length);
    const double tightness = AUTO_HALF_RADIUS * (heading_at(alignment, to) - heading_at(alignment, from)) / (to - from);
    return AUTO_BANK * tightness / (1 + fabs(tightness));
}

static void add_knot(wbm_arena *arena, wbm_spline *spline, wbm_knot knot) {
    if (spline->count && spline->items[spline->count - 1].at >= knot.at) return;
    WBM_APPEND(arena, spline, knot);
}

static wbm_spline lay_auto(const wbm_alignment *alignment, wbm_arena *scratch) {
    wbm_spline bank = {0};
    const size_t steps = (size_t)ceil(alignment->path.length / AUTO_STEP);
    for (size_t i = 0; alignment->spec->desc.auto_bank && i <= steps; i++) {
        const double s = wbm_lerp(0, alignment->path.length, (double)i / (double)steps), aside = AUTO_STEP / 2;
        const double slope = (auto_bank_at(alignment, s + aside) - auto_bank_at(alignment, s - aside)) / (2 * aside);
        add_knot(scratch, &bank, (wbm_knot){s, auto_bank_at(alignment, s), slope});
    }
    return bank;
}

/* What the points add to the automatic bank. */
static wbm_spline lay_points(const wbm_alignment *alignment, wbm_arena *scratch, const wbm_spline *automatic) {
    const wbm_road_desc *desc = &alignment->spec->desc;
    wbm_spline bank = {0};
    if (alignment->anchor.profile)
        add_knot(scratch, &bank, (wbm_knot){0, alignment->anchor.bank - wbm_spline_at(automatic, 0).value, 0});
    for (size_t i = 0; i < desc->point_count; i++) {
        const double s = alignment->point_s[i];
        const wbm_optional asked = desc->points[i].bank;
        const wbm_knot knot = {s, asked.set ? asked.value - wbm_spline_at(automatic, s).value : desc->bank, 0};
        const wbm_knot *last = bank.count ? &bank.items[bank.count - 1] : NULL;
        /* Of a run of equal knots only the ends matter; of doubled points, the one that has a bank. */
        const bool is_idle = bank.count > 1 && last->value == knot.value && last[-1].value == knot.value;
        const bool is_outdone = last && last->at == s && asked.set && !(s == 0 && alignment->anchor.profile);
        bank.count -= is_idle || is_outdone;
        if (!desc->closed || s < alignment->path.length) add_knot(scratch, &bank, knot);
    }
    if (desc->closed) add_knot(scratch, &bank, (wbm_knot){alignment->path.length, wbm_spline_at(&bank, 0).value, 0});
    return bank;
}

typedef WBM_ARRAY(double) places;

static void add_places(wbm_arena *scratch, places *list, const wbm_spline *spline) {
    for (size_t i = 0; i < spline->count; i++) WBM_APPEND(scratch, list, spline->items[i].at);
}

static wbm_spline lay_sum(wbm_arena *scratch, const wbm_spline *a, const wbm_spline *b) {
    places list = {0};
    add_places(scratch, &list, a);
    add_places(scratch, &list, b);
    wbm_sort(list.items, list.count, sizeof(double), wbm_compare_doubles);
    wbm_spline sum = {0};
    for (size_t i = 0; i < list.count; i++) {
        const wbm_cubic first = wbm_spline_at(a, list.items[i]), second = wbm_spline_at(b, list.items[i]);
        add_knot(scratch, &sum, (wbm_knot){list.items[i], first.value + second.value, first.slope + second.slope});
    }
    return sum;
}

/* Replaces the knots from the first of `patch` to its last, as far as those lie on the road. */
static void splice(wbm_arena *scratch, wbm_spline *bank, const wbm_spline *patch, double length) {
    const double from = wbm_max(patch->items->at, 0), to = wbm_min(patch->items[patch->count - 1].at, length);
    if (to <= from) return;
    wbm_spline cut = {0};
    for (size_t i = 0; i < patch->count; i++) {
        const double at = wbm_clamp(patch->items[i].at, from, to);
        const wbm_cubic here = wbm_spline_at(patch, at);
        add_knot(scratch, &cut, (wbm_knot){at, here.value, here.slope});
    }
    WBM_ARENA_RESERVE(scratch, bank, cut.count);
    size_t first = wbm_last_at_or_below(bank->items, bank->count, sizeof(wbm_knot), from);
    first += bank->items[first].at < from;
    const size_t end = wbm_last_at_or_below(bank->items, bank->count, sizeof(wbm_knot), to) + 1;
    memmove(bank->items + first + cut.count, bank->items + end, (bank->count - end) * sizeof(wbm_knot));
    for (size_t i = 0; i < cut.count; i++) bank->items[first + i] = cut.items[i];
    bank->count += first + cut.count - end;
}

static void apply_stretch(const wbm_alignment *alignment, wbm_arena *scratch, wbm_spline *bank,
                          const wbm_stretch_desc *stretch) {
    const double length = alignment->path.length, value = stretch->bank.value;
    const bool closed = alignment->spec->desc.closed;
    const wbm_range range = wbm_alignment_stretch(alignment, stretch);
    if (range.to <= range.from) return;
    wbm_knot knots[4] = {{range.from, value, 0}, {range.from, value, 0}, {range.to, value, 0}, {range.to, value, 0}};
    for (int end = 0; end < 2; end++) {
        wbm_knot *outer = &knots[end ? 3 : 0];
        const double change = fabs(wbm_spline_at(bank, wbm_alignment_wrap(alignment, outer->at)).value - value);
        const double wanted = wbm_or(stretch->change.transition, wbm_max(EASE_PER_DEGREE * change, SHORTEST_EASE));
        const double room = closed                              ? (length - (range.to - range.from)) / 2
                            : !end && alignment->anchor.profile ? range.from
                                                                : INFINITY;
        if (room <= 0) continue;
        outer->at += (end ? 1 : -1) * wbm_min(wbm_max(wanted, SHORTEST_ASKED_EASE), room);
        const wbm_cubic around = wbm_spline_at(bank, wbm_alignment_wrap(alignment, outer->at));
        *outer = (wbm_knot){outer->at, around.value, around.slope};
    }
    for (int lap = closed ? -1 : 0; lap <= (closed ? 1 : 0); lap++) {
        wbm_knot shifted[4];
        for (int i = 0; i < 4; i++) shifted[i] = (wbm_knot){knots[i].at + lap * length, knots[i].value, knots[i].slope};
        splice(scratch, bank, &(wbm_spline){shifted, 4, 4}, length);
    }
}

void wbm_alignment_lay_bank(wbm_alignment *alignment, wbm_arena *scratch) {
    const wbm_road_desc *desc = &alignment->spec->desc;
    const wbm_spline automatic = lay_auto(alignment, scratch), by_points = lay_points(alignment, scratch, &automatic);
    wbm_spline bank = desc->exact.superelevation.count ? wbm_exact_bank(alignment, scratch)
                                                       : lay_sum(scratch, &automatic, &by_points);
    for (size_t i = 0; i < desc->stretch_count; i++) {
        if (desc->stretches[i].bank.set) apply_stretch(alignment, scratch, &bank, &desc->stretches[i]);
    }
    if (alignment->anchor.profile && bank.count) bank.items->value = alignment->anchor.bank;
    alignment->bank = (wbm_spline){wbm_arena_copy(&alignment->arena, bank.items, bank.count, sizeof(wbm_knot)),
                                   bank.count, bank.count};
}
