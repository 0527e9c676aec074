/* All the roads of a snapshot, with their nodes. A copy costs a few counts, and an update rebuilds only what lies
 * next to an edit. */
#pragma once

#include "network/node.h"

/* A corridor with its patches. Counted, and never changes. */
typedef struct wbm_corridor_mesh {
    wbm_counted counted;
    const wbm_allocator *allocator;
    const wbm_corridor *corridor;
    uint64_t key;
    size_t count;
    wbm_patch_binding bindings[]; /* One for each of the corridor's lengths. Each holds its patch. */
} wbm_corridor_mesh;

/* A road between two nodes. */
typedef struct wbm_road_link {
    wbm_range range; /* On a closed road `to` may lie past the seam. */
    const wbm_corridor_mesh *mesh;
    const wbm_road_node *nodes[2]; /* At its start and end. NULL at a dead end, and in a ring that meets nothing. */
} wbm_road_link;

/* A road's part in a node. */
typedef struct wbm_incidence {
    const wbm_road_node *node;
    const wbm_member *member;
} wbm_incidence;

/* Counted, and never changes: it is replaced whenever one of its links or nodes is. */
typedef struct wbm_built_road {
    wbm_counted counted;
    wbm_arena arena;
    const wbm_aligned_road *aligned;
    WBM_ARRAY(wbm_incidence)
    incidences; /* By rising `s`, as are the links, which fill the rest. Each holds its node. */
    WBM_ARRAY(wbm_road_link) links;

    /* A counted object that the first route builds and publishes; the road drops it. */
    _Atomic(void *) lanes;
} wbm_built_road;

/* Which settings reach which junction. See network/rules/assignment.h. */
typedef struct wbm_assignments {
    wbm_table settings;    /* wbm_settings_spec by id. The others hold an assignment for each: */
    wbm_table grid;        /* by where it is, */
    wbm_table by_junction; /* by its junction's identity, */
    wbm_table far;         /* and by id, if that junction is far away. */
} wbm_assignments;

/* A zeroed one is empty. */
typedef struct wbm_network {
    wbm_table roads;      /* wbm_built_road by id. */
    wbm_table proxies;    /* A grid of wbm_proxy. */
    wbm_table contacts;   /* wbm_contact by the id of each of its roads. */
    wbm_table nodes;      /* wbm_road_node by id. */
    wbm_table junctions;  /* A grid of the nodes that are junctions. */
    wbm_table identities; /* All nodes again, by their identities. */
    wbm_assignments assignments;
    const wbm_junction_style *style; /* The world's, which its nodes were built with. May be NULL. */
    wbm_junction_style *plain_style; /* Stands in for that. NULL until a node needs it. */
    size_t junction_count;
    double metres;

    /* Counted objects that searches for routes leave for the next, or NULL. A copy has none. */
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
    wbm_context *context;
    wbm_world_desc settings;
    const wbm_road_change *changes; /* Each of another road. */
    size_t change_count;
    const wbm_table *junction_settings; /* All that the world now has: wbm_settings_spec by id. */

    wbm_junction_builder *build_junction;
    wbm_status (*create_plain_style)(wbm_registry *registry, wbm_junction_style **style, wbm_error *error);

    /* Told of each binding that comes (1) or goes (-1). One id may do both, and any number of times. */
    wbm_status (*tell)(void *user, const wbm_patch_binding *binding, int change, wbm_error *error);
    void *user;
} wbm_network_edit;

/* Adds to `*built` the patches that no cache had. After a failure the network is fit only to be freed. */
wbm_status wbm_network_update(wbm_network *network, const wbm_network_edit *edit, size_t *built, wbm_error *error);

/* The link that holds `s`, which is wrapped, or NULL if a node does: then `*incidence` is that. */
const wbm_road_link *wbm_built_road_find(const wbm_built_road *road, double s, const wbm_incidence **incidence);

/* The road as built, but within a junction as it was fitted, where the junction's ground may lie a little higher or
 * lower. */
wbm_road_sample wbm_built_road_sample(const wbm_built_road *road, double s, double offset);
/* The same, of its centreline alone, without the height of its cross-section there. */
WBM_INTERNAL_API wbm_station wbm_built_road_station(const wbm_built_road *road, double s);

static inline wbm_vec3 wbm_built_road_centre(const wbm_built_road *road, double s) {
    return wbm_built_road_station(road, s).frame.centre;
}
