/* Heightmaps as people save them. Most tests write one ramp, whose level is 257 * (10 * column + 60 * row + 3). */
#include "support/testing.h"

#include "base/memory.h"
#include "support/scratch.h"
#include "wayberm/heightmap.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { COLUMNS = 5, ROWS = 3 };
enum { GREY = 0, RGB = 2, PALETTE = 3, GREY_ALPHA = 4, RGBA = 6 };

static int setup(void **state) { return scratch_enter(NULL) || test_context_setup(state); }
static int teardown(void **state) { return scratch_leave(NULL) || test_context_teardown(state); }

static unsigned char ramp_byte(size_t column, size_t row) { return (unsigned char)(10 * column + 60 * row + 3); }

static wbm_heightmap_desc ramp_desc(const char *file) {
    return (wbm_heightmap_desc){file, {100, -50}, {40, 20}, WBM_SOME(0), WBM_SOME(65535)};
}

static double height_at(test_context *test, wbm_heightmap_desc desc, double x, double z) {
    wbm_field *field = NULL;
    float value = 0;
    assert_ok(wbm_heightmap_load(test->context, &desc, &field, &error));
    assert_ok(wbm_field_at(test->context, field, (wbm_xz){x, z}, &value, &error));
    wbm_field_release(field);
    return value;
}

static void assert_is_ramp(test_context *test, wbm_heightmap_desc desc) {
    for (size_t row = 0; row < ROWS; row++) {
        for (size_t column = 0; column < COLUMNS; column++) {
            const double height = height_at(test, desc, 100 + 10.0 * (double)column, 10.0 * (double)row - 50);
            assert_near(height, 257 * ramp_byte(column, row), 0.01);
        }
    }
    assert_near(height_at(test, desc, 105, -45), 257 * (5 + 30 + 3), 0.01);
    assert_near(height_at(test, desc, -1e6, 1e6), 257 * ramp_byte(0, ROWS - 1), 0.01);
}

static void assert_refused(test_context *test, wbm_heightmap_desc desc, wbm_status status, const char *words) {
    wbm_field *field = NULL;
    assert_fails(wbm_heightmap_load(test->context, &desc, &field, &error), status, words);
}

static void put_word(FILE *file, unsigned long word) {
    for (int shift = 24; shift >= 0; shift -= 8) fputc((int)(word >> shift & 255), file);
}

static void put_chunk(FILE *file, const char *type, const unsigned char *data, size_t size) {
    put_word(file, (uint32_t)size);
    fputs(type, file);
    fwrite(data, 1, size, file);
    put_word(file, crc32_z(crc32_z(0, (const Bytef *)type, 4), data, size));
}

/* Where there is alpha, the middle pixel is clear and black. The palette runs backwards. */
static void write_ramp_png(const char *path, int colour_type, int bits) {
    const int channels = colour_type == RGB ? 3 : colour_type == GREY_ALPHA ? 2 : colour_type == RGBA ? 4 : 1;
    const bool has_alpha = colour_type >= GREY_ALPHA;
    unsigned char rows[256], packed[512], palette[3 * 256];
    size_t size = 0;
    for (size_t i = 0; i < COLUMNS * ROWS; i++) {
        if (i % COLUMNS == 0) rows[size++] = 0;
        const unsigned char level = ramp_byte(i % COLUMNS, i / COLUMNS);
        for (int byte = 0; byte < channels * bits / 8; byte++) {
            const bool is_alpha = has_alpha && byte / (bits / 8) == channels - 1;
            const unsigned char value = is_alpha ? 255 : colour_type == PALETTE ? 255 - level : level;
            rows[size++] = has_alpha && i == COLUMNS + 2 ? 0 : value;
        }
    }
    for (size_t i = 0; i < sizeof palette; i++) palette[i] = (unsigned char)(255 - i / 3);
    uLongf packed_size = sizeof packed;
    assert_int_equal(compress(packed, &packed_size, rows, (uLong)size), Z_OK);

    FILE *file = fopen(path, "wb");
    fputs("\x89PNG\r\n\x1a\n", file);
    const unsigned char head[13] = {[3] = COLUMNS, [7] = ROWS, (unsigned char)bits, (unsigned char)colour_type};
    put_chunk(file, "IHDR", head, sizeof head);
    if (colour_type == PALETTE) put_chunk(file, "PLTE", palette, sizeof palette);
    put_chunk(file, "IDAT", packed, packed_size);
    put_chunk(file, "IEND", packed, 0);
    fclose(file);
}

