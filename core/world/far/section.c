/* Simplifies a cross-section by merging its ground's edges into strips, greedily: first those that look alike, then the
 * narrowest into a neighbour, for as long as one is too narrow to be seen. A verge joins the carriageway only once it
 * is a single strip. A strip shows the two materials that cover most of it, in their shares. Shapes that are large
 * enough become their bounding boxes, and the finest levels keep the paint. */
#include "world/far/section.h"

#include "base/hash.h"

/* In pixels: the narrowest strip of ground, the smallest shape, and the most height that a merge of alike edges loses.
 */
#define NARROWEST 0.9
#define SMALLEST_SHAPE 0.6
#define FLATNESS 0.25
/* What a metre of verge counts for in a strip that has carriageway too. The true mean of asphalt and pavement is as
 * bright as grass, and a town would vanish where its streets become single strips. */
#define VERGE_WEIGHT 0.6
/* Metres: the largest pixel with which paint is drawn, and how far it then lies above the ground, as a renderer widens
 * it. */
#define PAINTED_PIXEL 1.0
#define PAINT_LIFT 0.25
/* A carriageway of no width sinks by this many metres, and one of the second width by half. Its material adds up to the
 * third. */
#define DEEPEST_SINK 0.12
#define HALF_SINK_WIDTH 2.0
#define MATERIAL_SINK 0.02

/* The ground's points from `first` to `last`. */
typedef struct span {
    size_t first, last;
    wbm_far_band band;
} span;

typedef struct simplifier {
    wbm_arena *arena;
    const wbm_morph *morph;
    const wbm_cross_section *own;
    double pixel;
    wbm_carriageway lanes;
    WBM_ARRAY(span) spans;
    wbm_far_section made;
} simplifier;

/* The mean over the morph's two ends. */
static wbm_uh point_at(const simplifier *work, size_t index) {
    return wbm_uh_between(work->morph->ends[0].ground.points[index], work->morph->ends[1].ground.points[index], 0.5);
}

static double width_of(const simplifier *work, span of) {
    return point_at(work, of.last).u - point_at(work, of.first).u;
}

static double share_of(const wbm_cross_section *across, double u) {
    const double left = wbm_cross_section_left(across), width = wbm_cross_section_right(across) - left;
    return width > 0 ? (u - left) / width : 0;
}

static wbm_far_strip_edge edge_through(const simplifier *work, wbm_uh from, wbm_uh to) {
    return (wbm_far_strip_edge){{share_of(&work->morph->ends[0], from.u), share_of(&work->morph->ends[1], to.u)},
                                {from.h, to.h}};
}

static wbm_far_strip_edge edge_at(const simplifier *work, size_t point) {
    return edge_through(work, work->morph->ends[0].ground.points[point], work->morph->ends[1].ground.points[point]);
}

static const wbm_slot *slot_at(const simplifier *work, size_t edge) {
    return wbm_edge_look(&work->own->ground.edges[edge]).slot;
}

/* The two materials that cover most of a span, and their weights. The second may be NULL. */
typedef struct mixture {
    const wbm_slot *slots[2];
    double widths[2];
} mixture;

static double weight_of(const simplifier *work, size_t edge) {
    const bool is_verge = edge < work->lanes.edges[0] || edge >= work->lanes.edges[1];
    return width_of(work, (span){edge, edge + 1}) * (is_verge ? VERGE_WEIGHT : 1);
}

static mixture mixture_of(const simplifier *work, span of) {
    mixture most = {{slot_at(work, of.first)}};
    for (size_t edge = of.first; edge < of.last; edge++) {
        const wbm_slot *slot = slot_at(work, edge);
        if (edge > of.first && slot->material_hash == slot_at(work, edge - 1)->material_hash) continue;
        double width = 0;
        for (size_t other = of.first; other < of.last; other++) {
            if (slot_at(work, other)->material_hash == slot->material_hash) width += weight_of(work, other);
        }
        if (width > most.widths[0])
            most = (mixture){{slot, most.widths[0] > 0 ? most.slots[0] : NULL}, {width, most.widths[0]}};
        else if (width > most.widths[1] && slot->material_hash != most.slots[0]->material_hash)
            most = (mixture){{most.slots[0], slot}, {most.widths[0], width}};
    }
    return most;
}

