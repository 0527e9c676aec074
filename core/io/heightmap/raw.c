/* Heightmaps that are bare samples: raw files, and SRTM's .hgt tiles. */
#include "io/heightmap/raw.h"

#include "base/assert.h"
#include "base/maths/earth.h"
#include "base/memory.h"
#include "wayberm/system.h"

#include <string.h>

uint32_t wbm_raw_word(const wbm_height_file *map, size_t index, size_t size, bool big_endian) {
    WBM_ASSERT(size * (index + 1) <= map->file.size);
    const unsigned char *bytes = (const unsigned char *)map->file.bytes + size * index;
    uint32_t word = 0;
    for (size_t i = 0; i < size; i++) word = word << 8 | bytes[big_endian ? i : size - 1 - i];
    return word;
}

float wbm_raw_height(const wbm_height_file *map, size_t index, wbm_height_encoding encoding, bool big_endian) {
    if (encoding == WBM_HEIGHTS_LEVELS) return (float)wbm_raw_word(map, index, WBM_SHORT_BYTES, big_endian);
    if (encoding == WBM_HEIGHTS_SIGNED) {
        const int16_t height = (int16_t)wbm_raw_word(map, index, WBM_SHORT_BYTES, big_endian);
        return height == WBM_SIGNED_VOID ? NAN : (float)height;
    }
    const uint32_t word = wbm_raw_word(map, index, WBM_FLOAT_BYTES, big_endian);
    float height;
    memcpy(&height, &word, sizeof height);
    return fabsf(height) <= WBM_MAX_COORDINATE && height != WBM_SIGNED_VOID && height != WBM_FLOAT_VOID ? height : NAN;
}

static void take_samples(wbm_height_file *map, wbm_height_encoding encoding, bool big_endian) {
    for (size_t i = 0; i < map->columns * map->rows; i++) map->values[i] = wbm_raw_height(map, i, encoding, big_endian);
}

static wbm_status allocate_for_size(wbm_height_file *map, size_t columns, size_t rows, size_t sample_bytes,
                                    const char *advice, wbm_error *error) {
    const size_t wanted = columns * rows * sample_bytes;
    if (map->file.size == wanted) return wbm_heights_allocate(map, columns, rows, error);
    return wbm_fail(error, WBM_ERROR_FORMAT, "", "\"%s\" has %zu bytes, but %zu by %zu samples of %zu bits need %zu%s",
                    map->desc->path, map->file.size, columns, rows, 8 * sample_bytes, wanted, advice);
}

/* The side of the smallest square that would hold the file. */
static size_t side_of(const wbm_height_file *map, size_t sample_bytes) {
    return (size_t)wbm_max(ceil(sqrt((double)map->file.size / (double)sample_bytes)), 2);
}

static bool would_fit(const wbm_height_file *map, size_t sample_bytes) {
    const size_t side = side_of(map, sample_bytes), given = map->desc->columns * map->desc->rows;
    return (given ? given : side * side) * sample_bytes == map->file.size;
}

/* A square of floats is also a square of bytes, twice as wide, so without `samples` either may be meant. */
static const char *advice_on_size(const wbm_height_file *map) {
    if (map->encoding != WBM_HEIGHTS_FLOAT && would_fit(map, WBM_FLOAT_BYTES))
        return "; if it holds floats of 32 bits, give encoding = \"float\"; if it has 8 bits, save it as a PNG";
    if (map->encoding != WBM_HEIGHTS_FLOAT && would_fit(map, 1)) return "; if it has 8 bits, save it as a PNG";
    return map->desc->columns ? "" : "; unless it is square, give samples = {w, h}";
}

