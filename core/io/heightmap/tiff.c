/* The samples of a TIFF file, through libtiff: its first image and first band, in strips or tiles. */
#include "io/heightmap/geo_keys.h"

#ifdef WBM_HAVE_LIBTIFF

#include "base/maths/maths.h"
#include "base/memory.h"
#include "base/system.h"
#include "io/decimal.h"

#include <stdio.h>
#include <string.h>
#include <tiffio.h>

enum {
    SCALE_TAG = 33550,
    TIE_POINTS_TAG = 33922,
    MATRIX_TAG = 34264,
    KEYS_TAG = 34735,
    NUMBERS_TAG,
    TEXTS_TAG,
    GDAL_METADATA_TAG = 42112,
    GDAL_NO_DATA_TAG,
};
/* A tile may be larger than its image, but by no more than so many bytes. */
enum { MAX_BLOCK_EXCESS = 1 << 26 };

typedef struct tiff_reader {
    wbm_height_file *map;
    TIFF *tiff;
    uint64_t position;
    char fault[200]; /* The first that libtiff reported. */
    uint16_t format, bits, bands;
    bool has_planes;                    /* Each band has blocks of its own. */
    uint32_t block_columns, block_rows; /* Of a tile or a strip. */
    double no_data, scale, offset;
} tiff_reader;

static tmsize_t read_bytes(thandle_t handle, void *buffer, tmsize_t size) {
    tiff_reader *work = handle;
    const wbm_file *file = &work->map->file;
    if (work->position >= file->size || size <= 0) return 0;
    const size_t left = file->size - (size_t)work->position, taken = (size_t)size < left ? (size_t)size : left;
    memcpy(buffer, file->bytes + work->position, taken);
    work->position += taken;
    return (tmsize_t)taken;
}

static toff_t size_of(thandle_t handle) { return ((const tiff_reader *)handle)->map->file.size; }

static toff_t seek(thandle_t handle, toff_t offset, int from) {
    tiff_reader *work = handle;
    return work->position = offset + (from == SEEK_CUR ? work->position : from == SEEK_END ? size_of(handle) : 0);
}

static tmsize_t write_nothing(thandle_t handle, void *buffer, tmsize_t size) {
    (void)handle, (void)buffer, (void)size;
    return -1;
}

static int close_nothing(thandle_t handle) {
    (void)handle;
    return 0;
}

/* With no reader it drops the message: libtiff warns of every tag that it does not know, GeoTIFF's too. */
static int note_fault(TIFF *tiff, void *reader, const char *module, const char *format, va_list values) {
    (void)tiff, (void)module;
    tiff_reader *work = reader;
    if (work && !work->fault[0]) wbm_system_format(work->fault, sizeof work->fault, format, values);
    return 1;
}

static wbm_status fail_damaged(const tiff_reader *work, wbm_error *error) {
    return wbm_fail(error, WBM_ERROR_FORMAT, "",
                    "\"%s\" cannot be read as a TIFF file (%s); was its download cut short?", work->map->desc->path,
                    work->fault[0] ? work->fault : "its layout makes no sense");
}

static wbm_status fail_unusual(const tiff_reader *work, const char *what, int number, wbm_error *error) {
    const char *path = work->map->desc->path;
    return wbm_fail(error, WBM_ERROR_FORMAT, "",
                    "\"%s\" has %s %d, which is not read; convert it with `gdal_translate -ot Float32 -co "
                    "COMPRESS=DEFLATE \"%s\" heights.tif`",
                    path, what, number, path);
}

/* How libtiff passes a list depends on whether a library of the host has declared its tag. NULL if there is none. */
static const void *get_list(TIFF *tiff, uint32_t tag, TIFFDataType type, size_t *count) {
    const TIFFField *field = TIFFFindField(tiff, tag, TIFF_ANY);
    void *items = NULL;
    uint32_t long_count = 0;
    uint16_t short_count = 0;
    *count = 0;
    if (!field || TIFFFieldDataType(field) != type) return NULL;
    if (!TIFFFieldPassCount(field)) {
        if (type == TIFF_ASCII && TIFFGetField(tiff, tag, &items) && items) *count = strlen(items);
    } else if (TIFFFieldReadCount(field) == TIFF_VARIABLE2 ? TIFFGetField(tiff, tag, &long_count, &items)
                                                           : TIFFGetField(tiff, tag, &short_count, &items)) {
        *count = items ? long_count + short_count : 0;
    }
    return *count ? items : NULL;
}

