/* Applies landforms to heights. The places are taken in small batches that lie close together, and each batch meets
 * only the landforms whose bounds touch its own. Heights stay doubles from the first landform to the last, so a place
 * gets the same bits in whatever batch it comes. */
#include "terrain/landforms/landforms.h"

#include "base/assert.h"
#include "base/error.h"
#include "base/hash.h"
#include "registry/context.h"
#include "terrain/landforms/channel.h"

/* A lattice is cut into square batches. */
enum { BATCH_SIDE = 8 };
_Static_assert(BATCH_SIDE *BATCH_SIDE == WBM_GROUND_BATCH, "a square fills a batch");

bool wbm_landform_reaches(const wbm_landform *landform, wbm_area area) {
    for (size_t i = 0; i < landform->part_count; i++) {
        if (wbm_areas_touch(landform->parts[i], area)) return true;
    }
    return false;
}

static int compare_landforms(const void *first, const void *second) {
    const wbm_landform *a = *(const wbm_landform *const *)first, *b = *(const wbm_landform *const *)second;
    return a->stage != b->stage ? WBM_COMPARE(a->stage, b->stage) : WBM_COMPARE(a->plot.id, b->plot.id);
}

typedef struct landform_search {
    const wbm_allocator *allocator;
    const wbm_landform *before;
    wbm_area area;
    wbm_landform_list *found;
} landform_search;

static bool gather(void *user, void *object) {
    const landform_search *search = user;
    const wbm_landform *landform = object;
    if (search->before && compare_landforms(&landform, &search->before) >= 0) return true;
    return !wbm_landform_reaches(landform, search->area) || WBM_PUSH(search->allocator, search->found, landform);
}

wbm_status wbm_landforms_within(const wbm_terrain *terrain, const wbm_plot_index *landforms, const wbm_landform *before,
                                wbm_area area, wbm_landform_list *list, wbm_error *error) {
    list->count = 0;
    landform_search search = {terrain->context->allocator, before, area, list};
    if (!wbm_visit_plots_near(landforms, area, gather, &search)) return wbm_fail_memory(error);
    wbm_sort((void *)list->items, list->count, sizeof(void *), compare_landforms);
    return WBM_OK;
}

uint64_t wbm_landform_list_hash(wbm_landform_list list) {
    uint64_t hash = 0;
    for (size_t i = 0; i < list.count; i++) {
        const wbm_landform *landform = list.items[i];
        if (landform->stage == WBM_STAGE_CHANNELS)
            hash += landform->plot.hash;
        else if (landform->shape)
            hash = wbm_hash_u64(hash, landform->plot.hash);
    }
    return hash;
}

wbm_status wbm_landforms_hash(const wbm_terrain *terrain, const wbm_plot_index *landforms, wbm_area area,
                              uint64_t *hash, wbm_error *error) {
    wbm_landform_list list = {0};
    const wbm_status status = wbm_landforms_within(terrain, landforms, NULL, area, &list, error);
    *hash = wbm_landform_list_hash(list);
    WBM_ARRAY_FREE(terrain->context->allocator, &list);
    return status;
}

static void shape_batch(const wbm_terrain *terrain, wbm_landform_list list, wbm_ground_batch *batch) {
    WBM_ASSERT(batch->count > 0 && batch->count <= WBM_GROUND_BATCH);
    batch->simd = terrain->context->simd;
    batch->has_limits = false;
    const wbm_area reached = wbm_area_grown(batch->area, batch->widening);
    for (size_t i = batch->count; i < WBM_GROUND_BATCH; i++) {
        batch->x[i] = batch->x[i - 1];
        batch->z[i] = batch->z[i - 1];
        batch->heights[i] = batch->heights[i - 1];
    }
    for (size_t k = 0; k < list.count; k++) {
        const wbm_landform *landform = list.items[k];
        if (landform->shape && wbm_areas_touch(landform->plot.area, reached)) landform->shape(landform, batch);
    }
    if (batch->has_limits) wbm_carve_to_limits(batch);
}

static float finished(double height) {
    return (float)wbm_clamp(height, -WBM_MAX_TERRAIN_HEIGHT, WBM_MAX_TERRAIN_HEIGHT);
}

static size_t at_most(size_t count, size_t most) { return count < most ? count : most; }

