/* Heightmaps that are pictures. Rows become heights as they are decoded, so the picture is never held whole.
 *
 * A picture in colour is read by its brightness, unless an encoding says that its channels are the digits of one
 * number. Read by brightness, such a picture is a sawtooth: wherever one channel runs over, the one before it moves a
 * step. Those carries are counted, and earn a warning. */
#include "io/heightmap/formats.h"

#include "base/assert.h"
#include "base/maths/maths.h"
#include "io/png_codec.h"

#include <stdlib.h>

/* Where the channels lie in a pixel of 16 bits each, whose high bytes come first. */
enum { RED = 0, GREEN = 2, BLUE = 4, ALPHA = 6, PIXEL_BYTES = 8 };
/* Metres, up or down. */
#define HIGHEST_ON_EARTH 11000
/* Fewer carries than this may be chance. */
enum { LEAST_CARRIES = 8 };

typedef struct picture_reader {
    wbm_height_file *map;
    bool is_grey, any_opaque;
    size_t carries;
    bool fits_terrarium, fits_terrain_rgb;
} picture_reader;

static int level(const uint8_t *pixel, int channel) { return pixel[channel] << 8 | pixel[channel + 1]; }

/* Luma, by the weights of BT.601. */
static double brightness(const uint8_t *pixel) {
    return (299 * level(pixel, RED) + 587 * level(pixel, GREEN) + 114 * level(pixel, BLUE)) / 1000.0;
}

/* Red, green and blue as the three bytes of one number. */
static double packed(const uint8_t *pixel) { return pixel[RED] * 65536.0 + pixel[GREEN] * 256.0 + pixel[BLUE]; }
static double terrarium(const uint8_t *pixel) { return packed(pixel) / 256 - 32768; }
static double terrain_rgb(const uint8_t *pixel) { return packed(pixel) / 10 - 10000; }

static double value_of(const picture_reader *reader, const uint8_t *pixel) {
    if (reader->is_grey) return level(pixel, RED);
    if (reader->map->encoding == WBM_HEIGHTS_TERRARIUM) return terrarium(pixel);
    if (reader->map->encoding == WBM_HEIGHTS_TERRAIN_RGB) return terrain_rgb(pixel);
    return brightness(pixel);
}

/* Whether `low` runs over between two pixels, and takes `high` one step along. */
static bool carries(const uint8_t *before, const uint8_t *after, int high, int low) {
    const int step = after[low] - before[low];
    return abs(step) > 128 && after[high] - before[high] == (step > 0 ? -1 : 1);
}

/* The two packings put all of Earth's heights at different reds. */
static void look_for_packing(picture_reader *reader, const wbm_png_run *run) {
    for (size_t i = 1; i < run->count; i++) {
        const uint8_t *pixel = run->samples + PIXEL_BYTES * i, *before = pixel - PIXEL_BYTES;
        reader->carries += carries(before, pixel, RED, GREEN) || carries(before, pixel, GREEN, BLUE);
        reader->fits_terrarium &= fabs(terrarium(pixel)) < HIGHEST_ON_EARTH;
        reader->fits_terrain_rgb &= terrain_rgb(pixel) < HIGHEST_ON_EARTH;
    }
}

/* Clear pixels are voids, unless all are: some programs just leave alpha at 0. So they keep their values until the
 * first that is not clear, which makes voids of all before it. */
static void take_run(void *user, const wbm_png_run *run) {
    picture_reader *reader = user;
    wbm_height_file *map = reader->map;
    WBM_ASSERT(run->row < map->rows && run->column + (size_t)(run->count - 1) * run->step < map->columns);
    float *first = map->values + run->row * map->columns + run->column;
    for (size_t i = 0; i < run->count; i++) {
        const uint8_t *pixel = run->samples + PIXEL_BYTES * i;
        const bool is_clear = level(pixel, ALPHA) == 0;
        if (!is_clear && !reader->any_opaque) {
            for (size_t k = 0; k < map->columns * map->rows; k++) map->values[k] = NAN;
            reader->any_opaque = true;
        }
        first[i * run->step] = is_clear && reader->any_opaque ? NAN : (float)value_of(reader, pixel);
    }
    if (!reader->is_grey && map->encoding == WBM_HEIGHTS_LEVELS) look_for_packing(reader, run);
}

static wbm_status begin_picture(void *user, uint32_t width, uint32_t height, bool is_grey, wbm_error *error) {
    picture_reader *reader = user;
    reader->is_grey = is_grey;
    WBM_TRY(wbm_heights_allocate(reader->map, width, height, error));
    if (!is_grey || reader->map->encoding == WBM_HEIGHTS_LEVELS) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_INVALID, "encoding", "is for a picture in colour, but \"%s\" is grey",
                    reader->map->desc->path);
}

wbm_status wbm_heights_read_png(wbm_height_file *map, wbm_error *error) {
    const char *name = map->desc->path;
    const wbm_file file = map->file;
    if (!wbm_png_has_signature(file.bytes, file.size)) {
        return wbm_fail(error, WBM_ERROR_FORMAT, "", "\"%s\" is not a PNG picture (it has %zu bytes)", name, file.size);
    }
    picture_reader reader = {map, .fits_terrarium = true, .fits_terrain_rgb = true};
    /* One flipped bit would be a cliff, so the checksums count. */
    const wbm_png_visitor visitor = {.wide = true, .verified = true, begin_picture, take_run, &reader};
    WBM_TRY(wbm_png_decode(wbm_context_allocator(map->context), name, file.bytes, file.size, &visitor, error));
    if (reader.carries >= LEAST_CARRIES && (reader.fits_terrarium || reader.fits_terrain_rgb)) {
        wbm_heights_warn(map, "is jagged by its brightness, but would be smooth with encoding = \"%s\"",
                         reader.fits_terrarium ? "terrarium" : "terrain_rgb");
    }
    return WBM_OK;
}
