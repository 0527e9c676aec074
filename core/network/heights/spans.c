/* A span's lift is a quadratic B-spline, which is a chain of parabolic vertical curves. Its grade changes evenly from
 * knot to knot, so a limit that holds at the knots holds everywhere. Its tilt changes evenly too, and only near its
 * claims. At the end of an arm it is clamped to the road's own line: the last two control points are 0. */
#include "network/heights/spans.h"

#include "network/heights/limits.h"

enum { LEAST_INTERVALS = 6 };
/* Metres beyond a claim within which a road's bank may change. */
#define RUNOFF 25.0
/* Metres from a road's centreline to its edge, for judging a tilt. */
#define HALF_WIDTH 3.5

#define NO_UNKNOWN SIZE_MAX

double wbm_span_part_distance(const wbm_span_part *to, double s) {
    const wbm_range range = wbm_range_moved(to->claim->range, to->lap);
    s = wbm_on_lap_of(to->span->road->alignment, range, s);
    return fabs(s - wbm_clamp(s, range.from, range.to));
}

const wbm_span_part *wbm_span_part_nearest(const wbm_graded_span *of, double s) {
    const wbm_span_part *best = of->parts.items[0];
    for (size_t i = 1; i < of->parts.count; i++) {
        if (wbm_span_part_distance(of->parts.items[i], s) < wbm_span_part_distance(best, s)) best = of->parts.items[i];
    }
    return best;
}

double wbm_span_knot(const wbm_span_part *near, double s) {
    const wbm_graded_span *of = near->span;
    s = wbm_on_lap_of(of->road->alignment, near->claim->range, s) + near->lap;
    const double knot = (s - of->range.from) / of->step, count = (double)of->count;
    return of->is_ring ? knot - count * floor(knot / count) : knot;
}

/* The member that a link leads to, which on a closed road may be its first. */
static size_t member_after(const wbm_height_group *group, size_t member) {
    const wbm_group_member *members = group->members.items;
    if (member + 1 < group->members.count && members[member + 1].claim == members[member].claim + 1) return member + 1;
    while (member > 0 && members[member - 1].claim->road == members[member].claim->road) member--;
    return member;
}

/* Whether a road only overshoots its claim, to an end that leaves its height to the terrain. */
static bool ends_loosely(const wbm_claim *claim, int end) {
    const wbm_aligned_road *road = claim->road->aligned;
    const double s = end ? wbm_aligned_length(road) : 0, left = fabs(s - wbm_range_end(claim->range, end));
    return !wbm_aligned_desc(road)->closed && left == claim->room[end] && left < WBM_OVERSHOOT &&
           wbm_road_follows_terrain_at(road, s);
}

/* Its ends lie where its arms are their own again, or where its road ends within a node. */
static void measure_span(wbm_graded_span *made) {
    const double length = wbm_aligned_length(made->road);
    for (int end = 0; end < 2 && !made->is_ring; end++) {
        const wbm_span_part *outer = made->parts.items[end ? made->parts.count - 1 : 0];
        const double room = wbm_min(outer->claim->room[end], WBM_LONGEST_EASE);
        *(end ? &made->range.to : &made->range.from) =
            outer->lap + wbm_range_end(outer->claim->range, end) + (end ? room : -room);
        made->is_clamped[end] = wbm_claim_has_arm(outer->claim, end) && !ends_loosely(outer->claim, end);
    }
    if (made->is_ring) made->range = wbm_range_moved((wbm_range){0, length}, made->parts.items[0]->claim->range.from);
    made->count = (size_t)wbm_max(ceil(wbm_range_length(made->range) / WBM_SPAN_STEP), LEAST_INTERVALS);
    made->step = wbm_range_length(made->range) / (double)made->count;
}

static void number_unknowns(wbm_arena *arena, wbm_graded_span *made, size_t *unknowns) {
    const size_t count = made->count;
    made->lifts = wbm_arena_alloc(arena, count + 2, sizeof(size_t));
    made->tilts = wbm_arena_alloc(arena, count + 1, sizeof(size_t));
    for (size_t i = 0; i < count + 2; i++) {
        const bool is_held = made->is_held || (made->is_clamped[0] && i < 2) || (made->is_clamped[1] && i >= count);
        const bool is_repeated = made->is_ring && i >= count;
        made->lifts[i] = is_repeated ? made->lifts[i - count] : is_held ? NO_UNKNOWN : (*unknowns)++;
        if (i > count) break;
        const double s = wbm_span_s(made, (double)i);
        const bool is_own = made->is_held || (made->is_clamped[0] && i == 0) || (made->is_clamped[1] && i == count) ||
                            wbm_span_part_distance(wbm_span_part_nearest(made, s), s) > RUNOFF;
        made->tilts[i] = is_repeated ? made->tilts[0] : is_own ? NO_UNKNOWN : (*unknowns)++;
    }
}

size_t wbm_spans_number(wbm_arena *arena, const wbm_graded_spans *spans) {
    size_t unknowns = 0;
    for (size_t i = 0; i < spans->list.count; i++) number_unknowns(arena, spans->list.items[i], &unknowns);
    return unknowns;
}

