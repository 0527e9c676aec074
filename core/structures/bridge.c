/* Bridges: a deck, piers, and an abutment where it meets the ground. */
#include "structures/builder.h"
#include "structures/site_neighbours.h"

/* All in metres. */
#define HEAD_HEIGHT 2.2     /* Over which a pier widens to the underside of the deck. */
#define HEAD_EMBEDDED 0.1   /* In the deck. */
#define ABUTMENT_PROUD 0.08 /* Of the deck's sides. */
#define ABUTMENT_SEAT 0.12  /* Under the road's lowest ground. */
#define POST_LENGTH 1.1
#define POST_PROUD 0.2    /* Of the parapet. */
#define HAUNCH_LENGTH 8.0 /* Over which a deck takes on the section of a junction's. */
/* The share of its distance from the edge that a point of the underside keeps there, so that no two fall together. */
#define HAUNCH_INSET 0.02
/* Of the head's width, at most; and how much a pier spreads to each side for a metre of its height. */
#define SHAFT_SHARE 0.7
#define BATTER 0.008

/* A pier's plan round `middle`, scaled to reach so far along each of the two axes. */
static void place_plan(const wbm_bridge_design *bridge, wbm_vec3 middle, wbm_vec3 along, wbm_vec3 across,
                       wbm_vec3 *row) {
    for (size_t i = 0; i <= bridge->pier_count; i++) {
        const wbm_xz corner = bridge->pier[i % bridge->pier_count];
        row[i] = wbm_along(wbm_along(middle, along, corner.x / bridge->pier_reach.x), across,
                           corner.z / bridge->pier_reach.z);
    }
}

/* `across` runs from the middle of the deck's underside to its right side. */
static void build_pier(wbm_structure_builder *structure, wbm_vec3 middle, wbm_vec3 forward, wbm_vec3 across,
                       double foot) {
    const wbm_bridge_design *bridge = &structure->design->bridge;
    const size_t width = bridge->pier_count + 1;
    const double neck = middle.y - HEAD_HEIGHT - fabs(across.y), spread = BATTER * (neck - foot);
    const double shaft = wbm_min(bridge->pier_reach.z, SHAFT_SHARE * wbm_xz_length(wbm_xz_of(across)));
    if (foot >= neck) return;
    const wbm_xz level = wbm_xz_unit(wbm_xz_of(forward));
    const wbm_vec3 along = wbm_xz_at(level, 0), right = wbm_xz_at(wbm_xz_right(level), 0);
    wbm_vec3 rows[3 * (WBM_MAX_STRUCTURE_POINTS + 1)];
    place_plan(bridge, wbm_along(middle, WBM_UP, HEAD_EMBEDDED), wbm_scale(forward, bridge->pier_reach.x), across,
               rows);
    place_plan(bridge, wbm_xz_at(wbm_xz_of(middle), neck), wbm_scale(along, bridge->pier_reach.x),
               wbm_scale(right, shaft), rows + width);
    place_plan(bridge, wbm_xz_at(wbm_xz_of(middle), foot), wbm_scale(along, bridge->pier_reach.x + spread),
               wbm_scale(right, shaft + spread), rows + 2 * width);
    wbm_structure_loft(structure, rows, 2, width, 0);
    wbm_structure_loft(structure, rows + width, 2, width, HEAD_HEIGHT);
}

