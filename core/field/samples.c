/* Makes a field of a grid of samples, such as a heightmap.
 *
 * Voids are filled by the pull-push method: the known samples are averaged down a pyramid until no void is left, and
 * on the way back up each void starts from the level above and is relaxed towards the mean of its neighbours. The
 * grid then gets an apron by linear extrapolation, so that cubic interpolation needs no special case at its edge. */
#include "base/error.h"
#include "base/hash.h"
#include "base/maths/maths.h"
#include "field/node.h"
#include "registry/registry.h"
#include "wayberm/earth.h"

/* Passes of smoothing at each level of the pyramid. More would only creep closer to a stretched membrane. */
#define VOID_PASSES 12

typedef struct stored_samples {
    wbm_georeference georeference;
    float values[];
} stored_samples;

typedef struct plane {
    float *values;
    size_t columns, rows, stride;
} plane;

static float *cell_of(plane p, size_t i, size_t j) { return &p.values[j * p.stride + i]; }

/* Each sample of `half` is the mean of the known ones among its four, or a void. */
static void halve(plane p, plane half) {
    for (size_t j = 0; j < half.rows; j++) {
        for (size_t i = 0; i < half.columns; i++) {
            double sum = 0, known = 0;
            for (size_t k = 0; k < 4; k++) {
                const size_t column = 2 * i + k % 2, row = 2 * j + k / 2;
                if (column >= p.columns || row >= p.rows || !isfinite(*cell_of(p, column, row))) continue;
                sum += *cell_of(p, column, row);
                known++;
            }
            *cell_of(half, i, j) = known > 0 ? (float)(sum / known) : NAN;
        }
    }
}

static void smooth_voids(plane p, const bool *is_void) {
    for (size_t j = 0; j < p.rows; j++) {
        for (size_t i = 0; i < p.columns; i++) {
            if (!is_void[j * p.columns + i]) continue;
            const double along = (double)*cell_of(p, i - (i > 0), j) + *cell_of(p, i + (i + 1 < p.columns), j);
            const double across = (double)*cell_of(p, i, j - (j > 0)) + *cell_of(p, i, j + (j + 1 < p.rows));
            *cell_of(p, i, j) = (float)((along + across) / 4);
        }
    }
}

static size_t count_voids(plane p) {
    size_t voids = 0;
    for (size_t j = 0; j < p.rows; j++) {
        for (size_t i = 0; i < p.columns; i++) voids += isfinite(*cell_of(p, i, j)) ? 0 : 1;
    }
    return voids;
}

/* Starts each void from a filled copy of half the size, and smooths it into its rim. Only means are taken, so a fill
 * stays within the range of what is known. Something must be known. False when out of memory. */
static bool fill_voids(const wbm_allocator *allocator, plane p) {
    if (count_voids(p) == 0) return true;
    plane half = {NULL, (p.columns + 1) / 2, (p.rows + 1) / 2, (p.columns + 1) / 2};
    half.values = wbm_alloc(allocator, half.columns * half.rows, sizeof(float));
    bool *is_void = wbm_alloc(allocator, p.columns * p.rows, sizeof *is_void);
    if (half.values) halve(p, half);
    const bool filled = half.values && is_void && fill_voids(allocator, half);
    for (size_t j = 0; filled && j < p.rows; j++) {
        for (size_t i = 0; i < p.columns; i++) {
            is_void[j * p.columns + i] = !isfinite(*cell_of(p, i, j));
            if (is_void[j * p.columns + i]) *cell_of(p, i, j) = *cell_of(half, i / 2, j / 2);
        }
    }
    for (int pass = 0; filled && pass < VOID_PASSES; pass++) smooth_voids(p, is_void);
    wbm_free(allocator, is_void);
    wbm_free(allocator, half.values);
    return filled;
}

/* Carries a line of samples straight on at both ends, so that a plane is a plane right to its edge. */
static void extend(float *first, size_t count, ptrdiff_t step) {
    float *last = first + (ptrdiff_t)(count - 1) * step;
    const ptrdiff_t inward = count > 1 ? step : 0;
    first[-step] = *first + (*first - first[inward]);
    last[step] = last[2 * step] = *last + (*last - last[-inward]);
}

static void add_apron(plane p) {
    for (size_t j = 0; j < p.rows; j++) extend(cell_of(p, 0, j), p.columns, 1);
    for (size_t i = 0; i < p.stride; i++) extend(p.values - WBM_APRON_BEFORE + i, p.rows, (ptrdiff_t)p.stride);
}

static wbm_status check_desc(const wbm_samples_desc *desc, wbm_error *error) {
    if (!desc->values || !desc->columns || !desc->rows)
        return wbm_fail(error, WBM_ERROR_INVALID, "samples", "there are none");
    WBM_TRY(wbm_check_positive((double)desc->columns * (double)desc->rows, WBM_MAX_FIELD_SAMPLES, "samples", error));
    WBM_TRY(wbm_field_check_place(desc->origin, "origin", error));
    if (desc->columns > 1) WBM_TRY(wbm_field_check_length(desc->size.x, "size", error));
    if (desc->rows > 1) WBM_TRY(wbm_field_check_length(desc->size.z, "size", error));
    const plane given = {(float *)desc->values, desc->columns, desc->rows, desc->columns};
    if (count_voids(given) < desc->columns * desc->rows) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_INVALID, "", "every sample is a void");
}

wbm_status wbm_field_samples(wbm_registry *registry, const wbm_samples_desc *desc, wbm_field **field,
                             wbm_error *error) {
    WBM_TRY(check_desc(desc, error));
    const wbm_allocator *allocator = wbm_registry_allocator(registry);
    const size_t columns = desc->columns, rows = desc->rows, stride = columns + WBM_APRON;
    const size_t bytes = stride * (rows + WBM_APRON) * sizeof(float);
    stored_samples *stored = wbm_alloc(allocator, 1, sizeof *stored + bytes);
    if (!stored) return wbm_fail_memory(error);
    if (desc->georeference) stored->georeference = *desc->georeference;
    float *values = stored->values;
    const plane inner = {values + WBM_APRON_BEFORE * (stride + 1), columns, rows, stride};
    for (size_t j = 0; j < rows; j++)
        memcpy(cell_of(inner, 0, j), desc->values + j * columns, columns * sizeof *values);
    if (!fill_voids(allocator, inner)) {
        wbm_free(allocator, stored);
        return wbm_fail_memory(error);
    }
    add_apron(inner);

    const wbm_xz cell = {columns > 1 ? desc->size.x / (double)(columns - 1) : 1,
                         rows > 1 ? desc->size.z / (double)(rows - 1) : 1};
    uint64_t hash = wbm_hash_bytes(columns, values, bytes);
    hash = wbm_hash_double(wbm_hash_double(hash, desc->origin.x), desc->origin.z);
    hash = wbm_hash_double(wbm_hash_double(hash, cell.x), cell.z);
    const wbm_field node = {.op = WBM_OP_SAMPLES,
                            .hash = hash,
                            .georeference = desc->georeference ? &stored->georeference : NULL,
                            .data = stored,
                            .data_bytes = bytes,
                            .samples = {values, columns, rows, desc->origin, cell}};
    return wbm_field_from_node(registry, &node, field, error);
}
