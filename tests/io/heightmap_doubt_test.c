/* Heightmaps that can be read in two ways. */
#include "logged.h"

#include "base/hash.h"
#include "base/memory.h"
#include "support/scratch.h"
#include "wayberm/heightmap.h"

#include <stdio.h>

static double load(void **state, wbm_heightmap_desc desc, double x) {
    const test_context *test = *state;
    wbm_field *field = NULL;
    float height = 0;
    assert_ok(wbm_heightmap_load(test->context, &desc, &field, &error));
    assert_ok(wbm_field_at(test->context, field, (wbm_xz){x, 0}, &height, &error));
    wbm_field_release(field);
    return height;
}

static void write_grid(const char *west, const char *south, const char *cell) {
    char text[160];
    snprintf(text, sizeof text, "ncols 3\nnrows 3\nxllcorner %s\nyllcorner %s\ncellsize %s\n0 1 2 0 1 2 0 1 2", west,
             south, cell);
    scratch_write("a.asc", text);
}

static void a_grid_that_may_be_in_degrees_is_read_in_metres_with_both_sizes_named(void **state) {
    write_grid("7", "-0.5", "0.5");
    assert_near(load(state, (wbm_heightmap_desc){"a.asc"}, 0.5), 1, 1e-6);
    /* At the equator a degree of WGS 84 is 111,319 m from west to east, and 110,574 m from north to south. */
    assert_warned(state, "give size = {111319, 110574} for degrees, or size = {1, 1} for metres");
    load(state, (wbm_heightmap_desc){"a.asc", .size = {1, 1}}, 0);
    assert_silent(state);

    static const char *const others[][3] = {{"7", "45", "0.02"}, {"-180.5", "-90.5", "1"}, {"0", "0", "0.008333"}};
    for (size_t i = 0; i < WBM_COUNT_OF(others); i++) {
        write_grid(others[i][0], others[i][1], others[i][2]);
        load(state, (wbm_heightmap_desc){"a.asc"}, 0);
        assert_warned(state, "may be degrees");
    }
}

static void a_grid_whose_unit_is_plain_gets_no_warning(void **state) {
    static const char *const plain[][3] = {{"0", "0", "1"},   {"0", "0", "0.5"}, {"512000", "4100000", "0.5"},
                                           {"10", "20", "5"}, {"10", "89", "2"}, {"7", "45", "0.001"}};
    for (size_t i = 0; i < WBM_COUNT_OF(plain); i++) {
        write_grid(plain[i][0], plain[i][1], plain[i][2]);
        load(state, (wbm_heightmap_desc){"a.asc"}, 0);
        assert_silent(state);
    }
}

enum { MOST_BYTES = 64 * 64 * 2 };

/* Hills from 0 to 1, a little rough. */
static double hills(size_t sample, size_t width) {
    const size_t row = sample / width;
    const double x = (double)(sample % width), z = (double)row;
    return 0.48 + 0.3 * sin(x / 23) * cos(z / 17) + 0.15 * sin((x + z) / 31) + 0.01 * wbm_hash_to_unit(wbm_mix(sample));
}

/* Each sample is a level from 0 to `top`, times `factor`. */
static void write_hills(const char *path, size_t width, size_t height, size_t sample_bytes, double top,
                        unsigned factor) {
    uint8_t bytes[MOST_BYTES];
    for (size_t i = 0; i < width * height * sample_bytes; i++) {
        bytes[i] = (uint8_t)((unsigned)(top * hills(i / sample_bytes, width)) * factor >> 8 * (i % sample_bytes));
    }
    scratch_write_bytes(path, bytes, width * height * sample_bytes);
}

static wbm_heightmap_desc raw_desc(const char *path) {
    return (wbm_heightmap_desc){path, {0, 0}, {1, 1}, WBM_SOME(0), WBM_SOME(1)};
}

static void bytes_that_happen_to_fill_a_square_of_wider_samples_are_warned_of(void **state) {
    static const size_t shapes[][2] = {{128, 64}, {64, 128}, {16, 8}};
    for (size_t i = 0; i < WBM_COUNT_OF(shapes); i++) {
        write_hills("a.raw", shapes[i][0], shapes[i][1], 1, 255, 1);
        load(state, raw_desc("a.raw"), 0);
        assert_warned(state, "samples of 16 bits, but seems to hold 8-bit ones");
    }
    write_hills("a.r32", 64, 64, 1, 255, 1);
    load(state, raw_desc("a.r32"), 0);
    assert_warned(state, "32 by 32 samples of 32 bits, but seems to hold 8-bit ones");
}

static void true_16_bits_get_no_warning_however_few_levels_they_use(void **state) {
    static const unsigned forms[][2] = {{65535, 1}, {3000, 1}, {300, 1},   {20, 1},
                                        {3, 1},     {0, 1},    {255, 257}, {255, 256}};
    for (size_t i = 0; i < WBM_COUNT_OF(forms); i++) {
        write_hills("a.raw", 64, 64, 2, forms[i][0], forms[i][1]);
        load(state, raw_desc("a.raw"), 0);
        assert_silent(state);
    }
}

static void an_oblong_with_as_many_samples_as_a_square_is_warned_of(void **state) {
    write_hills("a.raw", 128, 32, 2, 65535, 1);
    wbm_heightmap_desc desc = raw_desc("a.raw");
    load(state, desc, 0);
    assert_warned(state, "samples = {128, 32}");
    desc.columns = 128;
    desc.rows = 32;
    load(state, desc, 0);
    assert_silent(state);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        logged_test(a_grid_that_may_be_in_degrees_is_read_in_metres_with_both_sizes_named),
        logged_test(a_grid_whose_unit_is_plain_gets_no_warning),
        logged_test(bytes_that_happen_to_fill_a_square_of_wider_samples_are_warned_of),
        logged_test(true_16_bits_get_no_warning_however_few_levels_they_use),
        logged_test(an_oblong_with_as_many_samples_as_a_square_is_warned_of),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
