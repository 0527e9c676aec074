/* Fields from the inside: how the terrain runs them. A field owns its compiled program, so a count on the field keeps
 * both. Any thread, and any number at once. */
#pragma once

#include "wayberm/field.h"

#include <stdatomic.h>

/* Compiles the field, once: common parts are shared and constants folded. Sampling does this too; call it first to
 * hear of a field that is past the limit. */
wbm_status wbm_field_compile(const wbm_field *field, wbm_error *error);

/* Makes `where` fit to sample on a terrain: inside its blurs, erosions and warps, the height and the slope become those
 * of `height`. The caller owes a release. */
wbm_status wbm_field_bind_terrain(wbm_field *where, wbm_field *height, double cell, wbm_field **field,
                                  wbm_error *error);

/* Gives false unless the field has one value everywhere. */
bool wbm_field_is_constant(const wbm_field *field, double *value);

/* The values that had to be replaced. Sampling adds to it. */
typedef struct wbm_field_faults {
    size_t count;
    wbm_xz position; /* Of the one with the least z, and then the least x. */
} wbm_field_faults;

typedef struct wbm_sampling {
    wbm_context *context;
    /* Laid out as the values are. Each may be NULL if the field does not read it. */
    const float *height, *slope, *road_distance;
    /* 0 for exact values. Else the metres between a coarse level's samples: blur and erosion then leave out what is
     * finer. One position and one spacing always give the same bits. */
    double spacing;
    /* Unless 0: a finite value beyond it is clamped, any other that is not within it becomes 0, and each is a fault. */
    float limit;
    wbm_field_faults *faults;     /* May be NULL. */
    const atomic_bool *cancelled; /* May be NULL. Once it is set, sampling soon ends with WBM_ERROR_CANCELLED. */
} wbm_sampling;

/* Sample {i, j} goes to `values[j * stride + i]`; nothing else is written, and nothing need be aligned. */
wbm_status wbm_field_sample_grid(const wbm_field *field, const wbm_sampling *sampling, const wbm_field_lattice *lattice,
                                 float *values, size_t stride, wbm_error *error);

wbm_status wbm_field_sample_points(const wbm_field *field, const wbm_sampling *sampling, const wbm_xz *positions,
                                   size_t count, float *values, wbm_error *error);
