/* Finds where a row of dividers must open. Each reason adds its own lengths, which may overlap: another carriageway in
 * the way, a road that crosses or turns in, a crossover, a crossing for walkers, or a change of layout. */
#include "junction/surface/openings.h"

#include "network/rules/rules.h"
#include "network/rules/side_roads.h"
#include "network/widening/splitters.h"

/* Metres: two cars that turn through a median pass each other in this. */
#define NARROWEST_OPENING 8.0
/* Metres from a crossover's arm to the nearest that a nose comes, and the length of that nose for each metre of width.
 */
#define TIP_MARGIN 0.3
#define VERGE_NOSE 2.5
/* Metres: the noses beside a splitter island's crossing, and the one that traffic meets. */
#define CROSSING_NOSE 0.4
#define APPROACH_NOSE 2.0

void wbm_divider_edges(wbm_arena *arena, const wbm_layout *layout, wbm_strips divider, wbm_blend blend,
                       wbm_uh edges[2]) {
    const wbm_morph *morph = layout->zone->morph;
    wbm_uh *points = wbm_arena_alloc(arena, morph->ends->ground.count, sizeof *points);
    wbm_morph_ground(morph, blend, points);
    edges[0] = points[wbm_cross_section_border(morph->ends, divider.first)];
    edges[1] = points[wbm_cross_section_border(morph->ends, divider.end)];
}

/* From the left edge of the first at a place to the right edge of the last. Backwards if there is none. */
static wbm_range row_at(const wbm_divider_row *row, double s, double *widest) {
    const wbm_slice *slice = wbm_ribbon_slice_at(row->ribbon, s);
    wbm_range all = {INFINITY, -INFINITY};
    for (size_t i = 0; i < slice->layout->dividers.count; i++) {
        if (!wbm_row_has(row, slice->layout, i)) continue;
        const wbm_range own = wbm_slice_divider(slice, slice->layout->dividers.items[i]);
        all = wbm_range_union(all, own);
        *widest = wbm_max(*widest, wbm_range_length(own));
    }
    return all;
}

double wbm_row_widest(const wbm_divider_row *row, double s) {
    double widest = 0;
    row_at(row, s, &widest);
    return widest;
}

static bool crosses_row(const wbm_divider_row *row, const wbm_crossover *crossover) {
    return crossover->host == row->ribbon && crossover->side == (int)row->place;
}

/* Ramps never cut the median of the road that they join, and a crossover has its own opening. */
static bool cuts_row(const wbm_divider_row *row, const wbm_ribbon *other) {
    for (size_t i = 0; i < row->plan->crossovers.count; i++) {
        const wbm_crossover *crossover = &row->plan->crossovers.items[i];
        if (crosses_row(row, crossover) && crossover->arm == other) return false;
    }
    const bool is_ramp = other->rank > row->ribbon->rank && wbm_merge_side(row->plan, row->ribbon, other);
    return other != row->ribbon && !is_ramp;
}

/* How far a slice's dividers are from other carriageways. */
static double room_for_dividers(const wbm_divider_row *row, const wbm_slice *slice) {
    const wbm_cross_section *cross_section = slice->layout->zone->morph->ends;
    double room = WBM_SLICE_SPACING;
    for (size_t i = 0; i < 2 * slice->layout->dividers.count; i++) {
        if (!wbm_row_has(row, slice->layout, i / 2)) continue;
        const wbm_strips strips = slice->layout->dividers.items[i / 2];
        const wbm_uh point = slice->points[wbm_cross_section_border(cross_section, i % 2 ? strips.end : strips.first)];
        wbm_projections near;
        wbm_plan_project(row->plan, wbm_xz_of(wbm_frame_place(&slice->station.frame, point)), &near);
        for (const wbm_projection *other = near.items; other < near.items + near.count; other++) {
            if (cuts_row(row, other->ribbon)) room = wbm_min(room, other->distance - WBM_ISLAND_MARGIN);
        }
    }
    return room;
}

static int compare_openings(const void *first, const void *second) {
    const wbm_opening *a = first, *b = second;
    if (a->range.from != b->range.from) return WBM_COMPARE(a->range.from, b->range.from);
    return a->range.to != b->range.to ? WBM_COMPARE(a->range.to, b->range.to) : WBM_COMPARE(a->nose, b->nose);
}

/* The edges of a layout's dividers that have any size at a place. */
static size_t list_divider_edges(const wbm_divider_row *row, const wbm_layout *layout, double s, wbm_uh **edges) {
    wbm_arena *arena = row->plan->arena;
    *edges = wbm_arena_alloc(arena, 2 * layout->dividers.count, sizeof **edges);
    const wbm_blend blend = wbm_ribbon_station(row->ribbon, layout, s).blend;
    size_t count = 0;
    for (size_t i = 0; i < layout->dividers.count; i++) {
        if (!wbm_row_has(row, layout, i)) continue;
        wbm_divider_edges(arena, layout, layout->dividers.items[i], blend, *edges + count);
        if (!wbm_uh_equal((*edges)[count], (*edges)[count + 1])) count += 2;
    }
    return count;
}

/* Whether the dividers run on from one layout into the next, at the slice where they change. */
static bool dividers_run_on(const wbm_divider_row *row, const wbm_slice *slice) {
    wbm_uh *before = NULL, *after = NULL;
    const size_t count = list_divider_edges(row, slice[-1].layout, slice->s, &before);
    bool is_same = count == list_divider_edges(row, slice->layout, slice->s, &after);
    for (size_t i = 0; i < count && is_same; i++) is_same = wbm_uh_equal(before[i], after[i]);
    return is_same;
}