static void merge_with_next(simplifier *work, size_t index) {
    span *spans = work->spans.items;
    spans[index].last = spans[index + 1].last;
    if (spans[index].band != spans[index + 1].band) spans[index].band = WBM_FAR_CARRIAGEWAY;
    work->spans.count--;
    memmove(spans + index + 1, spans + index + 2, (work->spans.count - index - 1) * sizeof *spans);
}

static void merge_alike(simplifier *work) {
    for (size_t i = work->spans.count; i-- > 1;) {
        const span a = work->spans.items[i - 1], b = work->spans.items[i];
        const wbm_uh start = point_at(work, a.first), chord = wbm_uh_sub(point_at(work, b.last), start);
        const double height = fabs(wbm_uh_turn(chord, wbm_uh_sub(point_at(work, a.last), start))) / chord.u;
        if (a.band == b.band && height < FLATNESS * work->pixel &&
            mixture_of(work, a).slots[0]->material_hash == mixture_of(work, b).slots[0]->material_hash)
            merge_with_next(work, i - 1);
    }
}

/* What a merge of a span and the next costs, or infinity if neither is too narrow. */
static double cost_of_merging(const simplifier *work, size_t index) {
    const span a = work->spans.items[index], b = work->spans.items[index + 1];
    const double least = NARROWEST * work->pixel, widths[2] = {width_of(work, a), width_of(work, b)};
    if (wbm_min(widths[0], widths[1]) >= least) return INFINITY;
    /* Within a band first, and there the narrowest with its narrower neighbour. */
    return (a.band != b.band) * 2 * least + wbm_min(widths[0], widths[1]) +
           wbm_min(wbm_max(widths[0], widths[1]), least) / 16;
}

static void merge_narrow(simplifier *work) {
    for (;;) {
        size_t best = SIZE_MAX;
        double least = INFINITY;
        for (size_t i = 0; i + 1 < work->spans.count; i++) {
            const double cost = cost_of_merging(work, i);
            if (cost < least) best = i;
            least = wbm_min(least, cost);
        }
        if (best == SIZE_MAX) return;
        merge_with_next(work, best);
    }
}

/* Steps are left out, so each span starts where the last one ends, and the outermost ones on level edges. */
static void add_ground(simplifier *work) {
    const wbm_carriageway lanes = work->lanes;
    for (size_t edge = 0; edge + 1 < work->own->ground.count; edge++) {
        const wbm_far_band band = edge < lanes.edges[0]   ? WBM_FAR_LEFT_VERGE
                                  : edge < lanes.edges[1] ? WBM_FAR_CARRIAGEWAY
                                                          : WBM_FAR_RIGHT_VERGE;
        const span next = {work->spans.count ? work->spans.items[work->spans.count - 1].last : edge, edge + 1, band};
        if (width_of(work, next) > 0) WBM_APPEND(work->arena, &work->spans, next);
    }
    merge_alike(work);
    merge_narrow(work);
    merge_alike(work);
    for (size_t i = 0; i < work->spans.count; i++) {
        const span own = work->spans.items[i];
        const mixture mix = mixture_of(work, own);
        const wbm_material second = mix.slots[1] ? mix.slots[1]->material : (wbm_material){0};
        WBM_APPEND(work->arena, &work->made.strips,
                   (wbm_far_strip){{edge_at(work, own.first), edge_at(work, own.last)},
                                   {mix.slots[0]->material, second, WBM_MESH_SURFACE},
                                   mix.widths[1] / (mix.widths[0] + mix.widths[1]),
                                   own.band});
    }
    work->made.rims[0] = edge_at(work, work->spans.count ? work->spans.items->first : 0);
    work->made.rims[1] = edge_at(work, work->spans.count ? work->spans.items[work->spans.count - 1].last : 0);
}

