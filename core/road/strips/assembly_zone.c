/* Makes one zone: the cross-sections at its two ends, with the same strips, edges and fittings in both. */
#include "base/assert.h"
#include "base/hash.h"
#include "road/strips/assembly.h"

/* Metres: from the wide end of a taper to a merge arrow's middle, and between two arrows. A taper gets as many as fit
 * into the given share of it, over which its lane is still wide enough. */
#define FIRST_ARROW 3.5
#define BETWEEN_ARROWS 14.0
#define ARROW_SHARE 0.3
#define MOST_ARROWS 3

typedef struct zone_maker {
    const wbm_strip_list *list;
    wbm_range range;
    const wbm_strip_state *const *states;
    wbm_morph *morph;
    size_t *originals[2];
    WBM_ARRAY(wbm_taper_paint) paints;
    WBM_ARRAY(const wbm_profile *) palette;
} zone_maker;

/* All of a part's covers at one place, as one. */
static wbm_cover cover_at(const wbm_strip_part *part, double s) {
    wbm_cover all = {0};
    for (const wbm_cover *cover = part->covers; cover; cover = cover->earlier) {
        if (!wbm_range_holds(cover->range, s)) continue;
        /* Nothing shows through the room that is kept for a section. */
        if (!all.look.slot || (cover->is_infill && !all.is_infill)) all.look = cover->look;
        if (!all.is_infill && (cover->is_infill || (cover->hatching && !all.hatching))) {
            all.hatching = cover->hatching;
            all.wedge = cover->wedge;
        }
        all.is_infill |= cover->is_infill && cover->look.slot;
    }
    return all;
}

static bool is_open(const zone_maker *work, size_t index) {
    const wbm_strip_kind kind = work->list->strips.items[index].kind;
    return kind != WBM_STRIP_SPINE && kind != WBM_STRIP_EDGE_LINE &&
           !(work->states[0][index].is_closed && work->states[1][index].is_closed);
}

static int line_of(const zone_maker *work, size_t index) {
    const double from = work->states[0][index].weight, to = work->states[1][index].weight;
    return from == to && (from == 0 || from == 1) ? from == 1 : WBM_MATCHED;
}

/* The slot by which the strips of a look's section are known. */
static const wbm_slot *section_slot(const wbm_slot *slot) {
    while (!slot->is_first) slot--;
    return slot;
}

static void dress_edge(const zone_maker *work, size_t index, size_t i, int end, const wbm_cover *cover,
                       wbm_edge *edge) {
    const wbm_road_strip *strip = &work->list->strips.items[index];
    const int which = line_of(work, index), shown = wbm_range_middle(work->range) >= strip->joint;
    const double weight = work->states[end][index].weight;
    const wbm_edge *lanes = &wbm_strip_line(strip, which, weight >= 0.5)->edges[i];
    edge->slot = lanes->slot;
    edge->look = cover->look.slot ? cover->look : wbm_edge_look(&wbm_strip_line(strip, which, shown)->edges[i]);
    if (cover->hatching) edge->look = wbm_look_of(edge->look.slot);
    if (cover->is_infill) edge->slot = edge->look.slot;
    for (int k = 0; k < 2; k++) edge->u[k] = cover->is_infill || cover->hatching ? WBM_OFF_LANES : lanes->u[k];
    if (which != WBM_MATCHED || cover->look.slot) return;
    const wbm_slot *other = wbm_edge_look(&wbm_strip_line(strip, which, !shown)->edges[i]).slot;
    if (!other->is_loose || !edge->look.slot->is_loose || other->material_hash == edge->look.slot->material_hash)
        return;
    edge->blend = other;
    edge->blend_share = wbm_min(weight, 1 - weight);
}

/* The side on which traffic passes a strip: towards the next lane for cars, the inner one first. 0 if there is none. */
static int side_of_traffic(const zone_maker *work, size_t index, bool may_cross) {
    const wbm_strip_list *list = work->list;
    const int side = list->strips.items[index].side;
    for (int k = 0, way = -side; k < 2; k++, way = -way) {
        size_t i = index + (size_t)way;
        while (i < list->strips.count && !is_open(work, i)) i += (size_t)way;
        if (i >= list->strips.count) continue;
        const wbm_road_strip *next = &list->strips.items[i];
        const bool is_lane =
            next->kind == WBM_STRIP_SECTION && wbm_part_has_lane(&next->parts[next->part_count - 1], WBM_USE_CAR);
        if (is_lane && (may_cross || next->side == side)) return way;
    }
    return 0;
}

