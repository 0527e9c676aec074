/* Matches two polylines or polygons for linear interpolation. Both are walked by arc length, and a point of one that
 * has none near it in the other is paired with a doubled point. A mean of two simple polygons need not be simple, so
 * a solid is checked at several places on its way. */
#include "road/section/transitions/shape_morph.h"

/* Metres: how much of a vanishing shape is left above the ground. */
#define STUB_HEIGHT 0.02
/* Metres: a shape that starts higher hangs overhead. */
#define HEADROOM 2.2
#define RAMP_PER_HEIGHT 7.0
#define SHORTEST_RAMP 1.5
/* Metres: a copy belongs to a shape this near to it, and is its post if it is no taller than that by the second. */
#define CARRIER_RANGE 0.5
#define POST_ABOVE_RAIL 1.0
#define FURTHEST_MAST 6.0
/* A morphing solid is checked at this many places on its way. */
#define SOUNDNESS_CHECKS 7

/* Leaves out doubled points, which matched lines have, and gives the count. */
static size_t distinct_corners(const wbm_line *line, wbm_uh *corners) {
    size_t count = 0;
    for (size_t i = 0; i + 1 < line->count; i++) {
        if (!wbm_uh_equal(line->points[i], line->points[i + 1])) corners[count++] = line->points[i];
    }
    return count;
}

wbm_line wbm_line_carried(wbm_arena *arena, const wbm_line *line, wbm_uh foot, wbm_uh goal, double narrowing) {
    wbm_line carried = *line;
    carried.points = WBM_ARENA_NEW(arena, wbm_uh, line->count);
    for (size_t i = 0; i < line->count; i++) {
        const wbm_uh point = wbm_uh_sub(line->points[i], foot);
        carried.points[i] = (wbm_uh){goal.u + point.u * narrowing, goal.h + point.h};
    }
    return carried;
}

wbm_sinking wbm_line_sinking(wbm_arena *arena, const wbm_line *line, double foot) {
    const wbm_extent extent = wbm_line_extent(line);
    const double top = extent.high.h - foot;
    if (wbm_is_overhead(line, foot) || top <= STUB_HEIGHT) return (wbm_sinking){foot, 1};
    /* A solid is flattened only as far as its thinnest part can bear, and sinks the rest of the way. */
    wbm_uh *corners = WBM_ARENA_NEW(arena, wbm_uh, line->count);
    const double thinnest = line->closed ? wbm_polygon_thinnest(corners, distinct_corners(line, corners)) : INFINITY;
    const double scale = wbm_min(1, wbm_max(STUB_HEIGHT / top, 2 * WBM_FINEST_DETAIL / thinnest));
    return (wbm_sinking){foot, scale, wbm_max(0, top * scale - STUB_HEIGHT),
                         wbm_max(RAMP_PER_HEIGHT * top, SHORTEST_RAMP)};
}

/* A line as it is read for matching: a closed one from any of its points on. */
typedef struct reader {
    const wbm_line *line;
    size_t start, at;
    double length, walked;
} reader;

static size_t edge_after(const reader *read) {
    const size_t edge = read->start + read->at, edges = read->line->count - 1;
    return edge < edges ? edge : edge - edges;
}
static bool is_done(const reader *read) { return read->at + 1 == read->line->count; }

static double edge_length(const wbm_line *line, size_t i) {
    return wbm_uh_distance(line->points[i], line->points[i + 1]);
}

static reader start_reading(const wbm_line *line) {
    reader read = {.line = line};
    for (size_t i = 0; i + 1 < line->count; i++) {
        const wbm_uh point = line->points[i], best = line->points[read.start];
        /* The lowest corner on the left, so that feet stay feet. */
        if (line->closed && point.u + 4 * point.h < best.u + 4 * best.h) read.start = i;
        read.length += edge_length(line, i);
    }
    return read;
}

static void read_edge(reader *read, wbm_line *matched, bool moves) {
    const size_t made = matched->count++;
    matched->points[made] = matched->points[made - 1];
    matched->across[made] = matched->across[made - 1];
    matched->edges[made - 1] = read->line->edges[edge_after(read)];
    if (!moves) return;
    const size_t edge = edge_after(read);
    matched->points[made] = read->line->points[edge + 1];
    matched->across[made] += read->line->across[edge + 1] - read->line->across[edge];
    read->walked += edge_length(read->line, edge);
    read->at++;
}

