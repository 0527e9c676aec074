/* Lays a junction's islands. A ribbon keeps its dividers wherever no box and no other carriageway is in their way.
 * Each length that is kept runs out through a mouth, or ends in a nose: a quarter ellipse, made by shrinking the
 * divider's own cross-section. A median shrinks about its middle. A divider in a verge shrinks about its outer edge,
 * so that the kerb turns away from the lanes as at any corner, and runs out against the track or the pavement. */
#include "junction/surface/islands.h"

#include "junction/tapered_sweep.h"
#include "network/rules/rules.h"
#include "network/rules/side_roads.h"
#include "network/widening/splitters.h"

/* Metres: an island keeps this clear of a carriageway that runs along with it, and is at least the second long. */
#define ISLAND_MARGIN 1.0
#define SHORTEST_ISLAND 3.0
#define NOSE_STEPS 5
/* Metres: two cars that turn through a median pass each other in this. */
#define NARROWEST_OPENING 8.0
/* Metres from a crossover's arm to the nearest that a nose comes, and the length of that nose for each metre of width.
 */
#define TIP_MARGIN 0.3
#define VERGE_NOSE 2.5
/* Metres: a splitter island's shortest piece, the noses beside its crossing, and the one that traffic meets. */
#define SHORTEST_REFUGE_PIECE 1.5
#define CROSSING_NOSE 0.4
#define APPROACH_NOSE 2.0

/* The dividers that lie in one place of a ribbon, which start and stop together. */
typedef struct divider_row {
    const wbm_node_plan *plan;
    const wbm_ribbon *ribbon;
    const wbm_mouth *mouths;
    wbm_divider_place place;
} divider_row;

static bool is_in_row(const divider_row *row, const wbm_layout *layout, size_t divider) {
    return wbm_divider_place_of(layout, layout->dividers.items[divider]) == row->place;
}

static bool is_splitter(const divider_row *row) {
    return row->place == WBM_IN_MEDIAN && row->ribbon->member->flare.width > 0;
}

static bool crosses_row(const divider_row *row, const wbm_crossover *crossover) {
    return crossover->host == row->ribbon && crossover->side == (int)row->place;
}

/* Ramps never cut the median of the road that they join, and a crossover has its own opening. */
static bool cuts_row(const divider_row *row, const wbm_ribbon *other) {
    for (size_t i = 0; i < row->plan->crossovers.count; i++) {
        const wbm_crossover *crossover = &row->plan->crossovers.items[i];
        if (crosses_row(row, crossover) && crossover->arm == other) return false;
    }
    const bool is_ramp = other->rank > row->ribbon->rank && wbm_merge_side(row->plan, row->ribbon, other);
    return other != row->ribbon && !is_ramp;
}

/* How far a slice's dividers are from other carriageways. */
static double room_for_dividers(const divider_row *row, const wbm_slice *slice) {
    const wbm_cross_section *cross_section = slice->layout->zone->morph->ends;
    double room = WBM_SLICE_SPACING;
    for (size_t i = 0; i < 2 * slice->layout->dividers.count; i++) {
        if (!is_in_row(row, slice->layout, i / 2)) continue;
        const wbm_strips strips = slice->layout->dividers.items[i / 2];
        const wbm_uh point = slice->points[wbm_cross_section_border(cross_section, i % 2 ? strips.end : strips.first)];
        wbm_projections near;
        wbm_plan_project(row->plan, wbm_xz_of(wbm_frame_place(&slice->station.frame, point)), &near);
        for (const wbm_projection *other = near.items; other < near.items + near.count; other++) {
            if (cuts_row(row, other->ribbon)) room = wbm_min(room, other->distance - ISLAND_MARGIN);
        }
    }
    return room;
}

/* A length over which a row has no dividers, and the length of the noses beside it. */
typedef struct gap {
    wbm_range range;
    double nose;
} gap;

typedef WBM_ARRAY(gap) gaps;

