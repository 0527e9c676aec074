/* Lays a junction's islands. A ribbon keeps its dividers between the openings that others need.
 * Each length that is kept runs out through a mouth, or ends in a nose: a quarter ellipse, made by shrinking the
 * divider's own cross-section. A median shrinks about its middle. A divider in a verge shrinks about its outer edge,
 * so that the kerb turns away from the lanes as at any corner, and runs out against the track or the pavement. */
#include "junction/surface/islands.h"

#include "junction/surface/openings.h"
#include "junction/tapered_sweep.h"

/* Metres: the shortest island, and the shortest piece of a splitter island beside its crossing. */
#define SHORTEST_ISLAND 3.0
#define SHORTEST_REFUGE_PIECE 1.5
#define NOSE_STEPS 5

/* A length over which a ribbon keeps its dividers, and the length of the nose at each end: 0 at a mouth. */
typedef struct kept_length {
    const wbm_ribbon *ribbon;
    wbm_range range;
    double noses[2];
} kept_length;

void wbm_island_edges(wbm_arena *arena, const wbm_island *island, size_t station, wbm_vec3 edges[2]) {
    wbm_uh points[2];
    wbm_divider_edges(arena, island->layout, island->strips, island->stations.items[station].blend, points);
    for (int side = 0; side < 2; side++)
        edges[side] = wbm_frame_vertex(&island->stations.items[station].frame, points[side]);
}

/* The frame of a nose's station, at which so much of the width is left. */
static wbm_road_frame nose_frame(wbm_arena *arena, const wbm_island *island, const wbm_station *station, double width) {
    const wbm_road_frame *frame = &station->frame;
    const double squeezed = width * (1 - wbm_max(frame->squeeze[0], frame->squeeze[1]));
    const wbm_divider_place place = wbm_divider_place_of(island->layout, island->strips);
    wbm_uh edges[2];
    wbm_divider_edges(arena, island->layout, island->strips, station->blend, edges);
    if (place == WBM_IN_MEDIAN) {
        const wbm_uh middle = wbm_uh_between(edges[0], edges[1], 0.5);
        return wbm_frame_shrunk(*frame, middle, wbm_frame_vertex(frame, middle), squeezed, wbm_min(1, 1.5 * width));
    }
    /* Its foot so stays on the ramp across the opening, and its tip ends there. */
    const wbm_vec3 outer = wbm_frame_place(frame, edges[place]);
    const wbm_projection step = wbm_projection_at(island->ribbon, station->s, 0);
    const wbm_projection ramp = wbm_projection_between(island->ribbon, step.slice, wbm_xz_of(outer));
    const wbm_vec3 anchor = wbm_xz_at(wbm_xz_of(outer), wbm_lerp(wbm_projection_height(&ramp), outer.y, width));
    return wbm_frame_shrunk(*frame, edges[place], wbm_snapped(anchor), squeezed, width);
}

static void add_station(wbm_arena *arena, wbm_island *island, const kept_length *kept, double s) {
    wbm_station station = wbm_ribbon_station(island->ribbon, island->layout, s);
    double t = 1;
    if (kept->noses[0] > 0) t = wbm_min(t, (s - kept->range.from) / kept->noses[0]);
    if (kept->noses[1] > 0) t = wbm_min(t, (kept->range.to - s) / kept->noses[1]);
    if (t < 1 - 1e-9) station.frame = nose_frame(arena, island, &station, sqrt(wbm_max(t * (2 - t), 0)));
    WBM_APPEND(arena, &island->stations, station);
}

typedef WBM_ARRAY(double) places;

