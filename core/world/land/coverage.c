/* The coverage of a world: its whole area, or for a sparse world only the surroundings of what it holds.
 *
 * The default area is a bounding box, which grows with the square of a diagonal road's length. The surroundings are
 * found by rasterising the box of each proxy, placed model and pad into a set of tiles, so they cost in proportion to
 * that length. They take in what a road or a pad bears on, as far as the plan tells. So any other tile is a function of
 * the terrain's description, the seed and the water, and a hash of those can stand for it. */
#include "world/land/coverage.h"

#include "base/containers/map.h"
#include "base/error.h"

/* An area up to either size is covered whole, whatever it holds. Changing these changes the hashes that users have. */
#define ORDINARY_TILES 16384.0
#define ORDINARY_SQUARE_METRES 64e6
/* So is one of which the surroundings take more than this share. */
#define SPARSE_SHARE 0.25

typedef struct rasteriser {
    const wbm_snapshot *snapshot;
    wbm_area area;
    int level;
    double width, limit;
    wbm_map marked;
    bool is_out_of_memory;
} rasteriser;

/* A world with no terrain is measured in tiles of the default cell. */
static double tile_width(const wbm_snapshot *snapshot, int level) {
    const wbm_terrain *terrain = snapshot->land.landscape.terrain;
    return wbm_tile_width(terrain ? terrain->cell : 1, level);
}

/* False past the limit, or when out of memory. */
static bool mark(rasteriser *work, wbm_area area) {
    const wbm_area part = wbm_area_overlap(area, work->area);
    if (part.x0 >= part.x1 || part.z0 >= part.z1) return true;
    const wbm_tile_span span = wbm_tile_span_of(part, work->width, work->level);
    if (span.columns * span.rows > work->limit) return false;
    for (int32_t j = 0; j < span.rows; j++) {
        for (int32_t i = 0; i < span.columns; i++) {
            const uint64_t key = wbm_grid_key(span.first.i + i, span.first.j + j);
            work->is_out_of_memory = !wbm_map_put(&work->marked, work->snapshot->context->allocator, key, work);
            if (work->is_out_of_memory) return false;
        }
    }
    return (double)work->marked.count <= work->limit;
}

/* How far a road's slopes reach is known only once it is built, but grows with its height over or under the ground. */
static bool mark_proxy(void *user, void *object) {
    rasteriser *work = user;
    const wbm_proxy *proxy = object;
    const wbm_land *land = &work->snapshot->land;
    wbm_area area = wbm_area_grown(proxy->located.area, WBM_AREA_MARGIN);
    const wbm_xz places[2] = {proxy->points[0].place, proxy->points[proxy->count - 1].place};
    float ground[2] = {0};
    if (land->landscape.terrain) {
        work->is_out_of_memory = wbm_natural_heights(land->landscape.terrain, &land->landscape.plots->landforms, places,
                                                     2, ground, NULL) != WBM_OK;
        const wbm_slopes *slopes = &land->landscape.terrain->design->slopes;
        const double gap = wbm_max(proxy->heights.to - wbm_min(ground[0], ground[1]),
                                   wbm_max(ground[0], ground[1]) - proxy->heights.from);
        const double reach = wbm_slope_reach(gap / wbm_min(slopes->cut, slopes->fill)) + land->reach.works;
        const wbm_footprint bound = {.located.area = wbm_area_grown(proxy->located.area, reach),
                                     .paved = proxy->located.area};
        area = wbm_area_union(area, wbm_footprint_influence(land->landscape.terrain, &bound, 0));
    }
    return !work->is_out_of_memory && mark(work, area);
}

static bool mark_model(void *user, void *object) {
    const wbm_planned_decor *planned = object;
    return planned->spec->kind != WBM_DECOR_MODEL || mark(user, wbm_area_grown(planned->area, WBM_AREA_MARGIN));
}

static bool mark_pad(void *user, void *pad) {
    rasteriser *work = user;
    return mark(work, wbm_pad_influence(work->snapshot->land.landscape.terrain, pad, 0));
}

