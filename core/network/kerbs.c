/* Cuts the outline of a junction's footprint into mouths and kerbs. */
#include "network/footprint.h"

/* Metres: a narrower mouth counts as covered, and a narrower island is paved over. */
#define NARROWEST_MOUTH 0.2
#define NARROWEST_ISLAND 0.7

typedef struct cutting {
    wbm_junction_work *work;
    wbm_footprint footprint;
    wbm_union outline;
    size_t *openings; /* For each mouth, the first side of the longest run that is left of it. */
} cutting;

typedef struct loop {
    size_t first, count;
} loop;

double wbm_source_verge(const wbm_edge_source *source) {
    const wbm_footing at = wbm_footing_at(source->ribbon, source->s[0], 0);
    const wbm_layout *layout = at.rung->layout;
    const size_t outermost = source->side ? layout->zone->morph->ends->ground.count - 1 : 0;
    return fabs(at.rung->points[outermost].u - at.rung->points[layout->lanes.edges[source->side]].u);
}

bool wbm_source_has(const wbm_edge_source *source, bool (*is_wanted)(const wbm_section *section)) {
    const wbm_rung *rung = wbm_footing_at(source->ribbon, (source->s[0] + source->s[1]) / 2, 0).rung;
    const wbm_cut *cut = &rung->layout->zone->morph->ends[rung->station.blend.weight >= 0.5];
    const size_t edge = rung->layout->lanes.edges[source->side];
    for (const wbm_strip *strip = cut->strips.items; strip < cut->strips.items + cut->strips.count; strip++) {
        const bool is_beyond = source->side ? strip->first >= edge : strip->last <= edge;
        if (is_beyond && rung->points[strip->last].u > rung->points[strip->first].u && is_wanted(strip->slot->section))
            return true;
    }
    return false;
}

static const wbm_side_of_polygon *side_of(const cutting *cut, loop in, size_t i) {
    while (i >= in.count && in.count) i -= in.count;
    return &cut->outline.sides.items[in.first + i];
}

static size_t index_in(uint32_t tag) { return tag & ((1u << WBM_SIDE_KIND_SHIFT) - 1); }
static wbm_xz place_of(const cutting *cut, wbm_dot_xz dot) { return wbm_dot_place(cut->work->origin, dot); }

static wbm_mouth *mouth_of(const cutting *cut, const wbm_side_of_polygon *side) {
    if (side->tag >> WBM_SIDE_KIND_SHIFT != WBM_SIDE_MOUTH) return NULL;
    const wbm_edge_source *source = &cut->footprint.sources.items[index_in(side->tag)];
    return &cut->work->mouths[2 * (source->ribbon - cut->work->ribbons) + source->side];
}

/* How many sides in a row come from the same one. */
static size_t run_from(const cutting *cut, loop in, size_t i) {
    size_t count = 1;
    while (count < in.count && side_of(cut, in, i + count)->tag == side_of(cut, in, i)->tag) count++;
    return count;
}

static void open_mouths(const cutting *cut, loop in) {
    for (size_t i = 0; i < in.count; i++) {
        const wbm_side_of_polygon *side = side_of(cut, in, i);
        wbm_mouth *mouth = mouth_of(cut, side);
        if (!mouth || side_of(cut, in, i + in.count - 1)->tag == side->tag) continue;
        wbm_xz corners[2] = {0};
        corners[mouth->end] = place_of(cut, side->from);
        corners[!mouth->end] = place_of(cut, side_of(cut, in, i + run_from(cut, in, i))->from);
        const wbm_xz *edges = wbm_mouth_rung(mouth, false)->edges;
        const bool is_whole = wbm_xz_distance(corners[0], edges[0]) + wbm_xz_distance(corners[1], edges[1]) == 0;
        const double width = wbm_xz_distance(corners[0], corners[1]);
        const double least = mouth->is_open ? wbm_xz_distance(mouth->corners[0], mouth->corners[1]) : NARROWEST_MOUTH;
        if (width <= least && !is_whole) continue;
        *mouth = (wbm_mouth){mouth->ribbon, mouth->end, {corners[0], corners[1]}, true, is_whole};
        cut->openings[mouth - cut->work->mouths] = in.first + i;
    }
}

