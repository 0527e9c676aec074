/* Heightmaps in metres. Each holds one shore, whose sample {i, j} is 7 * i + 3 * j - 120 metres high. */
#include "support/testing.h"

#include "support/scratch.h"
#include "wayberm/assets.h"
#include "wayberm/heightmap.h"

#include <math.h>
#include <string.h>

enum { SIDE = 32, SAMPLES = SIDE * SIDE, VOID_SAMPLE = 10 * SIDE + 10 };

static int setup(void **state) { return scratch_enter(NULL) || test_context_setup(state); }
static int teardown(void **state) { return scratch_leave(NULL) || test_context_teardown(state); }

static int shore(size_t sample) { return 7 * (int)(sample % SIDE) + 3 * (int)(sample / SIDE) - 120; }

static wbm_heightmap_desc desc_of(const char *path, wbm_height_encoding encoding) {
    return (wbm_heightmap_desc){path, .size = {SIDE - 1, SIDE - 1}, .encoding = encoding};
}

static void assert_is_shore(test_context *test, wbm_heightmap_desc desc) {
    wbm_field *field = NULL;
    assert_ok(wbm_heightmap_load(test->context, &desc, &field, &error));
    for (size_t j = 0; j < SIDE; j++) {
        for (size_t i = 0; i < SIDE; i++) {
            float height = 0;
            assert_ok(wbm_field_at(test->context, field, (wbm_xz){(double)i, (double)j}, &height, &error));
            assert_near(height, shore(j * SIDE + i), 0.01);
        }
    }
    wbm_field_release(field);
    assert_int_equal(test->warnings, 0);
}

static void assert_warns_as_levels(test_context *test, const char *path) {
    wbm_heightmap_desc desc = desc_of(path, WBM_HEIGHTS_LEVELS);
    desc.low = (wbm_optional)WBM_SOME(0);
    desc.high = (wbm_optional)WBM_SOME(100);
    wbm_field *field = NULL;
    assert_ok(wbm_heightmap_load(test->context, &desc, &field, &error));
    wbm_field_release(field);
    assert_int_equal(test->warnings, 1);
    test->warnings = 0;
}

static void write_floats(const char *path, float void_value, wbm_endian endian) {
    char bytes[4 * SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++) {
        const float height = i == VOID_SAMPLE ? void_value : (float)shore(i);
        uint32_t word;
        memcpy(&word, &height, sizeof word);
        for (size_t k = 0; k < 4; k++) bytes[4 * i + k] = (char)(word >> 8 * (endian == WBM_ENDIAN_BIG ? 3 - k : k));
    }
    scratch_write_bytes(path, bytes, sizeof bytes);
}

static void signed_samples_are_metres_and_are_warned_of_when_read_as_levels(void **state) {
    char bytes[2 * SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++) {
        const uint16_t word = (uint16_t)(i == VOID_SAMPLE ? INT16_MIN : shore(i));
        bytes[2 * i] = (char)word;
        bytes[2 * i + 1] = (char)(word >> 8);
    }
    scratch_write_bytes("a.raw", bytes, sizeof bytes);
    assert_is_shore(*state, desc_of("a.raw", WBM_HEIGHTS_SIGNED));
    assert_warns_as_levels(*state, "a.raw");
}

static void floats_are_metres_with_any_spelling_of_a_void(void **state) {
    const float voids[] = {NAN, -9999, -32768, -3.4028235e38f, INFINITY};
    for (size_t i = 0; i < sizeof voids / sizeof *voids; i++) {
        write_floats("a.R32", voids[i], WBM_ENDIAN_LITTLE);
        assert_is_shore(*state, desc_of("a.R32", WBM_HEIGHTS_LEVELS));
    }
    write_floats("a.raw", NAN, WBM_ENDIAN_BIG);
    wbm_heightmap_desc desc = desc_of("a.raw", WBM_HEIGHTS_FLOAT);
    desc.endian = WBM_ENDIAN_BIG;
    assert_is_shore(*state, desc);
}

static void floats_in_the_other_byte_order_are_warned_of(void **state) {
    write_floats("a.r32", 0, WBM_ENDIAN_BIG);
    assert_warns_as_levels(*state, "a.r32");
}

static void packed_colours_are_metres_and_are_warned_of_when_read_by_brightness(void **state) {
    test_context *test = *state;
    for (wbm_height_encoding encoding = WBM_HEIGHTS_TERRARIUM; encoding <= WBM_HEIGHTS_TERRAIN_RGB; encoding++) {
        uint8_t pixels[4 * SAMPLES];
        for (size_t i = 0; i < SAMPLES; i++) {
            const int number = encoding == WBM_HEIGHTS_TERRARIUM ? 256 * (shore(i) + 32768) : 10 * (shore(i) + 10000);
            memcpy(pixels + 4 * i, (uint8_t[]){(uint8_t)(number >> 16), (uint8_t)(number >> 8), (uint8_t)number, 255},
                   4);
        }
        assert_ok(wbm_png_write(test->context, "a.png", SIDE, SIDE, pixels, &error));
        assert_is_shore(test, desc_of("a.png", encoding));
        assert_warns_as_levels(test, "a.png");
    }
}

static void a_file_that_does_not_fit_its_encoding_says_which_would(void **state) {
    test_context *test = *state;
    write_floats("a.raw", 0, WBM_ENDIAN_LITTLE);
    wbm_field *field = NULL;
    wbm_heightmap_desc desc = desc_of("a.raw", WBM_HEIGHTS_SIGNED);
    assert_fails(wbm_heightmap_load(test->context, &desc, &field, &error), WBM_ERROR_FORMAT, "encoding = \"float\"");
    desc.encoding = WBM_HEIGHTS_TERRARIUM;
    assert_fails(wbm_heightmap_load(test->context, &desc, &field, &error), WBM_ERROR_INVALID, "is for a .png file");
}

#define file_test(function) cmocka_unit_test_setup_teardown(function, setup, teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        file_test(signed_samples_are_metres_and_are_warned_of_when_read_as_levels),
        file_test(floats_are_metres_with_any_spelling_of_a_void),
        file_test(floats_in_the_other_byte_order_are_warned_of),
        file_test(packed_colours_are_metres_and_are_warned_of_when_read_by_brightness),
        file_test(a_file_that_does_not_fit_its_encoding_says_which_would),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