static void a_picture_reads_alike_in_grey_colour_and_a_palette(void **state) {
    static const int forms[][2] = {{GREY, 8}, {GREY, 16}, {RGB, 8}, {RGB, 16}, {PALETTE, 8}};
    for (size_t i = 0; i < WBM_COUNT_OF(forms); i++) {
        write_ramp_png("Höhen Karte.PNG", forms[i][0], forms[i][1]);
        assert_is_ramp(*state, ramp_desc("Höhen Karte.PNG"));
    }
}

static void a_clear_pixel_is_a_void_that_its_neighbours_fill(void **state) {
    write_ramp_png("a.png", GREY_ALPHA, 16);
    assert_is_ramp(*state, ramp_desc("a.png"));
    write_ramp_png("a.png", RGBA, 8);
    assert_is_ramp(*state, ramp_desc("a.png"));
}

/* Adam7 sends a picture of 2 by 2 in three passes: the first pixel, its neighbour, and the second row. Gamma is for
 * showing a picture, and says nothing of heights. */
static void an_interlaced_picture_with_a_gamma_keeps_its_levels(void **state) {
    static const unsigned char head[13] = {[3] = 2, [7] = 2, 8, GREY, [12] = 1}, passes[] = {0, 10, 0, 20, 0, 30, 40};
    unsigned char packed[64];
    uLongf packed_size = sizeof packed;
    assert_int_equal(compress(packed, &packed_size, passes, sizeof passes), Z_OK);
    FILE *file = fopen("a.png", "wb");
    fputs("\x89PNG\r\n\x1a\n", file);
    put_chunk(file, "IHDR", head, sizeof head);
    put_chunk(file, "gAMA", (const unsigned char[]){0, 0, 0xb1, 0x8f}, 4);
    put_chunk(file, "iCCP", passes, sizeof passes);
    put_chunk(file, "IDAT", packed, packed_size);
    put_chunk(file, "IEND", packed, 0);
    fclose(file);
    const wbm_heightmap_desc desc = {"a.png", {0, 0}, {1, 1}, WBM_SOME(0), WBM_SOME(255)};
    for (int i = 0; i < 4; i++) assert_near(height_at(*state, desc, i & 1, i >> 1), 10 + 10 * i, 1e-4);
}

static void a_picture_that_is_cut_short_or_damaged_anywhere_is_refused(void **state) {
    write_ramp_png("whole.png", GREY, 16);
    size_t size = 0;
    char *bytes = scratch_read("whole.png", &size), words[80];
    for (size_t i = 0; i < size; i++) {
        scratch_write_bytes("bad.png", bytes, i);
        snprintf(words, sizeof words, "\"bad.png\" is cut short: it has %zu bytes, but needs at least", i);
        assert_refused(*state, ramp_desc("bad.png"), WBM_ERROR_FORMAT, words);
        bytes[i] ^= 4;
        scratch_write_bytes("bad.png", bytes, size);
        assert_refused(*state, ramp_desc("bad.png"), WBM_ERROR_FORMAT, "\"bad.png\"");
        bytes[i] ^= 4;
    }
    free(bytes);
}

/* Sample {i, j} is `step * (i + 2 * j) - 100`, in 16 bits. */
static void write_slope(const char *path, size_t columns, size_t rows, size_t step, wbm_endian endian) {
    FILE *file = fopen(path, "wb");
    for (size_t i = 0; i < columns * rows; i++) {
        const uint16_t level = (uint16_t)(step * (i % columns + 2 * (i / columns)) - 100);
        fputc(endian == WBM_ENDIAN_BIG ? level >> 8 : level & 255, file);
        fputc(endian == WBM_ENDIAN_BIG ? level & 255 : level >> 8, file);
    }
    fclose(file);
}

static void raw_samples_come_in_either_byte_order_and_any_aspect(void **state) {
    for (wbm_endian endian = WBM_ENDIAN_LITTLE; endian <= WBM_ENDIAN_BIG; endian++) {
        wbm_heightmap_desc desc = {"a.R16", {0, 0}, {80, 80}, WBM_SOME(0), WBM_SOME(65535), .endian = endian};
        write_slope("a.R16", 9, 9, 300, endian);
        assert_near(height_at(*state, desc, 30, 50), 300 * (3 + 2 * 5) - 100, 0.01);
        write_slope("a.R16", 41, 2, 300, endian);
        desc.columns = 41;
        desc.rows = 2;
        assert_near(height_at(*state, desc, 30, 80), 300 * (15 + 2 * 1) - 100, 0.01);
    }
    assert_int_equal(((test_context *)*state)->warnings, 0);
}

