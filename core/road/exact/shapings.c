/* Turns lane sections into the splines by which their strips are shaped.
 *
 * Most need only be carried to `s`. Two things depend on the centreline as well: a level section on a bank, and a side
 * that is wider than its bend allows. A lane section with either is sampled, and each sample is corrected. In a tight
 * bend only what lies past the centre of the bend is lost, from the outside in, so the lanes stay where they are. */
#include "road/exact/description.h"
#include "road/exact/laying.h"
#include "road/exact/polynomials.h"

/* The share of a bend's radius that its inner side may fill. */
#define BEND_FILL 0.98
/* Metres that an edge may move sideways for each metre along, to clear a bend. */
#define STEEPEST_NARROWING 0.5
/* Metres between samples, unless that would make more than so many. */
#define SAMPLE_STEP 0.5
#define MOST_SAMPLES 4096
/* Metres that a sampled spline may miss its samples by. */
#define SAMPLE_TOLERANCE 0.004
#define SHORTEST_SECTION (2 * WBM_SHORTEST_CHANGE)

typedef struct shaper {
    wbm_alignment *alignment;
    wbm_arena *scratch;
    const wbm_lane_section_desc *desc;
    wbm_shaping *shaping;
    wbm_section_shaping *sections;
    size_t count;
    size_t sides[2]; /* How many sections each has. */
} shaper;

/* The index in the profile of a side's section, counted outward. */
static size_t index_of(const shaper *work, int side, size_t i) {
    return side ? work->count - work->sides[1] + i : work->sides[0] - 1 - i;
}

static const wbm_section_sizing *sizing_of(const shaper *work, int side, size_t i) {
    static const wbm_section_sizing plain;
    const wbm_lane_section_desc *desc = work->desc;
    return i >= (side ? desc->right_count : desc->left_count) ? &plain : side ? &desc->right[i] : &desc->left[i];
}

static double own_width(const shaper *work, size_t index) {
    return wbm_section_width(work->desc->profile->places.items[index].section);
}

static double width_at(const shaper *work, size_t index, double s) {
    const wbm_spline *width = &work->sections[index].width;
    const double own = own_width(work, index);
    return width->count && own > 0 ? wbm_max(wbm_spline_at(width, s).value, 0) : own;
}

/* Where a side starts, counted outward from the centreline. */
static double start_of(const shaper *work, int side, double s) {
    const double offset = work->desc->profile->offset + wbm_spline_at(&work->shaping->offset, s).value;
    const bool has_centre = work->sides[0] + work->sides[1] < work->count;
    return (side ? offset : -offset) + (has_centre ? own_width(work, work->sides[0]) / 2 : 0);
}

static double radius_between(const shaper *work, int side, double from, double to) {
    if (work->alignment->spec->desc.exact.connects) return INFINITY;
    const double curvature = wbm_path_extremes_between(&work->alignment->path, from, to).curvature[side];
    return curvature > 0 ? BEND_FILL / curvature : INFINITY;
}

static bool needs_samples(const shaper *work, int side) {
    const wbm_range range = work->shaping->range;
    const bool is_banked = wbm_spline_extremes_between(&work->alignment->bank, range.from, range.to).value > 0;
    double reach = start_of(work, side, range.from);
    if (work->shaping->offset.count > 1)
        reach += 2 * wbm_spline_extremes_between(&work->shaping->offset, range.from, range.to).value;
    for (size_t i = 0; i < work->sides[side]; i++) {
        if (is_banked && sizing_of(work, side, i)->level) return true;
        const size_t index = index_of(work, side, i);
        const wbm_spline *width = &work->sections[index].width;
        reach += width->count > 1 ? wbm_spline_extremes_between(width, range.from, range.to).value
                                  : width_at(work, index, range.from);
    }
    return reach > radius_between(work, side, range.from, range.to);
}

/* How far out a side may reach at each of the steps' ends. */
static double *list_limits(const shaper *work, int side, size_t steps) {
    const wbm_range range = work->shaping->range;
    const double step = wbm_range_length(range) / (double)steps;
    double *limits = WBM_ARENA_NEW(work->scratch, double, steps + 1);
    for (size_t i = 0; i <= steps; i++) {
        const double s = range.from + step * (double)i;
        limits[i] = radius_between(work, side, wbm_max(s - step, range.from), wbm_min(s + step, range.to));
        if (i > 0) limits[i] = wbm_min(limits[i], limits[i - 1] + STEEPEST_NARROWING * step);
    }
    for (size_t i = steps; i-- > 0;) limits[i] = wbm_min(limits[i], limits[i + 1] + STEEPEST_NARROWING * step);
    return limits;
}

/* Gives slopes to knots that have only values. */
static wbm_spline smoothed(wbm_spline spline) {
    for (size_t i = 0; i < spline.count; i++) {
        wbm_knot *knot = &spline.items[i];
        const wbm_knot *before = i > 0 ? knot - 1 : knot, *after = i + 1 < spline.count ? knot + 1 : knot;
        const double lengths[2] = {knot->at - before->at, after->at - knot->at};
        knot->slope = before == knot || after == knot
                          ? (after->value - before->value) / (after->at - before->at)
                          : wbm_monotone_slope((knot->value - before->value) / lengths[0], lengths[0],
                                               (after->value - knot->value) / lengths[1], lengths[1]);
    }
    wbm_spline_thin(&spline, SAMPLE_TOLERANCE);
    return spline;
}

