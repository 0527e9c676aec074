/* Heightmaps that are not text: PNG, raw 16-bit samples, and SRTM's .hgt tiles. */
#include "io/heightmap.h"

#include "base/memory.h"
#include "io/earth.h"

#include <stb_image.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

#define SAMPLE_BYTES 2
#define HGT_VOID 0x8000
#define NOISY 0.15 /* A roughness that no ground has. */
#define LEAST_SAMPLES_TO_JUDGE 256

static void warn(const wbm_height_file *map, const char *fault) {
    char message[sizeof(wbm_error)];
    snprintf(message, sizeof message, "\"%s\" %s", map->desc->path, fault);
    wbm_context_log(map->context, WBM_LOG_WARNING, message);
}

static unsigned sample_at(const wbm_height_file *map, size_t index, bool big_endian) {
    const unsigned char *bytes = (const unsigned char *)map->file.bytes + SAMPLE_BYTES * index;
    return big_endian ? (unsigned)bytes[0] << 8 | bytes[1] : (unsigned)bytes[1] << 8 | bytes[0];
}

static wbm_status allocate_for_size(wbm_height_file *map, size_t columns, size_t rows, const char *advice,
                                    wbm_error *error) {
    const size_t wanted = columns * rows * SAMPLE_BYTES;
    if (map->file.size == wanted) return wbm_heights_allocate(map, columns, rows, error);
    return wbm_fail(error, WBM_ERROR_FORMAT, "", "\"%s\" has %zu bytes, but %zu by %zu samples of 16 bits need %zu%s",
                    map->desc->path, map->file.size, columns, rows, wanted, advice);
}

/* The side of the smallest square that would hold the file. */
static size_t side_of(const wbm_height_file *map) {
    return (size_t)wbm_max(ceil(sqrt((double)map->file.size / SAMPLE_BYTES)), 2);
}

/* The mean step from one sample to the next, as a share of their range: a third for noise, and far less for ground. */
static double roughness(const wbm_height_file *map, bool big_endian) {
    const size_t count = map->columns * map->rows;
    double last = sample_at(map, 0, big_endian), low = last, high = last, steps = 0;
    for (size_t i = 1; i < count; i++) {
        const double sample = sample_at(map, i, big_endian);
        steps += fabs(sample - last);
        low = wbm_min(low, sample);
        high = wbm_max(high, sample);
        last = sample;
    }
    return high > low ? steps / (double)count / (high - low) : 0;
}

/* A raw file does not say its byte order, but the wrong one turns ground into noise. */
static void warn_of_byte_order(const wbm_height_file *map, bool big_endian) {
    if (map->columns * map->rows < LEAST_SAMPLES_TO_JUDGE) return;
    const double as_read = roughness(map, big_endian);
    if (as_read < NOISY || roughness(map, !big_endian) > as_read / 4) return;
    warn(map, big_endian ? "reads as noise, but would be smooth with endian = \"little\""
                         : "reads as noise, but would be smooth with endian = \"big\"");
}

wbm_status wbm_heights_read_raw(wbm_height_file *map, wbm_error *error) {
    const wbm_heightmap_desc *desc = map->desc;
    if (desc->columns)
        WBM_TRY(allocate_for_size(map, desc->columns, desc->rows, "", error));
    else
        WBM_TRY(
            allocate_for_size(map, side_of(map), side_of(map), "; unless it is square, give samples = {w, h}", error));
    for (size_t i = 0; i < map->columns * map->rows; i++) {
        map->values[i] = (float)sample_at(map, i, desc->endian == WBM_ENDIAN_BIG);
    }
    warn_of_byte_order(map, desc->endian == WBM_ENDIAN_BIG);
    return WBM_OK;
}

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

/* A tile is named after its south-west corner, as N36W085 is. */
static bool find_latitude(const char *path, double *south) {
    const char *slash = strrchr(path, '/');
    for (const char *at = slash ? slash + 1 : path; strlen(at) >= 5; at++) {
        if (!strchr("NnSs", at[0]) || !is_digit(at[1]) || !is_digit(at[2]) || at[1] == '9') continue;
        if (!strchr("EeWw_", at[3])) continue;
        *south = ((at[1] - '0') * 10 + (at[2] - '0')) * (at[0] == 'N' || at[0] == 'n' ? 1 : -1);
        return true;
    }
    return false;
}

static wbm_status allocate_tile(wbm_height_file *map, wbm_error *error) {
    /* Three arc seconds; one, as it is sampled towards the poles; one. */
    static const size_t shapes[][2] = {{1201, 1201}, {1801, 3601}, {3601, 3601}};
    const size_t side = side_of(map);
    if (map->desc->columns) return allocate_for_size(map, map->desc->columns, map->desc->rows, "", error);
    if (side * side * SAMPLE_BYTES == map->file.size) return wbm_heights_allocate(map, side, side, error);
    const size_t *shape = shapes[2];
    if (map->file.size < shapes[0][0] * shapes[0][1] * SAMPLE_BYTES) shape = shapes[0];
    if (map->file.size == shapes[1][0] * shapes[1][1] * SAMPLE_BYTES) shape = shapes[1];
    return allocate_for_size(map, shape[0], shape[1], "", error);
}

