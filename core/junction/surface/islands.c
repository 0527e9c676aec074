/* Lays a junction's islands. A ribbon keeps its dividers wherever no box and no other carriageway is in their way.
 * Each length that is kept runs out through a mouth, or ends in a nose: a quarter ellipse, made by shrinking the
 * divider's own cross-section about its middle. */
#include "junction/surface/islands.h"

#include "junction/tapered_sweep.h"

/* Metres: an island keeps this clear of a carriageway that runs along with it, and is at least the second long. */
#define ISLAND_MARGIN 1.0
#define SHORTEST_ISLAND 3.0
#define NOSE_STEPS 5

/* How far a slice's dividers are from other carriageways. Ramps never cut the median of the road that they join. */
static double room_for_dividers(const wbm_node_plan *plan, const wbm_ribbon *ribbon, const wbm_slice *slice) {
    const wbm_cross_section *cross_section = slice->layout->zone->morph->ends;
    double room = WBM_SLICE_SPACING;
    for (size_t i = 0; i < 2 * slice->layout->dividers.count; i++) {
        const wbm_strips strips = slice->layout->dividers.items[i / 2];
        const wbm_uh point = slice->points[wbm_cross_section_border(cross_section, i % 2 ? strips.end : strips.first)];
        wbm_projections near;
        wbm_plan_project(plan, wbm_xz_of(wbm_frame_place(&slice->station.frame, point)), &near);
        for (const wbm_projection *other = near.items; other < near.items + near.count; other++) {
            const bool is_ramp = other->ribbon->rank > ribbon->rank && wbm_ribbons_merge(plan, ribbon, other->ribbon);
            if (other->ribbon != ribbon && !is_ramp) room = wbm_min(room, other->distance - ISLAND_MARGIN);
        }
    }
    return room;
}

static int compare_ranges(const void *a, const void *b) {
    const wbm_range *first = a, *second = b;
    return first->from != second->from ? WBM_COMPARE(first->from, second->from) : WBM_COMPARE(first->to, second->to);
}

/* A length over which a ribbon keeps its dividers, and the length of the nose at each end: 0 at a mouth. */
typedef struct kept_length {
    const wbm_ribbon *ribbon;
    wbm_range range;
    double noses[2];
} kept_length;

static void edge_points(wbm_arena *arena, const wbm_island *island, wbm_blend blend, wbm_uh edges[2]) {
    const wbm_morph *morph = island->layout->zone->morph;
    wbm_uh *points = wbm_arena_alloc(arena, morph->ends->ground.count, sizeof *points);
    wbm_morph_ground(morph, blend, points);
    edges[0] = points[wbm_cross_section_border(morph->ends, island->strips.first)];
    edges[1] = points[wbm_cross_section_border(morph->ends, island->strips.end)];
}

void wbm_island_edges(wbm_arena *arena, const wbm_island *island, size_t station, wbm_vec3 edges[2]) {
    wbm_uh points[2];
    edge_points(arena, island, island->stations.items[station].blend, points);
    for (int side = 0; side < 2; side++)
        edges[side] = wbm_frame_vertex(&island->stations.items[station].frame, points[side]);
}