static void build_piers(wbm_structure_builder *structure, const wbm_structure_section *deck, size_t first, size_t end) {
    const wbm_site *site = structure->site;
    for (size_t i = first; i < end; i++) {
        if (structure->plan[i].pier == 0) continue;
        const wbm_site_bay *bay = &site->bays[i];
        const wbm_vec3 middle = wbm_bay_point(&bay->shape, site->origin, 0.5, 0);
        const double foot = middle.y - structure->plan[i].pier;
        if (site->is_junction) {
            const wbm_vec3 along = {bay->shape.along_x, 0, bay->shape.along_z};
            const double reach = wbm_min(bay->shape.half_width / 2, 1.3 * structure->design->bridge.pier_reach.z);
            const wbm_vec3 top = {
                middle.x, wbm_min(bay->top + deck->points[deck->count / 2].h, middle.y - 2 * HEAD_EMBEDDED), middle.z};
            build_pier(structure, top, along, wbm_scale(wbm_cross(along, WBM_UP), reach), foot);
            continue;
        }
        const wbm_ring ring = wbm_structure_ring(structure, (bay->from + bay->to) / 2);
        const wbm_vec3 right = wbm_structure_section_point(deck, deck->count / 2 - 1, &ring);
        const wbm_vec3 left = wbm_structure_section_point(deck, deck->count / 2, &ring);
        build_pier(structure, wbm_between(left, right, 0.5), ring.forward, wbm_scale(wbm_sub(right, left), 0.48), foot);
    }
}

static void build_block(wbm_structure_builder *structure, const wbm_structure_section *section, double a, double b) {
    wbm_structure_sweep(structure, section, wbm_min(a, b), wbm_max(a, b));
    wbm_structure_cap(structure, section, a, a - b);
    wbm_structure_cap(structure, section, b, b - a);
}

/* Whether any bay yields that the post at one end of a run of them would stand beside. */
static bool post_yields(const wbm_structure_builder *structure, size_t first, size_t end, int at_end, int side) {
    double length = 0;
    for (size_t k = 0; k < end - first && length < POST_LENGTH; k++) {
        const size_t i = at_end ? end - 1 - k : first + k;
        if (wbm_structure_yields(structure, i, side)) return true;
        length += structure->site->bays[i].to - structure->site->bays[i].from;
    }
    return false;
}

/* The least of the skirts of the bays that it stands in. */
static double abutment_depth(const wbm_structure_builder *structure, size_t first, size_t end, int at_end) {
    double depth = INFINITY, length = 0;
    for (size_t k = 0; k < end - first && length < WBM_ABUTMENT_LENGTH; k++) {
        const size_t i = at_end ? end - 1 - k : first + k;
        depth = wbm_min(depth, structure->plan[i].skirt);
        length += structure->site->bays[i].to - structure->site->bays[i].from;
    }
    return depth;
}

/* A seat under one end of the deck, and a post at the end of each parapet. */
static void build_abutment(wbm_structure_builder *structure, size_t first, size_t end, int at_end) {
    const wbm_half_outline *deck = &structure->design->bridge.deck;
    const size_t last = at_end ? end - 1 : first;
    const double s = at_end ? structure->site->bays[last].to : structure->site->bays[last].from,
                 inward = at_end ? -1 : 1;
    const double u = deck->outermost + ABUTMENT_PROUD,
                 drop = abutment_depth(structure, first, end, at_end) - deck->lowest;
    const bool yields[2] = {post_yields(structure, first, end, at_end, 0),
                            post_yields(structure, first, end, at_end, 1)};
    const double left = yields[0] ? -ABUTMENT_PROUD : u, right = yields[1] ? -ABUTMENT_PROUD : u;
    const wbm_structure_section seat = {{{false, true, left, -ABUTMENT_SEAT, drop},
                                         {false, true, left, -ABUTMENT_SEAT},
                                         {true, true, right, -ABUTMENT_SEAT},
                                         {true, true, right, -ABUTMENT_SEAT, drop}},
                                        4,
                                        -ABUTMENT_PROUD};
    build_block(structure, &seat, s - inward * ABUTMENT_PROUD, s + inward * WBM_ABUTMENT_LENGTH);
    const double top = deck->highest + POST_PROUD, outer = u + ABUTMENT_PROUD;
    for (int side = 0; side < 2 && deck->highest > 0; side++) {
        const double start = side ? 0 : outer, stop = side ? outer : 0;
        const wbm_structure_section post = {{{side, false, start, 0, drop},
                                             {side, false, start, top},
                                             {side, false, stop, top},
                                             {side, false, stop, 0, drop}},
                                            4};
        if (!yields[side]) build_block(structure, &post, s - inward * POST_PROUD, s + inward * POST_LENGTH);
    }
}