static wbm_geo_tags get_geo_tags(TIFF *tiff) {
    wbm_geo_tags tags;
    tags.keys = get_list(tiff, KEYS_TAG, TIFF_SHORT, &tags.key_count);
    tags.numbers = get_list(tiff, NUMBERS_TAG, TIFF_DOUBLE, &tags.number_count);
    tags.texts = get_list(tiff, TEXTS_TAG, TIFF_ASCII, &tags.text_count);
    tags.scale = get_list(tiff, SCALE_TAG, TIFF_DOUBLE, &tags.scale_count);
    tags.tie_points = get_list(tiff, TIE_POINTS_TAG, TIFF_DOUBLE, &tags.tie_point_count);
    tags.matrix = get_list(tiff, MATRIX_TAG, TIFF_DOUBLE, &tags.matrix_count);
    return tags;
}

/* What follows `start` in a text tag, up to a space or the next XML element. */
static const char *find_word(TIFF *tiff, uint32_t tag, const char *start, size_t *length) {
    size_t count = 0, at = strlen(start);
    const char *text = get_list(tiff, tag, TIFF_ASCII, &count);
    while (at < count && memcmp(text + at - strlen(start), start, strlen(start)) != 0) at++;
    while (at < count && text[at] == ' ') at++;
    for (*length = 0; at + *length < count && !strchr(" <", text[at + *length]);) ++*length;
    return *length ? text + at : "";
}

static double find_number(TIFF *tiff, uint32_t tag, const char *start, double fallback) {
    size_t length = 0;
    const char *word = find_word(tiff, tag, start, &length);
    double value = 0;
    return wbm_parse_decimal(word, length, &value) ? value : fallback;
}

/* GDAL keeps a band's void, scale, offset and unit in tags of its own. */
static void read_meaning(tiff_reader *work, const wbm_geo_tags *tags) {
    size_t length = 0;
    const char *name = find_word(work->tiff, GDAL_METADATA_TAG, "sample=\"0\" role=\"unittype\">", &length);
    double unit = wbm_nonzero_or(wbm_geo_tags_height_unit(tags), 1);
    if (wbm_is_word(name, length, "ft") || wbm_is_word(name, length, "foot") || wbm_is_word(name, length, "feet"))
        unit = WBM_FOOT;
    if (wbm_is_word(name, length, "us") || wbm_is_word(name, length, "ftus")) unit = WBM_US_SURVEY_FOOT;
    work->scale = unit * find_number(work->tiff, GDAL_METADATA_TAG, "sample=\"0\" role=\"scale\">", 1);
    work->offset = unit * find_number(work->tiff, GDAL_METADATA_TAG, "sample=\"0\" role=\"offset\">", 0);
    work->no_data = find_number(work->tiff, GDAL_NO_DATA_TAG, "", NAN);
    if (work->format == SAMPLEFORMAT_IEEEFP && work->bits == 32 && fabs(work->no_data) <= WBM_MAX_COORDINATE)
        work->no_data = (float)work->no_data;
}

static double half_float(uint64_t word) {
    const int exponent = (int)(word >> 10 & 31), fraction = (int)(word & 1023);
    const double size = exponent == 31 ? (double)NAN
                        : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                       : ldexp(fraction, -24);
    return word >> 15 ? -size : size;
}