static void match_by_length(reader reads[2], wbm_line matched[2]) {
    const bool alike = reads[0].line->count == reads[1].line->count;
    while (!is_done(&reads[0]) || !is_done(&reads[1])) {
        double here[2], next[2];
        for (int end = 0; end < 2; end++) {
            here[end] = reads[end].walked / reads[end].length;
            next[end] = here[end] + edge_length(reads[end].line, edge_after(&reads[end])) / reads[end].length;
        }
        const double together = fabs(next[0] - next[1]), alone[2] = {fabs(next[0] - here[1]), fabs(next[1] - here[0])};
        bool moves[2];
        for (int end = 0; end < 2; end++) {
            const bool other_goes_alone =
                !alike && !is_done(&reads[!end]) && alone[!end] < together && alone[!end] < alone[end];
            moves[end] = !is_done(&reads[end]) && !other_goes_alone;
        }
        for (int end = 0; end < 2; end++) read_edge(&reads[end], &matched[end], moves[end]);
    }
}

static bool stays_solid(wbm_arena *arena, const wbm_line matched[2]) {
    wbm_line between = matched[0];
    between.points = WBM_ARENA_NEW(arena, wbm_uh, between.count);
    for (int step = 1; step <= SOUNDNESS_CHECKS; step++) {
        for (size_t i = 0; i < between.count; i++) {
            between.points[i] =
                wbm_uh_between(matched[0].points[i], matched[1].points[i], step / (SOUNDNESS_CHECKS + 1.0));
        }
        size_t crossing = 0;
        const size_t count = distinct_corners(&between, between.points);
        if (wbm_polygon_area(between.points, count) <= 0 || !wbm_polygon_is_simple(between.points, count, &crossing))
            return false;
    }
    return true;
}

static wbm_uh chord_of(const wbm_line *line) { return wbm_uh_sub(line->points[line->count - 1], line->points[0]); }

/* A sheet that is drawn the other way round would twist through nothing, so it is read from its other end. */
static const wbm_line *facing_like(wbm_arena *arena, const wbm_line *line, const wbm_line *model) {
    const wbm_uh own = chord_of(line), wanted = chord_of(model);
    if (own.u * wanted.u + own.h * wanted.h >= 0) return line;
    wbm_line *reversed = WBM_ARENA_NEW(arena, wbm_line, 1);
    *reversed = wbm_line_turned(arena, line);
    for (size_t i = 0; i < line->count; i++) {
        reversed->points[i].u *= -1;
        for (int end = 0; end < 2; end++) reversed->edges[i].tangents[end].u *= -1;
    }
    return reversed;
}

bool wbm_lines_match(wbm_arena *arena, const wbm_line *from, const wbm_line *to, wbm_line matched[2]) {
    if (from->closed != to->closed || from->count + to->count > 2 * WBM_MAX_SHAPE_POINTS + 2) return false;
    reader reads[2] = {start_reading(from), start_reading(facing_like(arena, to, from))};
    for (int end = 0; end < 2; end++) {
        matched[end] = wbm_line_new(arena, from->count + to->count, from->closed);
        matched[end].count = 1;
        matched[end].points[0] = reads[end].line->points[reads[end].start];
        matched[end].across[0] = reads[end].line->across[reads[end].start];
    }
    match_by_length(reads, matched);
    return !from->closed || stays_solid(arena, matched);
}

bool wbm_is_overhead(const wbm_line *line, double foot) { return wbm_line_extent(line).low.h - foot > HEADROOM; }

wbm_carrier wbm_carrier_of(const wbm_cross_section *cross_section, const wbm_placed_repeat *placed, double ground) {
    wbm_carrier found = {0};
    double top = -INFINITY;
    for (size_t i = 0; i < cross_section->shapes.count; i++) {
        const wbm_shape *shape = &cross_section->shapes.items[i];
        if (shape->absent || shape->strip != placed->strip ||
            fabs(wbm_line_middle(&shape->line) - placed->at.u) > CARRIER_RANGE)
            continue;
        if (wbm_line_extent(&shape->line).high.h <= top) continue;
        top = wbm_line_extent(&shape->line).high.h;
        found = (wbm_carrier){shape, placed->at.h - ground > (top - ground) / 4,
                              placed->at.h + placed->repeat->height < top + POST_ABOVE_RAIL};
    }
    return found;
}

double wbm_mast_distance(const wbm_placed_repeat *placed, const wbm_shape *wire) {
    const double apart = fabs(placed->at.u - wbm_line_middle(&wire->line));
    const bool reaches =
        !placed->repeat->span && placed->at.h + placed->repeat->height >= wbm_line_extent(&wire->line).low.h;
    return reaches && apart < FURTHEST_MAST && wbm_is_overhead(&wire->line, wire->fitting.ending.foot) ? apart
                                                                                                       : INFINITY;
}
