/* Turns the shapes that stand beside the lanes, such as walls and guard rails, into continuous objects. Each is the box
 * round its outline, in straight pieces. */
#include "io/opendrive/write/bands.h"
#include "io/opendrive/write/fit.h"
#include "road/section/carriageway.h"

/* Metres: of a piece in a transition, above the ground from which a shape is overhead, and by which two ends may miss.
 */
#define PIECE_LENGTH 8.0
#define OVERHEAD 2.0
#define SAME_PLACE 0.005
#define DECIMALS 9
/* Only so many of the latest barriers are carried on, which keeps a long road's cost linear. */
enum { LOOK_BACK = 64 };

typedef struct barrier_maker {
    wbm_odr_exporter *exporter;
    const wbm_odr_span *span;
    const wbm_odr_slab *slab;
    wbm_uh *borders;
} barrier_maker;

static wbm_extent extent_at(const barrier_maker *work, size_t shape, double s) {
    const wbm_cross_section *ends = work->slab->part->zone->morph->ends;
    const wbm_extent a = wbm_line_extent(&ends[0].shapes.items[shape].line),
                     b = wbm_line_extent(&ends[1].shapes.items[shape].line);
    const double weight = wbm_odr_slab_weight(work->slab, s);
    return (wbm_extent){wbm_uh_between(a.low, b.low, weight), wbm_uh_between(a.high, b.high, weight)};
}

/* A box round an arch or a wire would block the lanes under it. */
static bool stands_beside_lanes(const barrier_maker *work, size_t shape, double s) {
    const wbm_odr_slab *slab = work->slab;
    const wbm_extent extent = extent_at(work, shape, s);
    const wbm_range across = {extent.low.u + SAME_PLACE, extent.high.u - SAME_PLACE};
    wbm_odr_slab_borders(slab, s, work->borders);
    for (size_t i = 0; i < slab->count; i++) {
        if (!slab->bands[i].ground &&
            wbm_ranges_overlap(across, (wbm_range){work->borders[i].u, work->borders[i + 1].u}))
            return false;
    }
    const double ground = wbm_morph_height(slab->part->zone->morph, wbm_odr_slab_weight(slab, s), extent.low.u);
    return extent.low.h < ground + OVERHEAD && across.to > work->borders[0].u - WBM_AT_THE_EDGE &&
           across.from < work->borders[slab->count].u + WBM_AT_THE_EDGE;
}

static wbm_odr_box box_at(const barrier_maker *work, size_t shape, double s) {
    const wbm_extent extent = extent_at(work, shape, s);
    wbm_uh foot = {(extent.low.u + extent.high.u) / 2, extent.low.h};
    wbm_odr_place_across(work->span, s, &foot, 1);
    return (wbm_odr_box){wbm_odr_s_of(work->span, s), wbm_odr_rounded(-foot.u, DECIMALS),
                         wbm_odr_rounded(foot.h, DECIMALS), wbm_odr_rounded(extent.high.u - extent.low.u, DECIMALS),
                         wbm_odr_rounded(extent.high.h - extent.low.h, DECIMALS)};
}

static bool are_alike(const wbm_odr_box *a, const wbm_odr_box *b) {
    return fabs(a->t - b->t) + fabs(a->foot - b->foot) + fabs(a->width - b->width) + fabs(a->height - b->height) <
           SAME_PLACE;
}

/* It carries on a barrier that ends where it starts, and lengthens that one's last piece if both are straight. */
static void add_piece(const barrier_maker *work, const char *name, wbm_odr_box from, wbm_odr_box to) {
    wbm_odr_road *road = work->span->road;
    wbm_arena *arena = work->exporter->arena;
    const size_t count = road->barriers.count;
    for (size_t i = count > LOOK_BACK ? count - LOOK_BACK : 0; i < count; i++) {
        wbm_odr_barrier *own = &road->barriers.items[i];
        wbm_odr_box *last = &own->boxes.items[own->boxes.count - 1];
        if (own->name != name || last->s != from.s || !are_alike(last, &from)) continue;
        own->boxes.count -= are_alike(last - 1, last) && are_alike(last - 1, &to);
        WBM_APPEND(arena, &own->boxes, to);
        return;
    }
    wbm_odr_barrier made = {wbm_odr_next_id(work->exporter), name};
    WBM_APPEND(arena, &made.boxes, from);
    WBM_APPEND(arena, &made.boxes, to);
    WBM_APPEND(arena, &road->barriers, made);
}

static void add_run(const barrier_maker *work, size_t shape, const char *name, wbm_range range) {
    const bool is_straight =
        work->slab->part->zone->morph->is_steady && wbm_range_holds(work->span->own, wbm_range_middle(range));
    const size_t count = is_straight ? 1 : 1 + (size_t)(wbm_range_length(range) / PIECE_LENGTH);
    for (size_t i = 0; i < count; i++) {
        const double from = wbm_lerp(range.from, range.to, (double)i / (double)count),
                     to = wbm_lerp(range.from, range.to, (double)(i + 1) / (double)count);
        if (stands_beside_lanes(work, shape, (from + to) / 2))
            add_piece(work, name, box_at(work, shape, from), box_at(work, shape, to));
    }
}

void wbm_odr_add_barriers(wbm_odr_exporter *exporter, const wbm_odr_span *span, const wbm_odr_slab *slab) {
    const wbm_cross_section *own = &slab->part->zone->morph->ends[slab->end];
    const barrier_maker work = {exporter, span, slab, WBM_ARENA_NEW(exporter->scratch, wbm_uh, slab->count + 1)};
    for (size_t i = 0; slab->count && i < own->shapes.count; i++) {
        const wbm_shape *shape = &own->shapes.items[i];
        const char *name = wbm_section_name(own->strips.items[shape->strip].slot->section);
        const wbm_runs runs = wbm_presence_runs(exporter->scratch, shape->fitting.presence, slab->range);
        for (size_t k = 0; !shape->absent && k < runs.count; k++) {
            const wbm_range range = wbm_range_intersection(runs.items[k].range, slab->range);
            if (wbm_range_length(range) > SAME_PLACE) add_run(&work, i, name, range);
        }
    }
}