static int compare_gaps(const void *first, const void *second) {
    const gap *a = first, *b = second;
    if (a->range.from != b->range.from) return WBM_COMPARE(a->range.from, b->range.from);
    return a->range.to != b->range.to ? WBM_COMPARE(a->range.to, b->range.to) : WBM_COMPARE(a->nose, b->nose);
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

/* The frame of a nose's station, at which so much of the width is left. */
static wbm_road_frame nose_frame(wbm_arena *arena, const wbm_island *island, const wbm_station *station, double width) {
    const wbm_road_frame *frame = &station->frame;
    const double squeezed = width * (1 - wbm_max(frame->squeeze[0], frame->squeeze[1]));
    const wbm_divider_place place = wbm_divider_place_of(island->layout, island->strips);
    wbm_uh edges[2];
    edge_points(arena, island, station->blend, edges);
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

static void lay_kept(const divider_row *row, const kept_length *kept, wbm_islands *islands) {
    const wbm_node_plan *plan = row->plan;
    const wbm_range body = {kept->range.from + kept->noses[0], kept->range.to - kept->noses[1]};
    const places list = list_stations(plan->arena, kept);
    for (size_t first = 0, last = 0; first + 1 < list.count; first = last) {
        const wbm_layout *layout = wbm_projection_at(kept->ribbon, list.items[first], 0).slice->layout;
        for (last = first + 1;
             last + 1 < list.count && wbm_projection_at(kept->ribbon, list.items[last], 0).slice->layout == layout;
             last++) {}
        for (size_t k = 0; k < layout->dividers.count; k++) {
            if (!is_in_row(row, layout, k)) continue;
            wbm_island island = {kept->ribbon, layout, layout->dividers.items[k], .body = body};
            for (size_t i = first; i <= last; i++) add_station(plan->arena, &island, kept, list.items[i]);
            WBM_APPEND(plan->arena, islands, island);
        }
    }
}

/* From the left edge of the first at a place to the right edge of the last. Backwards if there is none. */
static wbm_range row_at(const divider_row *row, double s, double *widest) {
    const wbm_slice *slice = wbm_ribbon_slice_at(row->ribbon, s);
    wbm_range all = {INFINITY, -INFINITY};
    for (size_t i = 0; i < slice->layout->dividers.count; i++) {
        if (!is_in_row(row, slice->layout, i)) continue;
        const wbm_range own = wbm_slice_divider(slice, slice->layout->dividers.items[i]);
        all = wbm_range_union(all, own);
        *widest = wbm_max(*widest, wbm_range_length(own));
    }
    return all;
}

static double widest_divider(const divider_row *row, double s) {
    double widest = 0;
    row_at(row, s, &widest);
    return widest;
}

/* Between two gaps. A nose of 0 is as long as the dividers are wide. */
static void keep_dividers(const divider_row *row, const gap *before, const gap *after, wbm_islands *islands) {
    const wbm_ribbon *ribbon = row->ribbon;
    const wbm_range middle = wbm_ribbon_middle(ribbon), free = {before->range.to, after->range.from};
    kept_length kept = {ribbon, {wbm_max(free.from, middle.from), wbm_min(free.to, middle.to)}};
    const bool runs_out[2] = {free.from == -INFINITY && row->mouths[0].is_whole,
                              free.to == INFINITY && row->mouths[1].is_whole};
    if (!runs_out[0]) kept.range.from = wbm_max(kept.range.from, middle.from + ISLAND_MARGIN);
    if (!runs_out[1]) kept.range.to = wbm_min(kept.range.to, middle.to - ISLAND_MARGIN);
    const double length = kept.range.to - kept.range.from;
    const double shortest = is_splitter(row) ? SHORTEST_REFUGE_PIECE : SHORTEST_ISLAND;
    if (length < (runs_out[0] || runs_out[1] ? ISLAND_MARGIN / 2 : shortest)) return;
    for (int end = 0; end < 2; end++) {
        double wanted = (end ? after : before)->nose;
        if (wanted == 0) wanted = wbm_clamp(widest_divider(row, wbm_range_end(kept.range, end)), 1, 6);
        if (!runs_out[end]) kept.noses[end] = wbm_min(wanted, (runs_out[!end] ? 0.8 : 0.45) * length);
    }
    if (runs_out[0]) kept.range.from = ribbon->member->range.from;
    if (runs_out[1]) kept.range.to = ribbon->member->range.to;
    lay_kept(row, &kept, islands);
}

/* The edges of a layout's dividers that have any size at a place. */
static size_t list_divider_edges(const divider_row *row, const wbm_layout *layout, double s, wbm_uh **edges) {
    wbm_arena *arena = row->plan->arena;
    *edges = wbm_arena_alloc(arena, 2 * layout->dividers.count, sizeof **edges);
    const wbm_blend blend = wbm_ribbon_station(row->ribbon, layout, s).blend;
    size_t count = 0;
    for (size_t i = 0; i < layout->dividers.count; i++) {
        if (!is_in_row(row, layout, i)) continue;
        edge_points(arena, &(wbm_island){row->ribbon, layout, layout->dividers.items[i]}, blend, *edges + count);
        if (!wbm_uh_equal((*edges)[count], (*edges)[count + 1])) count += 2;
    }
    return count;
}

/* Whether the dividers run on from one layout into the next, at the slice where they change. */
static bool dividers_run_on(const divider_row *row, const wbm_slice *slice) {
    wbm_uh *before = NULL, *after = NULL;
    const size_t count = list_divider_edges(row, slice[-1].layout, slice->s, &before);
    bool is_same = count == list_divider_edges(row, slice->layout, slice->s, &after);
    for (size_t i = 0; i < count && is_same; i++) is_same = wbm_uh_equal(before[i], after[i]);
    return is_same;
}

static void open_at_crossovers(const divider_row *row, gaps *list) {
    for (size_t i = 0; i < row->plan->crossovers.count; i++) {
        const wbm_crossover *crossover = &row->plan->crossovers.items[i];
        if (!crosses_row(row, crossover)) continue;
        const double width = widest_divider(row, wbm_range_middle(crossover->range));
        const double nose = wbm_max(wbm_min(VERGE_NOSE * width, crossover->flare - TIP_MARGIN), ISLAND_MARGIN);
        const double margin = wbm_max(crossover->flare - nose, TIP_MARGIN);
        WBM_APPEND(row->plan->arena, list, (gap){wbm_range_grown(crossover->range, margin), nose});
    }
}

/* A side road may stop short of a median, or pass it at a slant, and its traffic still has to get through. */
static void open_at_side_roads(const divider_row *row, gaps *list) {
    const wbm_side_roads roads = wbm_side_roads_of(row->plan, row->ribbon);
    for (const wbm_side_road *road = roads.items; road && road < roads.items + roads.count; road++) {
        double widest = 0;
        const wbm_range across = row_at(row, road->tie->s[road->own], &widest);
        if (widest == 0 || !road->is_square || !cuts_row(row, road->arm)) continue;
        const wbm_range passing = wbm_side_road_passing(row->plan, road, (double[]){across.from, across.to});
        const double margin = wbm_max((NARROWEST_OPENING - wbm_range_length(passing)) / 2, ISLAND_MARGIN);
        WBM_APPEND(row->plan->arena, list, (gap){wbm_range_grown(passing, margin)});
    }
}

/* Within a flare, only the splitter islands stand. */
static void open_round_splitters(const divider_row *row, gaps *list) {
    const wbm_member *member = row->ribbon->member;
    const wbm_range *tapers = member->flare.tapers;
    wbm_range between = {tapers[0].from, tapers[1].to};
    for (int end = 0; end < 2; end++) {
        const wbm_range island = member->rules[end].splitter;
        if (wbm_range_length(island) == 0) continue;
        *(end ? &between.to : &between.from) = wbm_range_end(island, !end);
        const wbm_range lead_in = end ? (wbm_range){island.to, tapers[1].to} : (wbm_range){tapers[0].from, island.from};
        WBM_APPEND(row->plan->arena, list, (gap){lead_in, APPROACH_NOSE});
    }
    WBM_APPEND(row->plan->arena, list, (gap){wbm_range_intersection(between, member->range)});
}

static void open_at_boxes(const divider_row *row, const wbm_boxes *boxes, gaps *list) {
    for (size_t i = 0; i < boxes->count; i++) {
        /* An island reaches to where the crossing road's kerb would be, and leaves a crossing clear. */
        wbm_range box = boxes->items[i].range;
        if (!wbm_member_has_crossing(row->ribbon->member)) box = wbm_range_grown(box, -ISLAND_MARGIN);
        WBM_APPEND(row->plan->arena, list, (gap){box});
    }
}

/* Walkers have a way through at road level: wherever their crossing is marked, and else between two pavements. */
static void open_at_crossings(const divider_row *row, gaps *list) {
    const wbm_member *member = row->ribbon->member;
    for (int end = 0; end < 2; end++) {
        const wbm_arm_rules *rules = &member->rules[end];
        const wbm_slice *slice = wbm_projection_at(row->ribbon, wbm_range_middle(rules->crossing), 0).slice;
        if (!member->has_arm[end] ||
            (!rules->has_crossing && (row->place != WBM_IN_MEDIAN || !wbm_slice_has_pavements(slice))))
            continue;
        WBM_APPEND(row->plan->arena, list,
                   (gap){wbm_range_grown(rules->crossing, rules->has_crossing ? 0 : -WBM_UNMARKED_NARROWING),
                         is_splitter(row) && rules->has_crossing ? CROSSING_NOSE : 0});
    }
}

static gaps list_gaps(const divider_row *row, const wbm_boxes *boxes) {
    wbm_arena *arena = row->plan->arena;
    const wbm_ribbon *ribbon = row->ribbon;
    gaps list = {0};
    double *room = wbm_arena_alloc(arena, ribbon->slices.count, sizeof *room);
    for (size_t i = 0; i < ribbon->slices.count; i++) room[i] = room_for_dividers(row, &ribbon->slices.items[i]);
    const wbm_ranges taken = wbm_where_negative(arena, ribbon, room);
    for (size_t i = 0; i < taken.count; i++) WBM_APPEND(arena, &list, (gap){taken.items[i]});
    if (row->place != WBM_IN_MEDIAN && ribbon->has_crossovers[row->place]) {
        open_at_crossovers(row, &list);
    } else if (is_splitter(row)) {
        open_round_splitters(row, &list);
    } else {
        open_at_boxes(row, boxes, &list);
    }
    if (row->place == WBM_IN_MEDIAN && !is_splitter(row)) open_at_side_roads(row, &list);
    if (boxes->count) open_at_crossings(row, &list);
    for (const wbm_slice *slice = ribbon->slices.items + 1; slice < ribbon->slices.items + ribbon->slices.count;
         slice++) {
        if (slice->layout != slice[-1].layout && !dividers_run_on(row, slice))
            WBM_APPEND(arena, &list, (gap){wbm_range_grown((wbm_range){slice->s, slice->s}, ISLAND_MARGIN / 2)});
    }
    wbm_sort(list.items, list.count, sizeof(gap), compare_gaps);
    return list;
}

static bool has_dividers(const divider_row *row) {
    for (size_t i = 0; i < row->ribbon->slices.count; i++) {
        const wbm_layout *layout = row->ribbon->slices.items[i].layout;
        for (size_t k = 0; k < layout->dividers.count; k++) {
            if (is_in_row(row, layout, k)) return true;
        }
    }
    return false;
}

static void lay_row(const divider_row *row, const wbm_boxes *boxes, wbm_islands *islands) {
    const gaps list = list_gaps(row, boxes);
    const gap first = {{-INFINITY, -INFINITY}}, last = {{INFINITY, INFINITY}}, *before = &first;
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
            const divider_row row = {plan, &plan->ribbons[i], &outline->mouths[2 * i], place};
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
