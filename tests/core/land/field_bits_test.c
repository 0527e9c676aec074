/* Every node gives the same bits by every path, on every instruction set, at home and far away. */
#include "support/testing.h"

#include "base/hash.h"
#include "base/memory.h"
#include "support/fields.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_FIELDS 64

typedef struct zoo {
    field_kit kit;
    wbm_field *fields[MAX_FIELDS];
    size_t count;
} zoo;

static wbm_field *show(zoo *z, wbm_field *field) { return z->fields[z->count++] = field; }

static void add_shapes(zoo *z, wbm_field *source) {
    field_kit *kit = &z->kit;
    wbm_field *field = NULL;
    assert_ok(wbm_field_curve(source, (wbm_curve_point[]){{-9, 3}, {0, 0}, {7, 30}}, 3, &field, &error));
    show(z, kit_keep(kit, field));

    wbm_xz star[40];
    float values[40];
    for (size_t i = 0; i < 40; i++) {
        star[i] = (wbm_xz){90 * wbm_hash_to_unit(wbm_mix(i + 1)) - 40, 90 * wbm_hash_to_unit(wbm_mix(i + 99)) - 40};
        values[i] = (float)star[i].x;
    }
    assert_ok(wbm_field_distance(kit->registry, &(wbm_distance_desc){star, 40, true}, &field, &error));
    show(z, kit_keep(kit, field));
    assert_ok(wbm_field_samples(kit->registry, &(wbm_samples_desc){values, 8, 5, {-3, -5}, {31, 17}}, &field, &error));
    show(z, kit_keep(kit, field));
}

static void fill_zoo(zoo *z) {
    field_kit *kit = &z->kit;
    for (wbm_noise_kind kind = WBM_NOISE_PERLIN; kind <= WBM_NOISE_CELLS; kind++) {
        show(z, kit_noise(kit, (wbm_noise_desc){kind, 37, 7, .seed = UINT64_MAX}));
        show(z, kit_noise(kit, (wbm_noise_desc){kind, 64, 4, 2.3, WBM_SOME(0.7), 5}));
    }
    wbm_field *hills = kit_hills(kit), *bumps = kit_times(kit, z->fields[0], 20);
    show(z, kit_blur(kit, bumps, 9));
    show(z, kit_erode(kit, hills, (wbm_erosion_desc){3, WBM_SOME(5)}));
    add_shapes(z, bumps);

    wbm_field *all = hills;
    for (size_t i = 0; i < z->count; i++) all = kit_add(kit, all, z->fields[i]);
    show(z, kit_apply(kit, WBM_FIELD_WARP, all, hills, bumps));

    wbm_field *wide = kit_add(kit, kit_input(kit, WBM_FIELD_X), kit_times(kit, kit_input(kit, WBM_FIELD_Z), 0.3));
    for (wbm_field_op op = WBM_FIELD_NEGATE; op <= WBM_FIELD_TERRACE; op++) {
        show(z, kit_apply(kit, op, hills, bumps, z->fields[3]));
        show(z, kit_apply(kit, op, bumps, wide, kit_number(kit, 3)));
    }
    show(z, kit_apply(kit, WBM_FIELD_DIVIDE, kit_times(kit, hills, 0), kit_times(kit, bumps, 0), NULL));
}

/* Odd sizes, from less than a vector to more than a batch. */
static const wbm_field_lattice lattices[] = {
    {{-8.25, -3.1}, 0.37, 151, 5}, {{-20, -20}, 0.25, 3, 149}, {{1e7, -1e7}, 1, 35, 9, -17, 3},
    {{-1e9, 1e9}, 0.5, 17, 4},     {{5, 5}, 41, 9, 3},
};

static void assert_grid_is_points(const field_kit *kit, const wbm_field *field, wbm_field_lattice lattice,
                                  const float *grid) {
    enum { MOST = 2048 };
    wbm_xz positions[MOST];
    float values[MOST];
    const size_t count = lattice.columns * lattice.rows;
    for (size_t k = 0; k < count; k++) {
        const int64_t i = (int64_t)(k % lattice.columns), j = (int64_t)(k / lattice.columns);
        positions[k] = (wbm_xz){lattice.origin.x + (double)(lattice.first_column + i) * lattice.cell,
                                lattice.origin.z + (double)(lattice.first_row + j) * lattice.cell};
        if (k % 29) continue;
        const float value = kit_at(kit, field, positions[k].x, positions[k].z);
        assert_memory_equal(&value, &grid[k], sizeof value);
    }
    assert_ok(wbm_field_at_each(kit->context, field, positions, count, values, &error));
    assert_memory_equal(values, grid, count * sizeof *values);
}

