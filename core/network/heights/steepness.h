/* The places where meeting other roads has made a road steeper than its limit. */
#pragma once

#include "network/links.h"

typedef struct wbm_steep_place {
    const wbm_aligned_road *road;
    double s, grade;
    wbm_vec3 position;
} wbm_steep_place;

/* The steepest such place in and around one member of a node. Its road is NULL if there is none. False when out of
 * memory. */
bool wbm_find_steep_place(const wbm_network *network, const wbm_road_node *node, const wbm_member *member,
                          wbm_steep_place *place);

/* Of one road's places, by rising `s`: gives a `steep_grade` for the steepest of each slope. */
void wbm_report_steep_places(const wbm_steep_place *places, size_t count,
                             void (*visit)(void *user, const wbm_problem *problem), void *user);