static void add_span(wbm_arena *arena, const wbm_height_group *group, size_t first, wbm_graded_spans *spans) {
    const wbm_group_member *members = group->members.items;
    wbm_graded_span *made = WBM_ARENA_NEW(arena, wbm_graded_span, 1);
    made->road = members[first].claim->road->aligned;
    double lap = 0;
    for (size_t i = first; !made->is_ring;) {
        spans->parts[i] = (wbm_span_part){members[i].claim, made, lap};
        WBM_APPEND(arena, &made->parts, &spans->parts[i]);
        if (!members[i].is_linked) break;
        const size_t next = member_after(group, i);
        if (next <= i) lap += wbm_aligned_length(made->road);
        made->is_ring = next == first;
        i = next;
    }
    measure_span(made);
    WBM_APPEND(arena, &spans->list, made);
}

/* A span starts at each member that no link leads to. Those that are left lie in rings. */
wbm_graded_spans wbm_spans_lay(wbm_arena *arena, const wbm_height_group *group) {
    const size_t count = group->members.count;
    wbm_graded_spans spans = {WBM_ARENA_NEW(arena, wbm_span_part, count)};
    bool *is_led_to = WBM_ARENA_NEW(arena, bool, count);
    for (size_t i = 0; i < count; i++) {
        if (group->members.items[i].is_linked) is_led_to[member_after(group, i)] = true;
    }
    for (size_t i = 0; i < 2 * count; i++) {
        if (!spans.parts[i % count].span && (i >= count || !is_led_to[i])) add_span(arena, group, i % count, &spans);
    }
    return spans;
}

static void add_term(wbm_residual *residual, size_t unknown, double factor) {
    if (unknown != NO_UNKNOWN && factor != 0) residual->terms[residual->count++] = (wbm_term){unknown, factor};
}

void wbm_span_add_terms(wbm_residual *residual, const wbm_graded_span *of, double knot, wbm_span_reading factors) {
    const size_t i = (size_t)wbm_clamp(floor(knot), 0, (double)of->count - 1);
    const double t = wbm_clamp(knot - (double)i, 0, 1), step = of->step;
    const double lifts[3] = {(1 - t) * (1 - t) / 2, 0.5 + t * (1 - t), t * t / 2};
    const double slopes[3] = {t - 1, 1 - 2 * t, t}, bends[3] = {1, -2, 1};
    for (size_t k = 0; k < 3; k++) {
        add_term(residual, of->lifts[i + k],
                 factors.lift * lifts[k] + (factors.slope * slopes[k] + factors.bend * bends[k] / step) / step);
    }
    add_term(residual, of->tilts[i], factors.tilt * (1 - t) - factors.twist / step);
    add_term(residual, of->tilts[i + 1], factors.tilt * t + factors.twist / step);
}

static double value_of(const double *values, size_t unknown) { return unknown == NO_UNKNOWN ? 0 : values[unknown]; }

/* Metres: the most that its edge does. */
static double how_far_it_moves(const wbm_graded_span *of, const double *values) {
    double most = 0;
    for (size_t i = 0; i <= of->count; i++)
        most = wbm_max(most, fabs(value_of(values, of->lifts[i])) + HALF_WIDTH * fabs(value_of(values, of->tilts[i])));
    return most;
}

/* Knots are counted on round a ring, and stop at the ends of any other span. */
static size_t knot_index(const wbm_graded_span *of, int64_t knot) {
    const int64_t count = (int64_t)of->count;
    return (size_t)(of->is_ring ? (knot % count + count) % count : knot < 0 ? 0 : knot > count ? count : knot);
}

/* In degrees. */
static double bank_at(const wbm_graded_span *of, int64_t knot, const double *values) {
    const size_t i = knot_index(of, knot);
    const double own = wbm_own_tilt(of->road->alignment, wbm_span_s(of, (double)i));
    return wbm_bank_of_tilt(own + value_of(values, of->tilts[i])) - wbm_bank_of_tilt(own);
}

wbm_regrade wbm_span_regrade(wbm_arena *arena, const wbm_span_part *own, const double *values) {
    const wbm_graded_span *of = own->span;
    if (how_far_it_moves(of, values) <= WBM_NEGLIGIBLE_LIFT) return (wbm_regrade){0};
    const wbm_claim *claim = own->claim;
    const double start = of->range.from - own->lap;
    wbm_range knots = {floor((claim->range.from - claim->room[0] - start) / of->step),
                       ceil((claim->range.to + claim->room[1] - start) / of->step)};
    if (!of->is_ring) knots = wbm_range_intersection(knots, (wbm_range){0, (double)of->count});
    wbm_regrade made = {0};
    for (int64_t knot = (int64_t)knots.from; knot <= (int64_t)knots.to; knot++) {
        const size_t *lifts = &of->lifts[knot_index(of, knot)];
        const double s = wbm_span_s(of, (double)knot) - own->lap, step = of->step;
        const double before = value_of(values, lifts[0]), after = value_of(values, lifts[1]);
        WBM_APPEND(arena, &made.lift, (wbm_knot){s, (before + after) / 2, (after - before) / step});
        const double bank = bank_at(of, knot, values);
        WBM_APPEND(arena, &made.bank,
                   (wbm_knot){s, bank,
                              wbm_monotone_slope((bank - bank_at(of, knot - 1, values)) / step, step,
                                                 (bank_at(of, knot + 1, values) - bank) / step, step)});
    }
    return made;
}
