/* Narrows the inner side of a bend that is tighter than the road is wide. Each place may reach only as far as the
 * largest circle that touches the centreline there and crosses it nowhere near: so the side neither folds nor runs
 * into the other leg of the bend. */
#include "road/alignment/alignment.h"

/* In the road's reach: how far along it a tight bend may matter. */
#define WINDOW_REACHES 10.0
/* And how far its two legs are followed while they run side by side. */
#define WIDEST_WINDOW_REACHES 160.0
/* Samples stand this many to a reach, or closer where the road turns by more than SAMPLE_TURN radians between them. */
#define SAMPLES_PER_REACH 4.0
#define SAMPLE_TURN 0.1
#define SAMPLE_GROWTH 1.25
#define CLOSEST_SAMPLES 0.002
/* Metres that the edge may move sideways for each metre along. */
#define STEEPEST_NARROWING 0.7
/* Metres: a leg this far above or below is no obstacle, and no side is narrowed below the others by another leg. */
#define CLEAR_HEIGHT 2.5
#define LEAST_REACH 0.25
#define LEAST_REACH_NEARBY 0.02
/* Metres: a smaller loss than the first is not worth the stations that it would cost, nor one than the second a word.
 */
#define NEGLIGIBLE 0.001
#define NOTICEABLE 0.01
#define SEARCH_STEP 8.0

typedef struct sample {
    double s;
    wbm_path_point point;
    double wanted, allowed;
} sample;

typedef struct bend {
    wbm_alignment *alignment;
    wbm_arena *scratch;
    int side;
    double reach, window;
    WBM_ARRAY(sample) samples;
} bend;

/* Seen from above, where a bank tips tall things inward. */
static double reach_at(const wbm_alignment *alignment, int side, double s) {
    const wbm_reach *reach = &wbm_zone_at(&alignment->zones, s)->morph->reach;
    const double bank = wbm_spline_at(&alignment->bank, s).value;
    if (bank == 0) return reach->side[side];
    return reach->side[side] + reach->height * fabs(wbm_sincos_of_degrees(bank).sin);
}

/* A bank on a grade skews the rings along the road, and where that changes they converge as in a bend. */
static double inward_curvature(const wbm_alignment *alignment, int side, double from, double to) {
    const wbm_path_extremes path = wbm_path_extremes_between(&alignment->path, from, to);
    const wbm_spline_extremes bank = wbm_spline_extremes_between(&alignment->bank, from, to);
    return path.curvature[side] + wbm_radians(bank.slope) * path.grade +
           wbm_min(wbm_radians(bank.value), 1) * path.crest;
}

/* Either way, since the outside of one bend may face the inside of the next. */
static double turn_over(const wbm_alignment *alignment, double from, double length) {
    return length * wbm_max(inward_curvature(alignment, 0, from, from + length),
                            inward_curvature(alignment, 1, from, from + length));
}

static void list_samples(bend *work, double from, double to) {
    const wbm_alignment *alignment = work->alignment;
    work->samples.count = 0;
    for (double s = from, behind = 0;;) {
        const double here = wbm_alignment_wrap(alignment, s), wanted = reach_at(alignment, work->side, here);
        /* Samples thin out slowly after a tight place, where the other leg is still close. */
        double step = wbm_min(work->reach / SAMPLES_PER_REACH, behind > 0 ? SAMPLE_GROWTH * behind : INFINITY);
        while (step > CLOSEST_SAMPLES && turn_over(alignment, here, step) > SAMPLE_TURN) step /= 2;
        /* Stations may stand further apart than samples, and their rings must not cross either. */
        const double ahead = wbm_max(step, 2 * WBM_SHORTEST_STEP);
        const double curvature = inward_curvature(alignment, work->side, here - wbm_max(behind, ahead), here + ahead);
        const double allowed = curvature * wanted > WBM_BEND_FILL ? WBM_BEND_FILL / curvature : wanted;
        WBM_APPEND(work->scratch, &work->samples, (sample){s, wbm_path_at(&alignment->path, here), wanted, allowed});
        if (s >= to) break;
        const double next = s + step >= to ? to : s + wbm_min(step, (to - s) / 2);
        behind = step;
        /* Knots at both ends of a closed road's seam. */
        s = s < 0 && next > 0                                             ? 0
            : s < alignment->path.length && next > alignment->path.length ? alignment->path.length
                                                                          : next;
    }
}

static void keep_clear_of_other_legs(const bend *work) {
    sample *samples = work->samples.items;
    /* From one end of the window to the other, with room for the bend itself. */
    const double sight = 3 * work->window + 4 * SEARCH_STEP;
    for (size_t i = 0, first = 0; i < work->samples.count; i++) {
        const wbm_xz inward = wbm_xz_scale(wbm_xz_right(samples[i].point.direction), work->side ? 1 : -1);
        while (samples[first].s < samples[i].s - sight) first++;
        for (size_t k = first; k < work->samples.count && samples[k].s < samples[i].s + sight; k++) {
            const wbm_vec3 apart = wbm_sub(samples[k].point.position, samples[i].point.position);
            const double depth = wbm_xz_dot(wbm_xz_of(apart), inward);
            const bool is_near = fabs(samples[k].s - samples[i].s) < 4 * work->reach;
            if (depth <= NEGLIGIBLE || (!is_near && fabs(apart.y) > CLEAR_HEIGHT)) continue;
            const double radius = wbm_xz_dot(wbm_xz_of(apart), wbm_xz_of(apart)) / (2 * depth);
            samples[i].allowed = wbm_min(samples[i].allowed,
                                         wbm_max(WBM_BEND_FILL * radius, is_near ? LEAST_REACH_NEARBY : LEAST_REACH));
        }
    }
}