static uint64_t digest_of_all(wbm_simd simd) {
    wbm_context *context = NULL;
    assert_ok(wbm_context_create(&(wbm_context_desc){.workers = WBM_NO_WORKERS, .simd = simd}, &context, &error));
    if (wbm_context_simd(context) != simd) print_message("This CPU has no %s.\n", wbm_simd_name(simd));
    zoo z = {kit_open(context)};
    fill_zoo(&z);
    uint64_t digest = 0;
    for (size_t f = 0; f < z.count; f++) {
        for (size_t l = 0; l < WBM_COUNT_OF(lattices); l++) {
            float *grid = kit_grid(&z.kit, z.fields[f], lattices[l]);
            assert_grid_is_points(&z.kit, z.fields[f], lattices[l], grid);
            digest = wbm_hash_bytes(digest, grid, lattices[l].columns * lattices[l].rows * sizeof *grid);
            free(grid);
        }
    }
    kit_close(&z.kit);
    wbm_context_destroy(context);
    return digest;
}

static void grids_and_points_agree_on_every_instruction_set(void **state) {
    (void)state;
    const uint64_t baseline = digest_of_all(WBM_SIMD_BASELINE);
    assert_int_equal(digest_of_all(WBM_SIMD_AVX2), baseline);
    assert_int_equal(digest_of_all(WBM_SIMD_AVX512), baseline);
}

/* Noise has a loop for each way that samples can share cells: all in one, a few, a row to a cell, and none at all.
 * Rows of whole vectors are written straight out, and the others are copied. */
static void noise_on_a_grid_is_noise_at_its_points_at_every_scale(void **state) {
    (void)state;
    const wbm_xz origins[] = {{-3, -2}, {1e9, -1e9}};
    for (wbm_simd simd = WBM_SIMD_BASELINE; simd <= WBM_SIMD_AVX512; simd++) {
        wbm_context *context = NULL;
        assert_ok(wbm_context_create(&(wbm_context_desc){.workers = WBM_NO_WORKERS, .simd = simd}, &context, &error));
        field_kit kit = kit_open(context);
        for (wbm_noise_kind kind = WBM_NOISE_PERLIN; kind <= WBM_NOISE_RIDGED; kind++) {
            const wbm_field *field = kit_noise(&kit, (wbm_noise_desc){kind, 64, WBM_MAX_OCTAVES, .gain = WBM_SOME(1)});
            for (int power = -22; power <= 22; power += 4) {
                const wbm_field_lattice lattice = {origins[power / 4 & 1], ldexp(0.7, power), power % 3 ? 83 : 80, 21};
                float *grid = kit_grid(&kit, field, lattice);
                assert_grid_is_points(&kit, field, lattice, grid);
                free(grid);
            }
        }
        kit_close(&kit);
        wbm_context_destroy(context);
    }
}

static void a_bad_position_is_named_wherever_it_lies_in_a_list(void **state) {
    enum { COUNT = 1103 };
    field_kit *kit = *state;
    const wbm_field *hills = kit_hills(kit);
    const wbm_xz bad[] = {{NAN, 0}, {0, -INFINITY}, {-2.1e9, 0}, {0, 2.1e9}};
    wbm_xz positions[COUNT] = {{2e9, -2e9}};
    float values[COUNT];
    assert_ok(wbm_field_at_each(kit->context, hills, positions, COUNT, values, &error));
    for (size_t i = 1; i < COUNT; i += 19) {
        wbm_error error;
        char path[32];
        positions[i] = bad[i % WBM_COUNT_OF(bad)];
        assert_int_not_equal(wbm_field_at_each(kit->context, hills, positions, COUNT, values, &error), WBM_OK);
        (void)snprintf(path, sizeof path, "positions[%zu]", i + 1);
        assert_string_equal(error.path, path);
        positions[i] = (wbm_xz){0};
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(grids_and_points_agree_on_every_instruction_set),
        cmocka_unit_test(noise_on_a_grid_is_noise_at_its_points_at_every_scale),
        kit_test(a_bad_position_is_named_wherever_it_lies_in_a_list),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
