/* Turns numbers that change along a road into records of cubics. */
#pragma once

#include "io/opendrive/write/document.h"

/* Writes the values at a parameter, which runs at about a metre a metre, and gives the `s` of that place. */
typedef double wbm_odr_sampler(const void *user, double at, double *values);

typedef struct wbm_odr_fit {
    wbm_arena *arena, *scratch;
    wbm_odr_sampler *sample;
    const void *user;
    wbm_odr_records *const *into; /* One list for each value. */
    size_t count;
    size_t width_count; /* So many values, from the first, are never negative. */
    double tolerance;
} wbm_odr_fit;

/* Adds records for a range of the parameter, within which the values have no jump. */
void wbm_odr_fit_range(const wbm_odr_fit *fit, wbm_range range);

/* Adds a record that holds for `length`, unless the last one says the same there. */
void wbm_odr_add_record(wbm_arena *arena, wbm_odr_records *records, wbm_odr_record record, double length);

/* Records with no kink, through as few of the knots as keep them within the tolerance of all. */
wbm_odr_records wbm_odr_fit_knots(wbm_arena *arena, const wbm_knot *knots, size_t count, double tolerance);

/* To so many decimals, which takes away what arithmetic has added to a round number. */
double wbm_odr_rounded(double value, int decimals);
