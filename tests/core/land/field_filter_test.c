/* Blur and erosion: what they do to shapes that are known, and how coarse levels approximate them. */
#include "support/testing.h"

#include "field/sample.h"
#include "support/fields.h"

#include <stdlib.h>

static wbm_field *step_of(field_kit *kit, wbm_field *field, double level, double blend) {
    return kit_apply(kit, WBM_FIELD_ABOVE, field, kit_number(kit, level), kit_number(kit, blend));
}

static void blur_leaves_a_plane_as_it_is_at_any_spacing(void **state) {
    field_kit *kit = *state;
    wbm_field *plane = kit_add(kit, kit_times(kit, kit_input(kit, WBM_FIELD_X), 0.25), kit_input(kit, WBM_FIELD_Z));
    wbm_field *blurred = kit_blur(kit, plane, 20);
    for (int spacing = 0; spacing <= 64; spacing = 3 * spacing + 1) {
        float values[20][20];
        const wbm_sampling sampling = {kit->context, .spacing = spacing};
        assert_ok(wbm_field_sample_grid(blurred, &sampling, &(wbm_field_lattice){{-70, -70}, 7.3, 20, 20}, values[0],
                                        20, &error));
        for (int j = 0; j < 20; j++) {
            for (int i = 0; i < 20; i++) assert_near(values[j][i], (7.3 * i - 70) / 4 + 7.3 * j - 70, 1e-4);
        }
    }
}

static void blur_is_a_mean_that_looks_no_further_than_its_radius(void **state) {
    field_kit *kit = *state;
    wbm_field *distance = NULL;
    assert_ok(wbm_field_distance(kit->registry, &(wbm_distance_desc){&(wbm_xz){0, 0}, 1}, &distance, &error));
    wbm_field *pit = kit_blur(kit, step_of(kit, kit_keep(kit, distance), 10, 0), 12);
    float *values = kit_grid(kit, pit, (wbm_field_lattice){{-30, -30}, 0.4, 150, 150});
    double volume = 0;
    for (int j = 0; j < 150; j++) {
        for (int i = 0; i < 150; i++) {
            const float value = values[j * 150 + i];
            assert_near(value, 0.5, 0.501);
            if (hypot(0.4 * i - 30, 0.4 * j - 30) > 10 + 12) assert_near(value, 1, 1e-6);
            volume += (1 - value) * 0.4 * 0.4;
        }
    }
    assert_near(volume, 3.14159 * 10 * 10, 5);
    free(values);
}

static void erosion_leaves_level_ground_alone(void **state) {
    field_kit *kit = *state;
    wbm_field *eroded = kit_erode(kit, kit_times(kit, step_of(kit, kit_input(kit, WBM_FIELD_X), 0, 9), 30),
                                  (wbm_erosion_desc){1, WBM_SOME(6)});
    for (int z = 300; z < 340; z++) assert_true(kit_at(kit, eroded, 320, z) == 30);
}

/* Sums of the squared bends along each axis, over the width of a gully. */
static wbm_xz roughness(const float *values, size_t side) {
    const size_t across = 4, down = across * side;
    wbm_xz sum = {0};
    for (size_t j = across; j < side - across; j++) {
        for (size_t i = j * side + across; i < (j + 1) * side - across; i++) {
            sum.x += pow(values[i - across] - 2 * values[i] + values[i + across], 2);
            sum.z += pow(values[i - down] - 2 * values[i] + values[i + down], 2);
        }
    }
    return sum;
}

static void gullies_run_down_an_even_slope(void **state) {
    field_kit *kit = *state;
    wbm_field *slope = kit_times(kit, kit_input(kit, WBM_FIELD_X), 0.5);
    float *values =
        kit_grid(kit, kit_erode(kit, slope, (wbm_erosion_desc){0}), (wbm_field_lattice){{1100, 1100}, 4, 100, 100});
    float low = values[50], high = low;
    for (size_t j = 0; j < 100; j++) {
        low = fminf(low, values[j * 100 + 50]);
        high = fmaxf(high, values[j * 100 + 50]);
    }
    const wbm_xz rough = roughness(values, 100);
    assert_true(high - low > 4 && high < 0.5 * 1300);
    assert_true(rough.z > 3 * rough.x);
    free(values);
}

