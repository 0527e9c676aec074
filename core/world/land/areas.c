/* All the tiles of an area: visiting them, waiting for them, and their hash and problems. */
#include "base/assert.h"
#include "base/error.h"
#include "base/hash.h"
#include "terrain/cache.h"
#include "world/land/coverage.h"
#include "world/snapshot.h"

#include <pthread.h>

enum { TILES_PER_THREAD = 32, MOST_IN_BATCH = 256 };
enum { SQUARES_PER_THREAD = 32, WIDEST_SQUARE = 8 };
/* Over more tiles than this, a coarser level is searched for problems. */
#define MOST_TILES_SEARCHED 4096.0

static wbm_tile_span span_of(const wbm_terrain *terrain, wbm_area area, int level) {
    return wbm_tile_span_of(area, wbm_tile_width(terrain->cell, level), level);
}

static wbm_tile_span span_of_list(const wbm_tile_list *tiles) {
    return (wbm_tile_span){.columns = (double)tiles->count, .rows = 1, .list = tiles->items};
}

static size_t size_of(wbm_tile_span span) { return (size_t)(span.columns * span.rows); }

static wbm_tile_place place_in(wbm_tile_span span, size_t column, size_t row) {
    if (span.list) return span.list[column];
    return (wbm_tile_place){span.first.level, span.first.i + (int32_t)column, span.first.j + (int32_t)row};
}

static wbm_status span_within_limit(const wbm_terrain *terrain, wbm_area area, int level, wbm_tile_span *span,
                                    wbm_error *error) {
    *span = span_of(terrain, area, level);
    if (span->columns * span->rows <= WBM_MAX_AREA_TILES) return WBM_OK;
    return wbm_fail(
        error, WBM_ERROR_LIMIT, "area",
        "%g by %g m takes %.0f tiles of terrain, past the limit of %d; choose a smaller area or a larger cell",
        area.x1 - area.x0, area.z1 - area.z0, span->columns * span->rows, WBM_MAX_AREA_TILES);
}

static size_t thread_count(const wbm_context *context) { return (size_t)wbm_max(wbm_context_workers(context), 1); }

/* Deals `count` items out in as many bands as there are threads. Neighbouring tiles need the same blocks of a blur or
 * an erosion, so threads that worked side by side would mostly wait for each other. */
static size_t interleaved(size_t turn, size_t count, size_t threads) {
    const size_t band = turn % threads, longer = count % threads;
    return band * (count / threads) + (band < longer ? band : longer) + turn / threads;
}

static wbm_status report_progress(const wbm_progress *progress, size_t done, wbm_tile_span span, wbm_error *error) {
    const size_t total = size_of(span);
    if (!progress || !progress->report || progress->report(progress->user, done, total)) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_CANCELLED, "", "cancelled after %zu of %zu tiles", done, total);
}

/* Tiles in their order: a batch is built, and then visited. */
typedef struct tile_walk {
    const wbm_landscape *landscape;
    wbm_tile_visitor *visit;
    void *user;
    wbm_tile_span span;
    size_t first, count;
    wbm_tile tiles[MOST_IN_BATCH];
} tile_walk;

static wbm_status build_for_walk(void *user, size_t turn, wbm_error *error) {
    tile_walk *walk = user;
    const size_t index = interleaved(turn, walk->count, thread_count(walk->landscape->terrain->context));
    const size_t number = walk->first + index, columns = (size_t)walk->span.columns;
    const wbm_tile_place place = place_in(walk->span, number % columns, number / columns);
    wbm_tile tile = {0};
    WBM_TRY(wbm_landscape_tile(walk->landscape, place, NULL, &tile, error));
    walk->tiles[index] = tile;
    return WBM_OK;
}

