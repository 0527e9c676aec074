/* Joins a plan and its heights into a centreline that is parametrised by arc length in three dimensions.
 *
 * It is split wherever a clothoid or a cubic of height ends, and further until the grade is nearly even within each
 * segment. Each segment's length is found by Gauss-Legendre quadrature, and a cubic is fitted to the inverse. So a
 * read is a look-up and one short integration, with no iteration. */
#include "road/alignment/path.h"

#include "base/assert.h"
#include "base/hash.h"

/* Within a segment, metres of path per metre of plan may vary by this share; one cubic then turns `s` into distance. */
#define PACE_SPREAD 0.002
#define DEEPEST_SPLIT 12
/* Metres: knots of plan and height that are nearer than this are one. */
#define SAME_DISTANCE 1e-7
/* Metres: no segment is longer, so that a search of part of a road reads only that part. */
#define LONGEST_SEGMENT 64.0

typedef struct path_builder {
    wbm_arena *arena;
    WBM_ARRAY(wbm_path_segment) segments;
    wbm_path_segment next; /* Its start is known. */
} path_builder;

static inline double pace_at(wbm_cubic height, double distance) {
    const double grade = wbm_cubic_from(height, distance).slope;
    return sqrt(1 + grade * grade);
}

static double length_over(wbm_cubic height, double run) {
    const double aside = 0.3872983346207417; /* Three-point Gauss-Legendre quadrature. */
    const double middle = pace_at(height, run / 2);
    const double sides = pace_at(height, run * (0.5 - aside)) + pace_at(height, run * (0.5 + aside));
    return run * (middle + (sides - 2 * middle) * (5.0 / 18));
}

static void add_segment(path_builder *work, double run, int depth) {
    wbm_path_segment *next = &work->next;
    const double paces[3] = {pace_at(next->height, 0), pace_at(next->height, run / 2), pace_at(next->height, run)};
    const double spread = wbm_max(fabs(paces[0] - paces[1]), fabs(paces[2] - paces[1]));
    if (spread > PACE_SPREAD * paces[1] && depth < DEEPEST_SPLIT) {
        add_segment(work, run / 2, depth + 1);
        add_segment(work, run / 2, depth + 1);
        return;
    }
    const double length = length_over(next->height, run);
    const double steepest = 2 * run / length; /* Keeps the cubic rising where the splitting gave up. */
    const wbm_cubic inverse = wbm_cubic_between(
        (wbm_knot[]){{0, 0, wbm_min(1 / paces[0], steepest)}, {length, run, wbm_min(1 / paces[2], steepest)}});
    next->run[0] = inverse.slope;
    next->run[1] = inverse.square;
    next->run[2] = inverse.cube;
    WBM_APPEND(work->arena, &work->segments, *next);

    const wbm_clothoid_end step = wbm_clothoid_step(next->curvature, next->sharpness, run);
    next->s += length;
    next->distance += run;
    next->place = wbm_xz_add(next->place, wbm_turned(step.offset, next->direction));
    next->direction = wbm_turned(step.direction, next->direction);
    next->heading += run * (next->curvature + next->sharpness * run / 2);
    next->curvature += next->sharpness * run;
    next->height = wbm_cubic_from(next->height, run);
}

static void add_segments(path_builder *work, double run) {
    const double curvature =
        wbm_max(fabs(work->next.curvature), fabs(work->next.curvature + work->next.sharpness * run));
    const size_t count = 1 + (size_t)(run * wbm_max(curvature / WBM_CLOTHOID_STEP_TURN, 1 / LONGEST_SEGMENT));
    for (size_t i = 0; i < count; i++) add_segment(work, run / (double)count, 0);
}

static wbm_path_point start_of(const wbm_path_segment *segment) {
    return (wbm_path_point){wbm_xz_at(segment->place, segment->height.value), segment->direction, segment->curvature,
                            segment->height.slope};
}

static size_t part_at(const wbm_path *path, double s) {
    return (size_t)wbm_clamp(s * path->parts_per_metre, 0, (double)path->count - 1);
}

static void index_segments(wbm_arena *arena, wbm_path *path) {
    uint32_t *firsts = wbm_arena_alloc(arena, path->count + 1, sizeof *firsts), segment = 0;
    path->firsts = firsts;
    path->parts_per_metre = (double)path->count / path->length;
    for (size_t part = 0; part <= path->count; part++) {
        while (segment + 1 < path->count && part_at(path, path->segments[segment + 1].s) < part) segment++;
        firsts[part] = segment;
    }
}

