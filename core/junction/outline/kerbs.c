/* Cuts the union of a junction's footprint into mouths and kerbs. The union gives closed loops whose sides keep
 * their tags. The longest run that is left of an arm's end is its mouth, and what lies between two mouths is a kerb.
 * A loop with no mouth is an island's kerb, unless it is too narrow to matter. */
#include "junction/outline/footprint.h"

/* Metres: a narrower mouth counts as covered, and a narrower island is paved over. */
#define NARROWEST_MOUTH 0.2
#define NARROWEST_ISLAND 0.7
/* Of a box between carriageways: metres across each of those, and radians that each corner turns. */
#define NARROWEST_BOX_SIDE 5.5
#define LEAST_BOX_CORNER 0.9

typedef struct tracer {
    const wbm_node_plan *plan;
    wbm_junction_footprint footprint;
    wbm_union outline;
    wbm_mouth *mouths;
    wbm_junction_outline *made;
    size_t *openings; /* For each mouth, the first side of the longest run that is left of it. */
} tracer;

typedef struct loop {
    size_t first, count;
} loop;

double wbm_source_verge(const wbm_edge_source *source) {
    const wbm_projection at = wbm_projection_at(source->ribbon, source->s[0], 0);
    const wbm_layout *layout = at.slice->layout;
    const size_t outermost = source->side ? layout->zone->morph->ends->ground.count - 1 : 0;
    return fabs(at.slice->points[outermost].u - at.slice->points[layout->lanes.edges[source->side]].u);
}

bool wbm_source_has(const wbm_edge_source *source, bool (*is_wanted)(const wbm_section *section)) {
    const wbm_slice *slice = wbm_projection_at(source->ribbon, (source->s[0] + source->s[1]) / 2, 0).slice;
    const wbm_cross_section *trace = &slice->layout->zone->morph->ends[slice->station.blend.weight >= 0.5];
    const size_t edge = slice->layout->lanes.edges[source->side];
    for (const wbm_strip *strip = trace->strips.items; strip < trace->strips.items + trace->strips.count; strip++) {
        const bool is_beyond = source->side ? strip->first >= edge : strip->last <= edge;
        if (is_beyond && slice->points[strip->last].u > slice->points[strip->first].u &&
            is_wanted(strip->slot->section))
            return true;
    }
    return false;
}

static const wbm_side_of_polygon *side_of(const tracer *trace, loop in, size_t i) {
    while (i >= in.count && in.count) i -= in.count;
    return &trace->outline.sides.items[in.first + i];
}

static size_t index_in(uint32_t tag) { return tag & ((1u << WBM_SIDE_KIND_SHIFT) - 1); }
static wbm_xz place_of(const tracer *trace, wbm_int_point point) {
    return wbm_int_point_place(trace->plan->origin, point);
}

static wbm_mouth *mouth_of(const tracer *trace, const wbm_side_of_polygon *side) {
    if (side->tag >> WBM_SIDE_KIND_SHIFT != WBM_SIDE_MOUTH) return NULL;
    const wbm_edge_source *source = &trace->footprint.sources.items[index_in(side->tag)];
    return &trace->mouths[2 * (source->ribbon - trace->plan->ribbons) + source->side];
}

/* How many sides in a row come from the same one. */
static size_t run_from(const tracer *trace, loop in, size_t i) {
    size_t count = 1;
    while (count < in.count && side_of(trace, in, i + count)->tag == side_of(trace, in, i)->tag) count++;
    return count;
}

static void open_mouths(const tracer *trace, loop in) {
    for (size_t i = 0; i < in.count; i++) {
        const wbm_side_of_polygon *side = side_of(trace, in, i);
        wbm_mouth *mouth = mouth_of(trace, side);
        if (!mouth || side_of(trace, in, i + in.count - 1)->tag == side->tag) continue;
        wbm_xz corners[2] = {0};
        corners[mouth->end] = place_of(trace, side->from);
        corners[!mouth->end] = place_of(trace, side_of(trace, in, i + run_from(trace, in, i))->from);
        const wbm_xz *edges = wbm_mouth_slice(mouth, false)->edges;
        const bool is_whole = wbm_xz_distance(corners[0], edges[0]) + wbm_xz_distance(corners[1], edges[1]) == 0;
        const double width = wbm_xz_distance(corners[0], corners[1]);
        const double least = mouth->is_open ? wbm_xz_distance(mouth->corners[0], mouth->corners[1]) : NARROWEST_MOUTH;
        if (width <= least && !is_whole) continue;
        *mouth = (wbm_mouth){mouth->ribbon, mouth->end, {corners[0], corners[1]}, true, is_whole};
        trace->openings[mouth - trace->mouths] = in.first + i;
    }
}

static const wbm_mouth *opening_at(const tracer *trace, loop in, size_t i) {
    const wbm_mouth *mouth = mouth_of(trace, side_of(trace, in, i));
    return mouth && mouth->is_open &&
                   trace->outline.sides.items + trace->openings[mouth - trace->mouths] == side_of(trace, in, i)
               ? mouth
               : NULL;
}

