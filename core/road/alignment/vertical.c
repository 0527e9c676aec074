/* The vertical alignment: a road's height along its plan, as a cubic Hermite spline.
 *
 * Between pinned points the spline is monotone, so it never overshoots them. Elsewhere the terrain is sampled every
 * few metres. The lowest line above it that keeps the grade (all fill) and the highest below it (all cut) each take
 * one pass in either direction. The road takes their mean, which keeps the grade too, and balances cut against fill.
 * Smoothing averages neighbouring slopes, so it makes none steeper. It would also flatten the hump over a river,
 * so the line is then lifted there by what it lacks, and laid again. Last, each run is bent into the grades of its
 * pins. */
#include "road/alignment/vertical.h"

#include "base/hash.h"

/* Metres between samples of the terrain. */
#define SAMPLE_STEP 5.0
/* Each pass spreads a sample over its neighbours; these give a bell about 14 m to each side. */
#define SMOOTHING_PASSES 16
/* Samples over which the grade eases into a pinned point's, and into that of one which the road only passes. */
#define EASE_SAMPLES 6.0
#define PASSING_EASE_SAMPLES 2.0
/* The share of the greatest grade that samples may use, leaving the rest to the curve between them. */
#define GRADE_SHARE 0.995
/* Metres to each side of a river over which a lift fades out, and that a road may lack there. */
#define APPROACH 70.0
#define LIFT_TOLERANCE 0.02

enum { MOST_LIFTS = 6 };

typedef struct sample {
    double at, height, slope;
    double ground, floor;
    double river_floor; /* Only with `is_at_river`. */
    bool is_at_river;
    bool is_pinned, has_slope;
    bool is_passed; /* A pin on the ground, which the road follows on both sides: no summit or floor to keep to. */
    const wbm_waypoint *point;
} sample;

typedef struct grade_line {
    const wbm_horizontal_alignment *plan;
    WBM_ARRAY(sample) samples;
    double grade;
    double *scratch[2];
} grade_line;

static bool is_pinned(const wbm_waypoint *point, const wbm_terrain_sampler *sampler) {
    return point->height.set || point->above.set || !sampler->sample;
}

static bool is_grounded(const wbm_waypoint *point) {
    return !point->height.set && point->above.set && point->above.value == 0;
}

/* Whether the road takes no notice of the terrain between two neighbouring points. */
static bool spans_freely(const wbm_waypoint *from, const wbm_waypoint *to, const wbm_terrain_sampler *sampler) {
    return !sampler->sample ||
           (is_pinned(from, sampler) && is_pinned(to, sampler) && !(is_grounded(from) && is_grounded(to)));
}

static double distance_of(const wbm_horizontal_alignment *plan, size_t i) {
    return i < plan->count ? plan->points[i].distance : plan->length;
}

/* Samples stand evenly between the points that pin something, however many other points lie between. */
static void list_samples(grade_line *work, const wbm_terrain_sampler *sampler) {
    const wbm_horizontal_alignment *plan = work->plan;
    const size_t last = plan->count - !plan->closed;
    for (size_t from = 0, to = 1;; from = to++) {
        const wbm_waypoint *point = &plan->points[from % plan->count];
        const double start = distance_of(plan, from);
        WBM_APPEND(plan->arena, &work->samples,
                   (sample){.at = start,
                            .height = wbm_or(point->height, wbm_or(point->above, 0)),
                            .slope = point->grade.value,
                            .point = point,
                            .is_pinned = is_pinned(point, sampler),
                            .has_slope = point->grade.set});
        if (from == last) break;
        while (to < last && !is_pinned(&plan->points[to], sampler) && !plan->points[to].grade.set) to++;
        if (to == from + 1 && spans_freely(point, &plan->points[to % plan->count], sampler)) continue;
        const size_t steps = (size_t)ceil((distance_of(plan, to) - start) / SAMPLE_STEP);
        for (size_t k = 1; k < steps; k++) {
            WBM_APPEND(plan->arena, &work->samples,
                       (sample){.at = wbm_lerp(start, distance_of(plan, to), (double)k / (double)steps)});
        }
    }
}

static bool is_lifted(const sample *here) { return here->point && here->point->above.set && !here->point->height.set; }