/* The slices within a kept length, and the steps of its noses. */
static places list_stations(wbm_arena *arena, const kept_length *kept) {
    places list = {0};
    const wbm_slice *slices = kept->ribbon->slices.items;
    const double from = kept->range.from + kept->noses[0], to = kept->range.to - kept->noses[1];
    for (size_t i = 0; i < kept->ribbon->slices.count; i++) {
        const bool is_change = i > 0 && slices[i].layout != slices[i - 1].layout;
        const bool is_kept = is_change ? slices[i].s > kept->range.from && slices[i].s < kept->range.to
                                       : slices[i].s >= from && slices[i].s <= to;
        if (is_kept) WBM_APPEND(arena, &list, slices[i].s);
    }
    const size_t slice_count = list.count;
    for (int i = 0; i < 2 * (NOSE_STEPS + 1); i++) {
        const double t = (double)(i >> 1) / NOSE_STEPS;
        const double s = i % 2 ? kept->range.to - t * t * kept->noses[1] : kept->range.from + t * t * kept->noses[0];
        bool is_new = kept->noses[i % 2] > 0;
        for (size_t k = 0; k < list.count && i >= 2; k++)
            is_new &= fabs(list.items[k] - s) >= (k < slice_count ? 0.1 : 0.02);
        if (is_new) WBM_APPEND(arena, &list, s);
    }
    wbm_sort(list.items, list.count, sizeof(double), wbm_compare_doubles);
    return list;
}

static void lay_kept(const wbm_divider_row *row, const kept_length *kept, wbm_islands *islands) {
    const wbm_node_plan *plan = row->plan;
    const wbm_range body = {kept->range.from + kept->noses[0], kept->range.to - kept->noses[1]};
    const places list = list_stations(plan->arena, kept);
    for (size_t first = 0, last = 0; first + 1 < list.count; first = last) {
        const wbm_layout *layout = wbm_projection_at(kept->ribbon, list.items[first], 0).slice->layout;
        for (last = first + 1;
             last + 1 < list.count && wbm_projection_at(kept->ribbon, list.items[last], 0).slice->layout == layout;
             last++) {}
        for (size_t k = 0; k < layout->dividers.count; k++) {
            if (!wbm_row_has(row, layout, k)) continue;
            wbm_island island = {kept->ribbon, layout, layout->dividers.items[k], .body = body};
            for (size_t i = first; i <= last; i++) add_station(plan->arena, &island, kept, list.items[i]);
            WBM_APPEND(plan->arena, islands, island);
        }
    }
}

/* Between two openings. */
static void keep_dividers(const wbm_divider_row *row, const wbm_opening *before, const wbm_opening *after,
                          wbm_islands *islands) {
    const wbm_ribbon *ribbon = row->ribbon;
    const wbm_range middle = wbm_ribbon_middle(ribbon), free = {before->range.to, after->range.from};
    kept_length kept = {ribbon, {wbm_max(free.from, middle.from), wbm_min(free.to, middle.to)}};
    const bool runs_out[2] = {free.from == -INFINITY && row->mouths[0].is_whole,
                              free.to == INFINITY && row->mouths[1].is_whole};
    if (!runs_out[0]) kept.range.from = wbm_max(kept.range.from, middle.from + WBM_ISLAND_MARGIN);
    if (!runs_out[1]) kept.range.to = wbm_min(kept.range.to, middle.to - WBM_ISLAND_MARGIN);
    const double length = kept.range.to - kept.range.from;
    const double shortest = wbm_row_is_splitter(row) ? SHORTEST_REFUGE_PIECE : SHORTEST_ISLAND;
    if (length < (runs_out[0] || runs_out[1] ? WBM_ISLAND_MARGIN / 2 : shortest)) return;
    for (int end = 0; end < 2; end++) {
        double wanted = (end ? after : before)->nose;
        if (wanted == 0) wanted = wbm_clamp(wbm_row_widest(row, wbm_range_end(kept.range, end)), 1, 6);
        if (!runs_out[end]) kept.noses[end] = wbm_min(wanted, (runs_out[!end] ? 0.8 : 0.45) * length);
    }
    if (runs_out[0]) kept.range.from = ribbon->member->range.from;
    if (runs_out[1]) kept.range.to = ribbon->member->range.to;
    lay_kept(row, &kept, islands);
}

