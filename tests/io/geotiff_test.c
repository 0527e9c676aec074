/* GeoTIFF files as GIS programs write them. Each holds a ramp, whose height is 10 + 2 * column + 3 * row. */
#include "support/testing.h"

#include "base/memory.h"
#include "support/scratch.h"
#include "wayberm/heightmap.h"

#include <stdlib.h>
#include <string.h>
#include <tiffio.h>

enum { COLUMNS = 40, ROWS = 20, TILE = 16, STRIP = 7, VOID_COLUMN = 9, VOID_ROW = 5 };
enum { PROJECTED = 1, GEOGRAPHIC, PIXEL_IS_AREA = 1, PIXEL_IS_POINT };

typedef struct tiff_file {
    uint16_t bits, format, compression, predictor, bands;
    bool is_tiled, has_planes;
    const char *mode;
    uint16_t model, raster, code, height_unit;
    const char *name, *no_data, *metadata;
    double west, north, cell; /* With no cell it is a plain TIFF file. */
    double turn;              /* Degrees anticlockwise. */
    double stored_void;
} tiff_file;

static const tiff_file in_degrees = {32,
                                     SAMPLEFORMAT_IEEEFP,
                                     COMPRESSION_NONE,
                                     .bands = 1,
                                     .mode = "w",
                                     GEOGRAPHIC,
                                     PIXEL_IS_AREA,
                                     4326,
                                     .west = 7.41,
                                     43.74,
                                     0.001};
static const wbm_map_projection world = {.origin = {43.735, 7.42}};

static int setup(void **state) { return scratch_enter(NULL) || test_context_setup(state); }
static int teardown(void **state) { return scratch_leave(NULL) || test_context_teardown(state); }

static double ramp(double column, double row) { return 10 + 2 * column + 3 * row; }

static void store(const tiff_file *file, char *at, double value) {
    const union {
        int8_t i8;
        int16_t i16;
        int32_t i32;
        int64_t i64;
        float f32;
        double f64;
    } samples[] = {{.i8 = (int8_t)(int)value}, {.i16 = (int16_t)(int)value}, {.i32 = (int32_t)value},
                   {.i64 = (int64_t)value},    {.f32 = (float)value},        {.f64 = value}};
    const int whole = file->bits == 8 ? 0 : file->bits == 16 ? 1 : file->bits == 32 ? 2 : 3;
    memcpy(at, &samples[whole + (file->format == SAMPLEFORMAT_IEEEFP ? 2 : 0)], file->bits / 8U);
}

static void write_block(TIFF *tiff, const tiff_file *file, uint32_t column, uint32_t row, uint16_t plane) {
    char block[COLUMNS * TILE * 2 * sizeof(double)] = {0};
    const uint32_t width = file->is_tiled ? TILE : COLUMNS;
    const uint32_t height = file->is_tiled ? TILE : row + STRIP > ROWS ? ROWS - row : STRIP;
    const size_t step = file->bits / 8U * (file->has_planes ? 1U : file->bands);
    for (uint32_t k = 0; k < width * height && !plane; k++) {
        const uint32_t i = column + k % width, j = row + k / width;
        const bool is_void = file->stored_void != 0 && i == VOID_COLUMN && j == VOID_ROW;
        store(file, block + k * step, is_void ? file->stored_void : ramp(i, j));
    }
    const tmsize_t size = (tmsize_t)(step * width * height);
    assert_true(size == (file->is_tiled
                             ? TIFFWriteEncodedTile(tiff, TIFFComputeTile(tiff, column, row, 0, plane), block, size)
                             : TIFFWriteEncodedStrip(tiff, TIFFComputeStrip(tiff, row, plane), block, size)));
}

