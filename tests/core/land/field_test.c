/* Noise, the compiler, faults, limits, and running out of memory. What each node means is tested from Lua. */
#include "support/testing.h"

#include "field/program.h"
#include "support/fields.h"

#include <stdlib.h>

#define SIDE 200
#define COUNT (SIDE * SIDE)

static float *noise_grid(field_kit *kit, wbm_noise_desc desc, wbm_xz origin, double cell) {
    return kit_grid(kit, kit_noise(kit, desc), (wbm_field_lattice){origin, cell, SIDE, SIDE});
}

static void noise_fills_most_of_its_range_and_never_leaves_it(void **state) {
    for (wbm_noise_kind kind = WBM_NOISE_PERLIN; kind <= WBM_NOISE_CELLS; kind++) {
        for (int octaves = 1; octaves <= WBM_MAX_OCTAVES; octaves += WBM_MAX_OCTAVES - 1) {
            float *values =
                noise_grid(*state, (wbm_noise_desc){kind, 3.3, octaves, .seed = 1ull << 63}, (wbm_xz){0}, 1);
            float low = 1, high = -1;
            for (size_t i = 0; i < COUNT; i++) {
                assert_true(fabsf(values[i]) <= 1);
                low = fminf(low, values[i]);
                high = fmaxf(high, values[i]);
            }
            assert_true(high - low > (octaves == 1 ? 1.7 : 1));
            free(values);
        }
    }
}

/* Simplex, the steepest, changes by under 12 a wavelength. Stair steps would show as jumps, and as repeats between
 * those. */
static void noise_is_as_smooth_a_billion_metres_out_as_at_home(void **state) {
    const double cell = 0.01, wavelength = 0.9;
    for (wbm_noise_kind kind = WBM_NOISE_PERLIN; kind <= WBM_NOISE_CELLS; kind++) {
        for (int far = 0; far <= 1; far++) {
            float *values =
                noise_grid(*state, (wbm_noise_desc){kind, wavelength}, (wbm_xz){far * -1e9 - 1, far * 1e9 - 1}, cell);
            size_t repeats = 0;
            for (size_t i = SIDE; i < COUNT; i++) {
                assert_near(values[i], values[i - SIDE], 12 * cell / wavelength);
                if (i % SIDE) assert_near(values[i], values[i - 1], 12 * cell / wavelength);
                repeats += values[i] == values[i - 1] && values[i] < 0.999f;
            }
            assert_true(repeats < 20);
            free(values);
        }
    }
}

static double correlation(const float *a, const float *b, size_t count) {
    double both = 0, first = 0, second = 0;
    for (size_t i = 0; i < count; i++) {
        both += a[i] * b[i];
        first += a[i] * a[i];
        second += b[i] * b[i];
    }
    return both / sqrt(first * second);
}

/* By chance alone, 40,000 samples correlate by about 0.005. */
static void noise_repeats_neither_itself_nor_another_seed(void **state) {
    float *values = noise_grid(*state, (wbm_noise_desc){.wavelength = 1}, (wbm_xz){0}, 1);
    for (size_t rows = 0; rows <= 8; rows++) {
        for (size_t lag = rows * SIDE + 2; lag <= rows * SIDE + 16; lag++) {
            assert_near(correlation(values, values + lag, COUNT - lag), 0, 0.04);
        }
    }
    for (int bit = 0; bit < 64; bit += 9) {
        float *other = noise_grid(*state, (wbm_noise_desc){.wavelength = 1, .seed = 1ull << bit}, (wbm_xz){0}, 1);
        assert_near(correlation(values, other, COUNT), 0, 0.04);
        free(other);
    }
    free(values);
}

static const wbm_field_program *program_of(const wbm_field *field) {
    const wbm_field_program *program = NULL;
    assert_ok(wbm_field_program_of(field, &program, &error));
    return program;
}

static void equal_parts_are_computed_once_and_constants_not_at_all(void **state) {
    field_kit *kit = *state;
    wbm_field *one = kit_hills(kit), *other = kit_hills(kit),
              *seven = kit_add(kit, kit_number(kit, 3), kit_number(kit, 4));
    double value = 0;
    assert_int_equal(wbm_field_hash(one), wbm_field_hash(other));
    assert_true(wbm_field_is_constant(seven, &value) && value == 7);
    /* The noise, its product, and two sums. */
    assert_int_equal(program_of(kit_add(kit, kit_add(kit, one, other), seven))->step_count, 4);
}

