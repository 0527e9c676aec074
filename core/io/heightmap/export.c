/* The terrain's vertices as images: a 16-bit heightmap, or a layer's weights. Each is written a row of tiles at a
 * time. For the heights, one pass over the tiles first finds their range. */
#include "base/assert.h"
#include "base/error.h"
#include "base/files/output.h"
#include "base/maths/maths.h"
#include "base/memory.h"
#include "io/export_area.h"
#include "io/png_codec.h"

#include <string.h>

enum { HEIGHTS = -1 };

typedef struct heightmap_writer {
    const wbm_snapshot *snapshot;
    wbm_export_desc desc;
    wbm_grid_range grid;
    wbm_heightmap_layout layout;
    size_t pass, passes;
    int slot; /* Whose weights are in hand, or HEIGHTS. */
    bool png;
    wbm_output output;
    char name[WBM_MAX_PATH]; /* Of the weights in hand. */
    uint16_t *band;          /* WBM_TILE_SIDE rows. */
    wbm_png_encoder encoder;
} heightmap_writer;

static bool report_all_passes(void *user, size_t done, size_t total) {
    const heightmap_writer *writer = user;
    const wbm_progress *outer = &writer->desc.progress;
    return !outer->report || outer->report(outer->user, writer->pass * total + done, writer->passes * total);
}

/* The output remembers its own failures. */
static bool write_encoded(void *output, const void *bytes, size_t size) {
    wbm_output_write(output, bytes, size);
    return true;
}

static void write_row(heightmap_writer *writer, uint16_t *samples) {
    for (size_t i = 0; writer->slot != HEIGHTS && i < writer->layout.columns; i++)
        ((uint8_t *)samples)[i] = (uint8_t)samples[i];
    if (writer->png) {
        wbm_png_encoder_add_row(&writer->encoder, samples);
    } else {
        wbm_output_write(&writer->output, samples, writer->layout.columns * sizeof *samples);
    }
}

static wbm_status measure_tile(void *user, const wbm_tile_data *tile, wbm_error *error) {
    (void)error;
    heightmap_writer *writer = user;
    const wbm_grid_range grid = wbm_grid_range_in_tile(writer->grid, tile->place);
    for (int64_t b = grid.j0; b <= grid.j1; b++) {
        for (int64_t a = grid.i0; a <= grid.i1; a++) {
            writer->layout.low = wbm_min(writer->layout.low, tile->heights[b * WBM_TILE_SIDE + a]);
            writer->layout.high = wbm_max(writer->layout.high, tile->heights[b * WBM_TILE_SIDE + a]);
        }
    }
    return WBM_OK;
}

static uint16_t sample_of(const heightmap_writer *writer, const wbm_tile_data *tile, int64_t vertex) {
    if (writer->slot != HEIGHTS) return tile->weights[writer->slot] ? tile->weights[writer->slot][vertex] : 0;
    const double low = writer->layout.low;
    const double steps = (tile->heights[vertex] - low) * (UINT16_MAX / (writer->layout.high - low));
    WBM_ASSERT(steps > -0.5 && steps < UINT16_MAX + 0.5);
    return (uint16_t)wbm_nearest_whole(steps);
}

static wbm_status write_tile(void *user, const wbm_tile_data *tile, wbm_error *error) {
    heightmap_writer *writer = user;
    const wbm_grid_range grid = wbm_grid_range_in_tile(writer->grid, tile->place);
    if (grid.i0 == grid.i1 || grid.j0 == grid.j1) return WBM_OK;
    const int64_t columns = (int64_t)writer->layout.columns;
    const int64_t first_column = (int64_t)tile->place.i * WBM_TILE_CELLS - writer->grid.i0;
    for (int64_t b = grid.j0; b <= grid.j1; b++) {
        for (int64_t a = grid.i0; a <= grid.i1; a++)
            writer->band[b * columns + first_column + a] = sample_of(writer, tile, b * WBM_TILE_SIDE + a);
    }
    if (first_column + grid.i1 < columns - 1) return WBM_OK;
    /* A band's first row is the last of the band before. */
    const bool first_band = (int64_t)tile->place.j * WBM_TILE_CELLS <= writer->grid.j0;
    for (int64_t b = grid.j0 + !first_band; b <= grid.j1; b++) write_row(writer, &writer->band[b * columns]);
    return wbm_output_check(&writer->output, error);
}

static wbm_status visit_tiles(heightmap_writer *writer, wbm_tile_visitor *visit, wbm_error *error) {
    const wbm_status status = wbm_snapshot_visit_tiles(writer->snapshot, writer->desc.area, writer->desc.lod, visit,
                                                       writer, &(wbm_progress){report_all_passes, writer}, error);
    writer->pass++;
    return status;
}

/* To the open output. */
static wbm_status write_samples(heightmap_writer *writer, wbm_error *error) {
    if (writer->png) {
        wbm_png_encoder_begin(&writer->encoder, (uint32_t)writer->layout.columns, (uint32_t)writer->layout.rows,
                              writer->slot == HEIGHTS ? WBM_PNG_GREY_16 : WBM_PNG_GREY);
    }
    const wbm_status status = visit_tiles(writer, write_tile, error);
    WBM_TRY(writer->png ? wbm_png_encoder_end(&writer->encoder, status, error) : status);
    return wbm_output_commit(&writer->output, error);
}