static void shape_places(const wbm_terrain *terrain, wbm_landform_list list, const wbm_xz *places, size_t count,
                         double spacing, float *heights, float *edges) {
    wbm_ground_batch batch;
    batch.widening = wbm_has_channels(list) ? wbm_channel_widening(spacing, terrain->cell) : 0;
    for (size_t first = 0; list.count && first < count; first += WBM_GROUND_BATCH) {
        const size_t size = batch.count = at_most(count - first, WBM_GROUND_BATCH);
        batch.area = wbm_area_round(places + first, size);
        for (size_t i = 0; i < size; i++) {
            batch.x[i] = places[first + i].x;
            batch.z[i] = places[first + i].z;
            batch.heights[i] = heights[first + i];
        }
        shape_batch(terrain, list, &batch);
        for (size_t i = 0; i < size; i++) heights[first + i] = finished(batch.heights[i]);
        for (size_t i = 0; edges && i < size; i++)
            edges[first + i] = batch.has_limits ? (float)batch.edges[i] : INFINITY;
    }
}

void wbm_shape_places(const wbm_terrain *terrain, wbm_landform_list list, const wbm_xz *places, size_t count,
                      float *heights, float *edges) {
    shape_places(terrain, list, places, count, 0, heights, edges);
}

/* `lattice` fits one batch. */
static void shape_square(const wbm_terrain *terrain, wbm_landform_list list, wbm_field_lattice lattice, float *heights,
                         float *edges, size_t stride) {
    wbm_xz places[WBM_GROUND_BATCH] = {0};
    float values[WBM_GROUND_BATCH] = {0}, distances[WBM_GROUND_BATCH];
    size_t count = 0;
    for (size_t j = 0; j < lattice.rows; j++) {
        for (size_t i = 0; i < lattice.columns; i++, count++) {
            places[count] = (wbm_xz){(double)(lattice.first_column + (int64_t)i) * lattice.cell,
                                     (double)(lattice.first_row + (int64_t)j) * lattice.cell};
            values[count] = heights[j * stride + i];
        }
    }
    shape_places(terrain, list, places, count, lattice.cell, values, distances);
    for (size_t j = 0; j < lattice.rows; j++) {
        memcpy(heights + j * stride, values + j * lattice.columns, lattice.columns * sizeof *values);
        if (edges) memcpy(edges + j * stride, distances + j * lattice.columns, lattice.columns * sizeof *edges);
    }
}

void wbm_shape_lattice(const wbm_terrain *terrain, wbm_landform_list list, const wbm_field_lattice *lattice,
                       float *heights, float *edges, size_t stride) {
    WBM_ASSERT(lattice->origin.x == 0 && lattice->origin.z == 0);
    for (size_t j = 0; list.count && j < lattice->rows; j += BATCH_SIDE) {
        for (size_t i = 0; i < lattice->columns; i += BATCH_SIDE) {
            const wbm_field_lattice square = {.cell = lattice->cell,
                                              .columns = at_most(lattice->columns - i, BATCH_SIDE),
                                              .rows = at_most(lattice->rows - j, BATCH_SIDE),
                                              .first_column = lattice->first_column + (int64_t)i,
                                              .first_row = lattice->first_row + (int64_t)j};
            shape_square(terrain, list, square, heights + j * stride + i, edges ? edges + j * stride + i : NULL,
                         stride);
        }
    }
}

wbm_status wbm_apply_landforms(const wbm_terrain *terrain, const wbm_plot_index *landforms, const wbm_landform *before,
                               const wbm_xz *places, size_t count, float *heights, wbm_error *error) {
    wbm_landform_list list = {0};
    wbm_status status = WBM_OK;
    for (size_t first = 0; status == WBM_OK && landforms->by_id.count && first < count; first += WBM_GROUND_BATCH) {
        const size_t size = at_most(count - first, WBM_GROUND_BATCH);
        status = wbm_landforms_within(terrain, landforms, before, wbm_area_round(places + first, size), &list, error);
        if (status == WBM_OK) wbm_shape_places(terrain, list, places + first, size, heights + first, NULL);
    }
    WBM_ARRAY_FREE(terrain->context->allocator, &list);
    return status;
}

wbm_status wbm_terrain_heights(const wbm_terrain *terrain, const wbm_xz *places, size_t count, float *heights,
                               wbm_error *error) {
    const wbm_sampling sampling = {terrain->context, .limit = (float)WBM_MAX_TERRAIN_HEIGHT};
    return wbm_field_sample_points(terrain->height, &sampling, places, count, heights, error);
}

wbm_status wbm_natural_heights(const wbm_terrain *terrain, const wbm_plot_index *landforms, const wbm_xz *places,
                               size_t count, float *heights, wbm_error *error) {
    WBM_TRY(wbm_terrain_heights(terrain, places, count, heights, error));
    return wbm_apply_landforms(terrain, landforms, NULL, places, count, heights, error);
}