static bool has_dividers(const wbm_divider_row *row) {
    for (size_t i = 0; i < row->ribbon->slices.count; i++) {
        const wbm_layout *layout = row->ribbon->slices.items[i].layout;
        for (size_t k = 0; k < layout->dividers.count; k++) {
            if (wbm_row_has(row, layout, k)) return true;
        }
    }
    return false;
}

static void lay_row(const wbm_divider_row *row, const wbm_boxes *boxes, wbm_islands *islands) {
    const wbm_openings list = wbm_row_openings(row, boxes);
    const wbm_opening first = {{-INFINITY, -INFINITY}}, last = {{INFINITY, INFINITY}}, *before = &first;
    for (size_t i = 0; i < list.count; i++) {
        keep_dividers(row, before, &list.items[i], islands);
        if (list.items[i].range.to > before->range.to) before = &list.items[i];
    }
    keep_dividers(row, before, &last, islands);
}

wbm_islands wbm_lay_islands(const wbm_node_plan *plan, const wbm_junction_outline *outline, const wbm_boxes *boxes) {
    wbm_islands islands = {0};
    for (size_t i = 0; i < plan->ribbon_count; i++) {
        for (wbm_divider_place place = WBM_IN_LEFT_VERGE; place <= WBM_IN_MEDIAN; place++) {
            const wbm_divider_row row = {plan, &plan->ribbons[i], &outline->mouths[2 * i], place};
            if (has_dividers(&row)) lay_row(&row, &boxes[i], &islands);
        }
    }
    return islands;
}

bool wbm_mouth_has_island(const wbm_islands *islands, const wbm_mouth *mouth, size_t edge) {
    const wbm_slice *ring = wbm_mouth_slice(mouth, true);
    const wbm_strips *divider = wbm_layout_divider(ring->layout, edge);
    for (size_t i = 0; divider && i < islands->count; i++) {
        const wbm_island *island = &islands->items[i];
        if (island->ribbon == mouth->ribbon && island->strips.first == divider->first &&
            island->stations.items[mouth->end ? island->stations.count - 1 : 0].s == ring->s)
            return true;
    }
    return false;
}

/* No car is parked on a nose that turns into a driveway, and no tree stands there. */
static const wbm_morph *with_bare_noses(wbm_arena *arena, const wbm_island *island) {
    wbm_morph *morph = wbm_arena_copy(arena, island->layout->zone->morph, 1, sizeof *morph);
    const wbm_range body = island->body;
    const double first = island->stations.items->s, last = island->stations.items[island->stations.count - 1].s;
    for (wbm_cross_section *end = morph->ends; end < morph->ends + 2; end++) {
        *end = wbm_cross_section_copy(arena, end);
        for (size_t i = 0; i < end->repeats.count; i++) {
            const wbm_presence **presence = &end->repeats.items[i].fitting.presence;
            if (end->repeats.items[i].repeat->span) continue;
            if (first < body.from)
                *presence =
                    wbm_presence_without(arena, *presence, (wbm_gap){{body.from - WBM_LONGEST_RAMP, body.from}});
            if (last > body.to)
                *presence = wbm_presence_without(arena, *presence, (wbm_gap){{body.to, body.to + WBM_LONGEST_RAMP}});
        }
    }
    return morph;
}

void wbm_sweep_islands(const wbm_node_plan *plan, const wbm_islands *islands, wbm_builder *builder) {
    for (const wbm_island *island = islands->items; island && island < islands->items + islands->count; island++) {
        const bool is_median = wbm_divider_place_of(island->layout, island->strips) == WBM_IN_MEDIAN;
        const wbm_morph *morph = is_median ? island->layout->zone->morph : with_bare_noses(plan->arena, island);
        const wbm_sweep sweep = {.morph = morph,
                                 .stations = island->stations.items,
                                 .count = island->stations.count,
                                 .left_out = {island->strips.first, morph->ends->strips.count - island->strips.end},
                                 .is_joined = {true, true},
                                 .phasing = wbm_ribbon_phasing(island->ribbon, &plan->world->settings)};
        wbm_junction_sweep(plan, builder, island->ribbon, sweep);
    }
}