/* Corner 0 is its foot on the left, and the others follow over its top. A thin one has them all in its middle. */
static wbm_uh corner_of(wbm_extent box, int corner, bool is_thin) {
    return (wbm_uh){is_thin      ? (box.low.u + box.high.u) / 2
                    : corner < 2 ? box.low.u
                                 : box.high.u,
                    corner == 1 || corner == 2 ? box.high.h : box.low.h};
}

static void add_shape(simplifier *work, size_t index) {
    const wbm_shape *shape = &work->own->shapes.items[index];
    const wbm_extent own = wbm_line_extent(&shape->line),
                     ends[2] = {wbm_line_extent(&work->morph->ends[0].shapes.items[index].line),
                                wbm_line_extent(&work->morph->ends[1].shapes.items[index].line)};
    const double least = SMALLEST_SHAPE * work->pixel;
    const bool is_thin = own.high.u - own.low.u < least, is_flat = own.high.h - own.low.h < least;
    if (shape->absent || (is_thin && is_flat)) return;
    wbm_far_strip strip = {.look = {shape->line.edges->slot->material, .kind = WBM_MESH_SHEET},
                           .band = wbm_far_band_at(&work->made, share_of(work->own, wbm_line_middle(&shape->line))),
                           .presence = shape->fitting.presence};
    for (int side = is_flat; side < (is_thin ? 1 : 3 - is_flat); side++) {
        for (int k = 0; k < 2; k++)
            strip.edges[k] =
                edge_through(work, corner_of(ends[0], side + k, is_thin), corner_of(ends[1], side + k, is_thin));
        WBM_APPEND(work->arena, &work->made.strips, strip);
    }
}

/* Dashes become a line that has as much paint. */
static void add_stripe(simplifier *work, size_t index) {
    const wbm_stripe *stripe = &work->own->stripes.items[index];
    if (stripe->absent) return;
    const wbm_marking *marking = stripe->marking;
    const double painted = marking->gap > 0 ? marking->paint / (marking->paint + marking->gap) : 1;
    wbm_far_strip strip = {.look = {stripe->slot->material, .kind = WBM_MESH_MARKING},
                           .band = wbm_far_band_at(&work->made, share_of(work->own, stripe->offset)),
                           .presence = stripe->fitting.presence};
    for (int k = 0; k < 2; k++) {
        wbm_uh points[2];
        for (int end = 0; end < 2; end++) {
            const wbm_stripe *at = &work->morph->ends[end].stripes.items[index];
            points[end] = (wbm_uh){at->offset + (k - 0.5) * painted * at->width,
                                   wbm_morph_height(work->morph, end, at->offset) + PAINT_LIFT};
        }
        strip.edges[k] = edge_through(work, points[0], points[1]);
    }
    WBM_APPEND(work->arena, &work->made.strips, strip);
}

wbm_far_section wbm_far_section_of(wbm_arena *arena, const wbm_morph *morph, int half, double pixel) {
    const wbm_carriageway lanes = wbm_carriageway_of(morph);
    simplifier work = {arena, morph, &morph->ends[half], pixel, lanes};
    const span roadway = {lanes.edges[0], lanes.edges[1]};
    wbm_far_section *made = &work.made;
    if (work.own->ground.count < 2) return *made;
    for (int side = 0; side < 2; side++)
        made->carriageway[side] = share_of(work.own, work.own->ground.points[lanes.edges[side]].u);
    made->width = width_of(&work, roadway);
    made->surface = mixture_of(&work, roadway).slots[0];
    made->sink = DEEPEST_SINK * HALF_SINK_WIDTH / (HALF_SINK_WIDTH + made->width) +
                 MATERIAL_SINK * wbm_hash_to_unit(wbm_mix(made->surface->material_hash));
    add_ground(&work);
    for (size_t i = 0; i < work.own->shapes.count; i++) add_shape(&work, i);
    for (size_t i = 0; pixel <= PAINTED_PIXEL && i < work.own->stripes.count; i++) add_stripe(&work, i);
    return *made;
}
