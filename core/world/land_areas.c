/* All the tiles of an area: visiting them, waiting for them, and their hash and problems. */
#include "base/error.h"
#include "base/hash.h"
#include "terrain/cache.h"
#include "world/snapshot.h"

#include <stdio.h>

/* Tiles are built in batches, of this many for each worker. */
enum { TILES_PER_WORKER = 32, MOST_IN_BATCH = 256 };
/* Over more tiles than this, a coarser level is searched for problems. */
#define MOST_TILES_SEARCHED 4096.0

typedef struct tile_span {
    wbm_tile_place first;
    double columns, rows;
} tile_span;

static tile_span span_of(const wbm_terrain *terrain, wbm_area area, int level) {
    const double width = wbm_tile_width(terrain->cell, level);
    const double west = floor(area.x0 / width), north = floor(area.z0 / width);
    return (tile_span){{level, (int32_t)west, (int32_t)north},
                       wbm_max(ceil(area.x1 / width) - west, 1),
                       wbm_max(ceil(area.z1 / width) - north, 1)};
}

typedef struct tour {
    const wbm_landscape *landscape;
    tile_span span;
    wbm_tile_visitor *visit;
    void *user;
    uint64_t *hash; /* Unless NULL, every tile is folded into it. */
    size_t first;
    wbm_tile tiles[MOST_IN_BATCH];
    uint64_t digests[MOST_IN_BATCH];
} tour;

static wbm_status build_one(void *user, size_t index, wbm_error *error) {
    tour *walk = user;
    const size_t number = walk->first + index, columns = (size_t)walk->span.columns;
    const wbm_tile_place first = walk->span.first;
    const wbm_tile_place place = {first.level, first.i + (int32_t)(number % columns),
                                  first.j + (int32_t)(number / columns)};
    wbm_tile tile = {0};
    WBM_TRY(wbm_landscape_tile(walk->landscape, place, NULL, &tile, error));
    walk->tiles[index] = tile;
    if (walk->hash)
        walk->digests[index] = wbm_tile_digest(wbm_tile_get(walk->landscape->terrain->context->registry, tile));
    return WBM_OK;
}

static wbm_status run_batch(tour *walk, size_t count, wbm_error *error) {
    const wbm_terrain *terrain = walk->landscape->terrain;
    wbm_registry *registry = terrain->context->registry;
    wbm_status status = wbm_pool_for(terrain->context->pool, count, build_one, walk, error);
    for (size_t i = 0; i < count; i++) {
        if (status == WBM_OK && walk->hash) *walk->hash = wbm_hash_u64(*walk->hash, walk->digests[i]);
        if (status == WBM_OK && walk->visit)
            status = walk->visit(walk->user, wbm_tile_get(registry, walk->tiles[i]), error);
        wbm_resource_release(registry, walk->tiles[i].id);
        walk->tiles[i] = (wbm_tile){0};
    }
    wbm_tile_cache_sweep(terrain->cache);
    return status;
}

static wbm_status run_tour(tour *walk, wbm_area area, int level, const wbm_progress *progress, wbm_error *error) {
    const wbm_terrain *terrain = walk->landscape->terrain;
    if (!terrain) return WBM_OK;
    walk->span = span_of(terrain, area, level);
    if (walk->span.columns * walk->span.rows > WBM_MAX_AREA_TILES) {
        return wbm_fail(
            error, WBM_ERROR_LIMIT, "area",
            "%g by %g m takes %.0f tiles of terrain, past the limit of %d; choose a smaller area or a larger cell",
            area.x1 - area.x0, area.z1 - area.z0, walk->span.columns * walk->span.rows, WBM_MAX_AREA_TILES);
    }
    const size_t total = (size_t)(walk->span.columns * walk->span.rows);
    const size_t batch =
        (size_t)wbm_clamp(wbm_context_workers(terrain->context) * TILES_PER_WORKER, TILES_PER_WORKER, MOST_IN_BATCH);
    for (size_t done = 0; walk->first < total; walk->first = done) {
        done = walk->first + batch < total ? walk->first + batch : total;
        WBM_TRY(run_batch(walk, done - walk->first, error));
        if (progress && progress->report && !progress->report(progress->user, done, total))
            return wbm_fail(error, WBM_ERROR_CANCELLED, "", "cancelled after %zu of %zu tiles", done, total);
    }
    return WBM_OK;
}

