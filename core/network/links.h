/* A network's nodes and links, which are worked out from its plan when they are first needed. They live while somebody
 * holds them. One that a host may point into is kept, which means that its part of the plan holds it. Any thread. */
#pragma once

#include "network/network.h"

/* A road between two nodes. */
typedef struct wbm_road_link {
    wbm_range range; /* On a closed road `to` may lie past the seam. */
    const wbm_corridor *corridor;
    const wbm_road_node *nodes[2]; /* At its start and end. NULL at a dead end, and in a ring that meets nothing. */
} wbm_road_link;

/* What lies in one gap of a planned road. Counted, and never changes. */
typedef struct wbm_link {
    wbm_counted counted;
    const wbm_allocator *allocator;
    wbm_weak_map *cache;
    uint64_t key;
    wbm_road_link road;           /* Holds what it names. It has no corridor where a node leaves no road in the gap. */
    const wbm_member *members[2]; /* The road's own in those nodes. */
    size_t count;
    wbm_patch_binding *bindings; /* One for each of the corridor's lengths. They follow it in memory. */
} wbm_link;

/* The incidence at the start (0) or the end (1) of a gap, or NULL. */
const wbm_planned_incidence *wbm_gap_end(const wbm_planned_road *road, size_t gap, int end);

/* The gap before (0) or after (1) an incidence. */
static inline size_t wbm_gap_beside(const wbm_planned_road *road, size_t incidence, int side) {
    return side || incidence || !wbm_aligned_desc(road->aligned)->closed ? incidence + (size_t)side : road->count;
}

/* Gives a count on it. */
wbm_status wbm_link_obtain(const wbm_network *network, const wbm_planned_road *road, size_t gap, wbm_effort effort,
                           const wbm_link **link, wbm_error *error);

/* The same with a cap on each end that has its bit in `caps`, whatever its node says. */
wbm_status wbm_link_obtain_capped(const wbm_network *network, const wbm_planned_road *road, size_t gap, unsigned caps,
                                  wbm_effort effort, const wbm_link **link, wbm_error *error);

/* These are kept, and NULL when out of memory. */
const wbm_road_node *wbm_network_node(const wbm_network *network, const wbm_planned_node *node);
const wbm_link *wbm_network_link(const wbm_network *network, const wbm_planned_road *road, size_t gap);

/* A road's part in a node. */
typedef struct wbm_incidence {
    const wbm_road_node *node;
    const wbm_member *member;
} wbm_incidence;

/* A road with all its nodes and links, which are kept. Counted, and never changes. */
typedef struct wbm_built_road {
    wbm_counted counted;
    wbm_arena arena;
    const wbm_planned_road *planned; /* Which holds it. */
    const wbm_aligned_road *aligned;
    WBM_ARRAY(wbm_incidence) incidences; /* By rising `s`, as are the links, which fill the rest. */
    WBM_ARRAY(wbm_road_link) links;

    /* A counted object that the first route builds and publishes; the road drops it. */
    _Atomic(void *) lanes;
} wbm_built_road;

/* Of one of the network's roads. It is kept, and NULL when out of memory. */
WBM_INTERNAL_API const wbm_built_road *wbm_network_built_road(const wbm_network *network, wbm_road road);

/* As wbm_reader_station. */
WBM_INTERNAL_API wbm_station wbm_built_road_station(const wbm_built_road *road, double s);

static inline wbm_vec3 wbm_built_road_centre(const wbm_built_road *road, double s) {
    return wbm_built_road_station(road, s).frame.centre;
}
