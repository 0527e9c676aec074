/* Endless rasters that live in the block cache: what a filter reads, and what it gives. Sample {i, j} of one lies at
 * {i * cell, j * cell}, and block {0, 0} starts at sample {0, 0}. */
#pragma once

#include "field/filters/blocks.h"
#include "field/run.h"

typedef struct wbm_raster {
    wbm_block_maker maker;
    double cell;
    size_t side;    /* The cells along a block: a power of two. */
    bool has_apron; /* Each block repeats its neighbours' nearest samples, so that it can be interpolated alone. */
} wbm_raster;

static inline size_t wbm_raster_stride(const wbm_raster *raster) {
    return raster->side + (raster->has_apron ? WBM_APRON : 0);
}

/* A field's own values, with no apron. Filters within it leave out what is finer than `cell`. `raster` stays in place.
 */
typedef struct wbm_source_raster {
    wbm_raster raster;
    const wbm_field *field;
} wbm_source_raster;

void wbm_source_raster_init(wbm_source_raster *source, const wbm_field *field, double cell, size_t side);

/* A square of samples, wherever its blocks begin and end. */
typedef struct wbm_raster_window {
    int64_t first_column, first_row;
    size_t side, stride;
    float *values;
} wbm_raster_window;

wbm_status wbm_raster_read(const wbm_raster *raster, const wbm_sampling *sampling, const wbm_raster_window *window,
                           wbm_error *error);

/* Fills the real columns of a plane from a raster that has aprons. */
wbm_status wbm_raster_interpolate(const wbm_raster *raster, const wbm_field_batch *batch, float *out, wbm_error *error);

/* The same for a window of a lattice with another cell. */
wbm_status wbm_raster_resample(const wbm_raster *raster, const wbm_sampling *sampling, double cell,
                               const wbm_raster_window *window, wbm_error *error);