static void add_arrows(zone_maker *work, size_t index, const wbm_strip_part *part, wbm_taper_paint paint) {
    paint.slot = work->list->infill.paint;
    paint.is_arrow = true;
    paint.lean = part->merges ? side_of_traffic(work, index, false) : 0;
    for (const wbm_merge *merge = part->merges; merge && paint.slot && paint.lean; merge = merge->earlier) {
        const double room = ARROW_SHARE * wbm_range_length(merge->taper);
        paint.way = merge->way;
        for (int k = 0; k < MOST_ARROWS && FIRST_ARROW + k * BETWEEN_ARROWS <= room; k++) {
            paint.s = wbm_range_end(merge->taper, merge->way < 0) + merge->way * (FIRST_ARROW + k * BETWEEN_ARROWS);
            const bool is_near =
                wbm_ranges_overlap(work->range, wbm_range_grown((wbm_range){paint.s, paint.s}, WBM_ARROW_LENGTH / 2));
            if (is_near) WBM_APPEND(work->list->arena, &work->paints, paint);
        }
    }
}

static void add_paint(zone_maker *work, size_t index, const wbm_strip_part *part, const wbm_cover *cover) {
    const wbm_strip *made = &work->morph->ends->strips.items[work->morph->ends->strips.count - 1];
    const bool is_asked_for = cover->hatching && !cover->is_infill && !cover->look.slot;
    if (made->last == made->first ||
        (work->morph->ends->ground.edges[made->first].look.slot->is_loose && !is_asked_for))
        return;
    const wbm_taper_paint paint = {cover->hatching, made->first, made->last, .side = made->side, .wedge = cover->wedge};
    if (!cover->hatching) {
        const wbm_look *look = &work->morph->ends->ground.edges[made->first].look;
        if (!cover->is_infill && look->u[0] != WBM_OFF_LANES) add_arrows(work, index, part, paint);
        return;
    }
    /* Rooms that lie side by side are one hatched area. */
    wbm_taper_paint *last = work->paints.count ? &work->paints.items[work->paints.count - 1] : NULL;
    if (last && !last->is_arrow && last->last == paint.first && last->wedge.tip == paint.wedge.tip) {
        last->last = paint.last;
    } else {
        WBM_APPEND(work->list->arena, &work->paints, paint);
    }
}

static void add_ground(zone_maker *work, size_t index) {
    const wbm_road_strip *strip = &work->list->strips.items[index];
    const int which = line_of(work, index);
    const wbm_strip_part *part =
        &strip->parts[which == WBM_MATCHED ? wbm_range_middle(work->range) >= strip->joint : which];
    const wbm_cover cover = cover_at(part, wbm_range_middle(work->range));
    const size_t first = work->morph->ends->ground.count - 1, edges = wbm_strip_line(strip, which, 0)->count - 1;
    for (int end = 0; end < 2; end++) {
        wbm_cross_section *made = &work->morph->ends[end];
        const wbm_strip_state *state = &work->states[end][index];
        wbm_strip_ground(strip, state, which, made->ground.points + first, made->ground.edges + first);
        const wbm_strip_part *whole = which == WBM_MATCHED && (state->weight == 0 || state->weight == 1)
                                          ? &strip->parts[state->weight == 1]
                                          : NULL;
        for (size_t i = 0; i < edges; i++) {
            dress_edge(work, index, i, end, &cover, &made->ground.edges[first + i]);
            const size_t original = whole && i + 1 < edges ? whole->originals[i + 1] : SIZE_MAX;
            work->originals[end][first + i + 1] = first + (original == SIZE_MAX              ? i + 1
                                                           : original < whole->first         ? 0
                                                           : original - whole->first > edges ? edges
                                                                                             : original - whole->first);
        }
        made->ground.count += edges;
        const wbm_slot *slot = cover.is_infill ? section_slot(cover.look.slot) : part->slot;
        made->strips.items[made->strips.count++] = (wbm_strip){slot, first, first + edges, strip->side};
    }
    add_paint(work, index, part, &cover);
}

