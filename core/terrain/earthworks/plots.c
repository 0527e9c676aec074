/* Finds plots in a hierarchical grid. A plot may be a metre wide or a continent, so each goes into the level whose
 * cells are at least as large as it is, and lies in four cells at most. A level is an ordinary grid of a shrunken
 * world, and the last shrinks it to a point, for seas. */
#include "terrain/earthworks/plots.h"

#include "registry/context.h"
#include "terrain/landforms/channel.h"

/* Each level's cells are four times as wide as the last's. That is exact in floating point. */
static wbm_area scaled(wbm_area area, int level) {
    if (level == WBM_PLOT_LEVELS - 1) return (wbm_area){0};
    const double scale = 1 / (double)(INT64_C(1) << 2 * level);
    return (wbm_area){area.x0 * scale, area.z0 * scale, area.x1 * scale, area.z1 * scale};
}

int wbm_compare_plots(const void *a, const void *b) {
    return WBM_COMPARE((*(const wbm_plot *const *)a)->id, (*(const wbm_plot *const *)b)->id);
}

void wbm_plot_locate(wbm_plot *plot) {
    const wbm_area reach = wbm_area_grown(plot->area, plot->blend);
    for (plot->level = 0;; plot->level++) {
        const wbm_area area = plot->located.area = scaled(reach, plot->level);
        if (wbm_max(area.x1 - area.x0, area.z1 - area.z0) <= WBM_GRID_CELL) return;
    }
}

wbm_plot_index wbm_plot_index_copy(const wbm_plot_index *index) {
    wbm_plot_index copy = {wbm_table_copy(&index->by_id)};
    for (int level = 0; level < WBM_PLOT_LEVELS; level++) copy.levels[level] = wbm_table_copy(&index->levels[level]);
    return copy;
}

void wbm_plot_index_free(wbm_plot_index *index) {
    wbm_table_free(&index->by_id);
    for (int level = 0; level < WBM_PLOT_LEVELS; level++) wbm_table_free(&index->levels[level]);
}

bool wbm_plot_index_replace(wbm_plot_index *index, const wbm_plot *old, const wbm_plot *made) {
    const wbm_allocator *allocator = (old ? old : made)->context->allocator;
    wbm_plot_index edited = wbm_plot_index_copy(index);
    const bool is_whole = (!old || (wbm_table_remove(&edited.by_id, allocator, old->id, old) &&
                                    wbm_grid_remove(&edited.levels[old->level], allocator, &old->located))) &&
                          (!made || (wbm_table_add(&edited.by_id, allocator, made->id, made) &&
                                     wbm_grid_add(&edited.levels[made->level], allocator, &made->located)));
    wbm_plot_index_free(is_whole ? index : &edited);
    if (is_whole) *index = edited;
    return is_whole;
}

bool wbm_visit_plots_near(const wbm_plot_index *index, wbm_area area, bool (*visit)(void *user, void *plot),
                          void *user) {
    for (int level = 0; index->by_id.count && level < WBM_PLOT_LEVELS; level++) {
        if (index->levels[level].count && !wbm_grid_visit(&index->levels[level], scaled(area, level), visit, user))
            return false;
    }
    return true;
}

typedef struct flood {
    const wbm_xz *places;
    size_t count;
    double *levels;
    wbm_status status;
    wbm_error *error;
    bool has_rivers;
} flood;

static bool raise_levels(void *user, void *object) {
    flood *work = user;
    const wbm_plot *water = object;
    work->has_rivers |= water->channel != NULL;
    if (water->channel) return true;
    float distances[WBM_PLOT_BATCH];
    if (water->distance) work->status = wbm_plot_distances(water, work->places, work->count, distances, work->error);
    for (size_t i = 0; work->status == WBM_OK && i < work->count; i++) {
        if (!water->distance || distances[i] <= 0) work->levels[i] = wbm_max(work->levels[i], water->surface.level);
    }
    return work->status == WBM_OK;
}

static void raise_to_rivers(const wbm_plot_index *waters, double width, const flood *work) {
    wbm_channel_point rivers[WBM_PLOT_BATCH];
    wbm_channels_find(waters, work->places, work->count, rivers);
    for (size_t i = 0; i < work->count; i++) {
        if (2 * rivers[i].half_width > width) work->levels[i] = wbm_max(work->levels[i], rivers[i].level);
    }
}

wbm_status wbm_wide_water_levels(const wbm_plot_index *waters, double width, const wbm_xz *places, size_t count,
                                 double *levels, wbm_error *error) {
    for (size_t i = 0; i < count; i++) levels[i] = -INFINITY;
    for (size_t first = 0; waters->by_id.count && first < count; first += WBM_PLOT_BATCH) {
        flood work = {places + first, count - first < WBM_PLOT_BATCH ? count - first : WBM_PLOT_BATCH, levels + first,
                      WBM_OK, error};
        if (!wbm_visit_plots_near(waters, wbm_area_round(work.places, work.count), raise_levels, &work))
            return work.status;
        if (work.has_rivers && width < INFINITY) raise_to_rivers(waters, width, &work);
    }
    return WBM_OK;
}

static bool add_hash(void *sum, void *water) {
    *(uint64_t *)sum += ((const wbm_plot *)water)->hash;
    return true;
}

uint64_t wbm_waters_hash(const wbm_plot_index *waters, wbm_area area) {
    uint64_t sum = 0;
    wbm_visit_plots_near(waters, area, add_hash, &sum);
    return sum;
}

uint8_t wbm_plot_slot(const wbm_plots *plots, const wbm_terrain *terrain, const wbm_plot *plot) {
    for (size_t slot = terrain->layer_count + 1; slot < plots->material_count; slot++) {
        if (plots->palette[slot].id == plot->surface.material.id) return (uint8_t)slot;
    }
    return 0;
}