static wbm_status run_batch(tile_walk *walk, wbm_error *error) {
    const wbm_terrain *terrain = walk->landscape->terrain;
    wbm_registry *registry = terrain->context->registry;
    WBM_ASSERT(walk->count <= MOST_IN_BATCH);
    wbm_status status = wbm_pool_for(terrain->context->pool, walk->count, build_for_walk, walk, error);
    for (size_t i = 0; i < walk->count; i++) {
        if (status == WBM_OK && walk->visit)
            status = walk->visit(walk->user, wbm_tile_get(registry, walk->tiles[i]), error);
        wbm_resource_release(registry, walk->tiles[i].id);
        walk->tiles[i] = (wbm_tile){0};
    }
    wbm_tile_cache_sweep(terrain->cache);
    return status;
}

static wbm_status walk_tiles(tile_walk *walk, const wbm_progress *progress, wbm_error *error) {
    const wbm_terrain *terrain = walk->landscape->terrain;
    const size_t total = size_of(walk->span);
    const size_t batch = (size_t)wbm_min((double)(thread_count(terrain->context) * TILES_PER_THREAD), MOST_IN_BATCH);
    for (; walk->first < total; walk->first += walk->count) {
        walk->count = total - walk->first < batch ? total - walk->first : batch;
        WBM_TRY(run_batch(walk, error));
        WBM_TRY(report_progress(progress, walk->first + walk->count, walk->span, error));
    }
    return WBM_OK;
}

/* The finest tiles in any order, so no thread waits for another: each takes a square of them at a time. */
typedef struct tile_scan {
    const wbm_landscape *landscape;
    const wbm_progress *progress;
    uint64_t (*measure)(const wbm_tile_data *tile, wbm_area area); /* Unless NULL, it is summed over the tiles. */
    wbm_area area;
    pthread_t caller;
    wbm_tile_span span;
    size_t side, columns, count; /* Of the squares. */
    bool is_sparse;
    atomic_size_t done;
    _Atomic(uint64_t) sum;
} tile_scan;

static wbm_status build_square(void *user, size_t turn, wbm_error *error) {
    tile_scan *all = user;
    const wbm_terrain *terrain = all->landscape->terrain;
    const size_t number = interleaved(turn, all->count, thread_count(terrain->context));
    const size_t west = number % all->columns * all->side, north = number / all->columns * all->side;
    size_t built = 0;
    for (size_t j = north; j < north + all->side && j < (size_t)all->span.rows; j++) {
        for (size_t i = west; i < west + all->side && i < (size_t)all->span.columns; i++, built++) {
            wbm_tile tile = {0};
            WBM_TRY(wbm_landscape_tile(all->landscape, place_in(all->span, i, j), NULL, &tile, error));
            if (all->measure)
                atomic_fetch_add(&all->sum, all->measure(wbm_tile_get(terrain->context->registry, tile), all->area));
            wbm_resource_release(terrain->context->registry, tile.id);
        }
    }
    const size_t done = atomic_fetch_add(&all->done, built) + built;
    if (!pthread_equal(pthread_self(), all->caller)) return WBM_OK;
    wbm_tile_cache_sweep(terrain->cache);
    return report_progress(all->progress, done, all->span, error);
}

static wbm_status scan_span(tile_scan *all, wbm_error *error) {
    const wbm_terrain *terrain = all->landscape->terrain;
    const double share = all->span.columns * all->span.rows / (double)thread_count(terrain->context);
    const double side = floor(wbm_clamp(sqrt(share / SQUARES_PER_THREAD), 1, WIDEST_SQUARE));
    all->caller = pthread_self();
    all->side = (size_t)side;
    all->columns = (size_t)ceil(all->span.columns / side);
    all->count = all->columns * (size_t)ceil(all->span.rows / side);
    WBM_TRY(wbm_pool_for(terrain->context->pool, all->count, build_square, all, error));
    return report_progress(all->progress, all->done, all->span, error);
}