static void the_wrong_byte_order_is_warned_of(void **state) {
    test_context *test = *state;
    write_slope("a.raw", 65, 65, 101, WBM_ENDIAN_BIG);
    wbm_heightmap_desc desc = ramp_desc("a.raw");
    height_at(test, desc, 0, 0);
    assert_int_equal(test->warnings, 1);
    desc.endian = WBM_ENDIAN_BIG;
    height_at(test, desc, 0, 0);
    assert_int_equal(test->warnings, 1);
}

static void a_wrong_size_names_the_file_and_both_counts_of_bytes(void **state) {
    wbm_heightmap_desc desc = ramp_desc("a.raw");
    write_slope("a.raw", 5, 3, 1, WBM_ENDIAN_LITTLE);
    assert_refused(*state, desc, WBM_ERROR_FORMAT, "\"a.raw\" has 30 bytes, but 4 by 4 samples of 16 bits need 32");
    desc.columns = desc.rows = 8;
    assert_refused(*state, desc, WBM_ERROR_FORMAT, "\"a.raw\" has 30 bytes, but 8 by 8 samples of 16 bits need 128");
    write_slope("N10E010.hgt", 100, 7, 1, WBM_ENDIAN_BIG);
    assert_refused(*state, (wbm_heightmap_desc){"N10E010.hgt"}, WBM_ERROR_FORMAT,
                   "has 1400 bytes, but 1201 by 1201 samples of 16 bits need 2884802");
}

static void a_tile_is_in_signed_metres_and_a_degree_wide_at_its_latitude(void **state) {
    write_slope("n59e010.HGT", 11, 11, 10, WBM_ENDIAN_BIG);
    const wbm_heightmap_desc desc = {"n59e010.HGT"};
    assert_near(height_at(*state, desc, 0, 0), -100, 1e-3);
    /* At 59.5 degrees, a degree is 56.64 km from west to east and 111.40 km from north to south. */
    assert_near(height_at(*state, desc, 56640 / 2.0, 0), -50, 0.05);
    assert_near(height_at(*state, desc, 0, 111400 / 2.0), 0, 0.05);
}

static void a_tiles_voids_are_filled(void **state) {
    scratch_write_bytes("S01W080.hgt", "\0\7\0\7\0\7\0\7\x80\0\0\7\0\7\0\7\x80\0", 18);
    assert_near(height_at(*state, (wbm_heightmap_desc){"S01W080.hgt", .size = {2, 2}}, 1, 1), 7, 1e-4);
}

#define HEAD "ncols 3\nnrows 2\nxllcorner 500\nyllcorner 900\ncellsize 2.5\n"

static void a_text_grid_reads_alike_however_it_was_saved(void **state) {
    static const char *const forms[] = {
        HEAD "NODATA_value -9999\n1 2.5 4\n-3 1000.25 6\n",
        HEAD "1 2.5 4 -3 1000.25 6",
        HEAD "+1.0 25e-1 4.\n\n\t-3\t1.00025E+03\t6\n\n\x1a",
        "\xef\xbb\xbfNCOLS 3\r\nNROWS 2\r\nXLLCENTER 0\r\nYLLCENTER 0\r\nCELLSIZE 2,5\r\n1 2,5 4\r\n-3 1000,25 6\r\n",
        "nrows;2;\rncols;3;\rdx;2,5;\rdy;2,5;\r1;2,5;4\r-3;1000,25;6\r",
    };
    for (size_t i = 0; i < WBM_COUNT_OF(forms); i++) {
        scratch_write("a.Asc", forms[i]);
        assert_near(height_at(*state, (wbm_heightmap_desc){"a.Asc"}, 2.5, 0), 2.5, 1e-4);
        assert_near(height_at(*state, (wbm_heightmap_desc){"a.Asc"}, 2.5, 2.5), 1000.25, 1e-4);
    }
    char wide[256] = "\xff\xfe";
    for (size_t i = 0; forms[0][i]; i++) wide[2 + 2 * i] = forms[0][i];
    scratch_write_bytes("wide.asc", wide, 2 + 2 * strlen(forms[0]));
    assert_near(height_at(*state, (wbm_heightmap_desc){"wide.asc"}, 5, 2.5), 6, 1e-4);
}

