/* The plan of a snapshot's roads: their lines, and where they join. A copy costs a few counts, and an update replans
 * only what lies next to an edit. Nodes and links are worked out from it on demand: see network/links.h. */
#pragma once

#include "network/planned_node.h"

/* A road's part in a planned node. */
typedef struct wbm_planned_incidence {
    wbm_range claim;
    const wbm_planned_node *node;
    size_t member;
} wbm_planned_incidence;

/* Counted, and never changes: it is replaced whenever one of its nodes is. Gap `i` lies before incidence `i`, and the
 * last one after them all. On a closed road that has nodes, the first gap is empty. */
typedef struct wbm_planned_road {
    wbm_counted counted;
    const wbm_allocator *allocator;
    const wbm_aligned_road *aligned;
    /* What has been lent to a host: its wbm_built_road, and the wbm_link of each gap. */
    _Atomic(void *) built, *links;
    size_t count;
    wbm_planned_incidence incidences[]; /* By rising `s`. Each holds its node. */
} wbm_planned_road;

/* Which settings reach which junction. See network/rules/assignment.h. */
typedef struct wbm_assignments {
    wbm_table settings;    /* wbm_settings_spec by id. The others hold an assignment for each: */
    wbm_table grid;        /* by where it is, */
    wbm_table by_junction; /* by its junction's identity, */
    wbm_table far;         /* and by id, if that junction is far away. */
} wbm_assignments;

/* A zeroed one is empty. */
typedef struct wbm_network {
    wbm_table roads;      /* wbm_planned_road by id. */
    wbm_table proxies;    /* A grid of wbm_proxy. */
    wbm_table contacts;   /* wbm_contact by the id of each of its roads. */
    wbm_table nodes;      /* wbm_planned_node by id. */
    wbm_table junctions;  /* A grid of the nodes that are junctions. */
    wbm_table identities; /* All nodes again, by their identities. */
    wbm_assignments assignments;
    const wbm_junction_style *style; /* The world's, which its nodes were built with. May be NULL. */
    wbm_junction_style *plain_style; /* Stands in for that. NULL until a node needs it. */
    wbm_node_environment world;      /* Set by an update. */
    size_t junction_count;
    size_t signal_count; /* Of the junctions that have signals. */
    double metres;
    double widest_node; /* Metres: the claims of no node that there has been lie further apart. */

    /* Counted objects that searches for routes leave for the next, or NULL. A commit hands them on. */
    _Atomic(void *) search_graphs[8];
} wbm_network;

wbm_network wbm_network_copy(const wbm_network *network);
void wbm_network_free(wbm_network *network);

typedef struct wbm_road_change {
    wbm_road road;
    uint64_t identity;
    const wbm_alignment *alignment; /* NULL takes the road away. */
} wbm_road_change;

typedef struct wbm_network_edit {
    wbm_node_environment world;
    const wbm_road_change *changes; /* Each of another road. */
    size_t change_count;
    const wbm_table *junction_settings; /* All that the world now has: wbm_settings_spec by id. */

    wbm_status (*create_plain_style)(wbm_registry *registry, wbm_junction_style **style, wbm_error *error);

    /* Told of areas, which may overlap, such that each patch that has come or gone has all its proxies in them. */
    void (*tell)(void *user, wbm_area area);
    void *user;
} wbm_network_edit;

/* After a failure the network is fit only to be freed. */
wbm_status wbm_network_update(wbm_network *network, const wbm_network_edit *edit, wbm_error *error);

/* NULL if there is none. */
static inline const wbm_planned_road *wbm_network_road(const wbm_network *network, wbm_road road) {
    return wbm_table_get(&network->roads, road.id);
}

/* The incidence whose claim is nearest to `s`, of a road that has any. */
size_t wbm_incidence_nearest(const wbm_planned_road *road, double s);