static wbm_status scan_area(tile_scan *all, wbm_area area, wbm_error *error) {
    if (!all->landscape->terrain) return WBM_OK;
    all->area = area;
    WBM_TRY(span_within_limit(all->landscape->terrain, area, 0, &all->span, error));
    return scan_span(all, error);
}

static wbm_status scan_coverage(tile_scan *all, const wbm_snapshot *snapshot, wbm_error *error) {
    if (!all->landscape->terrain) return WBM_OK;
    wbm_tile_list tiles = {0};
    wbm_status status = wbm_list_sparse_coverage(snapshot, &tiles, error);
    all->area = wbm_snapshot_area(snapshot);
    all->span = span_of_list(&tiles);
    all->is_sparse = tiles.count > 0;
    if (status == WBM_OK) status = all->is_sparse ? scan_span(all, error) : scan_area(all, all->area, error);
    WBM_ARRAY_FREE(snapshot->context->allocator, &tiles);
    return status;
}

/* For a caller's area and level. With no terrain it is empty. */
static wbm_status checked_span(const wbm_snapshot *snapshot, wbm_area area, int level, wbm_tile_span *span,
                               wbm_error *error) {
    WBM_TRY(wbm_check_range(level, 0, WBM_MAX_TILE_LEVEL, "level", error));
    /* The margin round a road at the world's limit lies past that. */
    const double reach = 1.5 * WBM_MAX_COORDINATE;
    WBM_TRY(wbm_check_vec3((wbm_vec3){area.x0, 0, area.z0}, reach, "area", error));
    WBM_TRY(wbm_check_range(area.x1, area.x0, reach, "area[3]", error));
    WBM_TRY(wbm_check_range(area.z1, area.z0, reach, "area[4]", error));
    const wbm_terrain *terrain = snapshot->land.landscape.terrain;
    *span = (wbm_tile_span){0};
    return terrain ? span_within_limit(terrain, area, level, span, error) : WBM_OK;
}

wbm_status wbm_snapshot_visit_tiles(const wbm_snapshot *snapshot, wbm_area area, int level, wbm_tile_visitor *visit,
                                    void *user, const wbm_progress *progress, wbm_error *error) {
    const wbm_landscape *landscape = &snapshot->land.landscape;
    wbm_tile_span span;
    WBM_TRY(checked_span(snapshot, area, level, &span, error));
    if (!landscape->terrain) return WBM_OK;
    if (!visit && level == 0) return scan_span(&(tile_scan){landscape, progress, .span = span}, error);
    return walk_tiles(&(tile_walk){landscape, visit, user, span}, progress, error);
}

wbm_status wbm_snapshot_tiles_key(const wbm_snapshot *snapshot, wbm_area area, int level, uint64_t *key,
                                  wbm_error *error) {
    wbm_tile_span span;
    WBM_TRY(checked_span(snapshot, area, level, &span, error));
    *key = 0;
    for (size_t row = 0; row < (size_t)span.rows; row++) {
        for (size_t column = 0; column < (size_t)span.columns; column++) {
            uint64_t own = 0;
            WBM_TRY(wbm_landscape_tile_key(&snapshot->land.landscape, place_in(span, column, row), &own, error));
            *key = wbm_hash_u64(*key, own);
        }
    }
    return WBM_OK;
}

wbm_status wbm_land_wait(const wbm_snapshot *snapshot, wbm_error *error) {
    return scan_coverage(&(tile_scan){&snapshot->land.landscape}, snapshot, error);
}

static uint64_t count_copies(const wbm_tile_data *tile, wbm_area area) {
    uint64_t count = 0;
    for (size_t i = 0; i < tile->copy_count; i++) {
        const double x = tile->origin.x + tile->copies[i].x, z = tile->origin.z + tile->copies[i].z;
        count += wbm_areas_touch(area, (wbm_area){x, z, x, z});
    }
    return count;
}

