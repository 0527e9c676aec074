/* Decides which contacts that fall short of joining are worth a warning, and which road gets it. That is the road
 * that most plainly meant to join: one that ends there before one that passes, and a loose end before one that has
 * joined some other road. */
#include "network/misses.h"

#include "network/contact.h"

/* Metres: an end that has joined some other road may well pass this far over or under one on purpose. */
#define NEAR_MISS 12.0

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

static bool is_miss_of(const wbm_network *network, const wbm_contact *contact, const wbm_aligned_road *road,
                       wbm_miss *miss) {
    if (contact->kind != WBM_CONTACT_MISS && contact->kind != WBM_CONTACT_SHORT) return false;
    double s[2], heights[2];
    intent intents[2];
    for (int i = 0; i < 2; i++) {
        intents[i] = intent_of(network, contact, i, &s[i]);
        heights[i] = wbm_path_at(&contact->roads[i]->alignment->path, s[i]).position.y;
    }
    const int own = intents[1] > intents[0];
    *miss = (wbm_miss){s[own], contact->gap, contact->kind == WBM_CONTACT_SHORT, intents[own] != PASSES,
                       heights[own] > heights[!own]};
    return contact->roads[own] == road && (intents[own] >= ENDS_LOOSE || (!miss->is_short && miss->gap <= NEAR_MISS));
}

static bool comes_before(const wbm_miss *a, const wbm_miss *b) {
    if (a->s != b->s) return a->s < b->s;
    if (a->is_short != b->is_short) return b->is_short;
    return a->gap != b->gap ? a->gap < b->gap : a->is_above > b->is_above;
}

bool wbm_next_miss(const wbm_network *network, const wbm_aligned_road *road, wbm_miss *miss) {
    const wbm_table_run run = wbm_table_find(&network->contacts, road->id.id);
    const double after = miss->s;
    miss->s = INFINITY;
    for (size_t i = 0; i < run.count; i++) {
        wbm_miss found;
        if (is_miss_of(network, run.entries[i].object, road, &found) && found.s > after && comes_before(&found, miss))
            *miss = found;
    }
    return isfinite(miss->s);
}