/* Moves each sample's place to where the road reads the terrain, and says whether any has moved. */
static bool shift_places(const grade_line *work, wbm_xz *places) {
    const wbm_horizontal_alignment *plan = work->plan;
    bool has_moved = false;
    for (size_t i = 0, from = 0; i < work->samples.count; i++) {
        const sample *here = &work->samples.items[i];
        while (from + 1 < plan->count && distance_of(plan, from + 1) <= here->at) from++;
        const double start = distance_of(plan, from), length = distance_of(plan, from + 1) - start;
        const wbm_xz first = plan->points[from].terrain_shift;
        const wbm_xz change = wbm_xz_sub(plan->points[(from + 1) % plan->count].terrain_shift, first);
        const wbm_xz shift = here->point ? here->point->terrain_shift
                                         : wbm_xz_along(first, change, length > 0 ? (here->at - start) / length : 0);
        places[i] = wbm_xz_add(places[i], shift);
        has_moved |= shift.x != 0 || shift.z != 0;
    }
    return has_moved;
}

static void note_river(sample *here, double floor, uint64_t *key) {
    here->is_at_river = true;
    here->river_floor = floor;
    here->ground = wbm_max(here->ground, floor);
    if (here->floor <= floor) here->floor = -INFINITY;
    *key = wbm_hash_double(wbm_hash_double(*key, here->at), floor);
}

static wbm_status sample_terrain(const grade_line *work, const wbm_terrain_sampler *sampler, uint64_t *key,
                                 wbm_error *error) {
    const wbm_horizontal_alignment *plan = work->plan;
    const size_t count = work->samples.count;
    wbm_xz *places = WBM_ARENA_NEW(plan->arena, wbm_xz, count);
    size_t index = 0;
    double start = 0;
    for (size_t i = 0; i < count; i++) {
        const double at = work->samples.items[i].at;
        while (index + 1 < plan->clothoids.count && start + plan->clothoids.items[index].length <= at) {
            start += plan->clothoids.items[index++].length;
        }
        /* Ends and lifted points are read exactly on the point, so that roads which share one agree on its height. */
        const sample *here = &work->samples.items[i];
        const bool is_exact = here->point && (i + 1 == count || is_lifted(here));
        places[i] = is_exact ? here->point->place : wbm_clothoid_at(&plan->clothoids.items[index], at - start).place;
    }
    double *heights = WBM_ARENA_NEW(plan->arena, double, count), *floors = WBM_ARENA_NEW(plan->arena, double, count);
    WBM_TRY(sampler->sample(sampler->user, places, count, heights, floors, key, error));
    double *rivers = sampler->cross ? WBM_ARENA_NEW(plan->arena, double, count) : NULL;
    if (rivers) sampler->cross(sampler->user, places, count, rivers);
    /* The water to keep above is that under the road itself. */
    if (shift_places(work, places))
        WBM_TRY(sampler->sample(sampler->user, places, count, heights, WBM_ARENA_NEW(plan->arena, double, count), key,
                                error));
    for (size_t i = 0; i < count; i++) {
        work->samples.items[i].ground = wbm_max(heights[i], floors[i]);
        work->samples.items[i].floor = floors[i];
        if (is_lifted(&work->samples.items[i])) work->samples.items[i].height += heights[i];
        if (rivers && rivers[i] > -INFINITY && !work->samples.items[i].is_pinned)
            note_river(&work->samples.items[i], rivers[i], key);
    }
    return WBM_OK;
}

static bool is_on_level_ground(const grade_line *work) {
    for (const sample *here = work->samples.items; here < work->samples.items + work->samples.count; here++) {
        if (here->ground != 0 || here->floor > -INFINITY || here->is_at_river) return false;
    }
    return true;
}

/* Raises (way 1) or lowers (-1) values as little as keeps every step within the grade. */
static void spread(const sample *run, size_t count, double *values, double grade, double way) {
    for (size_t i = 1; i < count; i++) {
        values[i] = way * wbm_max(way * values[i], way * values[i - 1] - grade * (run[i].at - run[i - 1].at));
    }
    for (size_t i = count - 1; i-- > 0;) {
        values[i] = way * wbm_max(way * values[i], way * values[i + 1] - grade * (run[i + 1].at - run[i].at));
    }
}

static double chord_after(const sample *from) { return (from[1].height - from->height) / (from[1].at - from->at); }