static void write_geo_tags(TIFF *tiff, const tiff_file *file) {
    static const TIFFFieldInfo fields[] = {
        {33550, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "scale"},
        {33922, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "tie"},
        {34264, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "matrix"},
        {34735, -1, -1, TIFF_SHORT, FIELD_CUSTOM, 1, 1, "keys"},
        {34737, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, "texts"},
        {42112, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, "metadata"},
        {42113, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, "no data"},
    };
    TIFFMergeFieldInfo(tiff, fields, WBM_COUNT_OF(fields));
    const char *name = file->name ? file->name : "|";
    const uint16_t keys[][4] = {{1, 1, 0, 5},
                                {1024, 0, 1, file->model},
                                {1025, 0, 1, file->raster},
                                {1026, 34737, (uint16_t)strlen(name), 0},
                                {file->model == GEOGRAPHIC ? 2048 : 3072, 0, 1, file->code},
                                {4099, 0, 1, file->height_unit}};
    TIFFSetField(tiff, 34735, 4 * (int)WBM_COUNT_OF(keys), keys);
    TIFFSetField(tiff, 34737, name);
    if (file->metadata) TIFFSetField(tiff, 42112, file->metadata);
    if (file->no_data) TIFFSetField(tiff, 42113, file->no_data);
    const double c = file->cell * cos(file->turn * acos(-1) / 180), s = file->cell * sin(file->turn * acos(-1) / 180);
    if (file->turn != 0) {
        TIFFSetField(tiff, 34264, 16, (double[16]){c, s, 0, file->west, s, -c, 0, file->north, [15] = 1});
    } else {
        TIFFSetField(tiff, 33550, 3, (double[3]){c, c});
        TIFFSetField(tiff, 33922, 6, (double[6]){2, 1, 0, file->west + 2 * c, file->north - c});
    }
}

static void write_tiff(tiff_file file) {
    TIFF *tiff = TIFFOpen("a.tif", file.mode);
    assert_non_null(tiff);
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, COLUMNS);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, ROWS);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, file.bits);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, file.format);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, file.bands);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, file.bands == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, file.has_planes ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, file.compression);
    if (file.predictor) TIFFSetField(tiff, TIFFTAG_PREDICTOR, file.predictor);
    if (file.is_tiled) TIFFSetField(tiff, TIFFTAG_TILEWIDTH, TILE);
    TIFFSetField(tiff, file.is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, file.is_tiled ? TILE : STRIP);
    if (file.cell != 0) write_geo_tags(tiff, &file);
    const uint16_t planes = file.has_planes ? file.bands : 1;
    for (uint16_t plane = 0; plane < planes; plane++) {
        for (uint32_t row = 0; row < ROWS; row += file.is_tiled ? TILE : STRIP) {
            for (uint32_t column = 0; column < COLUMNS; column += file.is_tiled ? TILE : COLUMNS)
                write_block(tiff, &file, column, row, plane);
        }
    }
    TIFFClose(tiff);
}

static wbm_status load(test_context *test, wbm_field **field, wbm_error *error) {
    return wbm_heightmap_load_projected(test->context, &world, (const char *[]){"a.tif"}, 1, field, error);
}

/* At samples and between them, but for those near the void. */
static void assert_is_ramp(test_context *test, tiff_file file, wbm_map_projection projection, double scale,
                           double offset) {
    write_tiff(file);
    wbm_field *field = NULL;
    assert_ok(load(test, &field, &error));
    const double c = file.cell * cos(file.turn * acos(-1) / 180), s = file.cell * sin(file.turn * acos(-1) / 180);
    const double inward = file.raster == PIXEL_IS_AREA ? 0.5 : 0;
    const wbm_xz places[] = {{0, 0},        {COLUMNS - 1, 0},       {0, ROWS - 1}, {COLUMNS - 1, ROWS - 1},
                             {15.5, 15.75}, {VOID_COLUMN, VOID_ROW}};
    for (size_t k = 0; k < WBM_COUNT_OF(places); k++) {
        const double i = places[k].x + inward, j = places[k].z + inward;
        const wbm_xz projected = {file.west + c * i + s * j, -(file.north + s * i - c * j)};
        float height = 0;
        assert_ok(wbm_field_at(test->context, field, wbm_project(&world, wbm_unproject(&projection, projected)),
                               &height, &error));
        assert_near(height, ramp(places[k].x, places[k].z) * scale + offset, 0.002);
    }
    wbm_field_release(field);
}

static void assert_is_ramp_in_degrees(test_context *test, tiff_file file) {
    assert_is_ramp(test, file, (wbm_map_projection){WBM_PROJECTION_DEGREES}, 1, 0);
}