static void a_long_sum_needs_few_registers_whichever_way_it_leans(void **state) {
    field_kit *kit = *state;
    wbm_field *left = kit_hills(kit), *right = left;
    for (uint64_t seed = 0; seed < 100; seed++) {
        wbm_field *term = kit_noise(kit, (wbm_noise_desc){.wavelength = 9, .seed = seed});
        left = kit_add(kit, left, term);
        right = kit_add(kit, term, right);
    }
    assert_int_equal(program_of(left)->register_count, 3);
    assert_int_equal(program_of(right)->register_count, 3);
    assert_true(kit_at(kit, left, 3, 4) == kit_at(kit, right, 3, 4));
}

static void warps_that_multiply_past_the_limit_are_refused(void **state) {
    field_kit *kit = *state;
    wbm_field *field = kit_hills(kit), *one = kit_number(kit, 1), *two = kit_number(kit, 2);
    for (int i = 0; i < 40; i++) {
        field = kit_add(kit, kit_apply(kit, WBM_FIELD_WARP, field, one, two),
                        kit_apply(kit, WBM_FIELD_WARP, field, two, one));
    }
    assert_fails(wbm_field_compile(field, &error), WBM_ERROR_LIMIT, "limit of 65536");
}

static void a_where_reads_planes_that_are_laid_out_as_its_values(void **state) {
    enum { COLUMNS = 150, ROWS = 147, STRIDE = 153 };
    static float height[ROWS * STRIDE], slope[ROWS * STRIDE], values[ROWS * STRIDE];
    field_kit *kit = *state;
    for (size_t i = 0; i < ROWS * STRIDE; i++) {
        height[i] = (float)i;
        slope[i] = (float)(i % 7);
        values[i] = -1;
    }
    wbm_field *sum = kit_add(kit, kit_input(kit, WBM_FIELD_HEIGHT), kit_input(kit, WBM_FIELD_SLOPE));
    assert_true(wbm_field_reads(sum, WBM_FIELD_SLOPE) && !wbm_field_reads(sum, WBM_FIELD_ROAD_DISTANCE));
    const wbm_field_lattice lattice = {.cell = 1, COLUMNS, ROWS};
    assert_ok(
        wbm_field_sample_grid(sum, &(wbm_sampling){kit->context, height, slope}, &lattice, values, STRIDE, &error));
    for (size_t i = 0; i < ROWS * STRIDE; i++)
        assert_true(values[i] == (i % STRIDE < COLUMNS ? height[i] + slope[i] : -1));
    assert_fails(wbm_field_sample_grid(sum, &(wbm_sampling){kit->context, height}, &lattice, values, STRIDE, &error),
                 WBM_ERROR_INVALID, "not known here");
}

static void values_that_leave_the_finite_numbers_are_replaced_and_reported(void **state) {
    field_kit *kit = *state;
    wbm_field *x = kit_input(kit, WBM_FIELD_X), *one = kit_number(kit, 1), *hills = kit_hills(kit);
    wbm_field *pole = kit_apply(kit, WBM_FIELD_DIVIDE, one, x, NULL),
              *hole = kit_apply(kit, WBM_FIELD_DIVIDE, x, x, NULL);
    wbm_field *faulty[] = {
        pole,
        hole,
        kit_apply(kit, WBM_FIELD_MIN, hole, one, NULL),
        kit_apply(kit, WBM_FIELD_MAX, one, hole, NULL),
        kit_apply(kit, WBM_FIELD_CLAMP, hole, kit_number(kit, 0), one),
        kit_apply(kit, WBM_FIELD_ABOVE, hole, one, one),
        kit_apply(kit, WBM_FIELD_WARP, hills, pole, one),
    };
    for (size_t f = 0; f < WBM_COUNT_OF(faulty); f++) {
        float values[3][21];
        wbm_field_faults faults = {0};
        const wbm_sampling sampling = {kit->context, .limit = 100, .faults = &faults};
        assert_ok(wbm_field_sample_grid(faulty[f], &sampling, &(wbm_field_lattice){{-20, 7}, 1, 21, 3}, values[0], 21,
                                        &error));
        assert_int_equal(faults.count, 3);
        assert_true(faults.position.x == 0 && faults.position.z == 7 && values[2][20] == 0);
    }
    float value = 0;
    assert_ok(
        wbm_field_sample_points(x, &(wbm_sampling){kit->context, .limit = 100}, &(wbm_xz){-500}, 1, &value, &error));
    assert_true(value == -100);
}