static bool mark_landform(void *user, void *object) {
    rasteriser *work = user;
    const wbm_landform *landform = object;
    for (size_t i = 0; i < landform->part_count; i++) {
        if (!mark(work, wbm_landform_influence(work->snapshot->land.landscape.terrain, landform->parts[i], 0)))
            return false;
    }
    return true;
}

static bool mark_all(rasteriser *work) {
    const wbm_landscape *landscape = &work->snapshot->land.landscape;
    if (!wbm_grid_visit(&work->snapshot->network.proxies, work->area, mark_proxy, work)) return false;
    if (!wbm_grid_visit(&work->snapshot->decor.grid, work->area, mark_model, work)) return false;
    if (!landscape->terrain) return true;
    const wbm_area all = wbm_area_around((wbm_xz){0}, INFINITY);
    return wbm_visit_plots_near(&landscape->plots->pads, all, mark_pad, work) &&
           wbm_visit_plots_near(&landscape->lot_pads, all, mark_pad, work) &&
           wbm_visit_plots_near(&landscape->plots->landforms, all, mark_landform, work);
}

static int by_rows(const void *first, const void *second) {
    const wbm_tile_place *a = first, *b = second;
    return a->j != b->j ? WBM_COMPARE(a->j, b->j) : WBM_COMPARE(a->i, b->i);
}

wbm_status wbm_list_surroundings(const wbm_snapshot *snapshot, int level, double limit, wbm_tile_list *tiles,
                                 wbm_error *error) {
    const wbm_allocator *allocator = snapshot->context->allocator;
    rasteriser work = {snapshot, wbm_snapshot_area(snapshot), level, tile_width(snapshot, level), limit};
    tiles->count = 0;
    if (mark_all(&work) && work.marked.count) {
        work.is_out_of_memory = !WBM_RESERVE(allocator, tiles, work.marked.count);
        for (size_t k = 0; !work.is_out_of_memory && k < work.marked.capacity; k++) {
            const wbm_map_entry entry = work.marked.entries[k];
            if (entry.value)
                tiles->items[tiles->count++] = (wbm_tile_place){level, (int32_t)(entry.key >> 32), (int32_t)entry.key};
        }
        wbm_sort(tiles->items, tiles->count, sizeof *tiles->items, by_rows);
    }
    wbm_map_free(&work.marked, allocator);
    return work.is_out_of_memory ? wbm_fail_memory(error) : WBM_OK;
}

wbm_status wbm_list_sparse_coverage(const wbm_snapshot *snapshot, wbm_tile_list *tiles, wbm_error *error) {
    tiles->count = 0;
    if (snapshot->settings.area.x0 < snapshot->settings.area.x1) return WBM_OK;
    const wbm_area area = wbm_snapshot_area(snapshot);
    const wbm_tile_span span = wbm_tile_span_of(area, tile_width(snapshot, 0), 0);
    const double count = span.columns * span.rows;
    if (count <= ORDINARY_TILES || (area.x1 - area.x0) * (area.z1 - area.z0) <= ORDINARY_SQUARE_METRES) return WBM_OK;
    return wbm_list_surroundings(snapshot, 0, wbm_min(SPARSE_SHARE * count, WBM_MAX_AREA_TILES), tiles, error);
}

wbm_status wbm_snapshot_visit_coverage(const wbm_snapshot *snapshot,
                                       wbm_status (*visit)(void *user, wbm_area area, wbm_error *error), void *user,
                                       wbm_error *error) {
    const wbm_area area = wbm_snapshot_area(snapshot);
    const double cell = tile_width(snapshot, 0) / WBM_TILE_CELLS;
    wbm_tile_list tiles = {0};
    wbm_status status = wbm_list_sparse_coverage(snapshot, &tiles, error);
    if (status == WBM_OK && !tiles.count) status = visit(user, area, error);
    for (size_t k = 0; status == WBM_OK && k < tiles.count; k++)
        status = visit(user, wbm_area_overlap(wbm_tile_area(cell, tiles.items[k]), area), error);
    WBM_ARRAY_FREE(snapshot->context->allocator, &tiles);
    return status;
}