static void add_station(wbm_arena *arena, wbm_island *island, const kept_length *kept, double s) {
    wbm_station station = wbm_ribbon_station(island->ribbon, island->layout, s);
    double t = 1;
    if (kept->noses[0] > 0) t = wbm_min(t, (s - kept->range.from) / kept->noses[0]);
    if (kept->noses[1] > 0) t = wbm_min(t, (kept->range.to - s) / kept->noses[1]);
    if (t < 1 - 1e-9) {
        wbm_uh edges[2];
        edge_points(arena, island, station.blend, edges);
        const wbm_uh middle = wbm_uh_between(edges[0], edges[1], 0.5);
        const double width = sqrt(wbm_max(t * (2 - t), 0));
        station.frame = wbm_frame_shrunk(station.frame, middle, wbm_frame_vertex(&station.frame, middle),
                                         width * (1 - wbm_max(station.frame.squeeze[0], station.frame.squeeze[1])),
                                         wbm_min(1, 1.5 * width));
    }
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

static void lay_kept(const wbm_node_plan *plan, const kept_length *kept, wbm_islands *islands) {
    const places list = list_stations(plan->arena, kept);
    for (size_t first = 0, last = 0; first + 1 < list.count; first = last) {
        const wbm_layout *layout = wbm_projection_at(kept->ribbon, list.items[first], 0).slice->layout;
        for (last = first + 1;
             last + 1 < list.count && wbm_projection_at(kept->ribbon, list.items[last], 0).slice->layout == layout;
             last++) {}
        for (size_t k = 0; k < layout->dividers.count; k++) {
            wbm_island island = {kept->ribbon, layout, layout->dividers.items[k]};
            for (size_t i = first; i <= last; i++) add_station(plan->arena, &island, kept, list.items[i]);
            WBM_APPEND(plan->arena, islands, island);
        }
    }
}

static double widest_divider(const wbm_slice *slice) {
    const wbm_cross_section *cross_section = slice->layout->zone->morph->ends;
    double widest = 0;
    for (size_t i = 0; i < slice->layout->dividers.count; i++) {
        const wbm_strips strips = slice->layout->dividers.items[i];
        widest = wbm_max(widest, slice->points[wbm_cross_section_border(cross_section, strips.end)].u -
                                     slice->points[wbm_cross_section_border(cross_section, strips.first)].u);
    }
    return widest;
}

static void keep_dividers(const wbm_node_plan *plan, const wbm_mouth mouths[2], wbm_range free, wbm_islands *islands) {
    const wbm_ribbon *ribbon = mouths->ribbon;
    const wbm_range middle = wbm_ribbon_middle(ribbon);
    kept_length kept = {ribbon, {wbm_max(free.from, middle.from), wbm_min(free.to, middle.to)}};
    const bool runs_out[2] = {free.from == -INFINITY && mouths[0].is_whole, free.to == INFINITY && mouths[1].is_whole};
    if (!runs_out[0]) kept.range.from = wbm_max(kept.range.from, middle.from + ISLAND_MARGIN);
    if (!runs_out[1]) kept.range.to = wbm_min(kept.range.to, middle.to - ISLAND_MARGIN);
    const double length = kept.range.to - kept.range.from;
    if (length < (runs_out[0] || runs_out[1] ? ISLAND_MARGIN / 2 : SHORTEST_ISLAND)) return;
    for (int end = 0; end < 2; end++) {
        const double wanted =
            wbm_clamp(widest_divider(wbm_projection_at(ribbon, wbm_range_end(kept.range, end), 0).slice), 1, 6);
        if (!runs_out[end]) kept.noses[end] = wbm_min(wanted, (runs_out[!end] ? 0.8 : 0.45) * length);
    }
    if (runs_out[0]) kept.range.from = ribbon->member->range.from;
    if (runs_out[1]) kept.range.to = ribbon->member->range.to;
    lay_kept(plan, &kept, islands);
}

/* The edges of a layout's dividers that have any size at a place. */
static size_t list_divider_edges(wbm_arena *arena, const wbm_ribbon *ribbon, const wbm_layout *layout, double s,
                                 wbm_uh **edges) {
    *edges = wbm_arena_alloc(arena, 2 * layout->dividers.count, sizeof **edges);
    const wbm_blend blend = wbm_ribbon_station(ribbon, layout, s).blend;
    size_t count = 0;
    for (size_t i = 0; i < layout->dividers.count; i++) {
        edge_points(arena, &(wbm_island){ribbon, layout, layout->dividers.items[i]}, blend, *edges + count);
        if (!wbm_uh_equal((*edges)[count], (*edges)[count + 1])) count += 2;
    }
    return count;
}

/* Whether the dividers run on from one layout into the next, at the slice where they change. */
static bool dividers_run_on(wbm_arena *arena, const wbm_ribbon *ribbon, const wbm_slice *slice) {
    wbm_uh *before = NULL, *after = NULL;
    const size_t count = list_divider_edges(arena, ribbon, slice[-1].layout, slice->s, &before);
    bool is_same = count == list_divider_edges(arena, ribbon, slice->layout, slice->s, &after);
    for (size_t i = 0; i < count && is_same; i++) is_same = wbm_uh_equal(before[i], after[i]);
    return is_same;
}

static void lay_islands(const wbm_node_plan *plan, const wbm_mouth mouths[2], const wbm_boxes *boxes,
                        wbm_islands *islands) {
    const wbm_ribbon *ribbon = mouths->ribbon;
    double *room = wbm_arena_alloc(plan->arena, ribbon->slices.count, sizeof *room);
    for (size_t i = 0; i < ribbon->slices.count; i++)
        room[i] = room_for_dividers(plan, ribbon, &ribbon->slices.items[i]);
    wbm_ranges gaps = wbm_where_negative(plan->arena, ribbon, room);
    for (size_t i = 0; i < boxes->count; i++) {
        /* An island reaches to where the crossing road's kerb would be, and leaves a crossing clear. */
        wbm_range box = boxes->items[i].range;
        if (!wbm_member_has_crossing(ribbon->member))
            box = (wbm_range){box.from + ISLAND_MARGIN, box.to - ISLAND_MARGIN};
        WBM_APPEND(plan->arena, &gaps, box);
    }
    for (const wbm_slice *slice = ribbon->slices.items + 1; slice < ribbon->slices.items + ribbon->slices.count;
         slice++) {
        if (slice->layout != slice[-1].layout && !dividers_run_on(plan->arena, ribbon, slice))
            WBM_APPEND(plan->arena, &gaps, (wbm_range){slice->s - ISLAND_MARGIN / 2, slice->s + ISLAND_MARGIN / 2});
    }
    wbm_sort(gaps.items, gaps.count, sizeof(wbm_range), compare_ranges);
    double from = -INFINITY;
    for (size_t i = 0; i <= gaps.count; i++) {
        keep_dividers(plan, mouths, (wbm_range){from, i < gaps.count ? gaps.items[i].from : INFINITY}, islands);
        if (i < gaps.count) from = wbm_max(from, gaps.items[i].to);
    }
}

wbm_islands wbm_lay_islands(const wbm_node_plan *plan, const wbm_junction_outline *outline, const wbm_boxes *boxes) {
    wbm_islands islands = {0};
    for (size_t i = 0; i < plan->ribbon_count; i++) {
        if (wbm_ribbon_has_dividers(&plan->ribbons[i])) lay_islands(plan, &outline->mouths[2 * i], &boxes[i], &islands);
    }
    return islands;
}

bool wbm_mouth_has_islands(const wbm_islands *islands, const wbm_mouth *mouth) {
    const double s = wbm_mouth_slice(mouth, true)->s;
    for (size_t i = 0; i < islands->count; i++) {
        const wbm_island *island = &islands->items[i];
        if (island->ribbon == mouth->ribbon &&
            island->stations.items[mouth->end ? island->stations.count - 1 : 0].s == s)
            return true;
    }
    return false;
}

void wbm_sweep_islands(const wbm_node_plan *plan, const wbm_islands *islands, wbm_builder *builder) {
    for (const wbm_island *island = islands->items; island && island < islands->items + islands->count; island++) {
        const wbm_morph *morph = island->layout->zone->morph;
        const wbm_sweep sweep = {.morph = morph,
                                 .stations = island->stations.items,
                                 .count = island->stations.count,
                                 .left_out = {island->strips.first, morph->ends->strips.count - island->strips.end},
                                 .is_joined = {true, true},
                                 .phasing = wbm_ribbon_phasing(island->ribbon, &plan->world->settings)};
        wbm_junction_sweep(plan, builder, island->ribbon, sweep);
    }
}