static void sample_side(const shaper *work, int side) {
    const wbm_range range = work->shaping->range;
    const size_t steps = (size_t)wbm_clamp(ceil(wbm_range_length(range) / SAMPLE_STEP), 1, MOST_SAMPLES);
    const double *limits = list_limits(work, side, steps);
    wbm_section_shaping *made = WBM_ARENA_NEW(work->scratch, wbm_section_shaping, work->sides[side]);
    for (size_t k = 0; k <= steps; k++) {
        const double s = wbm_lerp(range.from, range.to, (double)k / (double)steps);
        const wbm_sincos tilt = wbm_sincos_of_degrees(wbm_spline_at(&work->alignment->bank, s).value);
        double room = limits[k] - start_of(work, side, s);
        work->alignment->clears_bends &= room >= 0;
        for (size_t i = 0; i < work->sides[side]; i++) {
            const size_t index = index_of(work, side, i);
            const bool is_level = sizing_of(work, side, i)->level;
            const double width = wbm_min(width_at(work, index, s), wbm_max(room, 0));
            const double rise = wbm_spline_at(&work->sections[index].rise, s).value + (is_level ? width * tilt.sin : 0);
            WBM_APPEND(work->scratch, &made[i].width, (wbm_knot){s, is_level ? width * tilt.cos : width});
            WBM_APPEND(work->scratch, &made[i].rise, (wbm_knot){s, rise});
            room -= width;
        }
    }
    for (size_t i = 0; i < work->sides[side]; i++)
        work->sections[index_of(work, side, i)] =
            (wbm_section_shaping){smoothed(made[i].width), smoothed(made[i].rise)};
}

static void shape(shaper *work, wbm_range distances) {
    const wbm_alignment *alignment = work->alignment;
    const wbm_profile *profile = work->desc->profile;
    work->count = profile->places.count;
    for (size_t i = 0; i < work->count; i++) {
        const int side = profile->cross_section.strips.items[i].side;
        work->sides[side > 0] += side != 0;
    }
    work->shaping->profile = profile;
    work->shaping->height = work->desc->height;
    work->shaping->sections = work->sections = WBM_ARENA_NEW(work->scratch, wbm_section_shaping, work->count);
    work->shaping->offset =
        wbm_exact_spline(alignment, work->scratch, alignment->spec->desc.exact.offset, 0, distances);
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < work->sides[side]; i++) {
            const wbm_section_sizing *sizing = sizing_of(work, side, i);
            wbm_section_shaping *own = &work->sections[index_of(work, side, i)];
            own->width = wbm_exact_spline(alignment, work->scratch, sizing->width, work->desc->distance, distances);
            if (sizing->rise != 0)
                WBM_APPEND(work->scratch, &own->rise, (wbm_knot){.value = side ? sizing->rise : -sizing->rise});
        }
    }
    for (int side = 0; side < 2; side++) {
        if (needs_samples(work, side)) sample_side(work, side);
    }
}

wbm_shapings wbm_exact_shapings(wbm_alignment *alignment, wbm_arena *scratch) {
    const wbm_exact_desc *exact = &alignment->spec->desc.exact;
    wbm_shapings shapings = {0};
    if (!exact->lane_section_count) return shapings;
    alignment->clears_bends = true;
    const double length = wbm_alignment_distance_at(alignment, alignment->path.length);
    WBM_ARRAY(size_t) kept = {0};
    size_t longest = 0;
    for (size_t i = 0; i < exact->lane_section_count; i++) {
        const wbm_range own = wbm_lane_section_range(exact, i, length);
        if (wbm_alignment_s_at(alignment, own.to) - wbm_alignment_s_at(alignment, own.from) >= SHORTEST_SECTION)
            WBM_APPEND(scratch, &kept, i);
        if (wbm_range_length(own) > wbm_range_length(wbm_lane_section_range(exact, longest, length))) longest = i;
    }
    if (!kept.count) WBM_APPEND(scratch, &kept, longest);
    for (size_t k = 0; k < kept.count; k++) {
        wbm_range distances = wbm_lane_section_range(exact, kept.items[k], length);
        const double from = k > 0 ? wbm_alignment_s_at(alignment, distances.from) : 0;
        const double to = k + 1 < kept.count
                              ? wbm_alignment_s_at(alignment, exact->lane_sections[kept.items[k + 1]].distance)
                              : alignment->path.length;
        /* Its widths start where it does, and keep still over any neighbour that is left out. */
        distances.from = wbm_clamp(exact->lane_sections[kept.items[k]].distance, distances.from, distances.to);
        if (distances.to <= distances.from) distances.to = distances.from + SHORTEST_SECTION;
        wbm_shaping made = {.range = {from, to}};
        shape(&(shaper){alignment, scratch, &exact->lane_sections[kept.items[k]], &made}, distances);
        WBM_APPEND(scratch, &shapings, made);
    }
    return shapings;
}