static void every_spelling_of_a_void_is_filled(void **state) {
    static const char *const forms[] = {
        HEAD "5 -9999 5\n5 5 5\n",
        HEAD "nodata_value 0\n5 0.0 5\n5 5 5\n",
        HEAD "NODATA_value nan\n5 NaN 5\n5 5 5\n",
        HEAD "NODATA_value -3.4028234663852885981e+38\n5 -3.402823e+38 5\n5 5 5\n",
    };
    for (size_t i = 0; i < WBM_COUNT_OF(forms); i++) {
        scratch_write("a.asc", forms[i]);
        assert_near(height_at(*state, (wbm_heightmap_desc){"a.asc"}, 2.5, 0), 5, 1e-4);
    }
}

static void a_broken_text_grid_names_the_line_and_the_value(void **state) {
    static const char *const forms[][2] = {
        {HEAD "1 2 3\n4 5O 6\n", "\"a.asc\", line 7: \"5O\" is not a number"},
        {HEAD "1,2,3\n4,5,6\n", "line 6: \"1,2,3\" is not a number: put spaces between values"},
        {HEAD "1.5 2 3\n4 1,200 6\n", "line 7: \"1,200\" mixes decimal points and commas"},
        {HEAD "1 2 3\n4\n", "has 4 values in its 65 bytes, but 3 by 2 samples need 6"},
        {HEAD "1 2 3 4 5 6 7", "has 7 values"},
        {HEAD "NODATA_value 1\n1 1 1 1 1 1", "every sample of \"a.asc\" is a void"},
        {"ncols 2.5\n", "line 1: \"2.5\" is not a count"},
        {"ncols 1\nnrows 1\n7", "the header ends with no cellsize"},
        {"", "the header ends with no ncols"},
    };
    for (size_t i = 0; i < WBM_COUNT_OF(forms); i++) {
        scratch_write("a.asc", forms[i][0]);
        assert_refused(*state, (wbm_heightmap_desc){"a.asc"}, WBM_ERROR_FORMAT, forms[i][1]);
    }
    scratch_write("a.asc", "ncols 1000000\nnrows 1000000\ncellsize 1\n0");
    assert_refused(*state, (wbm_heightmap_desc){"a.asc"}, WBM_ERROR_LIMIT, "past the limit of 268468225");
}

static void what_a_file_does_not_know_must_be_given(void **state) {
    write_ramp_png("a.png", GREY, 8);
    assert_refused(*state, (wbm_heightmap_desc){"a.png"}, WBM_ERROR_INVALID, "size: is needed");
    assert_refused(*state, (wbm_heightmap_desc){"a.png", .size = {1, 1}}, WBM_ERROR_INVALID, "range: is needed");
    scratch_write("a.img", "EHFA_HEADER_TAG");
    assert_refused(*state, ramp_desc("a.img"), WBM_ERROR_FORMAT, "gdal_translate");
    assert_refused(*state, ramp_desc("missing.png"), WBM_ERROR_FILE, "\"missing.png\"");
}

#define file_test(function) cmocka_unit_test_setup_teardown(function, setup, teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        file_test(a_picture_reads_alike_in_grey_colour_and_a_palette),
        file_test(a_clear_pixel_is_a_void_that_its_neighbours_fill),
        file_test(an_interlaced_picture_with_a_gamma_keeps_its_levels),
        file_test(a_picture_that_is_cut_short_or_damaged_anywhere_is_refused),
        file_test(raw_samples_come_in_either_byte_order_and_any_aspect),
        file_test(the_wrong_byte_order_is_warned_of),
        file_test(a_wrong_size_names_the_file_and_both_counts_of_bytes),
        file_test(a_tile_is_in_signed_metres_and_a_degree_wide_at_its_latitude),
        file_test(a_tiles_voids_are_filled),
        file_test(a_text_grid_reads_alike_however_it_was_saved),
        file_test(every_spelling_of_a_void_is_filled),
        file_test(a_broken_text_grid_names_the_line_and_the_value),
        file_test(what_a_file_does_not_know_must_be_given),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