static void each_type_of_sample_reads_alike_in_strips_and_tiles_of_either_byte_order(void **state) {
    for (int k = 0; k < 4 * 3 * 2; k++) {
        tiff_file file = in_degrees;
        file.bits = (uint16_t)(8 << k % 4);
        file.format = (uint16_t)(SAMPLEFORMAT_UINT + k / 4 % 3);
        file.is_tiled = k >= 12;
        file.mode = (const char *[]){"wl", "wb", "w8"}[k % 3];
        const bool holds_the_ramp =
            file.format == SAMPLEFORMAT_UINT || file.bits > (file.format == SAMPLEFORMAT_INT ? 8 : 16);
        if (holds_the_ramp) assert_is_ramp_in_degrees(*state, file);
    }
}

static void each_usual_compression_is_read(void **state) {
    static const uint16_t rows[][2] = {{COMPRESSION_LZW, PREDICTOR_HORIZONTAL},
                                       {COMPRESSION_ADOBE_DEFLATE, PREDICTOR_FLOATINGPOINT},
                                       {COMPRESSION_PACKBITS},
                                       {COMPRESSION_ZSTD},
                                       {COMPRESSION_LZMA}};
    for (size_t i = 0; i < WBM_COUNT_OF(rows); i++) {
        tiff_file file = in_degrees;
        file.compression = rows[i][0];
        file.predictor = rows[i][1];
        if (TIFFIsCODECConfigured(file.compression)) assert_is_ramp_in_degrees(*state, file);
    }
}

static void the_first_of_several_bands_has_the_heights(void **state) {
    tiff_file file = in_degrees;
    file.bands = 2;
    assert_is_ramp_in_degrees(*state, file);
    file.has_planes = true;
    assert_is_ramp_in_degrees(*state, file);
}

static void a_tie_point_is_a_corner_unless_the_pixel_is_a_point(void **state) {
    tiff_file file = in_degrees;
    file.raster = PIXEL_IS_POINT;
    assert_is_ramp_in_degrees(*state, file);
}

static void utm_and_web_mercator_line_up_however_they_are_turned(void **state) {
    const struct {
        uint16_t code;
        wbm_map_projection projection;
    } systems[] = {{32632, wbm_projection_utm(32, false)},
                   {32731, wbm_projection_utm(31, true)},
                   {25832, wbm_projection_utm(32, false)},
                   {3857, {WBM_PROJECTION_WEB_MERCATOR}}};
    for (size_t i = 0; i < 3 * WBM_COUNT_OF(systems); i++) {
        const wbm_xz corner = wbm_project(&systems[i / 3].projection, (wbm_coordinates){43.74, 7.41});
        tiff_file file = in_degrees;
        file.model = PROJECTED;
        file.code = systems[i / 3].code;
        file.west = corner.x;
        file.north = -corner.z;
        file.cell = 30;
        file.turn = (const double[]){0, 25, 170}[i % 3];
        assert_is_ramp(*state, file, systems[i / 3].projection, 1, 0);
    }
}

static void a_void_is_filled_from_around_it(void **state) {
    static const struct {
        double stored;
        const char *declared;
    } voids[] = {{-1, "-1"}, {1.1, "1.1"}, {-32768}, {-9999}};
    for (size_t i = 0; i < WBM_COUNT_OF(voids); i++) {
        tiff_file file = in_degrees;
        file.stored_void = voids[i].stored;
        file.no_data = voids[i].declared;
        assert_is_ramp_in_degrees(*state, file);
    }
}

static void feet_and_scaled_samples_become_metres(void **state) {
    const wbm_map_projection degrees = {WBM_PROJECTION_DEGREES};
    tiff_file file = in_degrees;
    file.height_unit = 9002;
    assert_is_ramp(*state, file, degrees, 0.3048, 0);
    file = in_degrees;
    file.metadata = "<GDALMetadata>\n<Item name=\"OFFSET\" sample=\"0\" role=\"offset\">-50</Item>\n"
                    "<Item name=\"SCALE\" sample=\"0\" role=\"scale\">0.1</Item></GDALMetadata>";
    assert_is_ramp(*state, file, degrees, 0.1, -50);
}