static double grade_needed(const sample *run, size_t count) {
    const sample *last = &run[count - 1];
    return run->is_pinned && last->is_pinned ? fabs(last->height - run->height) / (last->at - run->at) : 0;
}

static double within_reach(const sample *pin, const sample *here, double height, double grade) {
    const double reach = grade * fabs(here->at - pin->at);
    return pin->is_pinned ? wbm_clamp(height, pin->height - reach, pin->height + reach) : height;
}

/* Averaging neighbouring slopes keeps the ends where they are, and no slope above the steepest. */
static void smooth_run(sample *run, size_t count) {
    for (int pass = 0; pass < SMOOTHING_PASSES; pass++) {
        double before = run[0].height;
        for (size_t i = 1; i + 1 < count; i++) {
            const double line =
                wbm_lerp(before, run[i + 1].height, (run[i].at - run[i - 1].at) / (run[i + 1].at - run[i - 1].at));
            before = run[i].height;
            run[i].height = (before + line) / 2;
        }
    }
}

/* Between two pins or ends: halfway between the least fill and the least cut that keep the grade. It leaves
 * the line before smoothing in the first scratch. */
static void balance_run(const grade_line *work, sample *run, size_t count) {
    const double grade = wbm_max(work->grade, grade_needed(run, count));
    double *filled = work->scratch[0], *cut = work->scratch[1];
    for (size_t i = 0; i < count; i++) filled[i] = cut[i] = run[i].ground;
    spread(run, count, filled, grade, 1);
    spread(run, count, cut, grade, -1);
    for (size_t i = 0; i < count; i++) filled[i] = wbm_max((filled[i] + cut[i]) / 2, run[i].floor);
    spread(run, count, filled, grade, 1);
    for (size_t i = 0; i < count; i++) {
        if (run[i].is_pinned) continue;
        run[i].height = within_reach(&run[count - 1], &run[i], within_reach(run, &run[i], filled[i], grade), grade);
    }
    smooth_run(run, count);
}

/* Raises the floors round each river that the run does not clear, by a bell on top of the line before smoothing. */
static bool lift_over_rivers(sample *run, size_t count, const double *unsmoothed) {
    bool has_lifted = false;
    for (size_t i = 0, first = 0; i < count; i++) {
        const double lacking = run[i].river_floor - run[i].height;
        if (!run[i].is_at_river || lacking <= LIFT_TOLERANCE) continue;
        while (run[first].at < run[i].at - APPROACH) first++;
        for (size_t k = first; k < count && run[k].at < run[i].at + APPROACH; k++) {
            const double lift = lacking * wbm_ease(1 - fabs(run[k].at - run[i].at) / APPROACH);
            run[k].floor = wbm_max(run[k].floor, unsmoothed[k] + lift);
        }
        has_lifted = true;
    }
    return has_lifted;
}

static void follow_terrain(const grade_line *work, sample *run, size_t count) {
    balance_run(work, run, count);
    for (int lifts = 0; lifts < MOST_LIFTS && lift_over_rivers(run, count, work->scratch[0]); lifts++)
        balance_run(work, run, count);
}

/* Bends a run into its pins' slopes, and makes up the height that this costs nearby, where there is grade to spare. */
static void ease_into_pins(const grade_line *work, sample *run, size_t count) {
    const size_t steps = count - 1;
    double spans[2];
    for (int end = 0; end < 2; end++)
        spans[end] = wbm_min(run[end ? steps : 0].is_passed ? PASSING_EASE_SAMPLES : EASE_SAMPLES, (double)steps / 2);
    double *slopes = work->scratch[0], *room = work->scratch[1], missing = run[steps].height - run->height, total = 0;
    for (size_t i = 0; i < steps; i++) {
        const double away[2] = {((double)i + 0.5) / spans[0], ((double)(steps - i) - 0.5) / spans[1]};
        slopes[i] = chord_after(&run[i]);
        room[i] = 1e-3;
        for (int end = 0; end < 2; end++) {
            if (!run[end ? steps : 0].is_pinned) continue;
            slopes[i] = wbm_lerp(run[end ? steps : 0].slope, slopes[i], wbm_ease(away[end]));
            room[i] += 1 - wbm_ease(away[end] / 4);
        }
        room[i] *= (run->is_pinned ? wbm_ease(away[0]) : 1) * (run[steps].is_pinned ? wbm_ease(away[1]) : 1);
        missing -= slopes[i] * (run[i + 1].at - run[i].at);
    }
    for (size_t i = 0; i < steps; i++) {
        room[i] *= wbm_max(work->grade - copysign(1, missing) * slopes[i], 1e-6);
        total += room[i] * (run[i + 1].at - run[i].at);
    }
    /* With a free end, what finds no room within the grade moves that end instead. */
    const double wanted = missing / total;
    for (size_t i = 0; i < steps; i++) {
        const double limit = run->is_pinned && run[steps].is_pinned ? INFINITY : wbm_max(work->grade, fabs(slopes[i]));
        slopes[i] = wbm_clamp(slopes[i] + wanted * room[i], -limit, limit) * (run[i + 1].at - run[i].at);
    }
    for (size_t i = 1; run->is_pinned && i <= steps && !run[i].is_pinned; i++)
        run[i].height = run[i - 1].height + slopes[i - 1];
    for (size_t i = steps; !run->is_pinned && i-- > 0;) run[i].height = run[i + 1].height - slopes[i];
}

