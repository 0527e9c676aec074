/* What a file of the road network holds. */
#pragma once

#include "base/containers/map.h"
#include "lanes/rules/right_of_way.h"

typedef WBM_ARRAY(const wbm_lane *) wbm_lane_list;

/* Each list is in an order that depends on the content alone. The lists are in the arena. */
typedef struct wbm_network_listing {
    const wbm_snapshot *snapshot;
    wbm_lane_world world;
    wbm_arena arena;
    WBM_ARRAY(const wbm_aligned_road *) roads;
    WBM_ARRAY(const wbm_road_node *) junctions;
    wbm_lane_list lanes;
    wbm_map members; /* All three, by address. */
} wbm_network_listing;

/* The lanes in and near an area, their junctions, and the roads of both. Free it afterwards, even after a failure. */
wbm_status wbm_list_network(wbm_network_listing *listing, const wbm_snapshot *snapshot, wbm_area area,
                            wbm_error *error);
void wbm_network_listing_free(wbm_network_listing *listing);

static inline bool wbm_is_listed(const wbm_network_listing *listing, const void *member) {
    return member && wbm_map_get(&listing->members, (uintptr_t)member);
}

/* The rest work inside a run on `arena`. */

/* Those that are listed. */
wbm_lane_list wbm_listed_next_lanes(const wbm_network_listing *listing, wbm_arena *arena, const wbm_lane *lane);

/* Calls `visit` for each row of lanes that starts with `first` and breaks a turn restriction, if no part of it does. */
void wbm_visit_banned_sequences(const wbm_network_listing *listing, wbm_arena *arena, const wbm_lane *first,
                                void (*visit)(void *user, const wbm_lane_list *lanes), void *user);
