/* Sampling rasters: the endless ones of filters, and a heightmap's. */
#include "field/raster.h"

#include "base/assert.h"
#include "base/hash.h"
#include "base/maths/maths.h"
#include "registry/context.h"

/* Places along one axis, each as a block, a cell of that block, and a fraction of that cell. */
typedef struct axis {
    int64_t block[WBM_BATCH_SIDE];
    int32_t cell[WBM_BATCH_SIDE];
    float fraction[WBM_BATCH_SIDE + WBM_MAX_LANES];
} axis;

static wbm_raster_axis part_of(const axis *a, size_t first, size_t end) {
    return (wbm_raster_axis){a->cell + first, a->fraction + first, end - first};
}

static size_t chunk_from(size_t first, size_t count) {
    return count - first < WBM_BATCH_SIDE ? count - first : WBM_BATCH_SIDE;
}

static void place_in_samples(const double *coordinates, size_t count, double origin, double cell, size_t samples,
                             axis *a) {
    for (size_t i = 0; i < count; i++) {
        const double place = wbm_clamp((coordinates[i] - origin) / cell, 0, (double)(samples - 1));
        a->cell[i] = (int32_t)place;
        a->fraction[i] = (float)(place - a->cell[i]);
    }
    memset(a->fraction + count, 0, WBM_MAX_LANES * sizeof(float));
}

void wbm_samples_fill(const wbm_samples *samples, const wbm_field_batch *batch, float *out) {
    const wbm_field_places *places = &batch->places;
    const wbm_simd simd = batch->sampling->context->simd;
    const size_t stride = samples->columns + WBM_APRON;
    const size_t total = places->on_grid ? places->columns : places->stride * places->rows;
    wbm_interpolate_kernel *interpolate =
        places->on_grid ? WBM_PICK_KERNEL(wbm_interpolate_grid, simd) : WBM_PICK_KERNEL(wbm_interpolate_points, simd);
    for (size_t first = 0; first < total; first += WBM_BATCH_SIDE) {
        const size_t columns = chunk_from(first, total), rows = places->on_grid ? places->rows : columns;
        axis x, z;
        place_in_samples(places->x + first, columns, samples->origin.x, samples->cell.x, samples->columns, &x);
        place_in_samples(places->z + first, rows, samples->origin.z, samples->cell.z, samples->rows, &z);
        interpolate(samples->values, stride, part_of(&x, 0, columns), part_of(&z, 0, rows), out + first,
                    places->stride);
    }
}

static void place_in_blocks(const wbm_raster *raster, const double *coordinates, size_t count, axis *a) {
    WBM_ASSERT(count <= WBM_BATCH_SIDE && (raster->side & (raster->side - 1)) == 0);
    const int shift = __builtin_ctzll(raster->side);
    for (size_t i = 0; i < count; i++) {
        const double place = coordinates[i] / raster->cell;
        const int64_t cell = (int64_t)place - (place < (double)(int64_t)place);
        a->block[i] = cell >> shift;
        a->cell[i] = (int32_t)(cell & (int64_t)(raster->side - 1));
        a->fraction[i] = (float)(place - (double)cell);
    }
    memset(a->fraction + count, 0, WBM_MAX_LANES * sizeof(float));
}

static size_t end_of_block(const axis *a, size_t first, size_t count) {
    size_t end = first + 1;
    while (end < count && a->block[end] == a->block[first]) end++;
    return end;
}

static wbm_status interpolate_grid(const wbm_raster *raster, const wbm_field_batch *batch, float *out,
                                   wbm_error *error) {
    const wbm_field_places *places = &batch->places;
    wbm_interpolate_kernel *interpolate = WBM_PICK_KERNEL(wbm_interpolate_grid, batch->sampling->context->simd);
    axis x, z;
    place_in_blocks(raster, places->x, places->columns, &x);
    place_in_blocks(raster, places->z, places->rows, &z);
    for (size_t j = 0, bottom = 0; j < places->rows; j = bottom) {
        bottom = end_of_block(&z, j, places->rows);
        for (size_t i = 0, right = 0; i < places->columns; i = right) {
            right = end_of_block(&x, i, places->columns);
            wbm_block *block = NULL;
            WBM_TRY(wbm_block_pin(&raster->maker, batch->sampling, x.block[i], z.block[j], &block, error));
            interpolate(wbm_block_values(block), wbm_raster_stride(raster), part_of(&x, i, right),
                        part_of(&z, j, bottom), out + j * places->stride + i, places->stride);
            wbm_block_unpin(block);
        }
    }
    return WBM_OK;
}

