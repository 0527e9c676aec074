/* An update of a network, shared by its stages: proxies, contacts, nodes, roads. Each reads only earlier ones, and
 * visits only what lies next to an edit. They run inside wbm_arena_run on the update's arena. */
#pragma once

#include "base/containers/map.h"
#include "network/heights/couplings.h"
#include "network/network.h"

/* A road that the update has looked at. */
typedef struct wbm_road_work {
    wbm_road id;
    const wbm_aligned_road *aligned; /* NULL once it is taken away. */
    const wbm_planned_road *old;     /* NULL if it is new. */
    bool is_edited;
    bool is_stale;                               /* Its nodes have changed. */
    WBM_ARRAY(wbm_planned_incidence) incidences; /* In no order. */
    struct wbm_claims *claims;                   /* NULL until the nodes ask. */
} wbm_road_work;

/* A length of road where contacts have come or gone. */
typedef struct wbm_dirty_range {
    wbm_road road;
    wbm_range range;
} wbm_dirty_range;

typedef struct wbm_update {
    wbm_network *network;
    const wbm_network_edit *edit;
    const wbm_allocator *allocator;
    wbm_arena arena;
    wbm_map by_id;
    WBM_ARRAY(wbm_road_work *) roads;
    WBM_ARRAY(wbm_dirty_range) dirty_ranges;

    wbm_couplings couplings; /* Of the claim that is being judged. */
    WBM_ARRAY(wbm_tie) ties; /* Of the node that is being planned. */
} wbm_update;

wbm_road_work *wbm_update_road(wbm_update *update, wbm_road id);

/* These edit a table of the network. */
void wbm_update_put(wbm_update *update, wbm_table *table, uint64_t key, const void *object);
void wbm_update_take(wbm_update *update, wbm_table *table, uint64_t key, const void *object);

/* Does `each` for every index on the context's workers. */
wbm_status wbm_update_in_parallel(const wbm_update *update, size_t count,
                                  wbm_status (*each)(void *user, size_t index, wbm_error *error), void *user,
                                  wbm_error *error);

wbm_status wbm_update_contacts(wbm_update *update, wbm_error *error);
wbm_status wbm_update_nodes(wbm_update *update, wbm_error *error);
void wbm_update_roads(wbm_update *update);
