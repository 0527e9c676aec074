/* A road's own rules, once their places are values of `s`. */
#pragma once

#include "network/contacts/proxies.h"
#include "wayberm/road_rules.h"

/* A kind that no rule is for, so its lane sections also cover what is closed. */
#define WBM_NO_LANE_KIND ""

/* A rule across the seam of a closed road is two of these. */
typedef struct wbm_placed_rule {
    const wbm_road_rule *rule;
    wbm_range range; /* Of no length, for a rule `at` one place. */
} wbm_placed_rule;

/* Inside a run on the road's arena, once it has its proxies. Adds to its named places too. */
void wbm_place_road_rules(wbm_aligned_road *road);

/* Whether a rule is for the traffic that runs towards rising `s` (1), or the other way (-1). */
static inline bool wbm_rule_faces(const wbm_road_rule *rule, int way) {
    return rule->direction != (way > 0 ? WBM_DIRECTION_BACKWARD : WBM_DIRECTION_FORWARD);
}

bool wbm_rule_is_for(const wbm_road_rule *rule, const char *kind);

/* The first length of a road that is closed to a kind of lane and ends after `s`. At infinity if there is none. */
wbm_range wbm_next_closure(const wbm_aligned_road *road, const char *kind, double s);

/* Whether any of a range is closed. It may run either way, and lie on any lap of a closed road. */
bool wbm_is_closed_between(const wbm_aligned_road *road, const char *kind, double from, double to);
