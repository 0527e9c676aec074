/* Splitter islands: short medians that a junction adds between the two directions of an arm. */
#pragma once

#include "network/heights/plan.h"

/* Metres: a splitter island that is at least this long is a refuge, with a nose on either side of a marked crossing.
 * The middle of that crossing lies at least the second from the other carriageways. */
#define WBM_SHORTEST_REFUGE 8.0
#define WBM_REFUGE_SETBACK 5.4
/* Metres by which the way through an island is narrower on either side, where its crossing is not marked. */
#define WBM_UNMARKED_NARROWING 0.75

static inline bool wbm_arm_has_refuge(const wbm_arm_rules *rules) {
    return rules->has_crossing && rules->splitting == WBM_SPLIT_BY_ISLAND && rules->island >= WBM_SHORTEST_REFUGE;
}

/* Before the ribbons are laid: sets each arm's `splitting`, and empties the members' flares. */
void wbm_plan_want_splitters(const wbm_node_plan *plan);

/* How much road beyond its claim an arm would like for its island. */
double wbm_splitter_apron(const wbm_arm_rules *rules);

/* Once it has its boxes: flares the ribbons round islands with that profile's cross-section, and sets the arms'
 * `splitter` and the members' `flare`. Its boxes and crossovers follow. */
void wbm_plan_add_splitters(wbm_node_plan *plan, const wbm_profile *island);

/* Adds to the node's problems each island that was asked for, and is missing or too short. */
void wbm_plan_report_splitters(const wbm_node_plan *plan);
