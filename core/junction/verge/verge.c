/* Lays out the verge of one kerb, ready to be swept.
 *
 * Each point of the kerb becomes a sample, and an open kerb gets one more on each arm's own ring. The samples fall
 * into stretches of two kinds. Along a road's edge, the verge is that road's own: it points the way that the road's
 * cross-section does, and keeps the road's `s`, so that dashes and repeats keep their spacing. Round a corner, where
 * the kerb is loose from any edge, it points along the bisector of the kerb's sides, and morphs from one road's
 * verge into the next one's, as in a transition.
 *
 * There is always a corner between two roads' edges, and neighbouring stretches share the frame and the cross-
 * section of the sample between them. So they share its ring of vertices to the bit, and the verge has no crack. */
#include "junction/verge/verge.h"

#include "base/assert.h"
#include "junction/verge/dropped_kerbs.h"

/* Metres: a shorter run along a road's edge counts as part of the corner. */
#define SHORTEST_RUN 1.0
/* Metres: between verges that differ by more, the wider keeps its width for this share of the curve. */
#define NOTICEABLE_STEP 1.0
#define HELD_SHARE 0.45
/* For each metre that they differ by, the corner goes on so many along the narrow one, and at most so many of the curve
 * count. */
#define RUN_ON_PER_STEP 1.5
#define HELD_CURVE_PER_STEP 4.0
/* Metres of a corner's end over which a pavement stops, where the next road has none. */
#define PAVEMENT_END 1.0

static bool is_same_edge(const wbm_edge_source *a, const wbm_edge_source *b) {
    if (a->is_loose || b->is_loose) return a->is_loose == b->is_loose;
    return a->ribbon == b->ribbon && a->side == b->side;
}

/* Whether the second side goes on from the first with no break in its road's count of `s` or in its zone. */
static bool runs_on(const wbm_edge_source *a, const wbm_edge_source *b) {
    return is_same_edge(a, b) && (a->is_loose || (a->layout == b->layout && fabs(a->s[1] - b->s[0]) < SHORTEST_RUN));
}

static wbm_verge_sample sample_at_ring(const wbm_mouth *mouth, bool leaves) {
    const wbm_slice *ring = wbm_mouth_slice(mouth, true);
    const int side = leaves ? !mouth->end : mouth->end;
    const double inner = wbm_mouth_slice(mouth, false)->s;
    return (wbm_verge_sample){wbm_frame_vertex(&ring->station.frame, ring->points[ring->layout->lanes.edges[side]]),
                              {mouth->ribbon, ring->layout, side, {leaves ? ring->s : inner, leaves ? inner : ring->s}},
                              .ring = ring};
}

static void list_samples(wbm_verge *verge, const wbm_kerb *kerb, const wbm_vec3 *positions) {
    wbm_arena *arena = verge->plan->arena;
    const size_t count = kerb->points.count;
    const wbm_kerb_point *points = kerb->points.items;
    /* A closed verge starts where a stretch does. */
    size_t start = 0;
    while (verge->closed && start + 2 < count &&
           runs_on(&points[start ? start - 1 : count - 2].source, &points[start].source))
        start++;
    wbm_verge_sample *samples = verge->samples.items = wbm_arena_alloc(arena, count + 2, sizeof *samples);
    if (kerb->mouths[0]) samples[verge->samples.count++] = sample_at_ring(kerb->mouths[0], true);
    for (size_t i = 0; i < count; i++) {
        const size_t point = verge->closed ? (start + i) % (count - 1) : i;
        samples[verge->samples.count++] = (wbm_verge_sample){positions[point], points[point].source};
    }
    if (kerb->mouths[1]) {
        samples[verge->samples.count] = sample_at_ring(kerb->mouths[1], false);
        samples[verge->samples.count - 1].source = samples[verge->samples.count].source;
        verge->samples.count++;
    }
    for (size_t i = 0; i < verge->samples.count; i++) {
        samples[i].share = 1;
        if (i)
            samples[i].distance = samples[i - 1].distance +
                                  wbm_xz_distance(wbm_xz_of(samples[i - 1].position), wbm_xz_of(samples[i].position));
    }
}

