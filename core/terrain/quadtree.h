/* Which tiles a camera wants, which of them are drawn, and how far each is morphed. It builds none itself.
 *
 * A node opens by degrees: at 0 its four children have just its own shape, so they replace it unseen, and at 1 they
 * have their own. A node may begin to open only when every node of the level above that touches it is fully open, and
 * those stay so until it has closed. So neighbours are never more than a level apart, and agree along their edge. */
#pragma once

#include "base/containers/array.h"
#include "base/containers/map.h"
#include "jobs/build_queue.h"
#include "terrain/landscape.h"

typedef struct wbm_quadtree_node {
    wbm_build_task task;
    wbm_context *context;
    wbm_tile_place place;
    struct wbm_quadtree_node *parent, *children[4]; /* No children, or all four. */
    float low, high;                                /* Of its heights, as far as they are known. */
    float open, target;
    double distance; /* From the camera. */

    const wbm_tile_data *data; /* NULL until its tile has arrived. */
    wbm_tile tile;             /* Once the task is built. */
} wbm_quadtree_node;

typedef WBM_ARRAY(wbm_quadtree_node *) wbm_quadtree_nodes;
typedef WBM_ARRAY(wbm_view_tile) wbm_view_tile_list;

/* Set the first four fields of a zeroed one. */
typedef struct wbm_quadtree {
    wbm_context *context;
    double cell, range, detail;
    int top; /* The level of the roots. */
    wbm_vec3 camera;
    wbm_map nodes;
    wbm_quadtree_nodes levels[WBM_MAX_TILE_LEVEL + 1];
} wbm_quadtree;

/* Cancels the nodes that are being built. */
void wbm_quadtree_free(wbm_quadtree *tree);

wbm_quadtree_node *wbm_quadtree_find(const wbm_quadtree *tree, wbm_tile_place place);

/* Adds the nodes that the camera wants and drops the others, once closed. Until a tile is there, its heights are
 * guessed from `earlier`, which may be NULL. False when out of memory, and the tree is still sound. */
bool wbm_quadtree_aim(wbm_quadtree *tree, wbm_vec3 camera, const wbm_quadtree *earlier);

/* Opens and closes nodes towards their targets, each by at most `step`. Gives whether any of them moved. */
bool wbm_quadtree_advance(wbm_quadtree *tree, float step);

/* Replaces both lists with the nodes to draw and their tiles, nearest first. False when out of memory. */
bool wbm_quadtree_draw(const wbm_quadtree *tree, wbm_quadtree_nodes *leaves, wbm_view_tile_list *tiles);