static wbm_status interpolate_points(const wbm_raster *raster, const wbm_field_batch *batch, float *out,
                                     wbm_error *error) {
    const wbm_field_places *places = &batch->places;
    wbm_interpolate_kernel *interpolate = WBM_PICK_KERNEL(wbm_interpolate_points, batch->sampling->context->simd);
    for (size_t first = 0, total = places->stride * places->rows; first < total; first += WBM_BATCH_SIDE) {
        const size_t count = chunk_from(first, total);
        axis x, z;
        place_in_blocks(raster, places->x + first, count, &x);
        place_in_blocks(raster, places->z + first, count, &z);
        for (size_t i = 0, end = 0; i < count; i = end) {
            end = end_of_block(&z, i, end_of_block(&x, i, count));
            wbm_block *block = NULL;
            WBM_TRY(wbm_block_pin(&raster->maker, batch->sampling, x.block[i], z.block[i], &block, error));
            interpolate(wbm_block_values(block), wbm_raster_stride(raster), part_of(&x, i, end), part_of(&z, i, end),
                        out + first + i, 0);
            wbm_block_unpin(block);
        }
    }
    return WBM_OK;
}

wbm_status wbm_raster_interpolate(const wbm_raster *raster, const wbm_field_batch *batch, float *out,
                                  wbm_error *error) {
    WBM_ASSERT(raster->has_apron);
    return (batch->places.on_grid ? interpolate_grid : interpolate_points)(raster, batch, out, error);
}

wbm_status wbm_raster_resample(const wbm_raster *raster, const wbm_sampling *sampling, double cell,
                               const wbm_raster_window *window, wbm_error *error) {
    double x[WBM_BATCH_SIDE], z[WBM_BATCH_SIDE];
    for (size_t j = 0; j < window->side; j += WBM_BATCH_SIDE) {
        for (size_t i = 0; i < window->side; i += WBM_BATCH_SIDE) {
            for (size_t k = 0; k < WBM_BATCH_SIDE; k++) {
                x[k] = (double)(window->first_column + (int64_t)(i + k)) * cell;
                z[k] = (double)(window->first_row + (int64_t)(j + k)) * cell;
            }
            const wbm_field_places places = {
                true, x, z, chunk_from(i, window->side), chunk_from(j, window->side), window->stride};
            WBM_TRY(interpolate_grid(raster, &(wbm_field_batch){places, .sampling = sampling},
                                     window->values + j * window->stride + i, error));
        }
    }
    return WBM_OK;
}

/* The samples of a window, along one axis, that lie in one block. */
typedef struct overlap {
    int64_t block;
    size_t in_block, in_window, count;
} overlap;

static overlap overlap_at(const wbm_raster *raster, int64_t first, size_t in_window, size_t window_side) {
    const int64_t sample = first + (int64_t)in_window;
    const size_t cell = (size_t)sample & (raster->side - 1), rest = window_side - in_window;
    return (overlap){sample >> __builtin_ctzll(raster->side), cell + (raster->has_apron ? WBM_APRON_BEFORE : 0),
                     in_window, raster->side - cell < rest ? raster->side - cell : rest};
}

wbm_status wbm_raster_read(const wbm_raster *raster, const wbm_sampling *sampling, const wbm_raster_window *window,
                           wbm_error *error) {
    const size_t stride = wbm_raster_stride(raster);
    for (overlap z = {0}; z.in_window + z.count < window->side;) {
        z = overlap_at(raster, window->first_row, z.in_window + z.count, window->side);
        for (overlap x = {0}; x.in_window + x.count < window->side;) {
            x = overlap_at(raster, window->first_column, x.in_window + x.count, window->side);
            wbm_block *block = NULL;
            WBM_TRY(wbm_block_pin(&raster->maker, sampling, x.block, z.block, &block, error));
            for (size_t j = 0; j < z.count; j++) {
                memcpy(window->values + (z.in_window + j) * window->stride + x.in_window,
                       wbm_block_values(block) + (z.in_block + j) * stride + x.in_block, x.count * sizeof(float));
            }
            wbm_block_unpin(block);
        }
    }
    return WBM_OK;
}

static wbm_status generate_source(const void *user, const wbm_sampling *sampling, int64_t column, int64_t row,
                                  float *values, wbm_error *error) {
    const wbm_source_raster *source = user;
    const size_t side = source->raster.side;
    const double cell = source->raster.cell;
    const wbm_sampling inner = {sampling->context, .spacing = cell, .cancelled = sampling->cancelled};
    const wbm_field_lattice lattice = {{0, 0}, cell, side, side, column * (int64_t)side, row * (int64_t)side};
    return wbm_field_sample_grid(source->field, &inner, &lattice, values, side, error);
}

void wbm_source_raster_init(wbm_source_raster *source, const wbm_field *field, double cell, size_t side) {
    const uint64_t content = wbm_hash_u64(wbm_hash_double(wbm_hash_text(field->hash, "source"), cell), side);
    *source = (wbm_source_raster){{{content, side * side, generate_source, source}, cell, side}, field};
}