/* The sample at which the side before a sample starts. The first of an open kerb stands in for its own. */
static wbm_verge_sample *sample_before(const wbm_verge *verge, size_t i) {
    return &verge->samples.items[i ? i - 1 : verge->closed ? verge->samples.count - 2 : 0];
}

/* Leaves a corner between any two roads' edges, for one verge to become the other in. */
static void make_corners(const wbm_verge *verge) {
    wbm_verge_sample *samples = verge->samples.items;
    const size_t sides = verge->samples.count - 1;
    for (size_t first = 0, end = 0; first < sides; first = end) {
        for (end = first + 1; end < sides && is_same_edge(&samples[first].source, &samples[end].source); end++) {}
        if (samples[first].ring || samples[end].ring || samples[end].distance - samples[first].distance >= SHORTEST_RUN)
            continue;
        for (size_t i = first; i < end; i++) samples[i].source.is_loose = true;
    }
    /* Where two edges meet with no fillet, the sides next to the meeting become the corner. A collar cannot. */
    for (size_t i = !verge->closed; i < sides; i++) {
        wbm_verge_sample *before = sample_before(verge, i), *sample = &samples[i];
        if (before->source.is_loose || sample->source.is_loose || is_same_edge(&before->source, &sample->source))
            continue;
        before->source.is_loose = !before->ring;
        sample->source.is_loose = !sample[1].ring;
        if (before->ring && sample[1].ring) sample->share = 0;
    }
    if (verge->closed) samples[sides].source = samples->source;
}

/* Round a small island the fillets may take up the whole edge of each road that has a verge. The widest of those then
 * goes all the way round, or the island would be a bare hole. */
static void keep_islands_verge(const wbm_verge *verge) {
    wbm_verge_sample *samples = verge->samples.items;
    wbm_edge_source widest = samples->source;
    for (size_t i = 0; i < verge->samples.count; i++) {
        const double width = wbm_source_verge(&samples[i].source);
        if (width > 0 && !samples[i].source.is_loose) return;
        if (width > wbm_source_verge(&widest)) widest = samples[i].source;
    }
    if (wbm_source_verge(&samples->source) > 0 || wbm_source_verge(&widest) == 0) return;
    for (size_t i = 0; i < verge->samples.count; i++) samples[i].source = widest;
}

static bool is_pavement(const wbm_section *section) { return wbm_section_has_lane(section, WBM_USE_FOOT); }

/* A wide verge that became a narrow one within the curve would leave a notch in its outer edge. So it keeps its width
 * for most of the way round, and the corner goes on along the narrow one. A pavement would run out in a spike, so it
 * goes all the way round and ends square. */
static void lengthen_corners(const wbm_verge *verge) {
    wbm_verge_sample *samples = verge->samples.items;
    const size_t sides = verge->samples.count - 1;
    for (size_t first = 1, end = 0; first < sides; first = end + 1) {
        for (end = first; end < sides && samples[end].source.is_loose; end++) {}
        if (end == first || end == sides || samples[first - 1].source.is_loose) continue;
        const double growth = wbm_source_verge(&samples[end].source) - wbm_source_verge(&samples[first - 1].source);
        const double curve = samples[end].distance - samples[first].distance;
        const bool is_paved_after = wbm_source_has(&samples[end].source, is_pavement);
        if (wbm_source_has(&samples[first - 1].source, is_pavement) != is_paved_after &&
            (is_paved_after ? growth : -growth) > 0) {
            samples[first].holds[is_paved_after] = wbm_max(curve - PAVEMENT_END, 0);
            continue;
        }
        if (fabs(growth) < NOTICEABLE_STEP) continue;
        size_t *moved = growth < 0 ? &end : &first;
        for (const double start = samples[*moved].distance;
             fabs(samples[*moved].distance - start) < RUN_ON_PER_STEP * fabs(growth);) {
            const size_t side = growth < 0 ? end : first - 1, beyond = growth < 0 ? end + 1 : first - 2;
            if (beyond >= sides || samples[beyond].source.is_loose) break;
            samples[side].source.is_loose = true;
            *moved = growth < 0 ? end + 1 : first - 1;
        }
        samples[first].holds[growth > 0] = HELD_SHARE * wbm_min(curve, HELD_CURVE_PER_STEP * fabs(growth));
    }
}