/* The deck cut off plumb at the road's edge. */
static wbm_half_outline bare_deck(const wbm_half_outline *deck) {
    const size_t outer = wbm_half_outer_count(deck);
    wbm_half_outline bare = {.count = 1, .innermost = deck->innermost};
    const double side = deck->points[outer < deck->count ? outer : outer - 1].h;
    if (outer > 1 && side < 0) bare.points[bare.count++] = (wbm_uh){0, side};
    for (size_t i = outer; i < deck->count; i++) {
        if (deck->points[i].h < 0) bare.points[bare.count++] = deck->points[i];
    }
    return bare;
}

/* The section that a junction's deck has, which is as deep at its edges as in its middle. */
static wbm_structure_section squared_off(wbm_structure_section deck, double underside) {
    for (wbm_section_point *point = deck.points; point < deck.points + deck.count; point++) {
        if (point->u >= 0 || point->h >= 0) continue;
        point->u *= HAUNCH_INSET;
        point->h = underside;
        point->sags = false;
    }
    return deck;
}

/* Under the road, not across it. */
static void close_deck(wbm_structure_builder *structure, wbm_structure_section deck, double s, double direction) {
    wbm_structure_section_add(&deck, (wbm_section_point){false, true, 0, -WBM_ROAD_CLEARANCE});
    wbm_structure_section_add(&deck, (wbm_section_point){true, true, 0, -WBM_ROAD_CLEARANCE});
    wbm_structure_cap(structure, &deck, s, direction);
}

/* Over bays that yield on the same sides. Towards a junction it deepens to meet that one's underside. */
static void build_deck(wbm_structure_builder *structure, size_t first, size_t end) {
    const wbm_half_outline *half = &structure->design->bridge.deck, bare = bare_deck(half);
    const wbm_structure_section deck =
        wbm_structure_section_of(wbm_structure_yields(structure, first, 0) ? &bare : half,
                                 wbm_structure_yields(structure, first, 1) ? &bare : half);
    const wbm_structure_section squared = squared_off(deck, half->points[half->count - 1].h);
    const double from = structure->site->bays[first].from, to = structure->site->bays[end - 1].to;
    const bool meets[2] = {structure->plan[first].beyond[0] == WBM_BEYOND_RESHAPED,
                           structure->plan[end - 1].beyond[1] == WBM_BEYOND_RESHAPED};
    const double haunch = wbm_min(HAUNCH_LENGTH, (to - from) / 3);
    const double even_from = meets[0] ? from + haunch : from, even_to = meets[1] ? to - haunch : to;
    if (meets[0]) wbm_structure_taper(structure, (wbm_structure_section[]){squared, deck}, from, even_from);
    wbm_structure_sweep(structure, &deck, even_from, even_to);
    if (meets[1]) wbm_structure_taper(structure, (wbm_structure_section[]){deck, squared}, even_to, to);
    /* Even where the bridge goes on, as its parapet may not. */
    close_deck(structure, meets[0] ? squared : deck, from, -1);
    close_deck(structure, meets[1] ? squared : deck, to, 1);
}

void wbm_build_bridge(wbm_structure_builder *structure, size_t first, size_t end) {
    const wbm_half_outline *half = &structure->design->bridge.deck;
    const wbm_structure_section deck = wbm_structure_section_of(half, half);
    wbm_structure_use(structure, WBM_SLOT_BRIDGE);
    build_piers(structure, &deck, first, end);
    if (structure->site->is_junction) {
        wbm_structure_follow_rim(structure, half, &(wbm_half_outline){.count = 1}, half->points[half->count - 1].h);
        wbm_structure_copy_ground(structure, half->points[half->count - 1].h, true);
        return;
    }
    for (size_t from = first, to = first; from < end; from = to) {
        to = wbm_structure_run_end(structure, from, end);
        build_deck(structure, from, to);
    }
    if (structure->plan[first].beyond[0] == WBM_BEYOND_OTHER) build_abutment(structure, first, end, 0);
    if (structure->plan[end - 1].beyond[1] == WBM_BEYOND_OTHER) build_abutment(structure, first, end, 1);
}
