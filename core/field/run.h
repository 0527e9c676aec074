/* Running a field's program, batch by batch, and the nodes that the runner hands on. */
#pragma once

#include "base/error.h"
#include "field/kernels.h"

/* Samples may lie past the world's limit, as the far side of a grid that starts at it does. */
#define WBM_SAMPLE_REACH (2 * WBM_MAX_COORDINATE)

/* What to sample: a lattice, or else one row of `count` positions, or else as many with a plane for each coordinate. */
typedef struct wbm_field_request {
    const wbm_field_lattice *lattice;
    const wbm_xz *positions;
    const double *x, *z;
    size_t count;
    float *values;
    size_t stride;
    bool is_strict; /* A position past WBM_SAMPLE_REACH then fails, where else it is clamped to WBM_FIELD_REACH. */
} wbm_field_request;

wbm_status wbm_field_run(const wbm_field *field, const wbm_sampling *sampling, const wbm_field_request *request,
                         wbm_error *error);

/* One batch of a request. Under a warp it has scattered places, even if the request was for a lattice. */
typedef struct wbm_field_batch {
    wbm_field_places places;
    wbm_field_lattice lattice; /* If the places are on a grid. */
    const wbm_sampling *sampling;
} wbm_field_batch;

/* Each fills the real columns of a plane. */
void wbm_samples_fill(const wbm_samples *samples, const wbm_field_batch *batch, float *out);
wbm_status wbm_blur_run(const wbm_field *node, const wbm_field_batch *batch, float *out, wbm_error *error);
wbm_status wbm_erosion_run(const wbm_field *node, const wbm_field_batch *batch, float *out, wbm_error *error);

static inline wbm_status wbm_check_reach(wbm_xz position, const char *path, wbm_error *error) {
    WBM_TRY(wbm_check_magnitude(position.x, WBM_SAMPLE_REACH, path, error));
    return wbm_check_magnitude(position.z, WBM_SAMPLE_REACH, path, error);
}

static inline wbm_status wbm_check_cancelled(const wbm_sampling *sampling, wbm_error *error) {
    if (!sampling->cancelled || !atomic_load_explicit(sampling->cancelled, memory_order_relaxed)) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_CANCELLED, "", "the samples are no longer wanted");
}