wbm_edge_source wbm_verge_edge_at(const wbm_verge *verge, size_t i) {
    const wbm_verge_sample *sample = &verge->samples.items[i], *before = sample_before(verge, i);
    const bool looks_back = before != sample && !before->source.is_loose && (sample->source.is_loose || sample->ring);
    wbm_edge_source source = looks_back ? before->source : sample->source;
    source.s[0] = source.s[looks_back];
    return source;
}

static wbm_cross_section verge_at(const wbm_verge *verge, size_t i) {
    wbm_arena *arena = verge->plan->arena;
    const wbm_edge_source source = wbm_verge_edge_at(verge, i);
    const wbm_blend blend = wbm_ribbon_station(source.ribbon, source.layout, source.s[0]).blend;
    const wbm_cross_section *whole =
        wbm_zone_cross_section(arena, source.layout->zone, source.s[0] - source.layout->lap, blend);
    wbm_cross_section cross_section = wbm_verge_of(arena, whole, source.layout->lanes, source.side);
    if (!source.side) cross_section = wbm_cross_section_turned(arena, &cross_section);
    const bool is_built_out =
        verge->samples.items[i].parking == WBM_PARKING_CLOSED || sample_before(verge, i)->parking == WBM_PARKING_CLOSED;
    return is_built_out ? wbm_verge_built_out(arena, &cross_section) : cross_section;
}

static void list_stretches(wbm_verge *verge) {
    wbm_arena *arena = verge->plan->arena;
    const wbm_verge_sample *samples = verge->samples.items;
    const size_t sides = verge->samples.count - 1;
    wbm_cross_section cross_section = verge_at(verge, 0);
    for (size_t first = 0, last = 0; first < sides; first = last) {
        for (last = first + 1; last < sides && runs_on(&samples[last - 1].source, &samples[last].source) &&
                               samples[last].parking == samples[first].parking;
             last++) {}
        wbm_verge_stretch made = {first, last, {cross_section}};
        const bool is_round = verge->closed && last == sides;
        made.cross_sections[1] = cross_section = !is_round ? verge_at(verge, last)
                                                 : first   ? verge->stretches.items->cross_sections[0]
                                                           : cross_section;
        /* Two collars with no corner between them each run out in the point that they share. */
        if (samples[last].share == 0) made.cross_sections[1] = made.cross_sections[0];
        /* A zone that does not change keeps its verge up to its last side, however the next one begins. */
        const wbm_edge_source *own = &samples[first].source;
        if (!own->is_loose && own->layout->zone->morph->is_steady && samples[first].parking == WBM_PARKING_OPEN)
            verge->samples.items[first].holds[0] = samples[last - 1].distance - samples[first].distance;
        WBM_APPEND(arena, &verge->stretches, made);
    }
}

static void face_along_road(const wbm_verge *verge, size_t i) {
    wbm_verge_sample *sample = &verge->samples.items[i];
    const wbm_edge_source source = wbm_verge_edge_at(verge, i);
    const wbm_road_frame frame = wbm_ribbon_station(source.ribbon, source.layout, source.s[0]).frame;
    sample->outward = wbm_xz_scale(wbm_xz_unit(wbm_xz_of(frame.right)), source.side ? 1 : -1);
    sample->normal = wbm_frame_normal(&frame);
    sample->up = frame.up;
    sample->share *= 1 - frame.squeeze[source.side];
}

static wbm_xz halfway_out(const wbm_verge *verge, size_t i) {
    const wbm_verge_sample *sample = &verge->samples.items[i],
                           *after = i + 1 < verge->samples.count ? sample + 1 : verge->samples.items + 1;
    const wbm_xz in = wbm_xz_unit(wbm_xz_of(wbm_sub(sample->position, sample_before(verge, i)->position)));
    return wbm_xz_right(
        wbm_xz_unit(wbm_xz_add(in, wbm_xz_unit(wbm_xz_of(wbm_sub(after->position, sample->position))))));
}

