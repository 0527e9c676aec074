/* Notices a raw file that was read in the wrong way.
 *
 * Such a file states neither its depth, its byte order, its sign nor its width. But ground is smooth: a sample is close
 * to its neighbours. So each other reading is scored by its total variation, the sum of the steps between neighbours,
 * and one that is far smoother than the reading in use earns a warning. The heights are never changed by a guess. */
#include "io/heightmap/raw.h"

#include "base/maths/maths.h"

#include <stdlib.h>

#define NOISY 0.15 /* A roughness that no ground has. */
/* Another reading must be so many times smoother. */
#define CLEARLY_SMOOTHER 4
/* Unrelated bytes differ by 85 on average. */
#define MAX_STEP_OF_BYTES 48
enum { LEAST_SAMPLES_TO_JUDGE = 256, LEAST_BYTES_TO_JUDGE = 128 };
/* Widths of up to so many times a square's side are tried, each on about so many samples. */
enum { WIDEST_TRIED = 4, SAMPLES_TRIED = 65536 };

/* The mean step from one sample to the next, as a share of their range: a third for noise, and far less for ground. */
static double roughness(const wbm_height_file *map, bool big_endian) {
    const size_t count = map->columns * map->rows;
    double last = wbm_raw_word(map, 0, WBM_SHORT_BYTES, big_endian), low = last, high = last, steps = 0;
    for (size_t i = 1; i < count; i++) {
        const double sample = wbm_raw_word(map, i, WBM_SHORT_BYTES, big_endian);
        steps += fabs(sample - last);
        low = wbm_min(low, sample);
        high = wbm_max(high, sample);
        last = sample;
    }
    return high > low ? steps / (double)count / (high - low) : 0;
}

/* A raw file does not say its byte order, but the wrong one turns ground into noise. */
static bool has_other_byte_order(const wbm_height_file *map, bool big_endian) {
    const double as_read = roughness(map, big_endian);
    return as_read >= NOISY && roughness(map, !big_endian) <= as_read / CLEARLY_SMOOTHER;
}

/* Signed ground that dips below 0 leaps between black and white, and never passes through grey. */
static bool seems_signed(const wbm_height_file *map) {
    const size_t count = map->columns * map->rows;
    size_t leaps = 0, slopes = 0;
    for (size_t i = 1; i < count; i++) {
        if (fabs(map->values[i] - WBM_WHITE / 2) < WBM_WHITE / 4 && map->values[i] != -WBM_SIGNED_VOID) return false;
        const double step = fabsf(map->values[i] - map->values[i - 1]);
        leaps += step > WBM_WHITE / 2;
        slopes += step > 0 && step <= WBM_WHITE / 2;
    }
    return leaps && slopes > leaps;
}

/* The wrong byte order scatters a float's exponent, so that many heights are absurd and read as voids. */
static bool floats_have_other_byte_order(const wbm_height_file *map, bool big_endian) {
    size_t as_read = 0, turned = 0;
    for (size_t i = 0; i < map->columns * map->rows; i++) {
        const float heights[2] = {map->values[i], wbm_raw_height(map, i, WBM_HEIGHTS_FLOAT, !big_endian)};
        as_read += heights[0] == 0 || fabsf(heights[0]) > 1 / WBM_MAX_COORDINATE;
        turned += heights[1] == 0 || fabsf(heights[1]) > 1 / WBM_MAX_COORDINATE;
    }
    return turned > as_read;
}

/* Where each byte is a height, a byte is at least as close to the next as to the one a whole sample on, and odd and
 * even bytes vary alike. In true samples, neighbouring bytes are digits of different weight, which have nothing in
 * common. The exception is 8 bits that were widened by doubling each byte, and those are read rightly. */
static bool seems_8_bit(const wbm_height_file *map, size_t sample_bytes) {
    const uint8_t *bytes = (const uint8_t *)map->file.bytes;
    uint64_t to_next[2] = {0}, to_next_sample[2] = {0}, changes = 0;
    for (size_t i = 0; i + sample_bytes < map->file.size; i++) {
        to_next[i % 2] += (uint64_t)abs(bytes[i + 1] - bytes[i]);
        to_next_sample[i % 2] += (uint64_t)abs(bytes[i + sample_bytes] - bytes[i]);
        changes += bytes[i + 1] != bytes[i];
    }
    const uint64_t near = to_next[0] + to_next[1], far = to_next_sample[0] + to_next_sample[1];
    const bool vary_alike = to_next_sample[0] < 2 * to_next_sample[1] && to_next_sample[1] < 2 * to_next_sample[0];
    /* A quarter more allows for noise, which makes both distances alike. */
    return to_next[0] > 0 && vary_alike && near <= far + far / 4 && near < MAX_STEP_OF_BYTES * changes;
}

/* The mean step from a sample to the one below it, were the rows `width` long. */
static double step_between_rows(const wbm_height_file *map, size_t width) {
    const size_t count = map->columns * map->rows, stride = count / SAMPLES_TRIED | 1;
    double sum = 0, pairs = 0;
    for (size_t i = width; i < count; i += stride) {
        const double step = fabsf(map->values[i] - map->values[i - width]);
        if (isnan(step)) continue;
        sum += step;
        pairs++;
    }
    return pairs > 0 ? sum / pairs : INFINITY;
}

/* 1024 by 256 samples are as many as 512 by 512, and read so they are stripes. Gives 0 if no width is much better. */
static size_t find_better_width(const wbm_height_file *map) {
    const size_t count = map->columns * map->rows;
    double least = step_between_rows(map, map->columns) / CLEARLY_SMOOTHER;
    size_t best = 0;
    for (size_t width = map->columns + 1; width <= WIDEST_TRIED * map->columns; width++) {
        const double step = count % width == 0 ? step_between_rows(map, width) : INFINITY;
        if (step >= least) continue;
        least = step / CLEARLY_SMOOTHER;
        best = width;
    }
    return best;
}

void wbm_raw_warn_of_misreading(const wbm_height_file *map) {
    const bool big_endian = map->desc->endian == WBM_ENDIAN_BIG, floats = map->encoding == WBM_HEIGHTS_FLOAT;
    const size_t count = map->columns * map->rows, sample_bytes = floats ? WBM_FLOAT_BYTES : WBM_SHORT_BYTES;
    if (map->file.size >= LEAST_BYTES_TO_JUDGE && seems_8_bit(map, sample_bytes)) {
        wbm_heights_warn(
            map, "is read as %zu by %zu samples of %zu bits, but seems to hold 8-bit ones; if so, save it as a PNG",
            map->columns, map->rows, 8 * sample_bytes);
    } else if (count < LEAST_SAMPLES_TO_JUDGE) {
        return;
    } else if (floats ? floats_have_other_byte_order(map, big_endian) : has_other_byte_order(map, big_endian)) {
        wbm_heights_warn(map, "reads as noise, but would be smooth with endian = \"%s\"",
                         big_endian ? "little" : "big");
    } else if (map->encoding == WBM_HEIGHTS_LEVELS && seems_signed(map)) {
        wbm_heights_warn(map,
                         "leaps between its lowest and highest levels, but would be smooth with encoding = \"signed\"");
    } else if (!map->desc->columns) {
        const size_t width = find_better_width(map);
        if (width)
            wbm_heights_warn(map, "is striped as a square, but would be smooth with samples = {%zu, %zu}", width,
                             count / width);
    }
}