static const wbm_mouth *opening_at(const cutting *cut, loop in, size_t i) {
    const wbm_mouth *mouth = mouth_of(cut, side_of(cut, in, i));
    return mouth && mouth->is_open &&
                   cut->outline.sides.items + cut->openings[mouth - cut->work->mouths] == side_of(cut, in, i)
               ? mouth
               : NULL;
}

static wbm_kerb_point point_of(const cutting *cut, const wbm_side_of_polygon *side) {
    const wbm_side_of_polygon *whole = &cut->footprint.sides.items[index_in(side->tag)];
    const wbm_edge_source source = cut->footprint.sources.items[index_in(side->tag)];
    wbm_kerb_point point = {place_of(cut, side->from), source};
    const wbm_xz from = place_of(cut, whole->from), to = place_of(cut, whole->to);
    point.source.s[0] = wbm_lerp(source.s[0], source.s[1], wbm_xz_project(from, to, point.place));
    point.source.s[1] = wbm_lerp(source.s[0], source.s[1], wbm_xz_project(from, to, place_of(cut, side->to)));
    const wbm_mouth *mouth = mouth_of(cut, side);
    if (mouth) {
        point.source.is_loose = true;
        point.source.s[0] = point.source.s[1] = wbm_mouth_rung(mouth, false)->s;
    }
    return point;
}

static bool is_narrow_island(const cutting *cut, loop in) {
    const wbm_dot_xz origin = side_of(cut, in, 0)->from;
    double area = 0, length = 0;
    for (size_t i = 0; i < in.count; i++) {
        const wbm_side_of_polygon *side = side_of(cut, in, i);
        area -= (double)wbm_dots_turn(origin, side->from, side->to) / (2 * WBM_DOTS_PER_METRE * WBM_DOTS_PER_METRE);
        length += wbm_xz_distance(place_of(cut, side->from), place_of(cut, side->to));
    }
    return area > 0 && 2 * area / length < NARROWEST_ISLAND;
}

/* The kerb over `count` sides from side `first` on. */
static void add_kerb(const cutting *cut, loop in, size_t first, size_t count, const wbm_mouth *from,
                     const wbm_mouth *to) {
    wbm_kerb kerb = {.mouths = {from, to}};
    kerb.raw.items = wbm_arena_alloc(cut->work->arena, count + 1, sizeof *kerb.raw.items);
    for (size_t i = 0; i <= count; i++) kerb.raw.items[kerb.raw.count++] = point_of(cut, side_of(cut, in, first + i));
    WBM_APPEND(cut->work->arena, &cut->work->kerbs, kerb);
}

static void cut_loop(const cutting *cut, loop in) {
    size_t start = 0;
    while (start < in.count && !opening_at(cut, in, start)) start++;
    if (start == in.count) {
        if (!is_narrow_island(cut, in)) add_kerb(cut, in, 0, in.count, NULL, NULL);
        return;
    }
    for (size_t i = start; i < start + in.count;) {
        const wbm_mouth *from = opening_at(cut, in, i);
        const size_t first = i + run_from(cut, in, i);
        for (i = first; !opening_at(cut, in, i); i++) {}
        add_kerb(cut, in, first, i - first, from, opening_at(cut, in, i));
    }
}

bool wbm_junction_outline(wbm_junction_work *work) {
    cutting cut = {work, wbm_footprint_of(work)};
    if (!wbm_union_of(work->arena, cut.footprint.sides.items, cut.footprint.sides.count, &cut.outline)) return false;
    cut.openings = WBM_ARENA_NEW(work->arena, size_t, 2 * work->ribbon_count);
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0, first = 0; i < cut.outline.loop_ends.count; first = cut.outline.loop_ends.items[i++])
            (pass ? cut_loop : open_mouths)(&cut, (loop){first, cut.outline.loop_ends.items[i] - first});
    }
    for (size_t i = 0; i < work->kerbs.count; i++) wbm_kerb_round(work, &work->kerbs.items[i]);
    return work->kerbs.count > 0;
}