wbm_status wbm_snapshot_visit_tiles(const wbm_snapshot *snapshot, wbm_area area, int level, wbm_tile_visitor *visit,
                                    void *user, const wbm_progress *progress, wbm_error *error) {
    WBM_TRY(wbm_check_range(level, 0, WBM_MAX_TILE_LEVEL, "level", error));
    /* The margin round a road at the world's limit lies past that. */
    const double reach = 1.5 * WBM_MAX_COORDINATE;
    WBM_TRY(wbm_check_vec3((wbm_vec3){area.x0, 0, area.z0}, reach, "area", error));
    WBM_TRY(wbm_check_range(area.x1, area.x0, reach, "area[3]", error));
    WBM_TRY(wbm_check_range(area.z1, area.z0, reach, "area[4]", error));
    return run_tour(&(tour){&snapshot->land.landscape, .visit = visit, .user = user}, area, level, progress, error);
}

wbm_status wbm_land_wait(const wbm_snapshot *snapshot, wbm_error *error) {
    return run_tour(&(tour){&snapshot->land.landscape}, wbm_snapshot_area(snapshot), 0, NULL, error);
}

wbm_status wbm_land_hash(const wbm_snapshot *snapshot, const wbm_progress *progress, uint64_t *hash, wbm_error *error) {
    const wbm_landscape *landscape = &snapshot->land.landscape;
    const wbm_area area = wbm_snapshot_area(snapshot);
    *hash = 0;
    for (size_t i = 0; i < wbm_snapshot_water_count(snapshot); i++) {
        const wbm_plot *water = landscape->plots->waters[i].plot;
        if (wbm_areas_touch(water->area, area)) *hash += water->hash;
    }
    const wbm_terrain_palette palette = wbm_snapshot_palette(snapshot);
    const wbm_registry *registry = snapshot->context->registry;
    for (size_t i = 0; i < palette.model_count; i++)
        *hash = wbm_hash_u64(
            *hash, wbm_mesh_hash(wbm_mesh_get(registry, wbm_model_get(registry, palette.models[i].model)->mesh)));
    return run_tour(&(tour){landscape, .hash = hash}, area, 0, progress, error);
}

void wbm_land_add_stats(const wbm_snapshot *snapshot, wbm_stats *stats) {
    const wbm_terrain *terrain = snapshot->land.landscape.terrain;
    if (!terrain) return;
    const tile_span span = span_of(terrain, wbm_snapshot_area(snapshot), 0);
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
        search->position = wbm_xz_at(tile->fault_position, wbm_tile_spot_at(tile, tile->fault_position).height);
    return WBM_OK;
}

wbm_status wbm_land_visit_problems(const wbm_snapshot *snapshot, void (*visit)(void *user, const wbm_problem *problem),
                                   void *user, wbm_error *error) {
    const wbm_landscape *landscape = &snapshot->land.landscape;
    if (!landscape->terrain) return WBM_OK;
    const wbm_area area = wbm_snapshot_area(snapshot);
    int level = 0;
    for (; level < WBM_MAX_TILE_LEVEL; level++) {
        const tile_span span = span_of(landscape->terrain, area, level);
        if (span.columns * span.rows <= MOST_TILES_SEARCHED) break;
    }
    fault_search search = {0};
    WBM_TRY(run_tour(&(tour){landscape, .visit = note_faults, .user = &search}, area, level, NULL, error));
    if (!search.tiles) return WBM_OK;
    char message[256];
    (void)snprintf(
        message, sizeof message,
        "the terrain's height or a \"where\" is not a finite number, or the height is past %g m, at {%g, %g} and on "
        "%zu tile%s in all; 0, or that limit, stands in its place",
        WBM_MAX_TERRAIN_HEIGHT, search.position.x, search.position.z, search.tiles, search.tiles == 1 ? "" : "s");
    visit(user, &(wbm_problem){"not_finite", message, search.position});
    return WBM_OK;
}