wbm_vec3 wbm_verge_sample_right(const wbm_verge_sample *sample) {
    const double slope = -wbm_xz_dot(sample->outward, wbm_xz_of(sample->normal)) / sample->normal.y;
    return wbm_unit_or(wbm_xz_at(sample->outward, slope), WBM_UP);
}

/* With the shapes that overhang it. */
static double width_of(const wbm_cross_section *cross_section) {
    double right = wbm_cross_section_right(cross_section);
    for (size_t i = 0; i < cross_section->shapes.count; i++) {
        const wbm_line *line = &cross_section->shapes.items[i].line;
        for (size_t k = 0; k < line->count; k++) right = wbm_max(right, line->points[k].u);
    }
    return right - wbm_cross_section_left(cross_section);
}

/* Sets each sample's weight in the stretch's morph, and in a corner its directions too. */
static void shape_stretch(const wbm_verge *verge, const wbm_verge_stretch *part) {
    wbm_verge_sample *samples = verge->samples.items;
    const wbm_verge_sample *from = &samples[part->first], *to = &samples[part->last];
    const double widths[2] = {width_of(&part->cross_sections[0]), width_of(&part->cross_sections[1])};
    const double start = from->distance + from->holds[0], length = to->distance - from->holds[1] - start;
    for (size_t i = part->first; i <= part->last; i++) {
        wbm_verge_sample *sample = &samples[i];
        const double weight = sample == to ? 1 : length > 0 ? wbm_ease((sample->distance - start) / length) : 0;
        if (sample != to) sample->weight = weight;
        if (from->source.is_loose && sample != from && sample != to) {
            sample->normal = wbm_unit_or(wbm_between(from->normal, to->normal, weight), WBM_UP);
            sample->up = wbm_unit_or(wbm_between(from->up, to->up, weight), WBM_UP);
        }
        const bool is_at_mouth = !verge->closed && (i < 2 || i + 2 >= verge->samples.count);
        if (from->source.is_loose && !is_at_mouth) sample->outward = halfway_out(verge, i);
        if (verge->closed && (i == 0 || i + 1 == verge->samples.count))
            samples[0].outward = samples[verge->samples.count - 1].outward = sample->outward;
        sample->width =
            wbm_lerp(widths[0], widths[1], weight) * wbm_xz_length(wbm_xz_of(wbm_verge_sample_right(sample)));
    }
}

static void shape_samples(const wbm_verge *verge) {
    for (size_t k = 0; k < verge->stretches.count; k++) {
        const wbm_verge_stretch *part = &verge->stretches.items[k];
        const size_t last = verge->samples.items[part->first].source.is_loose ? part->first : part->last - 1;
        for (size_t i = part->first; i <= last; i++) face_along_road(verge, i);
    }
    face_along_road(verge, verge->samples.count - 1);
    for (size_t k = 0; k < verge->stretches.count; k++) shape_stretch(verge, &verge->stretches.items[k]);
    wbm_verge_sample *last = &verge->samples.items[verge->samples.count - 1];
    if (verge->closed) last->width = verge->samples.items->width;
}

wbm_verge wbm_verge_lay(const wbm_node_plan *plan, const wbm_boxes *boxes, const wbm_kerb *kerb,
                        const wbm_vec3 *positions) {
    WBM_ASSERT(kerb->points.count > 0 && !kerb->mouths[0] == !kerb->mouths[1]);
    wbm_verge verge = {plan, !kerb->mouths[0]};
    list_samples(&verge, kerb, positions);
    make_corners(&verge);
    if (verge.closed) keep_islands_verge(&verge);
    lengthen_corners(&verge);
    wbm_mark_parking(&verge, boxes);
    list_stretches(&verge);
    shape_samples(&verge);
    wbm_mark_dropped_kerbs(&verge, kerb);
    wbm_verge_open_dead_ends(plan, &verge.samples);
    return verge;
}
