/* Bridges: a deck, piers, and an abutment where it meets the ground. */
#include "world/structures/masonry.h"

/* All in metres. */
#define HEAD_HEIGHT 2.2   /* Over which a pier widens to the underside of the deck. */
#define HEAD_EMBEDDED 0.1 /* In the deck. */
#define ABUTMENT_LENGTH 3.2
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
static void place_plan(const wbm_bridge_style *style, wbm_vec3 middle, wbm_vec3 along, wbm_vec3 across, wbm_vec3 *row) {
    for (size_t i = 0; i <= style->pier_count; i++) {
        const wbm_xz corner = style->pier[i % style->pier_count];
        row[i] =
            wbm_along(wbm_along(middle, along, corner.x / style->pier_reach.x), across, corner.z / style->pier_reach.z);
    }
}

/* `across` runs from the middle of the deck's underside to its right side. */
static void build_pier(wbm_mason *mason, wbm_vec3 middle, wbm_vec3 forward, wbm_vec3 across, double foot) {
    const wbm_bridge_style *style = &mason->terrain->bridge;
    const size_t width = style->pier_count + 1;
    const double neck = middle.y - HEAD_HEIGHT - fabs(across.y), spread = BATTER * (neck - foot);
    const double shaft = wbm_min(style->pier_reach.z, SHAFT_SHARE * wbm_xz_length(wbm_xz_of(across)));
    if (foot >= neck) return;
    const wbm_xz level = wbm_xz_unit(wbm_xz_of(forward));
    const wbm_vec3 along = wbm_xz_at(level, 0), right = wbm_xz_at(wbm_xz_right(level), 0);
    wbm_vec3 rows[3 * (WBM_MAX_STRUCTURE_POINTS + 1)];
    place_plan(style, wbm_along(middle, WBM_UP, HEAD_EMBEDDED), wbm_scale(forward, style->pier_reach.x), across, rows);
    place_plan(style, wbm_xz_at(wbm_xz_of(middle), neck), wbm_scale(along, style->pier_reach.x),
               wbm_scale(right, shaft), rows + width);
    place_plan(style, wbm_xz_at(wbm_xz_of(middle), foot), wbm_scale(along, style->pier_reach.x + spread),
               wbm_scale(right, shaft + spread), rows + 2 * width);
    wbm_mason_loft(mason, rows, 2, width, 0);
    wbm_mason_loft(mason, rows + width, 2, width, HEAD_HEIGHT);
}

static void build_piers(wbm_mason *mason, const wbm_cross_section *deck, size_t first, size_t end) {
    const wbm_site *site = mason->site;
    for (size_t i = first; i < end; i++) {
        if (mason->plan[i].pier == 0) continue;
        const wbm_site_bay *bay = &site->bays[i];
        const wbm_vec3 middle = wbm_bay_point(&bay->shape, site->origin, 0.5, 0);
        const double foot = middle.y - mason->plan[i].pier;
        if (site->is_junction) {
            const wbm_vec3 along = {bay->shape.along_x, 0, bay->shape.along_z};
            const double reach = wbm_min(bay->shape.half_width / 2, 1.3 * mason->terrain->bridge.pier_reach.z);
            const wbm_vec3 top = {
                middle.x, wbm_min(bay->top + deck->points[deck->count / 2].h, middle.y - 2 * HEAD_EMBEDDED), middle.z};
            build_pier(mason, top, along, wbm_scale(wbm_cross(along, WBM_UP), reach), foot);
            continue;
        }
        const wbm_ring ring = wbm_mason_ring(mason, (bay->from + bay->to) / 2);
        const wbm_vec3 right = wbm_cross_section_point(deck, deck->count / 2 - 1, &ring);
        const wbm_vec3 left = wbm_cross_section_point(deck, deck->count / 2, &ring);
        build_pier(mason, wbm_between(left, right, 0.5), ring.forward, wbm_scale(wbm_sub(right, left), 0.48), foot);
    }
}

static void build_block(wbm_mason *mason, const wbm_cross_section *section, double a, double b) {
    wbm_mason_sweep(mason, section, wbm_min(a, b), wbm_max(a, b));
    wbm_mason_cap(mason, section, a, a - b);
    wbm_mason_cap(mason, section, b, b - a);
}

/* Whether any bay yields that the post at one end of a run of them would stand beside. */
static bool post_yields(const wbm_mason *mason, size_t first, size_t end, int at_end, int side) {
    double length = 0;
    for (size_t k = 0; k < end - first && length < POST_LENGTH; k++) {
        const size_t i = at_end ? end - 1 - k : first + k;
        if (wbm_mason_yields(mason, i, side)) return true;
        length += mason->site->bays[i].to - mason->site->bays[i].from;
    }
    return false;
}