/* Welds the ring as its neighbour will, and keeps the other points between those. */
static void weld(const zone_maker *work, int end) {
    wbm_line *ground = &work->morph->ends[end].ground;
    wbm_uh *ring = wbm_arena_alloc(work->list->scratch, ground->count, sizeof *ring);
    for (size_t i = 0; i < ground->count; i++) ring[i] = ground->points[work->originals[end][i]];
    for (size_t i = 1; i < ground->count; i++) ring[i].u = wbm_max(ring[i].u, ring[i - 1].u);
    /* As inside a morph, the faster edges run sideways, the wider a strip must be. Two may run apart. */
    const double speed = 2 * wbm_strips_speed(work->list, work->states[end], wbm_range_end(work->range, end));
    wbm_ground_weld(ring, ground->count, (double[]){speed, speed});
    for (size_t i = ground->count; i-- > 0;) {
        if (work->originals[end][i] == i) ground->points[i] = ring[i];
        if (i + 1 < ground->count) ground->points[i].u = wbm_min(ground->points[i].u, ground->points[i + 1].u);
    }
    for (size_t i = 1; i < ground->count; i++)
        ground->points[i].u = wbm_max(ground->points[i].u, ground->points[i - 1].u);
    wbm_line_measure_from_centre(ground);
}

/* A number for a slot that depends on content alone. It also enters the slot's profile in the palette. */
static double number_of(zone_maker *work, const wbm_slot *slot) {
    if (!slot) return -1;
    size_t i = 0;
    while (i < work->palette.count && work->palette.items[i] != slot->profile) i++;
    if (i == work->palette.count) WBM_APPEND(work->list->arena, &work->palette, slot->profile);
    return (double)i * 0x1p32 + slot->index;
}

#define HASH_NUMBERS(hash, ...) wbm_hash_bytes(hash, (double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}))

static uint64_t hash_of(zone_maker *work, int end) {
    const wbm_cross_section *made = &work->morph->ends[end];
    uint64_t hash = wbm_hash_bytes(0, made->ground.points, made->ground.count * sizeof(wbm_uh));
    for (size_t i = 0; i + 1 < made->ground.count; i++) {
        const wbm_edge *edge = &made->ground.edges[i];
        const double own = number_of(work, edge->slot), look = number_of(work, edge->look.slot),
                     blend = number_of(work, edge->blend);
        hash = HASH_NUMBERS(hash, own, look, blend + edge->blend_share, edge->u[0] + edge->look.u[1],
                            edge->tangents[0].h, (double)work->originals[end][i]);
    }
    for (size_t i = 0; i < made->strips.count; i++)
        hash = wbm_hash_double(hash + made->strips.items[i].last, number_of(work, made->strips.items[i].slot));
    for (const wbm_shape *shape = made->shapes.items; shape && shape < made->shapes.items + made->shapes.count; shape++)
        hash = wbm_hash_bytes(HASH_NUMBERS(hash, number_of(work, shape->line.edges->slot), shape->fitting.ending.foot),
                              shape->line.points, shape->line.count * sizeof(wbm_uh));
    for (const wbm_stripe *stripe = made->stripes.items; stripe && stripe < made->stripes.items + made->stripes.count;
         stripe++)
        hash = HASH_NUMBERS(hash, number_of(work, stripe->slot), stripe->offset, stripe->width);
    for (const wbm_placed_repeat *placed = made->repeats.items;
         placed && placed < made->repeats.items + made->repeats.count; placed++)
        hash = HASH_NUMBERS(hash ^ placed->seed, number_of(work, placed->slot), placed->at.u, placed->at.h,
                            placed->facing, placed->anchored != NULL);
    for (size_t i = 0; i < work->palette.count; i++)
        hash = wbm_hash_u64(hash, work->palette.items[i]->cross_section.hash);
    return hash;
}