/* libtiff has put it in this machine's byte order. */
static double sample_at(const tiff_reader *work, const char *bytes) {
    union {
        uint8_t u8;
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
        float f32;
        double f64;
    } sample = {.u64 = 0};
    const int bits = work->bits;
    memcpy(&sample, bytes, (size_t)bits / 8);
    const uint64_t word = bits == 8 ? sample.u8 : bits == 16 ? sample.u16 : bits == 32 ? sample.u32 : sample.u64;
    if (work->format == SAMPLEFORMAT_IEEEFP)
        return bits == 16 ? half_float(word) : bits == 32 ? sample.f32 : sample.f64;
    const uint64_t sign = (uint64_t)1 << (bits - 1);
    return work->format == SAMPLEFORMAT_INT ? (double)(int64_t)((word ^ sign) - sign) : (double)word;
}

static float height_of(const tiff_reader *work, double sample) {
    const double height = sample * work->scale + work->offset;
    const bool is_usual_void = height == WBM_SIGNED_VOID || height == WBM_SIGNED_VOID + 1 || height == WBM_FLOAT_VOID;
    const bool is_void = isnan(work->no_data) ? is_usual_void : sample == work->no_data;
    return !is_void && fabs(height) <= WBM_MAX_COORDINATE ? (float)height : NAN;
}

/* Band 0 gives the heights, and any other is an alpha band, which makes voids where it is 0. */
static bool read_block(tiff_reader *work, uint32_t column, uint32_t row, uint16_t band, char *block, tmsize_t size) {
    wbm_height_file *map = work->map;
    TIFF *tiff = work->tiff;
    const uint16_t plane = work->has_planes ? band : 0;
    const uint32_t index =
        TIFFIsTiled(tiff) ? TIFFComputeTile(tiff, column, row, 0, plane) : TIFFComputeStrip(tiff, row, plane);
    const size_t columns = (size_t)wbm_min(work->block_columns, (double)(map->columns - column));
    const size_t rows = (size_t)wbm_min(work->block_rows, (double)(map->rows - row));
    const size_t bytes = work->bits / 8U, step = work->has_planes ? bytes : bytes * work->bands;
    /* A sparse file leaves out the blocks that have no data. */
    int is_broken = 0;
    const bool is_left_out = TIFFGetStrileByteCountWithErr(tiff, index, &is_broken) == 0;
    if (is_broken) return false;
    if (!is_left_out) {
        const tmsize_t got = (TIFFIsTiled(tiff) ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, index, block, size);
        if (got < 0 || (size_t)got < rows * work->block_columns * step) return false;
    }
    for (size_t j = 0; j < rows; j++) {
        float *heights = map->values + (row + j) * map->columns + column;
        const char *samples = block + j * work->block_columns * step + (size_t)(band - plane) * bytes;
        for (size_t i = 0; i < columns; i++) {
            const double sample = !is_left_out                   ? sample_at(work, samples + i * step)
                                  : isnan(work->no_data) || band ? 0
                                                                 : work->no_data;
            heights[i] = !band ? height_of(work, sample) : sample != 0 ? heights[i] : NAN;
        }
    }
    return true;
}

static bool read_band(tiff_reader *work, uint16_t band, char *block, tmsize_t size) {
    for (size_t row = 0; row < work->map->rows; row += work->block_rows) {
        for (size_t column = 0; column < work->map->columns; column += work->block_columns) {
            if (!read_block(work, (uint32_t)column, (uint32_t)row, band, block, size)) return false;
        }
    }
    return true;
}

static bool has_alpha_band(const tiff_reader *work) {
    uint16_t count = 0, *kinds = NULL;
    return work->bands == 2 && TIFFGetField(work->tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds) && count == 1 &&
           kinds[0] != EXTRASAMPLE_UNSPECIFIED;
}

