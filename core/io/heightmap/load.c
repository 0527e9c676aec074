/* Loading a heightmap: choosing its reader, and turning what that gives into metres. */
#include "io/heightmap/formats.h"

#include "base/assert.h"
#include "base/maths.h"
#include "base/memory.h"
#include "base/system.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#define MAX_FILE_BYTES ((size_t)INT_MAX)
enum { MAX_FAULT_BYTES = 320 };

typedef struct file_format {
    const char *extension;
    wbm_status (*read)(wbm_height_file *map, wbm_error *error);
    bool in_metres;
    wbm_height_encoding implied;
} file_format;

static const file_format formats[] = {
    {".png", wbm_heights_read_png},
    {".r16", wbm_heights_read_raw},
    {".r32", wbm_heights_read_raw, .implied = WBM_HEIGHTS_FLOAT},
    {".raw", wbm_heights_read_raw},
    {".hgt", wbm_heights_read_hgt, true},
    {".asc", wbm_heights_read_asc, true},
};

bool wbm_is_word(const char *text, size_t length, const char *word) {
    if (strlen(word) != length) return false;
    for (size_t i = 0; i < length; i++) {
        if ((text[i] >= 'A' && text[i] <= 'Z' ? text[i] - 'A' + 'a' : text[i]) != word[i]) return false;
    }
    return true;
}

static wbm_status choose_format(const char *path, const file_format **chosen, wbm_error *error) {
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < WBM_COUNT_OF(formats); i++) {
        *chosen = &formats[i];
        if (wbm_is_word(dot, strlen(dot), formats[i].extension)) return WBM_OK;
    }
    return wbm_fail(
        error, WBM_ERROR_FORMAT, "file",
        "\"%s\" is not a .png, .r16, .r32, .raw, .hgt or .asc file. Unpack an archive first, and convert other "
        "rasters with \"gdal_translate -of AAIGrid IN OUT.asc\"",
        path);
}

wbm_status wbm_heights_allocate(wbm_height_file *map, size_t columns, size_t rows, wbm_error *error) {
    const wbm_heightmap_desc *desc = map->desc;
    if ((double)columns * (double)rows > WBM_MAX_FIELD_SAMPLES) {
        return wbm_fail(error, WBM_ERROR_LIMIT, "", "\"%s\" has %zu by %zu samples, past the limit of %d in all",
                        desc->path, columns, rows, WBM_MAX_FIELD_SAMPLES);
    }
    if (desc->columns && (desc->columns != columns || desc->rows != rows)) {
        return wbm_fail(error, WBM_ERROR_INVALID, "samples", "is {%zu, %zu}, but \"%s\" has %zu by %zu", desc->columns,
                        desc->rows, desc->path, columns, rows);
    }
    map->columns = columns;
    map->rows = rows;
    map->values = wbm_alloc(wbm_context_allocator(map->context), columns * rows, sizeof(float));
    return map->values ? WBM_OK : wbm_fail_memory(error);
}

void wbm_heights_warn(const wbm_height_file *map, const char *format, ...) {
    char fault[MAX_FAULT_BYTES], message[sizeof(wbm_error)];
    va_list values;
    va_start(values, format);
    wbm_system_format(fault, sizeof fault, format, values);
    va_end(values);
    snprintf(message, sizeof message, "\"%s\" %s", map->desc->path, fault);
    wbm_context_log(map->context, WBM_LOG_WARNING, message);
}

static bool has_size(const wbm_heightmap_desc *desc) { return desc->size.x != 0 || desc->size.z != 0; }

