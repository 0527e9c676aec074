/* Decides which contacts that fall short of joining are worth a warning, and which road gets it. That is the road
 * that most plainly meant to join: one that ends there before one that passes, and a loose end before one that has
 * joined some other road. Heights are judged as they are built, since junctions nearby may have moved either road. */
#include "network/contacts/misses.h"

#include "network/contacts/contact.h"
#include "network/road_reader.h"

/* Metres: an end that has joined some other road may well pass this far over or under one on purpose. */
#define NEAR_MISS 12.0
/* Metres: nobody means a bridge to be lower than this. */
#define LOW_BRIDGE 4.5

/* How plainly a place on a road was meant to join something. */
typedef enum intent { PASSES, ENDS_JOINED, ENDS_LOOSE, ENDS_LOOSE_ON_TERRAIN } intent;

bool wbm_end_is_joined(const wbm_network *network, const wbm_aligned_road *road, bool end) {
    const wbm_table_run run = wbm_table_find(&network->contacts, road->id.id);
    for (size_t i = 0; i < 2 * run.count; i++) {
        const wbm_contact *contact = run.entries[i / 2].object;
        for (size_t k = 0; contact->roads[i % 2] == road && k < contact->tie_count; k++) {
            if (contact->ties[k].is_end[i % 2] && (contact->ties[k].s[i % 2] > 0) == end) return true;
        }
    }
    return false;
}

/* Gives the place too. */
static intent intent_of(const wbm_network *network, const wbm_contact *contact, int side, double *s) {
    const wbm_aligned_road *road = contact->roads[side];
    const wbm_range range = contact->ranges[side];
    const double length = wbm_aligned_length(road);
    *s = range.from;
    if (wbm_aligned_desc(road)->closed || (range.from > 0 && range.to < length)) return PASSES;
    *s = range.from > 0 ? length : 0;
    if (wbm_end_is_joined(network, road, *s > 0)) return ENDS_JOINED;
    return wbm_road_follows_terrain_at(road, *s) ? ENDS_LOOSE_ON_TERRAIN : ENDS_LOOSE;
}

/* How far one of a miss's roads lies above the other, as they are built. */
static double built_rise(wbm_arena *arena, const wbm_network *network, const wbm_contact *contact, int own) {
    double rise = wbm_miss_rise(contact, own);
    for (int i = 0; i < 2; i++) {
        const wbm_aligned_road *road = contact->roads[i];
        const double s = contact->ranges[i].from;
        wbm_vec3 centre = {0};
        wbm_arena_require(arena, wbm_built_centre(network, road->id, s, &centre));
        const double lift = centre.y - wbm_path_at(&road->alignment->path, s).position.y;
        rise += i == own ? lift : -lift;
    }
    return rise;
}

/* Whether a node has made a tie of it after all. */
static bool is_tied(const wbm_network *network, const wbm_contact *miss) {
    const wbm_tie tie = wbm_tie_of_miss(miss);
    const wbm_planned_incidence *at[2];
    for (int i = 0; i < 2; i++) {
        const wbm_planned_road *road = wbm_network_road(network, miss->roads[i]->id);
        if (!road->count) return false;
        at[i] = &road->incidences[wbm_incidence_nearest(road, tie.s[i])];
        if (!wbm_ranges_touch(road->aligned->alignment, at[i]->claim, (wbm_range){tie.s[i], tie.s[i]}, 0)) return false;
    }
    return at[0]->node == at[1]->node;
}

/* Two roads whose heights are both pinned cross as they were meant to, unless junctions have brought them nearer. */
static bool is_low_crossing(const wbm_contact *contact, double gap) {
    const bool is_by_chance = wbm_road_follows_terrain_at(contact->roads[0], contact->ranges[0].from) ||
                              wbm_road_follows_terrain_at(contact->roads[1], contact->ranges[1].from);
    return gap <= LOW_BRIDGE && (is_by_chance || contact->gap > LOW_BRIDGE);
}

static bool is_miss_of(wbm_arena *arena, const wbm_network *network, const wbm_contact *contact,
                       const wbm_aligned_road *road, wbm_miss *miss) {
    if (contact->kind != WBM_CONTACT_MISS && contact->kind != WBM_CONTACT_SHORT) return false;
    double s[2];
    intent intents[2];
    for (int i = 0; i < 2; i++) intents[i] = intent_of(network, contact, i, &s[i]);
    const int own = intents[1] > intents[0];
    if (contact->roads[own] != road) return false;
    *miss = (wbm_miss){s[own], contact->gap, contact->kind == WBM_CONTACT_SHORT, intents[own] != PASSES};
    if (miss->is_short) return intents[own] >= ENDS_LOOSE;
    if (is_tied(network, contact)) return false;
    const double rise = built_rise(arena, network, contact, own);
    miss->gap = fabs(rise);
    miss->is_above = rise > 0;
    if (!contact->is_at_end) return is_low_crossing(contact, miss->gap);
    return intents[own] >= ENDS_LOOSE || miss->gap <= NEAR_MISS;
}

static bool comes_before(const wbm_miss *a, const wbm_miss *b) {
    if (a->s != b->s) return a->s < b->s;
    if (a->is_short != b->is_short) return b->is_short;
    return a->gap != b->gap ? a->gap < b->gap : a->is_above > b->is_above;
}

bool wbm_next_miss(wbm_arena *arena, const wbm_network *network, const wbm_aligned_road *road, wbm_miss *miss) {
    const wbm_table_run run = wbm_table_find(&network->contacts, road->id.id);
    const double after = miss->s;
    miss->s = INFINITY;
    for (size_t i = 0; i < run.count; i++) {
        wbm_miss found;
        if (is_miss_of(arena, network, run.entries[i].object, road, &found) && found.s > after &&
            comes_before(&found, miss))
            *miss = found;
    }
    return isfinite(miss->s);
}