/* A seat under one end of the deck, and a post at the end of each parapet. */
static void build_abutment(wbm_mason *mason, size_t first, size_t end, int at_end) {
    const wbm_half_outline *deck = &mason->terrain->bridge.deck;
    const size_t last = at_end ? end - 1 : first;
    const double s = at_end ? mason->site->bays[last].to : mason->site->bays[last].from, inward = at_end ? -1 : 1;
    const double u = deck->outermost + ABUTMENT_PROUD, drop = mason->plan[last].skirt - deck->lowest;
    const bool yields[2] = {post_yields(mason, first, end, at_end, 0), post_yields(mason, first, end, at_end, 1)};
    const double left = yields[0] ? -ABUTMENT_PROUD : u, right = yields[1] ? -ABUTMENT_PROUD : u;
    const wbm_cross_section seat = {{{false, true, left, -ABUTMENT_SEAT, drop},
                                     {false, true, left, -ABUTMENT_SEAT},
                                     {true, true, right, -ABUTMENT_SEAT},
                                     {true, true, right, -ABUTMENT_SEAT, drop}},
                                    4,
                                    -ABUTMENT_PROUD};
    build_block(mason, &seat, s - inward * ABUTMENT_PROUD, s + inward * ABUTMENT_LENGTH);
    const double top = deck->highest + POST_PROUD, outer = u + ABUTMENT_PROUD;
    for (int side = 0; side < 2 && deck->highest > 0; side++) {
        const double start = side ? 0 : outer, stop = side ? outer : 0;
        const wbm_cross_section post = {{{side, false, start, 0, drop},
                                         {side, false, start, top},
                                         {side, false, stop, top},
                                         {side, false, stop, 0, drop}},
                                        4};
        if (!yields[side]) build_block(mason, &post, s - inward * POST_PROUD, s + inward * POST_LENGTH);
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
static wbm_cross_section squared_off(wbm_cross_section deck, double underside) {
    for (wbm_section_point *point = deck.points; point < deck.points + deck.count; point++) {
        if (point->u >= 0 || point->h >= 0) continue;
        point->u *= HAUNCH_INSET;
        point->h = underside;
        point->sags = false;
    }
    return deck;
}

/* Under the road, not across it. */
static void close_deck(wbm_mason *mason, wbm_cross_section deck, double s, double direction) {
    wbm_cross_section_add(&deck, (wbm_section_point){false, true, 0, -WBM_ROAD_CLEARANCE});
    wbm_cross_section_add(&deck, (wbm_section_point){true, true, 0, -WBM_ROAD_CLEARANCE});
    wbm_mason_cap(mason, &deck, s, direction);
}

/* Over bays that yield on the same sides. Towards a junction it deepens to meet that one's underside. */
static void build_deck(wbm_mason *mason, size_t first, size_t end) {
    const wbm_half_outline *half = &mason->terrain->bridge.deck, bare = bare_deck(half);
    const wbm_cross_section deck = wbm_cross_section_of(wbm_mason_yields(mason, first, 0) ? &bare : half,
                                                        wbm_mason_yields(mason, first, 1) ? &bare : half);
    const wbm_cross_section squared = squared_off(deck, half->points[half->count - 1].h);
    const double from = mason->site->bays[first].from, to = mason->site->bays[end - 1].to;
    const bool meets[2] = {mason->plan[first].beyond[0] == WBM_BEYOND_RESHAPED,
                           mason->plan[end - 1].beyond[1] == WBM_BEYOND_RESHAPED};
    const double haunch = wbm_min(HAUNCH_LENGTH, (to - from) / 3);
    const double even_from = meets[0] ? from + haunch : from, even_to = meets[1] ? to - haunch : to;
    if (meets[0]) wbm_mason_taper(mason, (wbm_cross_section[]){squared, deck}, from, even_from);
    wbm_mason_sweep(mason, &deck, even_from, even_to);
    if (meets[1]) wbm_mason_taper(mason, (wbm_cross_section[]){deck, squared}, even_to, to);
    /* Even where the bridge goes on, as its parapet may not. */
    close_deck(mason, meets[0] ? squared : deck, from, -1);
    close_deck(mason, meets[1] ? squared : deck, to, 1);
}

void wbm_build_bridge(wbm_mason *mason, size_t first, size_t end) {
    const wbm_half_outline *half = &mason->terrain->bridge.deck;
    const wbm_cross_section deck = wbm_cross_section_of(half, half);
    wbm_mason_use(mason, WBM_SLOT_BRIDGE);
    build_piers(mason, &deck, first, end);
    if (mason->site->is_junction) {
        wbm_mason_follow_rim(mason, half, &(wbm_half_outline){.count = 1}, half->points[half->count - 1].h);
        wbm_mason_copy_ground(mason, half->points[half->count - 1].h, true);
        return;
    }
    for (size_t from = first, to = first; from < end; from = to) {
        to = wbm_mason_run_end(mason, from, end);
        build_deck(mason, from, to);
    }
    if (mason->plan[first].beyond[0] == WBM_BEYOND_OTHER) build_abutment(mason, first, end, 0);
    if (mason->plan[end - 1].beyond[1] == WBM_BEYOND_OTHER) build_abutment(mason, first, end, 1);
}