wbm_status wbm_heights_read_hgt(wbm_height_file *map, wbm_error *error) {
    WBM_TRY(allocate_tile(map, error));
    for (size_t i = 0; i < map->columns * map->rows; i++) {
        const unsigned sample = sample_at(map, i, true);
        map->values[i] = sample == HGT_VOID ? NAN : (float)(int16_t)sample;
    }
    double south = 0;
    if (!find_latitude(map->desc->path, &south) && map->desc->size.x == 0) {
        warn(map, "is not named after its place, as N36W085.hgt is, so it is as wide as a degree at the equator");
    }
    map->size = wbm_metres_per_degree(south + 0.5);
    return WBM_OK;
}

static size_t big_endian_word(const unsigned char *bytes) {
    return (size_t)bytes[0] << 24 | (size_t)bytes[1] << 16 | (size_t)bytes[2] << 8 | bytes[3];
}

/* The decoder reads no checksum, and would turn a flipped bit into a cliff. */
static wbm_status check_chunks(const wbm_height_file *map, wbm_error *error) {
    enum { SIGNATURE = 8, LENGTH = 4, TYPE = 4, CHECKSUM = 4 };
    const size_t size = map->file.size;
    for (size_t at = SIGNATURE;;) {
        const unsigned char *chunk = (const unsigned char *)map->file.bytes + (at < size ? at : 0);
        const size_t length = at + LENGTH <= size ? big_endian_word(chunk) : 0;
        const size_t end = at + LENGTH + TYPE + length + CHECKSUM;
        if (end > size) {
            return wbm_fail(error, WBM_ERROR_FORMAT, "",
                            "\"%s\" is cut short: it has %zu bytes, but needs at least %zu", map->desc->path, size,
                            end);
        }
        const unsigned char *type = chunk + LENGTH;
        const bool is_needed = type[0] >= 'A' && type[0] <= 'Z';
        if (is_needed && crc32_z(0, type, TYPE + length) != big_endian_word(type + TYPE + length)) {
            return wbm_fail(error, WBM_ERROR_FORMAT, "", "\"%s\" is damaged: the checksum of bytes %zu to %zu is wrong",
                            map->desc->path, at, end);
        }
        if (memcmp(type, "IEND", TYPE) == 0) return WBM_OK;
        at = end;
    }
}

/* Colour counts by its brightness. Clear pixels are voids, unless all are: some programs just leave alpha at 0. */
static void take_pixels(wbm_height_file *map, const uint16_t *pixels, size_t channels) {
    const size_t count = map->columns * map->rows;
    bool any_opaque = false;
    for (size_t i = 0; i < count; i++) any_opaque |= pixels[channels * i + channels - 1] != 0;
    for (size_t i = 0; i < count; i++, pixels += channels) {
        const double level = channels == 2 ? pixels[0] : (299 * pixels[0] + 587 * pixels[1] + 114 * pixels[2]) / 1000.0;
        map->values[i] = any_opaque && pixels[channels - 1] == 0 ? NAN : (float)level;
    }
}

wbm_status wbm_heights_read_png(wbm_height_file *map, wbm_error *error) {
    const char *name = map->desc->path;
    const stbi_uc *bytes = (const stbi_uc *)map->file.bytes;
    const size_t size = map->file.size;
    if (memcmp(bytes, "\x89PNG\r\n\x1a\n", size < 8 ? size : 8) != 0) {
        return wbm_fail(error, WBM_ERROR_FORMAT, "", "\"%s\" is not a PNG picture (it has %zu bytes)", name, size);
    }
    WBM_TRY(check_chunks(map, error));
    int width = 0, height = 0, channels = 0;
    if (!stbi_info_from_memory(bytes, (int)size, &width, &height, &channels)) {
        return wbm_fail(error, WBM_ERROR_FORMAT, "", "\"%s\" is damaged, or past the limit of %d samples", name,
                        WBM_MAX_FIELD_SAMPLES);
    }
    WBM_TRY(wbm_heights_allocate(map, (size_t)width, (size_t)height, error));
    const int with_alpha = channels <= 2 ? 2 : 4;
    uint16_t *pixels = stbi_load_16_from_memory(bytes, (int)size, &width, &height, &channels, with_alpha);
    if (!pixels) return wbm_fail(error, WBM_ERROR_FORMAT, "", "\"%s\" is damaged (it has %zu bytes)", name, size);
    take_pixels(map, pixels, (size_t)with_alpha);
    stbi_image_free(pixels);
    return WBM_OK;
}