static wbm_status write_heights(heightmap_writer *writer, const char *path, wbm_error *error) {
    writer->png = wbm_export_format_of(path) != WBM_EXPORT_RAW;
    writer->slot = HEIGHTS;
    writer->passes = 2;
    WBM_TRY(wbm_output_open(&writer->output, path, error));
    WBM_TRY(visit_tiles(writer, measure_tile, error));
    /* Whole metres are easy to type into another engine, and level ground still gets a range. */
    writer->layout.low = floor(writer->layout.low) + 0.0;
    writer->layout.high = wbm_max(ceil(writer->layout.high) + 0.0, writer->layout.low + 1);
    return write_samples(writer, error);
}

bool wbm_export_weights_path(const char *path, size_t slot, char *name, size_t capacity) {
    const size_t stem = (size_t)(wbm_export_ending_of(path) - path);
    return stem < WBM_MAX_PATH &&
           (size_t)snprintf(name, capacity, "%.*s_layer%d.png", (int)stem, path, (int)slot + 1) < capacity;
}

static wbm_status write_weights(heightmap_writer *writer, const char *path, wbm_error *error) {
    writer->png = true;
    writer->passes = wbm_snapshot_palette(writer->snapshot).material_count;
    writer->layout.low = 0;
    writer->layout.high = 1;
    for (; (size_t)writer->slot < writer->passes; writer->slot++) {
        if (!wbm_export_weights_path(path, (size_t)writer->slot, writer->name, sizeof writer->name))
            return wbm_fail(error, WBM_ERROR_INVALID, "file", "the name is too long");
        WBM_TRY(wbm_output_open(&writer->output, writer->name, error));
        WBM_TRY(write_samples(writer, error));
    }
    return WBM_OK;
}

static wbm_status lay_out(heightmap_writer *writer, double cell, wbm_error *error) {
    if (cell == 0)
        return wbm_fail(error, WBM_ERROR_INVALID, "", "the world has no terrain to write as a heightmap or as weights");
    const double spacing = ldexp(cell, writer->desc.lod);
    const wbm_grid_range grid = writer->grid = wbm_grid_range_of(writer->desc.area, spacing);
    const size_t across = (size_t)(grid.i1 - grid.i0), down = (size_t)(grid.j1 - grid.j0);
    writer->layout = (wbm_heightmap_layout){.columns = across + 1,
                                            .rows = down + 1,
                                            .origin = {(double)grid.i0 * spacing, (double)grid.j0 * spacing},
                                            .size = {(double)across * spacing, (double)down * spacing},
                                            .low = INFINITY,
                                            .high = -INFINITY};
    if (across < WBM_MAX_EXPORT_SAMPLES && down < WBM_MAX_EXPORT_SAMPLES) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_LIMIT, "",
                    "a heightmap of %zu by %zu samples is past the limit of %d a side; choose a smaller area or a "
                    "higher lod",
                    across + 1, down + 1, WBM_MAX_EXPORT_SAMPLES);
}

static wbm_status prepare(heightmap_writer *writer, const wbm_allocator *allocator, wbm_error *error) {
    writer->encoder = (wbm_png_encoder){allocator, write_encoded, &writer->output};
    writer->band = wbm_alloc(allocator, WBM_TILE_SIDE * writer->layout.columns, sizeof *writer->band);
    return writer->band ? WBM_OK : wbm_fail_memory(error);
}

static wbm_status export_images(const wbm_snapshot *snapshot, const wbm_export_desc *desc, const char *path,
                                wbm_status (*write)(heightmap_writer *writer, const char *path, wbm_error *error),
                                wbm_heightmap_layout *layout, wbm_error *error) {
    const wbm_allocator *allocator = wbm_context_allocator(wbm_snapshot_context(snapshot));
    heightmap_writer *writer = WBM_NEW(allocator, heightmap_writer);
    if (!writer) return wbm_fail_memory(error);
    writer->snapshot = snapshot;
    wbm_status status = wbm_export_resolve_desc(snapshot, desc, &writer->desc, error);
    if (status == WBM_OK) status = lay_out(writer, wbm_snapshot_palette(snapshot).cell, error);
    if (status == WBM_OK) status = prepare(writer, allocator, error);
    if (status == WBM_OK) status = write(writer, path, error);
    if (status == WBM_OK && layout) *layout = writer->layout;

    wbm_output_abandon(&writer->output);
    wbm_free(allocator, writer->band);
    wbm_free(allocator, writer);
    return status;
}

wbm_status wbm_export_heightmap(const wbm_snapshot *snapshot, const wbm_export_desc *desc, const char *path,
                                wbm_heightmap_layout *layout, wbm_error *error) {
    return export_images(snapshot, desc, path, write_heights, layout, error);
}

wbm_status wbm_export_weights(const wbm_snapshot *snapshot, const wbm_export_desc *desc, const char *path,
                              wbm_heightmap_layout *layout, wbm_error *error) {
    return export_images(snapshot, desc, path, write_weights, layout, error);
}