static void make_room(zone_maker *work) {
    size_t points = 1, strips = 1;
    for (size_t i = 0; i < work->list->strips.count; i++) {
        const wbm_road_strip *strip = &work->list->strips.items[i];
        if (!is_open(work, i)) continue;
        points += wbm_strip_line(strip, line_of(work, i), 0)->count - 1;
        strips++;
    }
    for (int end = 0; end < 2; end++) {
        wbm_cross_section *made = &work->morph->ends[end];
        made->ground = wbm_line_new(work->list->arena, points, false);
        made->ground.count = 1;
        made->ground.points[0] = work->states[end]->left;
        WBM_ARENA_RESERVE(work->list->arena, &made->strips, strips);
        work->morph->originals[end] = work->originals[end] = WBM_ARENA_NEW(work->list->arena, size_t, points);
    }
}

static void add_strips(zone_maker *work) {
    const wbm_strip_list *list = work->list;
    wbm_cross_section *ends = work->morph->ends;
    for (int lines = 0; lines < 2; lines++) {
        for (size_t i = 0; i < list->strips.count; i++) {
            const wbm_road_strip *strip = &list->strips.items[i];
            if (lines ? strip->kind != WBM_STRIP_EDGE_LINE : !is_open(work, i)) continue;
            if (!lines) add_ground(work, i);
            const size_t known = ends->stripes.count;
            wbm_strip_add_fittings(list, strip, (const wbm_strip_state *[]){&work->states[0][i], &work->states[1][i]},
                                   work->range, ends);
            /* An edge line belongs to whichever strip it lies on. */
            for (size_t k = known; lines && k < ends->stripes.count; k++) {
                size_t under = 0;
                while (under + 1 < ends->strips.count &&
                       ends->ground.points[ends->strips.items[under].last].u < ends->stripes.items[k].offset)
                    under++;
                ends[0].stripes.items[k].strip = ends[1].stripes.items[k].strip = under;
            }
        }
        /* A road that has had all its sections removed still has a line. */
        for (size_t i = 0; !ends->strips.count; i++) {
            const wbm_slot *slot = list->strips.items[i].parts->slot;
            for (int end = 0; slot && end < 2; end++)
                ends[end].strips.items[ends[end].strips.count++] = (wbm_strip){slot, .side = 1};
        }
    }
}

wbm_zone wbm_zone_between(const wbm_strip_list *list, wbm_range range, const wbm_strip_state *const states[2]) {
    zone_maker work = {list, range, states, WBM_ARENA_NEW(list->arena, wbm_morph, 1)};
    wbm_morph *morph = work.morph;
    make_room(&work);
    add_strips(&work);
    wbm_anchor_wires(morph->ends);
    for (int end = 0; end < 2; end++) weld(&work, end);
    for (size_t i = 0; i < work.paints.count; i++) number_of(&work, work.paints.items[i].slot);
    for (int end = 0; end < 2; end++) morph->ends[end].hash = hash_of(&work, end);
    morph->is_steady =
        morph->ends[0].hash == morph->ends[1].hash && wbm_ramp_at(wbm_stages_shift(&list->stages), range.from) ==
                                                          wbm_ramp_at(wbm_stages_shift(&list->stages), range.to);
    morph->hash = wbm_hash_u64(morph->ends[0].hash + morph->is_steady, morph->ends[1].hash);
    for (const wbm_taper_paint *paint = work.paints.items; paint && paint < work.paints.items + work.paints.count;
         paint++)
        morph->hash =
            HASH_NUMBERS(morph->hash, number_of(&work, paint->slot), (double)paint->first, (double)paint->last,
                         paint->side, paint->lean, paint->way, paint->s, paint->wedge.tip, paint->wedge.base);
    morph->is_shaped = list->shapings[0] && list->shapings[0] == list->shapings[1];
    wbm_morph_measure(morph);
    return (wbm_zone){range.from,
                      range.to,
                      range.from,
                      range.to,
                      .morph = morph,
                      .palette = {work.palette.items, work.palette.count},
                      .paints = work.paints.items,
                      .paint_count = work.paints.count};
}
