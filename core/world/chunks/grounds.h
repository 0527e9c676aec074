/* The ground of roads and junctions: their patches, bound to a world, with all their props. Any thread. */
#pragma once

#include "base/containers/map.h"
#include "network/links.h"
#include "structures/site.h"
#include "world/piece.h"

/* Of a node, or of one length of a link. */
typedef struct wbm_ground {
    wbm_area area; /* Of its piece and its site. */
    const wbm_bound_piece *piece;
    const wbm_site *site; /* NULL with no terrain, or no triangles. */
    const wbm_road_node *node;
    const wbm_link *link;
} wbm_ground;

/* The caller sets the first three, and frees `listed`. */
typedef struct wbm_ground_search {
    const wbm_snapshot *snapshot;
    wbm_arena *arena;   /* Holds all that it finds. */
    wbm_arena *scratch; /* A run on the first covers it. */
    WBM_ARRAY(wbm_ground) grounds;
    WBM_ARRAY(const wbm_road_node *) nodes;
    wbm_map listed;
} wbm_ground_search;

/* Adds the nodes and the grounds of all roads that pass through an area, and some more. It builds those that are
 * missing, on the workers. Within a run on the search's arena. */
wbm_status wbm_find_grounds(wbm_ground_search *search, wbm_area area, wbm_error *error);

/* Gives a count on the piece of one of the snapshot's nodes that has ground. It builds no chunk. */
wbm_status wbm_node_piece(const wbm_snapshot *snapshot, const wbm_road_node *node, const wbm_bound_piece **piece,
                          wbm_error *error);

/* As wbm_link_obtain, but with a cap at each node whose mesh has come out empty, which no plan can tell. */
wbm_status wbm_link_to_mesh(const wbm_snapshot *snapshot, const wbm_planned_road *road, size_t gap, wbm_effort effort,
                            const wbm_link **link, wbm_error *error);