static wbm_status check_desc(const wbm_heightmap_desc *desc, wbm_error *error) {
    if (!desc->path) return wbm_fail(error, WBM_ERROR_INVALID, "file", "is needed");
    if (!desc->columns != !desc->rows) return wbm_fail(error, WBM_ERROR_INVALID, "samples", "needs both counts");
    if (desc->low.set != desc->high.set) return wbm_fail(error, WBM_ERROR_INVALID, "range", "needs both ends");
    WBM_TRY(wbm_check_magnitude((double)desc->columns * (double)desc->rows, WBM_MAX_FIELD_SAMPLES, "samples", error));
    WBM_TRY(wbm_check_range(desc->endian, WBM_ENDIAN_LITTLE, WBM_ENDIAN_BIG, "endian", error));
    WBM_TRY(wbm_check_range(desc->encoding, WBM_HEIGHTS_LEVELS, WBM_HEIGHTS_TERRAIN_RGB, "encoding", error));
    WBM_TRY(wbm_check_magnitude(wbm_or(desc->low, 0), WBM_MAX_COORDINATE, "range", error));
    return wbm_check_magnitude(wbm_or(desc->high, 0), WBM_MAX_COORDINATE, "range", error);
}

static wbm_status check_encoding(const wbm_heightmap_desc *desc, const file_format *chosen, wbm_error *error) {
    const bool is_for_pictures = desc->encoding >= WBM_HEIGHTS_TERRARIUM;
    if (!desc->encoding || chosen->read == (is_for_pictures ? wbm_heights_read_png : wbm_heights_read_raw))
        return WBM_OK;
    return wbm_fail(error, WBM_ERROR_INVALID, "encoding", "is for a %s file, which \"%s\" is not",
                    is_for_pictures ? ".png" : "raw", desc->path);
}

static wbm_status check_scale_is_given(const wbm_height_file *map, bool in_metres, wbm_error *error) {
    const wbm_heightmap_desc *desc = map->desc;
    if (!has_size(desc) && map->size.x == 0) {
        return wbm_fail(error, WBM_ERROR_INVALID, "size", "is needed: \"%s\" does not say how many metres it covers",
                        desc->path);
    }
    if (desc->low.set || in_metres) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_INVALID, "range", "is needed: \"%s\" does not say how high black and white are",
                    desc->path);
}

static wbm_status make_field(const wbm_height_file *map, bool in_metres, wbm_field **field, wbm_error *error) {
    const wbm_heightmap_desc *desc = map->desc;
    const size_t count = map->columns * map->rows;
    WBM_ASSERT(map->values && count <= WBM_MAX_FIELD_SAMPLES);
    WBM_TRY(check_scale_is_given(map, in_metres, error));
    double lowest = in_metres ? INFINITY : 0, highest = in_metres ? -INFINITY : WBM_WHITE;
    for (size_t i = 0; in_metres && i < count; i++) {
        lowest = wbm_min(map->values[i], lowest);
        highest = wbm_max(map->values[i], highest);
    }
    if (lowest > highest) return wbm_fail(error, WBM_ERROR_FORMAT, "", "every sample of \"%s\" is a void", desc->path);
    if (desc->low.set) {
        const double scale = highest > lowest ? (desc->high.value - desc->low.value) / (highest - lowest) : 0;
        for (size_t i = 0; i < count; i++)
            map->values[i] = (float)(desc->low.value + (map->values[i] - lowest) * scale);
    }
    const wbm_samples_desc samples = {map->values, map->columns, map->rows, desc->origin,
                                      has_size(desc) ? desc->size : map->size};
    return wbm_field_samples(wbm_context_registry(map->context), &samples, field, error);
}

wbm_status wbm_heightmap_load(wbm_context *context, const wbm_heightmap_desc *desc, wbm_field **field,
                              wbm_error *error) {
    const file_format *chosen = NULL;
    wbm_height_file map = {context, desc};
    WBM_TRY(check_desc(desc, error));
    WBM_TRY(choose_format(desc->path, &chosen, error));
    WBM_TRY(check_encoding(desc, chosen, error));
    map.encoding = desc->encoding ? desc->encoding : chosen->implied;
    WBM_TRY(wbm_context_read_file(context, desc->path, MAX_FILE_BYTES, &map.file, error));
    wbm_status status = chosen->read(&map, error);
    wbm_context_free_file(context, &map.file);
    if (status == WBM_OK)
        status = make_field(&map, chosen->in_metres || map.encoding != WBM_HEIGHTS_LEVELS, field, error);
    wbm_free(wbm_context_allocator(context), map.values);
    return status;
}