static size_t end_of_run(const grade_line *work, size_t first) {
    size_t last = first + 1;
    while (last + 1 < work->samples.count && !work->samples.items[last].is_pinned) last++;
    return last;
}

static void follow_all(const grade_line *work) {
    for (size_t first = 0, last = 0; first + 1 < work->samples.count; first = last) {
        last = end_of_run(work, first);
        follow_terrain(work, work->samples.items + first, last - first + 1);
    }
}

static void find_slopes(const grade_line *work, bool of_pins) {
    sample *samples = work->samples.items;
    for (size_t i = 0; i < work->samples.count; i++) {
        sample *here = &samples[i];
        if (here->has_slope || here->is_pinned != of_pins) continue;
        if (i == 0 || i + 1 == work->samples.count) {
            here->slope = chord_after(i ? here - 1 : here);
            continue;
        }
        const double before = here->at - here[-1].at, after = here[1].at - here->at;
        here->is_passed = of_pins && is_grounded(here->point) && !here[-1].is_pinned && !here[1].is_pinned;
        const bool is_monotone = of_pins && !here->is_passed;
        here->slope = is_monotone ? wbm_monotone_slope(chord_after(here - 1), before, chord_after(here), after)
                                  : wbm_lerp(chord_after(here - 1), chord_after(here), before / (before + after));
    }
}

/* Of the curve from a sample to the next. */
static double steepest_after(const sample *from) {
    const wbm_knot knots[2] = {{from->at, from->height, from->slope}, {from[1].at, from[1].height, from[1].slope}};
    const wbm_cubic curve = wbm_cubic_between(knots);
    const double peak = curve.cube != 0 ? wbm_clamp(-curve.square / (3 * curve.cube), 0, knots[1].at - knots[0].at) : 0;
    return wbm_max(fabs(wbm_cubic_from(curve, peak).slope), wbm_max(fabs(from->slope), fabs(from[1].slope)));
}

/* A curve that eases into a step at the full grade would have to be steeper in its middle, so the gentler step beside
 * it does the easing. */
static void straighten_steep_steps(const grade_line *work) {
    for (sample *from = work->samples.items; from + 1 < work->samples.items + work->samples.count; from++) {
        const double chord = chord_after(from);
        if (fabs(chord) > work->grade / GRADE_SHARE || steepest_after(from) <= work->grade / GRADE_SHARE) continue;
        if (from->is_pinned && from[1].is_pinned) continue;
        for (int end = 0; end < 2; end++) {
            if (!from[end].has_slope) from[end].slope = chord;
        }
    }
}

static void grade_samples(grade_line *work) {
    for (int i = 0; i < 2; i++) work->scratch[i] = WBM_ARENA_NEW(work->plan->arena, double, work->samples.count);
    follow_all(work);
    /* A point that pins only its grade keeps the height that it has found. */
    for (size_t i = 0; i < work->samples.count; i++)
        work->samples.items[i].is_pinned |= work->samples.items[i].has_slope;
    find_slopes(work, true);
    for (size_t first = 0, last = 0; first + 1 < work->samples.count; first = last) {
        last = end_of_run(work, first);
        sample *run = work->samples.items + first;
        if (last - first > 1 && (run->is_pinned || run[last - first].is_pinned))
            ease_into_pins(work, run, last - first + 1);
    }
    find_slopes(work, false);
    straighten_steep_steps(work);
}