wbm_status wbm_snapshot_count_scatter(const wbm_snapshot *snapshot, size_t *count, wbm_error *error) {
    tile_scan all = {&snapshot->land.landscape, .measure = count_copies};
    if (wbm_snapshot_palette(snapshot).model_count) WBM_TRY(scan_area(&all, wbm_snapshot_area(snapshot), error));
    *count = (size_t)all.sum;
    return WBM_OK;
}

wbm_status wbm_snapshot_count_coverage(const wbm_snapshot *snapshot, wbm_coverage *coverage, wbm_error *error) {
    *coverage = (wbm_coverage){0};
    tile_scan all = {&snapshot->land.landscape, .measure = count_copies};
    if (!all.landscape->terrain) return WBM_OK;
    if (all.landscape->terrain->model_count) WBM_TRY(scan_coverage(&all, snapshot, error));
    wbm_tile_list tiles = {0};
    WBM_TRY(wbm_list_sparse_coverage(snapshot, &tiles, error));
    *coverage = (wbm_coverage){tiles.count ? tiles.count : wbm_snapshot_plan_stats(snapshot).tiles, (size_t)all.sum};
    WBM_ARRAY_FREE(snapshot->context->allocator, &tiles);
    return WBM_OK;
}

/* Stands for the tiles of the area on which no road or pad bears. The water is hashed already. */
static uint64_t hash_untouched(const wbm_landscape *landscape, wbm_area area) {
    const wbm_terrain *terrain = landscape->terrain;
    const wbm_tile_span span = span_of(terrain, area, 0);
    const uint64_t hash = wbm_hash_u64(terrain->hash, terrain->kind_count ? landscape->seed : 0);
    return wbm_hash_double(wbm_hash_double(wbm_hash_u64(hash, wbm_tile_place_hash(span.first)), span.columns),
                           span.rows);
}

static uint64_t digest_tile(const wbm_tile_data *tile, wbm_area area) {
    (void)area;
    return wbm_tile_digest(tile);
}

wbm_status wbm_land_hash(const wbm_snapshot *snapshot, const wbm_progress *progress, uint64_t *hash, wbm_error *error) {
    const wbm_landscape *landscape = &snapshot->land.landscape;
    const wbm_area area = wbm_snapshot_area(snapshot);
    *hash = landscape->plots ? wbm_waters_hash(&landscape->plots->waters, area) : 0;
    const wbm_terrain_palette palette = wbm_snapshot_palette(snapshot);
    const wbm_registry *registry = snapshot->context->registry;
    for (size_t i = 0; i < palette.model_count; i++)
        *hash = wbm_hash_u64(
            *hash, wbm_mesh_hash(wbm_mesh_get(registry, wbm_model_get(registry, palette.models[i].model)->mesh)));
    tile_scan all = {landscape, progress, digest_tile};
    WBM_TRY(scan_coverage(&all, snapshot, error));
    *hash += all.sum + (all.is_sparse ? hash_untouched(landscape, area) : 0);
    return WBM_OK;
}

void wbm_land_add_stats(const wbm_snapshot *snapshot, wbm_stats *stats) {
    const wbm_terrain *terrain = snapshot->land.landscape.terrain;
    if (!terrain) return;
    const wbm_tile_span span = span_of(terrain, wbm_snapshot_area(snapshot), 0);
    const size_t per_tile = WBM_TILE_INDICES / 3;
    stats->tiles = (size_t)wbm_min(span.columns * span.rows, (double)(SIZE_MAX / per_tile / 2));
    stats->terrain_triangles = stats->tiles * per_tile;
}

typedef struct fault_search {
    size_t tiles;
    wbm_vec3 position;
} fault_search;

static wbm_status note_faults(void *user, const wbm_tile_data *tile, wbm_error *error) {
    fault_search *search = user;
    (void)error;
    if (tile->fault_count && search->tiles++ == 0)
        search->position = wbm_xz_at(tile->fault_position, wbm_tile_point_at(tile, tile->fault_position).height);
    return WBM_OK;
}

