/* The inner loops of a field's program. Planes are padded to whole vectors, and counts are multiples of the lanes. */
#pragma once

#include "field/dispatch.h"
#include "field/node.h"

#define WBM_BATCH_SIDE 144 /* The most columns, and the most rows, in one batch of a grid. */

/* Where a step is evaluated: `rows` rows, `stride` apart in each plane, whose padding repeats the last column. */
typedef struct wbm_field_places {
    bool on_grid; /* Then `x` has one entry per column and `z` one per row, both padded. Else both are planes. */
    const double *x, *z;
    size_t columns, rows, stride;
} wbm_field_places;

/* Item `i` is `values[i & mask]`: a plane has every bit in its mask, and a constant is one vector with none. */
typedef struct wbm_kernel_operand {
    const void *values;
    size_t mask;
} wbm_kernel_operand;

/* An operation on each item by itself. `node` is needed by curves only. */
typedef void wbm_arithmetic_kernel(int op, const wbm_field *node, const wbm_kernel_operand *operands, size_t count,
                                   void *out);
WBM_DECLARE_KERNEL(wbm_arithmetic_kernel, wbm_arithmetic_floats);
WBM_DECLARE_KERNEL(wbm_arithmetic_kernel, wbm_arithmetic_doubles);

/* Copies positions into a plane of x and one of z, and says whether all of them were within reach. */
typedef bool wbm_gather_kernel(const wbm_xz *positions, size_t count, double reach, double *x, double *z);
WBM_DECLARE_KERNEL(wbm_gather_kernel, wbm_gather);

/* Copies the real columns of a plane out, and says whether all of them were within the limit. */
typedef bool wbm_deliver_kernel(const float *plane, const wbm_field_places *places, float limit, float *out,
                                size_t stride);
WBM_DECLARE_KERNEL(wbm_deliver_kernel, wbm_deliver);

/* Where noise goes: a plane's rows, padding and all, `stride` apart. `scratch` has room for two planes, and may be the
 * same memory. Scattered places are written as one row. */
typedef struct wbm_noise_target {
    float *values;
    size_t stride;
    float *scratch;
} wbm_noise_target;

/* The first is for scattered places, and the others for a grid. */
typedef void wbm_noise_kernel(const wbm_noise *noise, const wbm_field_places *places, const wbm_noise_target *target);
WBM_DECLARE_KERNEL(wbm_noise_kernel, wbm_noise_fill);
WBM_DECLARE_KERNEL(wbm_noise_kernel, wbm_perlin_fill_grid); /* Ridged noise too. */
WBM_DECLARE_KERNEL(wbm_noise_kernel, wbm_simplex_fill_grid);

static inline bool wbm_noise_has_grid_path(const wbm_noise *noise) { return noise->kind != WBM_NOISE_CELLS; }

typedef void wbm_distance_kernel(const wbm_field_polyline *outline, const wbm_field_places *places, double *out);
WBM_DECLARE_KERNEL(wbm_distance_kernel, wbm_distance_fill);

/* Positions along one axis of a raster: the cell of each, and how far across it. Both have a vector's room to spare. */
typedef struct wbm_raster_axis {
    const int32_t *cell;
    const float *fraction;
    size_t count;
} wbm_raster_axis;

/* Interpolates a raster whose cell {i, j} lies among the 4 by 4 values from `values[j * stride + i]` on. For a grid,
 * each column with each row; else they pair up, into one row. These counts need no padding, and none is written. */
typedef void wbm_interpolate_kernel(const float *values, size_t stride, wbm_raster_axis columns, wbm_raster_axis rows,
                                    float *out, size_t out_stride);
WBM_DECLARE_KERNEL(wbm_interpolate_kernel, wbm_interpolate_grid);
WBM_DECLARE_KERNEL(wbm_interpolate_kernel, wbm_interpolate_points);

/* A weight for the four samples at these offsets and their opposites, which are each other turned by right angles. */
typedef struct wbm_tap {
    int32_t offset, turned;
    float weight;
} wbm_tap;

/* Blurs `side` by `side` samples, which is at least a vector's width. The source reaches as far round them as the taps.
 */
typedef void wbm_blur_kernel(const float *source, size_t stride, const wbm_tap *taps, size_t tap_count, size_t side,
                             float *out);
WBM_DECLARE_KERNEL(wbm_blur_kernel, wbm_blur_fill);