static void a_field_may_outlive_its_context(void **state) {
    (void)state;
    test_heap heap = {0};
    wbm_context *context = NULL;
    assert_ok(
        wbm_context_create(&(wbm_context_desc){test_allocator(&heap), .workers = WBM_NO_WORKERS}, &context, &error));
    field_kit kit = kit_open(context);
    kit_at(&kit, kit_blur(&kit, kit_hills(&kit), 5), 0, 0);
    wbm_context_destroy(context);
    kit_close(&kit);
    assert_int_equal(heap.blocks, 0);
}

static wbm_status build_and_sample(wbm_context *context, wbm_field *f[8], float *value) {
    wbm_registry *registry = wbm_context_registry(context);
    const float samples[] = {1, NAN, 3, 4, NAN, 6};
    wbm_status status = wbm_field_noise(registry, &(wbm_noise_desc){.wavelength = 30}, &f[0], NULL);
    if (!status) status = wbm_field_samples(registry, &(wbm_samples_desc){samples, 3, 2, .size = {9, 9}}, &f[1], NULL);
    if (!status) status = wbm_field_distance(registry, &(wbm_distance_desc){&(wbm_xz){1, 2}, 1}, &f[2], NULL);
    if (!status) status = wbm_field_curve(f[2], (wbm_curve_point[]){{0, 1}, {50, 2}}, 2, &f[3], NULL);
    if (!status) status = wbm_field_erode(f[0], &(wbm_erosion_desc){64, WBM_SOME(1)}, &f[4], NULL);
    if (!status) status = wbm_field_blur(f[1], 600, &f[5], NULL);
    if (!status)
        status = wbm_field_apply(registry, WBM_FIELD_WARP, (wbm_operand[]){{f[5]}, {f[3]}, {NULL, 2}}, &f[6], NULL);
    if (!status) status = wbm_field_apply(registry, WBM_FIELD_ADD, (wbm_operand[]){{f[4]}, {f[6]}}, &f[7], NULL);
    /* This spacing leaves two of erosion's levels, which is every kind of block that it has. */
    const wbm_sampling sampling = {context, .spacing = 256};
    return status ? status : wbm_field_sample_points(f[7], &sampling, &(wbm_xz){49152, 49152}, 1, value, NULL);
}

/* After a failure the same context must still give the right value: no block is left claimed, or half made. */
static void each_allocation_may_fail(void **state) {
    (void)state;
    float wanted = 0;
    for (long refused = 0, calls = 1; refused <= calls; refused++) {
        test_context test;
        test_context_open(&test, WBM_NO_WORKERS);
        const long before = test.heap.calls;
        test.heap.refuse_call = refused ? before + refused : 0;
        wbm_field *fields[2][8] = {0};
        float value = 0;
        assert_int_equal(build_and_sample(test.context, fields[0], &wanted), refused ? WBM_ERROR_MEMORY : WBM_OK);
        if (!refused) calls = test.heap.calls - before;
        if (refused % 8 == 0) {
            assert_int_equal(build_and_sample(test.context, fields[1], &value), WBM_OK);
            assert_true(value == wanted);
        }
        for (size_t i = 0; i < 16; i++) wbm_field_release(fields[i / 8][i % 8]);
        test_context_close(&test);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        kit_test(noise_fills_most_of_its_range_and_never_leaves_it),
        kit_test(noise_is_as_smooth_a_billion_metres_out_as_at_home),
        kit_test(noise_repeats_neither_itself_nor_another_seed),
        kit_test(equal_parts_are_computed_once_and_constants_not_at_all),
        kit_test(a_long_sum_needs_few_registers_whichever_way_it_leans),
        kit_test(warps_that_multiply_past_the_limit_are_refused),
        kit_test(a_where_reads_planes_that_are_laid_out_as_its_values),
        kit_test(values_that_leave_the_finite_numbers_are_replaced_and_reported),
        cmocka_unit_test(a_field_may_outlive_its_context),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