static wbm_kerb_point point_of(const tracer *trace, const wbm_side_of_polygon *side) {
    const wbm_side_of_polygon *whole = &trace->footprint.sides.items[index_in(side->tag)];
    const wbm_edge_source source = trace->footprint.sources.items[index_in(side->tag)];
    wbm_kerb_point point = {place_of(trace, side->from), source};
    const wbm_xz from = place_of(trace, whole->from), to = place_of(trace, whole->to);
    point.source.s[0] = wbm_lerp(source.s[0], source.s[1], wbm_xz_project(from, to, point.place));
    point.source.s[1] = wbm_lerp(source.s[0], source.s[1], wbm_xz_project(from, to, place_of(trace, side->to)));
    const wbm_mouth *mouth = mouth_of(trace, side);
    if (mouth) {
        point.source.is_loose = true;
        point.source.s[0] = point.source.s[1] = wbm_mouth_slice(mouth, false)->s;
    }
    return point;
}

static bool is_narrow_island(const tracer *trace, loop in) {
    const wbm_int_point origin = side_of(trace, in, 0)->from;
    double area = 0, length = 0;
    for (size_t i = 0; i < in.count; i++) {
        const wbm_side_of_polygon *side = side_of(trace, in, i);
        area -= (double)wbm_orient2d(origin, side->from, side->to) /
                (2 * WBM_GRID_STEPS_PER_METRE * WBM_GRID_STEPS_PER_METRE);
        length += wbm_xz_distance(place_of(trace, side->from), place_of(trace, side->to));
    }
    return area > 0 && 2 * area / length < NARROWEST_ISLAND;
}

/* Whether a loop is the small rectangle between four wide carriageways, which turning traffic sweeps over. */
static bool is_open_box(const tracer *trace, loop in) {
    double length = 0, turned = 0;
    int corners = 0;
    for (size_t i = 0; i < in.count; i++) {
        const wbm_side_of_polygon *side = side_of(trace, in, i), *next = side_of(trace, in, i + 1);
        const wbm_edge_source *source = &trace->footprint.sources.items[index_in(side->tag)];
        const wbm_slice *slice = wbm_projection_at(source->ribbon, source->s[0], 0).slice;
        const wbm_xz corner = place_of(trace, side->to), run = wbm_xz_sub(corner, place_of(trace, side->from));
        length += wbm_xz_length(run);
        if (length > source->ribbon->member->road->tolerances.open_box ||
            wbm_xz_distance(slice->edges[0], slice->edges[1]) < NARROWEST_BOX_SIDE)
            return false;
        const double turn = wbm_xz_turn(run, wbm_xz_sub(place_of(trace, next->to), corner));
        corners += turn > LEAST_BOX_CORNER;
        turned += turn;
    }
    return corners == 4 && turned > 0;
}

/* The kerb over `count` sides from side `first` on. */
static void add_kerb(const tracer *trace, loop in, size_t first, size_t count, const wbm_mouth *from,
                     const wbm_mouth *to) {
    wbm_kerb kerb = {.mouths = {from, to}};
    kerb.points.items = wbm_arena_alloc(trace->plan->arena, count + 1, sizeof *kerb.points.items);
    for (size_t i = 0; i <= count; i++)
        kerb.points.items[kerb.points.count++] = point_of(trace, side_of(trace, in, first + i));
    WBM_APPEND(trace->plan->arena, &trace->made->kerbs, kerb);
}

static void split_loop(const tracer *trace, loop in) {
    size_t start = 0;
    while (start < in.count && !opening_at(trace, in, start)) start++;
    if (start == in.count) {
        if (!is_narrow_island(trace, in) && !is_open_box(trace, in)) add_kerb(trace, in, 0, in.count, NULL, NULL);
        return;
    }
    for (size_t i = start; i < start + in.count;) {
        const wbm_mouth *from = opening_at(trace, in, i);
        const size_t first = i + run_from(trace, in, i);
        for (i = first; !opening_at(trace, in, i); i++) {}
        add_kerb(trace, in, first, i - first, from, opening_at(trace, in, i));
    }
}

bool wbm_outline_trace(const wbm_node_plan *plan, wbm_junction_outline *outline) {
    tracer trace = {plan, wbm_junction_footprint_of(plan), .made = outline};
    trace.mouths = WBM_ARENA_NEW(plan->arena, wbm_mouth, 2 * plan->ribbon_count);
    for (size_t i = 0; i < 2 * plan->ribbon_count; i++)
        trace.mouths[i] = (wbm_mouth){&plan->ribbons[i / 2], (int)(i % 2)};
    *outline = (wbm_junction_outline){trace.mouths, .tapers = trace.footprint.tapers};
    if (!wbm_union_of(plan->arena, trace.footprint.sides.items, trace.footprint.sides.count, &trace.outline))
        return false;
    trace.openings = WBM_ARENA_NEW(plan->arena, size_t, 2 * plan->ribbon_count);
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0, first = 0; i < trace.outline.loop_ends.count; first = trace.outline.loop_ends.items[i++])
            (pass ? split_loop : open_mouths)(&trace, (loop){first, trace.outline.loop_ends.items[i] - first});
    }
    return outline->kerbs.count > 0;
}