static void assert_refused(test_context *test, tiff_file file, const char *words) {
    wbm_field *field = NULL;
    write_tiff(file);
    assert_fails(load(test, &field, &error), WBM_ERROR_FORMAT, words);
}

static void what_cannot_be_placed_is_refused_by_name_with_the_cure(void **state) {
    tiff_file file = in_degrees;
    file.code = 4267;
    assert_refused(*state, file, "(EPSG:4267)");
    file.model = PROJECTED;
    file.code = 2056;
    file.name = "CH1903+ / LV95|";
    assert_refused(*state, file, "\"a.tif\" is in the coordinate system \"CH1903+ / LV95\" (EPSG:2056)");
    assert_refused(*state, file, "`gdalwarp -t_srs EPSG:4326 ");
    file = in_degrees;
    file.north = 4846000;
    assert_refused(*state, file, "does not fit on the Earth");
    file.cell = 0;
    assert_refused(*state, file, "is a plain TIFF file");
    file.bands = 3;
    assert_refused(*state, file, "is a picture in colour");
}

static void without_a_world_it_is_a_grid_of_its_own_size(void **state) {
    test_context *test = *state;
    tiff_file file = in_degrees;
    file.model = PROJECTED;
    file.code = 32632;
    file.cell = 30;
    write_tiff(file);
    wbm_field *field = NULL;
    float height = 0;
    assert_ok(wbm_heightmap_load(test->context, &(wbm_heightmap_desc){"a.tif"}, &field, &error));
    assert_ok(wbm_field_at(test->context, field, (wbm_xz){300, 150}, &height, &error));
    assert_near(height, ramp(10, 5), 1e-3);
    wbm_field_release(field);
}

static void a_file_that_is_cut_anywhere_is_refused(void **state) {
    tiff_file file = in_degrees;
    file.compression = COMPRESSION_ADOBE_DEFLATE;
    write_tiff(file);
    size_t size = 0;
    char *bytes = scratch_read("a.tif", &size);
    /* Its last bytes are the text of a name, which it can do without. */
    for (size_t kept = 0; kept + 8 < size; kept += 7) {
        wbm_field *field = NULL;
        remove("a.tif"); /* Some disks flush a file that is written over. */
        scratch_write_bytes("a.tif", bytes, kept);
        assert_fails(load(*state, &field, &error), WBM_ERROR_FORMAT, "\"a.tif\"");
    }
    free(bytes);
}

static void each_allocation_may_fail(void **state) {
    test_context *test = *state;
    tiff_file file = in_degrees;
    file.stored_void = -9999;
    write_tiff(file);
    scratch_write("b.asc", "ncols 2 nrows 2 xllcorner 7.4 yllcorner 43.7 cellsize 0.01 1 2 3 4");
    const char *const paths[] = {"b.asc", "b.asc", "a.tif"};
    wbm_field *field = NULL;
    wbm_status status = WBM_ERROR_MEMORY;
    for (long call = 1; status != WBM_OK; call++) {
        assert_int_equal(status, WBM_ERROR_MEMORY);
        test->heap.refuse_call = test->heap.calls + call;
        status = wbm_heightmap_load_projected(test->context, &world, paths, WBM_COUNT_OF(paths), &field, NULL);
    }
    test->heap.refuse_call = 0;
    wbm_field_release(field);
}

#define file_test(function) cmocka_unit_test_setup_teardown(function, setup, teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        file_test(each_type_of_sample_reads_alike_in_strips_and_tiles_of_either_byte_order),
        file_test(each_usual_compression_is_read),
        file_test(the_first_of_several_bands_has_the_heights),
        file_test(a_tie_point_is_a_corner_unless_the_pixel_is_a_point),
        file_test(utm_and_web_mercator_line_up_however_they_are_turned),
        file_test(a_void_is_filled_from_around_it),
        file_test(feet_and_scaled_samples_become_metres),
        file_test(what_cannot_be_placed_is_refused_by_name_with_the_cure),
        file_test(without_a_world_it_is_a_grid_of_its_own_size),
        file_test(a_file_that_is_cut_anywhere_is_refused),
        file_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
