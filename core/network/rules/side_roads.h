/* Side roads: which roads leave a ribbon by its left and its right, and where they pass over it. */
#pragma once

#include "network/heights/plan.h"

/* A road that leaves another by one side. */
typedef struct wbm_side_road {
    const wbm_ribbon *host, *arm;
    const wbm_tie *tie;
    int own; /* Which of the tie's members the host is. */
    int side, end;
    bool is_square; /* It neither merges nor forks. */
} wbm_side_road;

typedef WBM_ARRAY(wbm_side_road) wbm_side_roads;

/* One that crosses it is listed for each side. A road that only carries it on is none. */
wbm_side_roads wbm_side_roads_of(const wbm_node_plan *plan, const wbm_ribbon *host);

/* The length of the host that a side road's carriageway takes up between two of the host's offsets. The side road is
 * taken to go straight on from its ends. The ribbons are indexed. */
wbm_range wbm_side_road_passing(const wbm_node_plan *plan, const wbm_side_road *road, const double offsets[2]);
