/* The terrain's layer of a view: has the workers build the tiles that a quadtree wants, and hands them over. */
#pragma once

#include "terrain/quadtree.h"
#include "world/stream/streamer.h"

typedef struct wbm_terrain_stage {
    wbm_quadtree tree; /* Its `cell` is 0 where there is no terrain. */
    bool snaps;        /* Until it first has all that it wants, nodes open at once. */
} wbm_terrain_stage;

typedef struct wbm_terrain_layer {
    wbm_stream_layer layer;
    wbm_context *context;
    wbm_terrain_view_desc settings;
    wbm_terrain_stage shown, coming;
    wbm_quadtree_nodes leaves;
    wbm_view_tile_list tiles;
    WBM_ARRAY(wbm_tile) arrivals; /* Each with a count. */
    wbm_build_tasks waiting;      /* The working stage's nodes that have not arrived. */
} wbm_terrain_layer;

/* Adds a zeroed layer to a streamer. `desc` may be NULL. */
wbm_status wbm_terrain_layer_open(wbm_terrain_layer *ground, wbm_streamer *streamer, const wbm_terrain_view_desc *desc,
                                  wbm_error *error);
/* Once the streamer is closed. */
void wbm_terrain_layer_free(wbm_terrain_layer *ground);

/* Before each update, and after it. */
void wbm_terrain_layer_forget_arrivals(wbm_terrain_layer *ground);
wbm_terrain_frame wbm_terrain_layer_frame(const wbm_terrain_layer *ground, const wbm_streamer *streamer);