wbm_path wbm_path_make(wbm_arena *arena, wbm_arena *scratch, const wbm_clothoids *plan, const wbm_spline *heights) {
    WBM_ASSERT(plan->count > 0 && heights->count >= 2);
    path_builder work = {.arena = scratch};
    WBM_ARENA_RESERVE(scratch, &work.segments, 2 * (plan->count + heights->count));
    size_t knot = 0;
    double end = 0;
    for (size_t i = 0; i < plan->count; i++) {
        const wbm_clothoid *clothoid = &plan->items[i];
        work.next.distance = end;
        work.next.place = clothoid->start.place;
        work.next.direction = wbm_direction_of(clothoid->start.heading);
        work.next.heading += wbm_wrapped(clothoid->start.heading - work.next.heading);
        work.next.curvature = clothoid->start.curvature;
        work.next.sharpness = clothoid->sharpness;
        end += clothoid->length;
        for (double stop = -INFINITY; stop < end;) {
            while (knot + 2 < heights->count && heights->items[knot + 1].at <= work.next.distance + SAME_DISTANCE)
                knot++;
            const wbm_knot *first = &heights->items[knot];
            work.next.height = wbm_cubic_from(wbm_cubic_between(first), work.next.distance - first->at);
            stop = knot + 2 < heights->count && first[1].at < end - SAME_DISTANCE ? first[1].at : end;
            add_segments(&work, stop - work.next.distance);
            work.next.distance = stop;
        }
    }
    work.next.height.value = heights->items[heights->count - 1].value;
    work.next.height.slope = heights->items[heights->count - 1].slope;
    WBM_APPEND(scratch, &work.segments, work.next);
    wbm_path path = {.segments =
                         wbm_arena_copy(arena, work.segments.items, work.segments.count, sizeof(wbm_path_segment)),
                     .count = work.segments.count - 1,
                     .length = wbm_path_round(work.next.s),
                     .ends = {start_of(work.segments.items), start_of(&work.next)}};
    index_segments(arena, &path);
    return path;
}

static const wbm_path_segment *segment_at(const wbm_path *path, double s) {
    const uint32_t *first = &path->firsts[part_at(path, s)];
    const wbm_path_segment *segments = &path->segments[*first];
    return segments + wbm_last_at_or_below(segments, first[1] - *first + 1, sizeof *segments, s);
}

static double run_to(const wbm_path_segment *segment, double s) {
    const double past = wbm_clamp(s, segment->s, segment[1].s) - segment->s;
    return past * (segment->run[0] + past * (segment->run[1] + past * segment->run[2]));
}

wbm_path_point wbm_path_at(const wbm_path *path, double s) {
    if (s <= 0 || s >= path->length) return path->ends[s > 0];
    const wbm_path_segment *segment = segment_at(path, s);
    const double run = run_to(segment, s);
    const wbm_clothoid_end step = wbm_clothoid_step(segment->curvature, segment->sharpness, run);
    const wbm_cubic height = wbm_cubic_from(segment->height, run);
    return (wbm_path_point){
        wbm_xz_at(wbm_xz_add(segment->place, wbm_turned(step.offset, segment->direction)), height.value),
        wbm_turned(step.direction, segment->direction), segment->curvature + segment->sharpness * run, height.slope};
}

double wbm_path_heading(const wbm_path *path, double s) {
    const wbm_path_segment *segment = segment_at(path, s);
    const double run = run_to(segment, s);
    return segment->heading + run * (segment->curvature + segment->sharpness * run / 2);
}

double wbm_path_s_of(const wbm_path *path, double distance) {
    const size_t i = wbm_last_at_or_below(&path->segments->distance, path->count, sizeof(wbm_path_segment), distance);
    const wbm_path_segment *segment = &path->segments[i];
    return wbm_min(wbm_path_round(segment->s + length_over(segment->height, distance - segment->distance)),
                   path->length);
}

double wbm_path_distance(const wbm_path *path, double s) {
    const wbm_path_segment *segment = segment_at(path, s);
    return segment->distance + run_to(segment, s);
}

uint64_t wbm_path_hash(uint64_t hash, const wbm_path *path, double from, double to) {
    const wbm_path_segment *first = segment_at(path, from), *last = segment_at(path, to);
    return wbm_hash_bytes(hash, first, (size_t)(last - first + 1) * sizeof *first);
}

wbm_path_extremes wbm_path_extremes_between(const wbm_path *path, double from, double to) {
    wbm_path_extremes most = {0};
    for (const wbm_path_segment *segment = segment_at(path, from);
         segment < path->segments + path->count && segment->s < to; segment++) {
        for (int end = 0; end < 2; end++) {
            const double run = run_to(segment, end ? to : from),
                         curvature = segment->curvature + segment->sharpness * run;
            const wbm_cubic height = wbm_cubic_from(segment->height, run);
            most.curvature[curvature > 0] = wbm_max(most.curvature[curvature > 0], fabs(curvature));
            most.crest = wbm_max(most.crest, fabs(2 * height.square) / (1 + height.slope * height.slope));
            most.grade = wbm_max(most.grade, fabs(height.slope));
        }
    }
    return most;
}