static bool is_crowded(const sample *here) { return here->allowed < here->wanted - NEGLIGIBLE; }

/* Turns each sample's `allowed` into the share that it keeps, which changes no faster than the edge may. */
static void ease_narrowing(const bend *work) {
    sample *samples = work->samples.items;
    const size_t count = work->samples.count;
    for (size_t i = 0; i < count; i++) {
        samples[i].allowed = is_crowded(&samples[i]) ? samples[i].allowed / samples[i].wanted : 1;
    }
    for (size_t step = 0; step + 1 < 2 * count - 1; step++) {
        const bool forward = step + 1 < count;
        const size_t to = forward ? step + 1 : 2 * count - 3 - step, from = forward ? to - 1 : to + 1;
        const double gain = STEEPEST_NARROWING * fabs(samples[to].s - samples[from].s) / work->reach;
        samples[to].allowed = wbm_min(samples[to].allowed, samples[from].allowed + gain);
    }
}

static void add_knots(const bend *work) {
    wbm_alignment *alignment = work->alignment;
    wbm_spline *spline = &alignment->squeezes[work->side];
    const sample *samples = work->samples.items;
    for (size_t i = 0; i < work->samples.count; i++) {
        const sample *here = &samples[i], *before = i > 0 ? here - 1 : here,
                     *after = i + 1 < work->samples.count ? here + 1 : here;
        const bool is_idle = before->allowed == 1 && here->allowed == 1 && after->allowed == 1;
        if (is_idle || here->s < 0 || here->s > alignment->path.length) continue;
        double slope = 0;
        if (before != here && after != here) {
            slope = -wbm_monotone_slope((here->allowed - before->allowed) / (here->s - before->s), here->s - before->s,
                                        (after->allowed - here->allowed) / (after->s - here->s), after->s - here->s);
        }
        if (spline->count && spline->items[spline->count - 1].at >= here->s) continue;
        WBM_APPEND(&alignment->arena, spline, (wbm_knot){here->s, 1 - here->allowed, slope});
    }
}

/* Samples a range, and more on both sides for as long as it ends between legs that are too close. */
static void survey_bend(bend *work, wbm_range range) {
    const double length = work->alignment->path.length;
    for (work->window = WINDOW_REACHES * work->reach;; work->window *= 2) {
        const double margin = work->alignment->spec->desc.closed ? wbm_min(2 * work->window, length) : 0;
        list_samples(work, wbm_max(range.from, -margin), wbm_min(range.to, length + margin));
        keep_clear_of_other_legs(work);
        const bool goes_on = (range.from > 0 && is_crowded(work->samples.items)) ||
                             (range.to < length && is_crowded(&work->samples.items[work->samples.count - 1]));
        if (!goes_on || work->window >= WIDEST_WINDOW_REACHES * work->reach) return;
        range = (wbm_range){range.from - work->window, range.to + work->window};
    }
}

static void narrow(bend *work, wbm_range range) {
    const double length = work->alignment->path.length;
    survey_bend(work, range);
    ease_narrowing(work);
    add_knots(work);
    const sample *tightest = NULL;
    for (const sample *here = work->samples.items; here < work->samples.items + work->samples.count; here++) {
        if (here->s >= 0 && here->s <= length && (!tightest || here->allowed < tightest->allowed)) tightest = here;
    }
    if (!tightest || tightest->wanted * (1 - tightest->allowed) < NOTICEABLE) return;
    wbm_problems_add(
        &work->alignment->problems, "tight_bend", tightest->point.position,
        "the bend at s = %.1f is tighter than the road is wide, so its %s side narrows from %.2f m to %.2f m",
        tightest->s, work->side ? "right" : "left", tightest->wanted, tightest->wanted * tightest->allowed);
}

static void squeeze_side(bend *work) {
    const wbm_alignment *alignment = work->alignment;
    const double length = alignment->path.length, window = WINDOW_REACHES * work->reach;
    if (inward_curvature(alignment, work->side, 0, length) * work->reach <= WBM_BEND_FILL) return;
    const int laps = alignment->spec->desc.closed;
    wbm_range range = {0, -INFINITY};
    for (int lap = -laps; lap <= laps; lap++) {
        for (size_t step = 0; (double)step * SEARCH_STEP < length; step++) {
            const double from = (double)step * SEARCH_STEP, s = from + lap * length;
            if (s + SEARCH_STEP + window < 0 || s - window > length) continue;
            if (inward_curvature(alignment, work->side, from, from + SEARCH_STEP) * work->reach <= WBM_BEND_FILL)
                continue;
            if (s - window > range.to) {
                if (range.to > range.from) narrow(work, range);
                range.from = s - window;
            }
            range.to = s + SEARCH_STEP + window;
        }
    }
    if (range.to > range.from) narrow(work, range);
}

void wbm_alignment_lay_squeezes(wbm_alignment *alignment, wbm_arena *scratch) {
    const wbm_road_spec *spec = alignment->spec;
    /* A connecting road is never swept. */
    if (spec->desc.exact.connects || (alignment->clears_bends && !spec->has_edits && !spec->has_changes)) return;
    const double tilt = wbm_sincos_of_degrees(
                            wbm_min(wbm_spline_extremes_between(&alignment->bank, 0, alignment->path.length).value, 90))
                            .sin;
    for (int side = 0; side < 2; side++) {
        bend work = {.alignment = alignment, .scratch = scratch, .side = side};
        for (size_t i = 0; i < alignment->zones.count; i++) {
            const wbm_reach *reach = &alignment->zones.items[i].morph->reach;
            work.reach = wbm_max(work.reach, reach->side[side] + reach->height * tilt);
        }
        squeeze_side(&work);
    }
}
