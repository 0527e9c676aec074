/* Which cells of roads a camera wants, and which of them are drawn. It builds none itself. */
#pragma once

#include "jobs/build_queue.h"
#include "world/stream/handover.h"

typedef struct wbm_cell_node {
    wbm_build_task task;
    struct wbm_cell_store *store;
    wbm_tile_place place;
    double distance;         /* From the camera. */
    const wbm_cell *cell;    /* Once the task is built. NULL if it is empty. */
    wbm_view_piece **pieces; /* One for each of the cell's, as far as they have been handed over. */
    size_t piece_count;
    bool has_arrived;                  /* All have been. */
    wbm_range heights;                 /* Of its cell, once that has first arrived. Inside out until then. */
    struct wbm_cell_node *children[4]; /* NULL where one is out of range, and all while it is closed. */
} wbm_cell_node;

typedef WBM_ARRAY(wbm_cell_node *) wbm_cell_nodes;

/* The memory of nodes, in blocks, since each edit makes hundreds. Set the allocator of a zeroed one. */
typedef struct wbm_cell_store {
    const wbm_allocator *allocator;
    wbm_cell_nodes blocks;
    wbm_cell_node *spare;           /* Linked by their first children. */
    _Atomic(wbm_cell_node *) ended; /* The same, of those that any thread has dropped since. */
} wbm_cell_store;

/* Once no tree or worker has a node. */
void wbm_cell_store_free(wbm_cell_store *store);

/* Set the first five fields of a zeroed one. */
typedef struct wbm_cell_tree {
    wbm_cell_store *store;
    wbm_handover *handover;
    double range, detail;
    wbm_range heights; /* A guess at those of all cells. */
    wbm_cell_nodes roots;
    wbm_build_tasks waiting; /* The nodes that are wanted and have not arrived. */
} wbm_cell_tree;

/* Cancels the nodes that are being built, and gives back all pieces. */
void wbm_cell_tree_free(wbm_cell_tree *tree);

/* Adds the nodes that the camera wants, and drops the others once they are replaced. With `is_direct` it goes straight
 * to the nodes that the camera alone decides. False when out of memory, and the tree is still sound. */
bool wbm_cell_tree_aim(wbm_cell_tree *tree, wbm_vec3 camera, bool is_direct);

/* Hands over the pieces of a built node, until the handover's `weight` has reached the limit. */
wbm_status wbm_cell_tree_take_in(wbm_cell_tree *tree, wbm_cell_node *node, size_t limit, wbm_error *error);

/* Replaces the list with the nodes that have pieces to draw, nearest first. False when out of memory. */
bool wbm_cell_tree_list(const wbm_cell_tree *tree, wbm_cell_nodes *drawn);

/* Whether a cell is drawn whole, as itself or within a coarser one. */
bool wbm_cell_tree_draws_whole(const wbm_cell_tree *tree, wbm_tile_place place);
