/* A far piece under way, shared by its steps: the crossings, the sweep, the blocks and the props. All of it runs inside
 * wbm_arena_run. */
#pragma once

#include "base/containers/map.h"
#include "world/far/line.h"
#include "world/far/section.h"

/* In pixels: the cells of the terrain that is drawn at the same distance as a piece, at most. */
#define WBM_FAR_TERRAIN_CELL 16.0

typedef WBM_ARRAY(wbm_range) wbm_far_ranges;

typedef struct wbm_far_instance {
    wbm_instance instance;
    double size; /* Metres. */
} wbm_far_instance;

typedef struct wbm_far_builder {
    wbm_far_line line;
    wbm_arena *arena;
    wbm_area cell;
    double pixel; /* Metres that one covers, from where the cell is first seen. */

    wbm_far_mesh mesh;
    WBM_ARRAY(wbm_far_instance) instances;
    WBM_ARRAY(wbm_light) lights;

    /* The line's ranges of `s` in which each band is left out. They rise, and do not overlap. */
    wbm_far_ranges gaps[WBM_FAR_BAND_COUNT];
    WBM_ARRAY(struct wbm_far_row) rows;
    WBM_ARRAY(wbm_placement) placements;
    wbm_map sections, model_sizes; /* Its caller frees these. */
} wbm_far_builder;

/* What lies across a road at one place. */
typedef struct wbm_far_across {
    const wbm_zone *zone;
    const wbm_far_section *section;
} wbm_far_across;

wbm_far_across wbm_far_across_at(wbm_far_builder *builder, const wbm_aligned_road *road, double s);

/* These take the line as it is laid, in this order. */
void wbm_far_find_gaps(wbm_far_builder *builder);
void wbm_far_sweep(wbm_far_builder *builder);
void wbm_far_add_blocks(wbm_far_builder *builder);
void wbm_far_add_repeats(wbm_far_builder *builder);

/* The first of a band's gaps that ends after `s`, as an index. */
size_t wbm_far_gap_after(const wbm_far_ranges *gaps, double s);

wbm_status wbm_far_add_placed_models(wbm_far_builder *builder, wbm_error *error);
/* Of those that stand in a cell, and of their ground; or 0 if there are none. */
wbm_status wbm_far_placed_models_hash(const wbm_snapshot *snapshot, wbm_area cell, uint64_t *hash, wbm_error *error);

/* Adds a copy of a model, which may be null, if it stands in the cell and is large enough to be seen. Else it adds just
 * its lights. `light` is one more, or NULL. Lights that are not an instance's stand for `count` of their like. */
void wbm_far_add_copy(wbm_far_builder *builder, wbm_instance copy, const wbm_light *light, double count);

/* Whether a copy of a model at that scale is large enough. */
bool wbm_far_sees_model(wbm_far_builder *builder, wbm_model model, double scale);

static inline bool wbm_far_cell_holds(wbm_area cell, wbm_vec3 place) {
    return place.x >= cell.x0 && place.x < cell.x1 && place.z >= cell.z0 && place.z < cell.z1;
}
