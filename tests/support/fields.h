/* Builds fields as tersely as a script does. The kit holds each one until it is closed. */
#pragma once

#include "wayberm/field.h"

typedef struct field_kit {
    wbm_context *context;
    wbm_registry *registry;
    wbm_field *made[512];
    size_t count;
} field_kit;

field_kit kit_open(wbm_context *context);
void kit_close(field_kit *kit);

/* For cmocka: the state is a kit, on a context that fails the test if anything leaks. */
int kit_setup(void **state);
int kit_teardown(void **state);
#define kit_test(function) cmocka_unit_test_setup_teardown(function, kit_setup, kit_teardown)

/* Takes over the count that the caller has. */
wbm_field *kit_keep(field_kit *kit, wbm_field *field);

wbm_field *kit_number(field_kit *kit, double value);
/* Operands that `op` does not take are NULL. */
wbm_field *kit_apply(field_kit *kit, wbm_field_op op, wbm_field *a, wbm_field *b, wbm_field *c);
wbm_field *kit_input(field_kit *kit, wbm_field_op op);
wbm_field *kit_add(field_kit *kit, wbm_field *a, wbm_field *b);
wbm_field *kit_times(field_kit *kit, wbm_field *a, double factor);
wbm_field *kit_noise(field_kit *kit, wbm_noise_desc desc);
wbm_field *kit_blur(field_kit *kit, wbm_field *source, double radius);
wbm_field *kit_erode(field_kit *kit, wbm_field *source, wbm_erosion_desc desc);

/* Six octaves of Perlin noise, 400 m across and within 50 m of 0. */
wbm_field *kit_hills(field_kit *kit);

float kit_at(const field_kit *kit, const wbm_field *field, double x, double z);
/* The caller frees it. */
float *kit_grid(const field_kit *kit, const wbm_field *field, wbm_field_lattice lattice);