/* A sparse world's surroundings, at the finest level that is within the limit. The list is left empty for any other. */
static wbm_status list_searched(const wbm_snapshot *snapshot, wbm_tile_list *tiles, wbm_error *error) {
    WBM_TRY(wbm_list_sparse_coverage(snapshot, tiles, error));
    if ((double)tiles->count <= MOST_TILES_SEARCHED) return WBM_OK;
    tiles->count = 0;
    for (int level = 1; !tiles->count && level <= WBM_MAX_TILE_LEVEL; level++)
        WBM_TRY(wbm_list_surroundings(snapshot, level, MOST_TILES_SEARCHED, tiles, error));
    return WBM_OK;
}

/* The surroundings first. The whole area then gets no more tiles than they took, however coarse that makes them. */
static wbm_status search_faults(const wbm_snapshot *snapshot, wbm_tile_list *tiles, fault_search *search,
                                wbm_error *error) {
    const wbm_landscape *landscape = &snapshot->land.landscape;
    WBM_TRY(list_searched(snapshot, tiles, error));
    WBM_TRY(walk_tiles(&(tile_walk){landscape, note_faults, search, span_of_list(tiles)}, NULL, error));
    if (search->tiles) return WBM_OK;
    const wbm_area area = wbm_snapshot_area(snapshot);
    const double most = tiles->count ? (double)tiles->count : MOST_TILES_SEARCHED;
    wbm_tile_span span = span_of(landscape->terrain, area, 0);
    while (span.columns * span.rows > most && span.first.level < WBM_MAX_TILE_LEVEL)
        span = span_of(landscape->terrain, area, span.first.level + 1);
    return walk_tiles(&(tile_walk){landscape, note_faults, search, span}, NULL, error);
}

/* `plots` may be NULL. */
static void report_idle_strokes(const wbm_plots *plots, void (*visit)(void *user, const wbm_problem *problem),
                                void *user) {
    wbm_area area = wbm_area_of(WBM_NO_BOUNDS);
    size_t count = 0;
    wbm_table_cursor cursor = {0};
    for (const wbm_table_entry *entry; plots && (entry = wbm_table_next(&plots->landforms.by_id, &cursor));) {
        const wbm_landform *landform = entry->object;
        if (landform->stage != WBM_STAGE_STROKES) continue;
        area = wbm_area_union(area, landform->plot.area);
        count++;
    }
    if (!count) return;
    char message[160];
    wbm_format(message, sizeof message, "the world has no terrain, so its %zu stroke%s nothing; add world:terrain {}",
               count, count == 1 ? " shapes" : "s shape");
    visit(user, &(wbm_problem){"no_terrain", message, {(area.x0 + area.x1) / 2, 0, (area.z0 + area.z1) / 2}});
}

wbm_status wbm_land_visit_faults(const wbm_snapshot *snapshot, void (*visit)(void *user, const wbm_problem *problem),
                                 void *user, wbm_error *error) {
    if (!snapshot->land.landscape.terrain) {
        report_idle_strokes(snapshot->land.landscape.plots, visit, user);
        return WBM_OK;
    }
    fault_search search = {0};
    wbm_tile_list tiles = {0};
    const wbm_status status = search_faults(snapshot, &tiles, &search, error);
    WBM_ARRAY_FREE(snapshot->context->allocator, &tiles);
    WBM_TRY(status);
    if (!search.tiles) return WBM_OK;
    char message[256];
    wbm_format(
        message, sizeof message,
        "the terrain's height or a \"where\" is not a finite number, or the height is past %g m, at {%g, %g} and on "
        "%zu tile%s in all; 0, or that limit, stands in its place",
        WBM_MAX_TERRAIN_HEIGHT, search.position.x, search.position.z, search.tiles, search.tiles == 1 ? "" : "s");
    visit(user, &(wbm_problem){"not_finite", message, search.position});
    return WBM_OK;
}
