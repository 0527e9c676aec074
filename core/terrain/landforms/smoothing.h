/* The low-passed ground that a smoothing stroke moves towards. */
#pragma once

#include "geometry/polygon.h"
#include "terrain/landforms/landforms.h"

/* Cells along a block's side, which is the brush's diameter. */
#define WBM_SMOOTHING_CELLS 6

typedef struct wbm_smoothing_block {
    uint64_t place;                                                /* A grid key, counted from the origin. */
    float means[WBM_SMOOTHING_CELLS + 2][WBM_SMOOTHING_CELLS + 2]; /* With a ring of neighbours. */
} wbm_smoothing_block;

/* Counted, and never changes. */
typedef struct wbm_smoothing {
    wbm_counted counted;
    const wbm_allocator *allocator;
    wbm_weak_map *cache;
    uint64_t key, hash; /* Of what it was made from, and of what came out. */
    wbm_xz origin;
    double cell;
    size_t count;
    wbm_smoothing_block blocks[]; /* By rising place. */
} wbm_smoothing;

/* No ground outside this bears on the smoothing of a stroke. */
wbm_area wbm_smoothing_reach(const wbm_landform *stroke, double radius);
/* That lies within so many metres of the stroke. */
double wbm_smoothing_margin(double radius);

/* Over the stroke's parts, of the ground that the landforms before it leave. The caller owes a drop. */
wbm_status wbm_smoothing_obtain(const wbm_terrain *terrain, const wbm_plot_index *landforms, const wbm_landform *stroke,
                                double radius, const wbm_smoothing **smoothing, wbm_error *error);

/* Moves each height that share of the way. */
void wbm_smooth_batch(const wbm_smoothing *smoothing, const double *shares, wbm_ground_batch *batch);
