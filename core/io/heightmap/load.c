/* Loading a heightmap: choosing its reader, and turning what that gives into metres. */
#include "io/heightmap/formats.h"

#include "base/assert.h"
#include "base/maths/maths.h"
#include "base/memory.h"
#include "base/system.h"
#include "io/input/input.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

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
    {".tif", wbm_heights_read_tiff, true},
    {".tiff", wbm_heights_read_tiff, true},
};
static const char *const endings[] = {".png", ".r16", ".r32", ".raw", ".hgt", ".asc", ".tif", ".tiff", NULL};
/* Surveys pack previews beside their heights, so a picture is not taken for one of a world's. */
static const char *const *const placed_endings = endings + 4;

typedef struct reading {
    wbm_height_file blank;
    wbm_heights_taker *take;
    void *user;
} reading;

bool wbm_is_word(const char *text, size_t length, const char *word) {
    if (strlen(word) != length) return false;
    for (size_t i = 0; i < length; i++) {
        if ((text[i] >= 'A' && text[i] <= 'Z' ? text[i] - 'A' + 'a' : text[i]) != word[i]) return false;
    }
    return true;
}

static wbm_status choose_format(const wbm_height_file *map, const file_format **chosen, wbm_error *error) {
    const char *path = map->desc->path;
    for (size_t i = 0; i < WBM_COUNT_OF(formats); i++) {
        *chosen = &formats[i];
        if (!wbm_has_ending(map->name, formats[i].extension)) continue;
        if (formats[i].in_metres || !map->needs_lattice) return WBM_OK;
        return wbm_fail(error, WBM_ERROR_FORMAT, "file",
                        "\"%s\" does not say where it lies, as a .hgt, .asc or GeoTIFF file does; read it with "
                        "wb.field.heightmap",
                        path);
    }
    return wbm_fail(error, WBM_ERROR_FORMAT, "file",
                    "\"%s\" is not a %s.hgt, .asc or .tif file; convert it with `gdal_translate \"%s\" heights.tif`",
                    path, map->needs_lattice ? "" : ".png, .r16, .r32, .raw, ", path);
}

wbm_status wbm_heights_refuse_system(const wbm_height_file *map, const char *is, const char *options,
                                     wbm_error *error) {
    return wbm_fail(error, WBM_ERROR_FORMAT, "",
                    "\"%s\" %s; convert it with `gdalwarp %s-t_srs "
                    "EPSG:4326 -r bilinear -ot Float32 -dstnodata -9999 \"%s\" heights.tif`",
                    map->desc->path, is, options, map->desc->path);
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

static wbm_georeference georeference_of(const wbm_sample_lattice *lattice, const wbm_samples_desc *samples) {
    const wbm_xz cell = {samples->size.x / (double)(samples->columns - 1),
                         samples->size.z / (double)(samples->rows - 1)};
    return (wbm_georeference){lattice->projection,
                              wbm_lattice_position(lattice, -samples->origin.x / cell.x, -samples->origin.z / cell.z),
                              wbm_xz_scale(lattice->east, 1 / cell.x),
                              wbm_xz_scale(lattice->south, 1 / cell.z),
                              wbm_area_between(samples->origin, wbm_xz_add(samples->origin, samples->size)),
                              wbm_max(cell.x, cell.z)};
}

static wbm_status make_field(void *user, wbm_height_file *map, wbm_error *error) {
    wbm_field **field = user;
    const bool in_metres = map->in_metres;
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
    wbm_samples_desc samples = {map->values, map->columns, map->rows, desc->origin,
                                has_size(desc) ? desc->size : map->size};
    wbm_georeference georeference;
    if (map->lattice.is_known && map->columns > 1 && map->rows > 1 && samples.size.x > 0 && samples.size.z > 0) {
        georeference = georeference_of(&map->lattice, &samples);
        samples.georeference = &georeference;
    }
    return wbm_field_samples(wbm_context_registry(map->context), &samples, field, error);
}

static wbm_status read_content(void *user, const wbm_input_file *input, wbm_error *error) {
    const reading *work = user;
    const file_format *chosen = NULL;
    wbm_height_file map = work->blank;
    map.name = input->name;
    WBM_TRY(choose_format(&map, &chosen, error));
    WBM_TRY(check_encoding(map.desc, chosen, error));
    map.encoding = map.desc->encoding ? map.desc->encoding : chosen->implied;
    map.in_metres = chosen->in_metres || map.encoding != WBM_HEIGHTS_LEVELS;
    wbm_status status = wbm_input_read_all(map.context, input, &map.file, error);
    if (status == WBM_OK) status = chosen->read(&map, error);
    wbm_context_free_file(map.context, &map.file);
    if (status == WBM_OK) status = work->take(work->user, &map, error);
    wbm_free(wbm_context_allocator(map.context), map.values);
    return status;
}

wbm_status wbm_heights_read(wbm_context *context, const wbm_heightmap_desc *desc, bool needs_lattice,
                            wbm_heights_taker *take, void *user, wbm_error *error) {
    WBM_TRY(check_desc(desc, error));
    const wbm_input_kind kind = {"heightmap", needs_lattice ? placed_endings : endings, needs_lattice ? ".hgt" : NULL,
                                 .trusts_endings = true, .limit = INT_MAX};
    return wbm_read_input(context, desc->path, &kind, read_content,
                          &(reading){{context, desc, needs_lattice}, take, user}, error);
}

wbm_status wbm_heightmap_load(wbm_context *context, const wbm_heightmap_desc *desc, wbm_field **field,
                              wbm_error *error) {
    wbm_field *made = NULL;
    const wbm_status status = wbm_heights_read(context, desc, false, make_field, (void *)&made, error);
    if (status == WBM_OK)
        *field = made;
    else
        wbm_field_release(made);
    return status;
}
