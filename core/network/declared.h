/* Roads that declare where they meet, by names for their ends. Their lines are taken as they are: no node regrades
 * them, and none takes more of them than it must. */
#pragma once

#include "network/contacts/contact.h"
#include "road/exact/description.h"

/* Metres that such a road keeps to itself beside a node. One that is no longer than two of these, between two nodes,
 * makes those one. */
#define WBM_DECLARED_APRON 0.3

static inline bool wbm_road_is_declared(const wbm_aligned_road *road) {
    return wbm_is_declared(wbm_aligned_desc(road));
}
static inline bool wbm_road_connects(const wbm_aligned_road *road) { return wbm_aligned_desc(road)->exact.connects; }

/* A road that goes on for less than this beyond its claim ends within the node. */
static inline double wbm_shortest_stub(const wbm_aligned_road *road) {
    return wbm_road_is_declared(road) ? WBM_DECLARED_APRON : WBM_SHORTEST_STUB;
}

/* Whether all its roads are. */
bool wbm_node_is_declared(const wbm_road_node *node);

/* Of its arms, the next clockwise from one, or NULL if it has no other. Their ranges must be known. */
const wbm_member *wbm_next_arm(const wbm_road_node *node, const wbm_member *arm);

/* As wbm_collide_named_places, for two such roads. */
void wbm_collide_declared(wbm_arena *arena, const wbm_aligned_road *a, const wbm_aligned_road *b,
                          wbm_contact_parts *list);

/* Whether the two ends of a tie lie on one another, with the same ground across them. */
bool wbm_declared_ends_match(const wbm_aligned_road *const roads[2], const wbm_tie *tie);
