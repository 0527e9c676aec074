/* Landforms: what reshapes the terrain's own heights before pads and roads do. The result is the natural ground. They
 * are plots, and lie in one index. Any thread. */
#pragma once

#include "terrain/earthworks/plots.h"

/* Places that are shaped together. A multiple of every vector's width. */
#define WBM_GROUND_BATCH 64

/* The last place is repeated to fill it. */
typedef struct wbm_ground_batch {
    _Alignas(64) double x[WBM_GROUND_BATCH];
    double z[WBM_GROUND_BATCH], heights[WBM_GROUND_BATCH];
    /* Once a channel has reached it: what they allow the heights, and each place's distance past the water's edge. */
    double floors[WBM_GROUND_BATCH], ceilings[WBM_GROUND_BATCH], edges[WBM_GROUND_BATCH];
    double steep_floors[WBM_GROUND_BATCH], steep_ceilings[WBM_GROUND_BATCH]; /* With the steepest banks. */
    bool has_limits;
    double widening; /* Of their beds, on a coarse tile. */
    size_t count;
    wbm_area area;
    wbm_simd simd;
} wbm_ground_batch;

/* Landforms apply stage by stage, and strokes in the order of adding. That of channels never matters. */
typedef enum wbm_landform_stage { WBM_STAGE_STROKES, WBM_STAGE_CHANNELS } wbm_landform_stage;

/* The head of a stroke or a channel. Its plot's hash covers all that it does to the ground. */
typedef struct wbm_landform {
    wbm_plot plot;
    wbm_landform_stage stage;
    const wbm_area *parts; /* It changes nothing outside these. A long one has many. */
    size_t part_count;
    /* Each new height depends on that place and its height alone. NULL for one that only paints. */
    void (*shape)(const struct wbm_landform *landform, wbm_ground_batch *batch);
} wbm_landform;

bool wbm_landform_reaches(const wbm_landform *landform, wbm_area area);

/* In the order in which they apply. */
typedef WBM_ARRAY(const wbm_landform *) wbm_landform_list;

static inline bool wbm_has_channels(wbm_landform_list list) {
    return list.count && list.items[list.count - 1]->stage == WBM_STAGE_CHANNELS;
}

/* Lists those that reach into an area, and unless `before` is NULL apply before it. The caller frees the list, even
 * after a failure. */
wbm_status wbm_landforms_within(const wbm_terrain *terrain, const wbm_plot_index *landforms, const wbm_landform *before,
                                wbm_area area, wbm_landform_list *list, wbm_error *error);

/* Of those that shape the ground. It is 0 if there are none. */
uint64_t wbm_landform_list_hash(wbm_landform_list list);
wbm_status wbm_landforms_hash(const wbm_terrain *terrain, const wbm_plot_index *landforms, wbm_area area,
                              uint64_t *hash, wbm_error *error);

/* These reshape `heights`. A lattice starts from the world's origin, and has rows `stride` apart.
 * Unless it is NULL or the list is empty, `edges` gets each place's distance past the nearest river's edge, or infinity
 * beyond all banks. */
void wbm_shape_places(const wbm_terrain *terrain, wbm_landform_list list, const wbm_xz *places, size_t count,
                      float *heights, float *edges);
void wbm_shape_lattice(const wbm_terrain *terrain, wbm_landform_list list, const wbm_field_lattice *lattice,
                       float *heights, float *edges, size_t stride);

/* The same for places that may lie anywhere. */
wbm_status wbm_apply_landforms(const wbm_terrain *terrain, const wbm_plot_index *landforms, const wbm_landform *before,
                               const wbm_xz *places, size_t count, float *heights, wbm_error *error);

/* The terrain's own finite heights. */
wbm_status wbm_terrain_heights(const wbm_terrain *terrain, const wbm_xz *places, size_t count, float *heights,
                               wbm_error *error);
/* The same once all landforms have shaped them. */
wbm_status wbm_natural_heights(const wbm_terrain *terrain, const wbm_plot_index *landforms, const wbm_xz *places,
                               size_t count, float *heights, wbm_error *error);
