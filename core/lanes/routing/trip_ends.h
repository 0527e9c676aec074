/* Where a route starts and ends, when that is on one of a junction's own roads. Inside an arena's work. */
#pragma once

#include "lanes/lane_lines.h"

typedef struct wbm_trip_ends {
    wbm_lane_places starts, goals;
    /* Those of the goals that are partial turns from a mouth. No lane of the graph leads into them. */
    WBM_ARRAY(const wbm_lane *) approaches;
} wbm_trip_ends;

/* Given the nearest lanes at both ends, narrows them to the road that each lies on. False if that changes nothing. */
bool wbm_pin_trip_ends(wbm_arena *arena, const wbm_lane_world *world, wbm_traffic traffic, const wbm_route_desc *desc,
                       wbm_trip_ends *ends);

/* Adds the places abreast of one end of a trip, on the carriageways that run right beside its own, or pass above or
 * below it. A map's roads are moved apart where they crowd, so a position from the map may lie on its neighbour. False
 * if there are none. */
bool wbm_add_parallel_lanes(wbm_arena *arena, const wbm_lane_world *world, wbm_position position, wbm_optional heading,
                            wbm_lane_places *places);

/* Whether a partial turn starts where a road's lane ends. */
bool wbm_leads_into_approach(const wbm_lane *lane, const wbm_lane *approach);
