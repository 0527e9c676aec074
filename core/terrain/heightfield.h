/* The ground while it is being shaped, as planes of samples: a tile's vertices with an apron, or the candidates of
 * scatter. */
#pragma once

#include "base/containers/array.h"
#include "terrain/landscape.h"

/* Normals need one ring of neighbours, and each of the two passes that fit triangles to roads needs another. */
#define WBM_HEIGHTFIELD_APRON 3
#define WBM_HEIGHTFIELD_ROWS (WBM_TILE_SIDE + 2 * WBM_HEIGHTFIELD_APRON)
#define WBM_HEIGHTFIELD_STRIDE 80 /* Whole vectors. */
#define WBM_HEIGHTFIELD_VALUES (WBM_HEIGHTFIELD_ROWS * WBM_HEIGHTFIELD_STRIDE)

/* Each plane has rows `stride` apart. A sample's values depend on its place alone, never on the heightfield that it is
 * in. */
typedef struct wbm_heightfield {
    const wbm_landscape *landscape;
    const wbm_footprint_list *footprints;
    wbm_landform_list landforms; /* Those that reach its tile. */
    wbm_sampling sampling;
    wbm_field_lattice lattice; /* From the world's origin. */
    size_t stride;
    /* Scatter only: each sample lies up to a cell east and south of its lattice point, at these places. */
    const wbm_xz *places;
    const float *shift_x, *shift_z;
    double distance_reach; /* As far as `road_distance` has to be right. */
    bool has_shares;       /* Once the pads have levelled it: whether the shares are filled in. */
    bool has_earth_slots;  /* After that: whether a footprint has earth of its own. */

    _Alignas(64) float heights[WBM_HEIGHTFIELD_VALUES];
    float road_distance[WBM_HEIGHTFIELD_VALUES];
    float river_edge[WBM_HEIGHTFIELD_VALUES]; /* As wbm_shape_places gives it, if the landforms have a channel. */
    float moved[WBM_HEIGHTFIELD_VALUES];      /* Metres that earthworks added or took away. */
    float pad_cover[WBM_HEIGHTFIELD_VALUES];  /* How much the pad's material shows, from 0 to 1. */
    float floor[WBM_HEIGHTFIELD_VALUES], ceiling[WBM_HEIGHTFIELD_VALUES], cover[WBM_HEIGHTFIELD_VALUES];
    /* The share of the roads' cut and of their fill that pads and rivers let be: 0 on one, and 1 on a verge or far off.
     */
    float cut_share[WBM_HEIGHTFIELD_VALUES], fill_share[WBM_HEIGHTFIELD_VALUES];
    uint8_t pad_slot[WBM_HEIGHTFIELD_VALUES];
    /* With `has_earth_slots`: the slot of what shows on moved earth, and scratch for that. */
    uint8_t earth_slot[WBM_HEIGHTFIELD_VALUES], fill_slot[WBM_HEIGHTFIELD_VALUES];
    uint8_t opened[WBM_HEIGHTFIELD_VALUES];
} wbm_heightfield;

/* The samples from {i0, j0} up to, but without, {i1, j1}. */
typedef struct wbm_heightfield_window {
    size_t i0, j0, i1, j1;
} wbm_heightfield_window;

/* Levels `heights`, and fills `pad_cover` and `pad_slot`, and near roads the shares. On scatter's heightfields every
 * pad covers, `margin` metres past its outline. */
wbm_status wbm_heightfield_level_pads(wbm_heightfield *ground, double margin, wbm_error *error);

/* Fills `road_distance`. */
void wbm_heightfield_measure_roads(wbm_heightfield *ground);
/* Does that too, cuts and fills `heights`, and fills `moved`. Any pads must have been levelled. */
void wbm_heightfield_move_earth(wbm_heightfield *ground);

/* Moves a tile's vertices as little as keeps its triangles close under the roads. Gives whether any is `opened`. */
bool wbm_heightfield_fit_to_roads(wbm_heightfield *ground, bool is_finest);

typedef WBM_ARRAY(wbm_tile_copy) wbm_copy_list;

/* Finds the copies that stand on a tile whose heights are done, and uses the heightfield up. */
wbm_status wbm_heightfield_scatter(wbm_heightfield *ground, const wbm_tile_data *tile, wbm_copy_list *copies,
                                   wbm_error *error);
/* Its last step, at the finest level. */
void wbm_heightfield_open_bores(wbm_heightfield *ground);
