#include "support/fields.h"

#include "support/testing.h"

#include <stdlib.h>

field_kit kit_open(wbm_context *context) { return (field_kit){context, wbm_context_registry(context)}; }

void kit_close(field_kit *kit) {
    while (kit->count) wbm_field_release(kit->made[--kit->count]);
}

typedef struct fixture {
    field_kit kit;
    test_context test;
} fixture;

int kit_setup(void **state) {
    fixture *f = calloc(1, sizeof *f);
    if (!f) return -1;
    test_context_open(&f->test, WBM_NO_WORKERS);
    f->kit = kit_open(f->test.context);
    *state = f;
    return 0;
}

int kit_teardown(void **state) {
    fixture *f = *state;
    kit_close(&f->kit);
    test_context_close(&f->test);
    free(f);
    return 0;
}

wbm_field *kit_keep(field_kit *kit, wbm_field *field) {
    assert_true(kit->count < sizeof kit->made / sizeof kit->made[0]);
    return kit->made[kit->count++] = field;
}

wbm_field *kit_number(field_kit *kit, double value) {
    wbm_field *field = NULL;
    assert_ok(wbm_field_constant(kit->registry, value, &field, &error));
    return kit_keep(kit, field);
}

wbm_field *kit_apply(field_kit *kit, wbm_field_op op, wbm_field *a, wbm_field *b, wbm_field *c) {
    wbm_field *field = NULL;
    assert_ok(wbm_field_apply(kit->registry, op, (wbm_operand[]){{a}, {b}, {c}}, &field, &error));
    return kit_keep(kit, field);
}

wbm_field *kit_input(field_kit *kit, wbm_field_op op) { return kit_apply(kit, op, NULL, NULL, NULL); }
wbm_field *kit_add(field_kit *kit, wbm_field *a, wbm_field *b) { return kit_apply(kit, WBM_FIELD_ADD, a, b, NULL); }

wbm_field *kit_times(field_kit *kit, wbm_field *a, double factor) {
    return kit_apply(kit, WBM_FIELD_MULTIPLY, a, kit_number(kit, factor), NULL);
}

wbm_field *kit_noise(field_kit *kit, wbm_noise_desc desc) {
    wbm_field *field = NULL;
    assert_ok(wbm_field_noise(kit->registry, &desc, &field, &error));
    return kit_keep(kit, field);
}

wbm_field *kit_blur(field_kit *kit, wbm_field *source, double radius) {
    wbm_field *field = NULL;
    assert_ok(wbm_field_blur(source, radius, &field, &error));
    return kit_keep(kit, field);
}

wbm_field *kit_erode(field_kit *kit, wbm_field *source, wbm_erosion_desc desc) {
    wbm_field *field = NULL;
    assert_ok(wbm_field_erode(source, &desc, &field, &error));
    return kit_keep(kit, field);
}

wbm_field *kit_hills(field_kit *kit) {
    return kit_times(kit, kit_noise(kit, (wbm_noise_desc){.wavelength = 400, .octaves = 6, .seed = 11}), 50);
}

float kit_at(const field_kit *kit, const wbm_field *field, double x, double z) {
    float value = 0;
    assert_ok(wbm_field_at(kit->context, field, (wbm_xz){x, z}, &value, &error));
    return value;
}

float *kit_grid(const field_kit *kit, const wbm_field *field, wbm_field_lattice lattice) {
    float *values = calloc(lattice.columns * lattice.rows, sizeof *values);
    assert_non_null(values);
    assert_ok(wbm_field_grid(kit->context, field, &lattice, values, &error));
    return values;
}