static void scree_gathers_at_the_foot_of_a_cliff(void **state) {
    field_kit *kit = *state;
    wbm_field *cliff = kit_times(kit, step_of(kit, kit_input(kit, WBM_FIELD_X), 320, 2), 20);
    wbm_field *eroded = kit_erode(kit, cliff, (wbm_erosion_desc){1});
    double foot = 0, brink = 0;
    for (int z = 280; z < 360; z++) {
        foot += kit_at(kit, eroded, 317, z) / 80;
        brink += kit_at(kit, eroded, 323, z) / 80;
    }
    assert_true(foot > 1 && brink < 19);
}

/* Each block holds a cell's two ends itself, so two blocks that disagreed would leave a step where they meet. */
static void erosion_has_no_seam_between_blocks(void **state) {
    field_kit *kit = *state;
    wbm_field *eroded = kit_erode(kit, kit_times(kit, kit_hills(kit), 4), (wbm_erosion_desc){2, WBM_SOME(10)});
    const double edge = 768, gap = 1e-7;
    for (int i = 0; i < 200; i++) {
        const double along = 668 + i;
        assert_near(kit_at(kit, eroded, edge - gap, along), kit_at(kit, eroded, edge, along), 1e-4);
        assert_near(kit_at(kit, eroded, along, edge - gap), kit_at(kit, eroded, along, edge), 1e-4);
    }
}

static void coarse_erosion_has_the_valleys_of_the_exact_one(void **state) {
    enum { SIDE = 30 };
    field_kit *kit = *state;
    wbm_field *hills = kit_times(kit, kit_hills(kit), 4), *eroded = kit_erode(kit, hills, (wbm_erosion_desc){0});
    const wbm_field_lattice lattice = {{1040, 1040}, 16, SIDE, SIDE};
    float *before = kit_grid(kit, hills, lattice), *exact = kit_grid(kit, eroded, lattice), coarse[SIDE * SIDE];
    assert_ok(
        wbm_field_sample_grid(eroded, &(wbm_sampling){kit->context, .spacing = 16}, &lattice, coarse, SIDE, &error));
    double moved = 0, missed = 0;
    for (size_t i = 0; i < SIDE * SIDE; i++) {
        moved += fabsf(exact[i] - before[i]);
        missed += fabsf(exact[i] - coarse[i]);
    }
    assert_true(missed > 0 && missed < moved / 2);
    free(before);
    free(exact);
}

static void the_strongest_erosion_of_the_worst_ground_stays_within_its_heights(void **state) {
    field_kit *kit = *state;
    wbm_field *spikes = kit_times(kit, kit_noise(kit, (wbm_noise_desc){.wavelength = 2}), 1e6);
    const wbm_erosion_desc fiercest = {1, WBM_SOME(WBM_MAX_EROSION_ITERATIONS), WBM_SOME(WBM_MAX_EROSION_STRENGTH)};
    wbm_field *moved = kit_apply(kit, WBM_FIELD_SUBTRACT, kit_erode(kit, spikes, fiercest), spikes, NULL);
    float values[32 * 32];
    const wbm_sampling top_level = {kit->context, .spacing = 8};
    assert_ok(wbm_field_sample_grid(moved, &top_level, &(wbm_field_lattice){{8, 8}, 8, 32, 32}, values, 32, &error));
    for (size_t i = 0; i < 32 * 32; i++) assert_near(values[i], 0, 2e6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        kit_test(blur_leaves_a_plane_as_it_is_at_any_spacing),
        kit_test(blur_is_a_mean_that_looks_no_further_than_its_radius),
        kit_test(erosion_leaves_level_ground_alone),
        kit_test(gullies_run_down_an_even_slope),
        kit_test(scree_gathers_at_the_foot_of_a_cliff),
        kit_test(erosion_has_no_seam_between_blocks),
        kit_test(coarse_erosion_has_the_valleys_of_the_exact_one),
        kit_test(the_strongest_erosion_of_the_worst_ground_stays_within_its_heights),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
