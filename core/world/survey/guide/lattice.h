/* A guide from the inside: a lattice of nodes over a box or a corridor, whose tiles are filled as they are entered. */
#pragma once

#include "base/containers/priority_queue.h"
#include "world/survey/guide/guide.h"

/* Metres between the nodes of the last lattice, unless the road's bends are far wider. */
#define WBM_SURVEY_FINEST_CELL 16.0
/* Metres of a switchback's leg, over which the cost of its hairpin is spread. */
#define WBM_SURVEY_LEG_LENGTH 350.0

typedef struct wbm_survey_node {
    double cost;
    const struct wbm_survey_node *next; /* On the way to the stop. */
    const wbm_survey_span *span;
    int32_t i, j;
    float ground, surface;   /* The second is where a road would lie: on the ground, or on a bridge over water. */
    float slope, climb_rate; /* The second is that of switchbacks here. */
    float rate;              /* Infinite where the road cannot be. */
    float free_way;          /* No obstacle lies nearer. */
    float height, height_price;
    float length; /* To go. */
    bool is_settled, is_wet;
    bool may_be_blocked, is_in_doubt; /* The second holds if the first does anywhere on its way. */
    bool takes_span;                  /* To the next. */
} wbm_survey_node;

typedef struct wbm_survey_node_tile {
    wbm_survey_tile head;
    wbm_survey_node *nodes; /* NULL until the search enters it. */
} wbm_survey_node_tile;

struct wbm_survey_guide {
    wbm_survey_task *task;
    const wbm_survey_stop *start, *goal; /* Node {0, 0} lies on the goal. */
    double cell, grade;
    wbm_survey_tiles tiles;
    size_t tile_count;
    WBM_ARRAY(wbm_survey_node *) queued;
    wbm_queue queue;
    bool has_met_edge;      /* By a sure way. If not, the goal is shut in, and no wider lattice would help. */
    wbm_survey_node *first; /* The one nearest to the start. */
};

static inline wbm_xz wbm_survey_node_place(const wbm_survey_guide *grid, double i, double j) {
    return wbm_xz_along(grid->goal->place, (wbm_xz){i, j}, grid->cell);
}

static inline wbm_xz wbm_survey_cells_of(const wbm_survey_guide *grid, wbm_xz place) {
    return wbm_xz_scale(wbm_xz_sub(place, grid->goal->place), 1 / grid->cell);
}

/* Adds the tiles that touch an area. */
void wbm_survey_cover(wbm_survey_guide *grid, wbm_area area);
void wbm_survey_fill_nodes(const wbm_survey_guide *grid, wbm_survey_node_tile *tile);

/* NULL outside the corridor, and unless `fills`, in a tile that the search has not entered. */
static inline wbm_survey_node *wbm_survey_find_node(const wbm_survey_guide *grid, int32_t i, int32_t j, bool fills) {
    wbm_survey_node_tile *tile =
        wbm_survey_find_tile(&grid->tiles, i >> WBM_SURVEY_TILE_BITS, j >> WBM_SURVEY_TILE_BITS);
    if (tile && !tile->nodes && fills) wbm_survey_fill_nodes(grid, tile);
    return tile && tile->nodes
               ? &tile->nodes[(j & (WBM_SURVEY_TILE - 1)) * WBM_SURVEY_TILE + (i & (WBM_SURVEY_TILE - 1))]
               : NULL;
}

/* For a place in cells. It enters that tile. */
static inline wbm_survey_node *wbm_survey_nearest_node(const wbm_survey_guide *grid, double i, double j) {
    return wbm_survey_find_node(grid, wbm_survey_floor(i + 0.5), wbm_survey_floor(j + 0.5), true);
}

/* Settles the nodes up to the start. With `looks_round`, it goes on to all those on ways that are nearly as good. */
void wbm_survey_find_costs(wbm_survey_guide *grid, bool looks_round);