static wbm_status read_samples(tiff_reader *work, wbm_error *error) {
    TIFF *tiff = work->tiff;
    const wbm_height_file *map = work->map;
    work->block_columns = (uint32_t)map->columns;
    if (TIFFIsTiled(tiff)) TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &work->block_columns);
    TIFFGetFieldDefaulted(tiff, TIFFIsTiled(tiff) ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, &work->block_rows);
    const tmsize_t size = TIFFIsTiled(tiff) ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
    if (size <= 0 || !work->block_columns || !work->block_rows ||
        (uint64_t)size > (uint64_t)map->columns * map->rows * sizeof(double) + MAX_BLOCK_EXCESS)
        return fail_damaged(work, error);
    const wbm_allocator *allocator = wbm_context_allocator(map->context);
    char *block = wbm_alloc(allocator, (size_t)size, 1);
    if (!block) return wbm_fail_memory(error);
    const bool is_whole = read_band(work, 0, block, size) && (!has_alpha_band(work) || read_band(work, 1, block, size));
    wbm_free(allocator, block);
    return is_whole ? WBM_OK : fail_damaged(work, error);
}

static wbm_status read_layout(tiff_reader *work, wbm_error *error) {
    TIFF *tiff = work->tiff;
    uint16_t planar = 0, compression = 0, colours = PHOTOMETRIC_MINISBLACK;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &work->format);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &work->bits);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &work->bands);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &planar);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_COMPRESSION, &compression);
    TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &colours);
    work->has_planes = planar == PLANARCONFIG_SEPARATE;
    if (colours != PHOTOMETRIC_MINISBLACK && colours != PHOTOMETRIC_MINISWHITE) {
        return wbm_fail(error, WBM_ERROR_FORMAT, "",
                        "\"%s\" is a picture in colour, not heights; export the raw data, not a rendered image",
                        work->map->desc->path);
    }
    if (work->format < SAMPLEFORMAT_UINT || work->format > SAMPLEFORMAT_VOID)
        return fail_unusual(work, "the sample format", work->format, error);
    if (work->bits != 16 && work->bits != 32 && work->bits != 64 &&
        (work->bits != 8 || work->format == SAMPLEFORMAT_IEEEFP))
        return fail_unusual(work, "a bit depth of", work->bits, error);
    return TIFFIsCODECConfigured(compression) ? WBM_OK : fail_unusual(work, "the compression", compression, error);
}

static wbm_status read_image(tiff_reader *work, wbm_error *error) {
    uint32_t columns = 0, rows = 0;
    TIFFGetField(work->tiff, TIFFTAG_IMAGEWIDTH, &columns);
    TIFFGetField(work->tiff, TIFFTAG_IMAGELENGTH, &rows);
    if (!columns || !rows) return fail_damaged(work, error);
    WBM_TRY(read_layout(work, error));
    WBM_TRY(wbm_heights_allocate(work->map, columns, rows, error));
    const wbm_geo_tags tags = get_geo_tags(work->tiff);
    WBM_TRY(wbm_geo_tags_place(&tags, work->map, error));
    read_meaning(work, &tags);
    return read_samples(work, error);
}

wbm_status wbm_heights_read_tiff(wbm_height_file *map, wbm_error *error) {
    tiff_reader work = {map};
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options) return wbm_fail_memory(error);
    TIFFOpenOptionsSetErrorHandlerExtR(options, note_fault, &work);
    TIFFOpenOptionsSetWarningHandlerExtR(options, note_fault, NULL);
    /* Its own memory holds what it has read of the file, and for some codecs a block. */
    TIFFOpenOptionsSetMaxSingleMemAlloc(options,
                                        (tmsize_t)wbm_min(4.0 * (double)map->file.size + MAX_BLOCK_EXCESS, INT32_MAX));
    work.tiff = TIFFClientOpenExt("", "rm", &work, read_bytes, write_nothing, seek, close_nothing, size_of, NULL, NULL,
                                  options);
    TIFFOpenOptionsFree(options);
    if (!work.tiff) return fail_damaged(&work, error);
    const wbm_status status = read_image(&work, error);
    TIFFClose(work.tiff);
    return status;
}

#else

wbm_status wbm_heights_read_tiff(wbm_height_file *map, wbm_error *error) {
    return wbm_fail(
        error, WBM_ERROR_FORMAT, "",
        "\"%s\" is a TIFF file, and this build lacks libtiff; convert it with `gdalwarp -t_srs EPSG:4326 -r "
        "bilinear -of AAIGrid \"%s\" heights.asc`",
        map->desc->path, map->desc->path);
}

#endif