wbm_status wbm_heights_read_raw(wbm_height_file *map, wbm_error *error) {
    const wbm_heightmap_desc *desc = map->desc;
    const size_t sample_bytes = map->encoding == WBM_HEIGHTS_FLOAT ? WBM_FLOAT_BYTES : WBM_SHORT_BYTES;
    const size_t side = side_of(map, sample_bytes);
    WBM_TRY(allocate_for_size(map, desc->columns ? desc->columns : side, desc->rows ? desc->rows : side, sample_bytes,
                              advice_on_size(map), error));
    take_samples(map, map->encoding, desc->endian == WBM_ENDIAN_BIG);
    wbm_raw_warn_of_misreading(map);
    return WBM_OK;
}

/* -1 unless the text starts with so many digits. */
static int read_digits(const char *text, int count) {
    int number = 0;
    for (int i = 0; i < count; i++) {
        if (text[i] < '0' || text[i] > '9') return -1;
        number = 10 * number + (text[i] - '0');
    }
    return number;
}

/* A tile is named after its south-west corner, as N36W085 is. What the name does not say is left alone. */
static void find_corner(const char *path, wbm_optional *south, wbm_optional *west) {
    for (const char *at = wbm_path_name(path); strlen(at) >= 5 && !south->set; at++) {
        const int latitude = read_digits(at + 1, 2);
        const bool is_north = at[0] == 'N' || at[0] == 'n';
        if (!strchr("NnSs", at[0]) || latitude < 0 || latitude > 90 - is_north || !strchr("EeWw_", at[3])) continue;
        *south = (wbm_optional)WBM_SOME(is_north ? latitude : -latitude);
        const char *side = at + 3 + (at[3] == '_');
        const int longitude = strchr("EeWw", *side) ? read_digits(side + 1, 3) : -1;
        if (longitude >= 0 && longitude <= 180)
            *west = (wbm_optional)WBM_SOME(*side == 'E' || *side == 'e' ? longitude : -longitude);
    }
}

static wbm_status allocate_tile(wbm_height_file *map, wbm_error *error) {
    /* Three arc seconds; one, as it is sampled towards the poles; one. */
    static const size_t shapes[][2] = {{1201, 1201}, {1801, 3601}, {3601, 3601}};
    const size_t side = side_of(map, WBM_SHORT_BYTES);
    if (map->desc->columns)
        return allocate_for_size(map, map->desc->columns, map->desc->rows, WBM_SHORT_BYTES, "", error);
    if (side * side * WBM_SHORT_BYTES == map->file.size) return wbm_heights_allocate(map, side, side, error);
    const size_t *shape = shapes[2];
    if (map->file.size < shapes[0][0] * shapes[0][1] * WBM_SHORT_BYTES) shape = shapes[0];
    if (map->file.size == shapes[1][0] * shapes[1][1] * WBM_SHORT_BYTES) shape = shapes[1];
    return allocate_for_size(map, shape[0], shape[1], WBM_SHORT_BYTES, "", error);
}

wbm_status wbm_heights_read_hgt(wbm_height_file *map, wbm_error *error) {
    WBM_TRY(allocate_tile(map, error));
    take_samples(map, WBM_HEIGHTS_SIGNED, true);
    wbm_optional south = {0}, west = {0};
    find_corner(map->name, &south, &west);
    find_corner(map->desc->path, &south, &west);
    if (west.set && map->columns > 1 && map->rows > 1) {
        map->lattice = wbm_lattice_in_degrees(south.value + 1, west.value,
                                              (wbm_xz){1 / (double)(map->columns - 1), 1 / (double)(map->rows - 1)});
    } else if (map->needs_lattice) {
        return wbm_fail(error, WBM_ERROR_FORMAT, "",
                        "\"%s\" does not say where it lies; name it after its south-west corner, as N36W085.hgt is",
                        map->desc->path);
    }
    if (!south.set && map->desc->size.x == 0) {
        wbm_heights_warn(
            map, "is not named after its place, as N36W085.hgt is, so it is as wide as a degree at the equator");
    }
    map->size = wbm_metres_per_degree(south.value + 0.5);
    return WBM_OK;
}