/* A closed road is graded as the middle one of three laps, which has no ends. */
static void grade_closed(grade_line *work) {
    const size_t lap = work->samples.count - 1;
    grade_line laps = {.plan = work->plan, .grade = work->grade};
    for (int laps_done = 0; laps_done <= 3; laps_done++) {
        for (size_t i = 0; i < (laps_done < 3 ? lap : 1); i++) {
            sample copy = work->samples.items[i];
            copy.at += work->plan->length * laps_done;
            WBM_APPEND(work->plan->arena, &laps.samples, copy);
        }
    }
    grade_samples(&laps);
    for (size_t i = 0; i <= lap; i++) {
        const sample *graded = &laps.samples.items[i < lap ? lap + i : lap];
        work->samples.items[i].height = graded->height;
        work->samples.items[i].slope = graded->slope;
    }
}

static void report_steep_runs(const grade_line *work, double max_grade, bool is_asked) {
    for (size_t first = 0, last = 0; first + 1 < work->samples.count; first = last) {
        last = end_of_run(work, first);
        const sample *run = work->samples.items + first;
        const wbm_waypoint *from = run->point, *to = run[last - first].point;
        double steepest = 0;
        for (size_t i = 0; i < last - first; i++) steepest = wbm_max(steepest, steepest_after(&run[i]));
        /* Between two pinned neighbours any grade is what was asked, unless a limit was too. */
        if ((last - first == 1 && !is_asked) || steepest <= max_grade * 1.01 || !from || !to) continue;
        wbm_problems_add(
            work->plan->problems, "steep_grade", wbm_xz_at(from->place, run->height),
            "what is pinned from points[%zu] to points[%zu] needs a grade of %.3g%%, past max_grade (%g%%)",
            from->number, to->number, 100 * steepest, 100 * max_grade);
    }
}

static void report_stranded_ends(const grade_line *work, const wbm_terrain_sampler *sampler, wbm_height_limits limits) {
    for (int end = 0; end < 2; end++) {
        const sample *here = &work->samples.items[end ? work->samples.count - 1 : 0];
        const double off = here->height - here->ground;
        if (is_pinned(here->point, sampler) || fabs(off) <= limits.off_ground) continue;
        wbm_problems_add(work->plan->problems, "off_ground", wbm_xz_at(here->point->place, here->height),
                         "the road %s %.1f m %s the ground at points[%zu], as it cannot follow the terrain within "
                         "max_grade (%g%%); give it more length to climb in, a higher max_grade, or a height there",
                         end ? "ends" : "starts", fabs(off), off > 0 ? "above" : "below", here->point->number,
                         100 * limits.grade);
    }
}

wbm_status wbm_heights_lay(const wbm_horizontal_alignment *plan, const wbm_terrain_sampler *sampler,
                           wbm_height_limits limits, wbm_spline *heights, uint64_t *key, wbm_error *error) {
    grade_line work = {.plan = plan, .grade = limits.grade * GRADE_SHARE};
    list_samples(&work, sampler);
    bool follows = false;
    for (size_t i = 0; i < work.samples.count; i++)
        follows |= !work.samples.items[i].is_pinned || is_lifted(&work.samples.items[i]);
    if (follows && sampler->sample) WBM_TRY(sample_terrain(&work, sampler, key, error));
    /* A landform that lies elsewhere must not change how a road on level ground is laid. */
    if (follows && sampler->sample && !sampler->key && is_on_level_ground(&work)) {
        static const wbm_terrain_sampler level_ground = {0};
        sampler = &level_ground;
        work.samples.count = 0;
        list_samples(&work, sampler);
    }
    if (plan->closed) {
        grade_closed(&work);
    } else {
        grade_samples(&work);
        report_stranded_ends(&work, sampler, limits);
    }
    report_steep_runs(&work, limits.grade, limits.is_asked);
    WBM_ARENA_RESERVE(plan->arena, heights, work.samples.count);
    for (size_t i = 0; i < work.samples.count; i++) {
        const sample *here = &work.samples.items[i];
        WBM_APPEND(plan->arena, heights, (wbm_knot){here->at, here->height, here->slope});
        if (follows && sampler->sample && here->floor > -INFINITY)
            *key = wbm_hash_double(wbm_hash_u64(*key, i), here->floor);
    }
    return WBM_OK;
}
