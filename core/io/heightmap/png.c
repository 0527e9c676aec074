/* Heightmaps that are pictures. */
#include "io/heightmap/formats.h"

#include "base/maths.h"

#include <stb_image.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* A decoded pixel's channels, with its alpha. */
enum { GREY = 2, COLOUR = 4 };
/* Metres, up or down. */
#define HIGHEST_ON_EARTH 11000
/* Fewer carries than this may be chance. */
enum { LEAST_TEETH = 8 };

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

static double brightness(const uint16_t *pixels, size_t index) {
    const uint16_t *pixel = pixels + COLOUR * index;
    return (299 * pixel[0] + 587 * pixel[1] + 114 * pixel[2]) / 1000.0;
}

/* Red, green and blue as the three bytes of one number. */
static double packed(const uint16_t *pixels, size_t index) {
    const uint16_t *pixel = pixels + COLOUR * index;
    return (pixel[0] >> 8) * 65536.0 + (pixel[1] >> 8) * 256.0 + (pixel[2] >> 8);
}

static double terrarium(const uint16_t *pixels, size_t index) { return packed(pixels, index) / 256 - 32768; }
static double terrain_rgb(const uint16_t *pixels, size_t index) { return packed(pixels, index) / 10 - 10000; }

static double value_of(const wbm_height_file *map, const uint16_t *pixels, size_t channels, size_t index) {
    if (channels == GREY) return pixels[GREY * index];
    if (map->encoding == WBM_HEIGHTS_TERRARIUM) return terrarium(pixels, index);
    if (map->encoding == WBM_HEIGHTS_TERRAIN_RGB) return terrain_rgb(pixels, index);
    return brightness(pixels, index);
}

/* Clear pixels are voids, unless all are: some programs just leave alpha at 0. */
static void take_pixels(wbm_height_file *map, const uint16_t *pixels, size_t channels) {
    const size_t count = map->columns * map->rows;
    const uint16_t *alpha = pixels + channels - 1;
    bool any_opaque = false;
    for (size_t i = 0; i < count; i++) any_opaque |= alpha[channels * i] != 0;
    for (size_t i = 0; i < count; i++)
        map->values[i] = any_opaque && !alpha[channels * i] ? NAN : (float)value_of(map, pixels, channels, i);
}

/* Whether one channel runs over between two pixels, and takes the channel before it one step along. */
static bool carries(const uint16_t *before, const uint16_t *after, int channel) {
    const int step = (after[channel] >> 8) - (before[channel] >> 8);
    return abs(step) > 128 && (after[channel - 1] >> 8) - (before[channel - 1] >> 8) == (step > 0 ? -1 : 1);
}

/* By its brightness, a packed height is a sawtooth. The two packings put all of Earth's heights at different reds. */
static void warn_of_packing(const wbm_height_file *map, const uint16_t *pixels) {
    const size_t count = map->columns * map->rows;
    bool fits_terrarium = true, fits_terrain_rgb = true;
    size_t teeth = 0;
    for (size_t i = 1; i < count; i++) {
        const uint16_t *pixel = pixels + COLOUR * i;
        teeth += carries(pixel - COLOUR, pixel, 1) || carries(pixel - COLOUR, pixel, 2);
        fits_terrarium &= fabs(terrarium(pixels, i)) < HIGHEST_ON_EARTH;
        fits_terrain_rgb &= terrain_rgb(pixels, i) < HIGHEST_ON_EARTH;
    }
    if (teeth < LEAST_TEETH || (!fits_terrarium && !fits_terrain_rgb)) return;
    wbm_heights_warn(map, fits_terrarium
                              ? "is jagged by its brightness, but would be smooth with encoding = \"terrarium\""
                              : "is jagged by its brightness, but would be smooth with encoding = \"terrain_rgb\"");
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
    if (channels <= GREY && map->encoding != WBM_HEIGHTS_LEVELS)
        return wbm_fail(error, WBM_ERROR_INVALID, "encoding", "is for a picture in colour, but \"%s\" is grey", name);
    const int with_alpha = channels <= GREY ? GREY : COLOUR;
    uint16_t *pixels = stbi_load_16_from_memory(bytes, (int)size, &width, &height, &channels, with_alpha);
    if (!pixels) return wbm_fail(error, WBM_ERROR_FORMAT, "", "\"%s\" is damaged (it has %zu bytes)", name, size);
    take_pixels(map, pixels, (size_t)with_alpha);
    if (with_alpha == COLOUR && map->encoding == WBM_HEIGHTS_LEVELS) warn_of_packing(map, pixels);
    stbi_image_free(pixels);
    return WBM_OK;
}