static void open_at_crossovers(const wbm_divider_row *row, wbm_openings *list) {
    for (size_t i = 0; i < row->plan->crossovers.count; i++) {
        const wbm_crossover *crossover = &row->plan->crossovers.items[i];
        if (!crosses_row(row, crossover)) continue;
        const double width = wbm_row_widest(row, wbm_range_middle(crossover->range));
        const double nose = wbm_max(wbm_min(VERGE_NOSE * width, crossover->flare - TIP_MARGIN), WBM_ISLAND_MARGIN);
        const double margin = wbm_max(crossover->flare - nose, TIP_MARGIN);
        WBM_APPEND(row->plan->arena, list, (wbm_opening){wbm_range_grown(crossover->range, margin), nose});
    }
}

/* A side road may stop short of a median, or pass it at a slant, and its traffic still has to get through. */
static void open_at_side_roads(const wbm_divider_row *row, wbm_openings *list) {
    const wbm_side_roads roads = wbm_side_roads_of(row->plan, row->ribbon);
    for (const wbm_side_road *road = roads.items; road && road < roads.items + roads.count; road++) {
        double widest = 0;
        const wbm_range across = row_at(row, road->tie->s[road->own], &widest);
        if (widest == 0 || !road->is_square || !cuts_row(row, road->arm)) continue;
        const wbm_range passing = wbm_side_road_passing(row->plan, road, (double[]){across.from, across.to});
        const double margin = wbm_max((NARROWEST_OPENING - wbm_range_length(passing)) / 2, WBM_ISLAND_MARGIN);
        WBM_APPEND(row->plan->arena, list, (wbm_opening){wbm_range_grown(passing, margin)});
    }
}

/* Within a flare, only the splitter islands stand. */
static void open_round_splitters(const wbm_divider_row *row, wbm_openings *list) {
    const wbm_member *member = row->ribbon->member;
    const wbm_range *tapers = member->flare.tapers;
    wbm_range between = {tapers[0].from, tapers[1].to};
    for (int end = 0; end < 2; end++) {
        const wbm_range island = member->rules[end].splitter;
        if (wbm_range_length(island) == 0) continue;
        *(end ? &between.to : &between.from) = wbm_range_end(island, !end);
        const wbm_range lead_in = end ? (wbm_range){island.to, tapers[1].to} : (wbm_range){tapers[0].from, island.from};
        WBM_APPEND(row->plan->arena, list, (wbm_opening){lead_in, APPROACH_NOSE});
    }
    WBM_APPEND(row->plan->arena, list, (wbm_opening){wbm_range_intersection(between, member->range)});
}

static void open_at_boxes(const wbm_divider_row *row, const wbm_boxes *boxes, wbm_openings *list) {
    for (size_t i = 0; i < boxes->count; i++) {
        /* An island reaches to where the crossing road's kerb would be, and leaves a crossing clear. */
        wbm_range box = boxes->items[i].range;
        if (!wbm_member_has_crossing(row->ribbon->member)) box = wbm_range_grown(box, -WBM_ISLAND_MARGIN);
        WBM_APPEND(row->plan->arena, list, (wbm_opening){box});
    }
}

/* Walkers have a way through at road level: wherever their crossing is marked, and else between two pavements. */
static void open_at_crossings(const wbm_divider_row *row, wbm_openings *list) {
    const wbm_member *member = row->ribbon->member;
    for (int end = 0; end < 2; end++) {
        const wbm_arm_rules *rules = &member->rules[end];
        const wbm_slice *slice = wbm_projection_at(row->ribbon, wbm_range_middle(rules->crossing), 0).slice;
        if (!member->has_arm[end] ||
            (!rules->has_crossing && (row->place != WBM_IN_MEDIAN || !wbm_slice_has_pavements(slice))))
            continue;
        WBM_APPEND(row->plan->arena, list,
                   (wbm_opening){wbm_range_grown(rules->crossing, rules->has_crossing ? 0 : -WBM_UNMARKED_NARROWING),
                                 wbm_row_is_splitter(row) && rules->has_crossing ? CROSSING_NOSE : 0});
    }
}

wbm_openings wbm_row_openings(const wbm_divider_row *row, const wbm_boxes *boxes) {
    wbm_arena *arena = row->plan->arena;
    const wbm_ribbon *ribbon = row->ribbon;
    wbm_openings list = {0};
    double *room = wbm_arena_alloc(arena, ribbon->slices.count, sizeof *room);
    for (size_t i = 0; i < ribbon->slices.count; i++) room[i] = room_for_dividers(row, &ribbon->slices.items[i]);
    const wbm_ranges taken = wbm_where_negative(arena, ribbon, room);
    for (size_t i = 0; i < taken.count; i++) WBM_APPEND(arena, &list, (wbm_opening){taken.items[i]});
    if (row->place != WBM_IN_MEDIAN && ribbon->has_crossovers[row->place]) {
        open_at_crossovers(row, &list);
    } else if (wbm_row_is_splitter(row)) {
        open_round_splitters(row, &list);
    } else {
        open_at_boxes(row, boxes, &list);
    }
    if (row->place == WBM_IN_MEDIAN && !wbm_row_is_splitter(row)) open_at_side_roads(row, &list);
    if (boxes->count) open_at_crossings(row, &list);
    for (const wbm_slice *slice = ribbon->slices.items + 1; slice < ribbon->slices.items + ribbon->slices.count;
         slice++) {
        if (slice->layout != slice[-1].layout && !dividers_run_on(row, slice))
            WBM_APPEND(arena, &list,
                       (wbm_opening){wbm_range_grown((wbm_range){slice->s, slice->s}, WBM_ISLAND_MARGIN / 2)});
    }
    wbm_sort(list.items, list.count, sizeof(wbm_opening), compare_openings);
    return list;
}
