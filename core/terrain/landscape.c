/* Finds a tile by its key: a hash of just those things that bear on it, so an edit leaves the other tiles as they are.
 */
#include "base/error.h"
#include "base/hash.h"
#include "registry/context.h"
#include "terrain/cache.h"
#include "terrain/earthworks/pads.h"
#include "terrain/tile.h"

uint64_t wbm_tile_place_hash(wbm_tile_place place) {
    return wbm_hash_u64(wbm_mix((uint64_t)place.level + 1), wbm_grid_key(place.i, place.j));
}

/* How far past its edges a tile reads heights. */
static double apron_of(const wbm_terrain *terrain, int level) {
    return (WBM_HEIGHTFIELD_APRON + 1) * (wbm_tile_width(terrain->cell, level) / WBM_TILE_CELLS);
}

/* How far scatter keeps off roads and pads, at most. */
static double clearance_of(const wbm_terrain *terrain) {
    double kept_off = 0;
    for (size_t k = 0; k < terrain->kind_count; k++) kept_off = wbm_max(kept_off, terrain->kinds[k].radius + 2);
    return kept_off;
}

/* How far the distance to a road is measured. */
static double road_reach_of(const wbm_terrain *terrain) {
    return terrain->layers_read_roads || terrain->scatter_reads_roads ? WBM_MAX_ROAD_DISTANCE : clearance_of(terrain);
}

wbm_area wbm_footprint_influence(const wbm_terrain *terrain, const wbm_footprint *footprint, int level) {
    const wbm_area measured = wbm_area_grown(footprint->paved, road_reach_of(terrain));
    return wbm_area_grown(wbm_area_union(footprint->located.area, measured), apron_of(terrain, level));
}

wbm_area wbm_pad_influence(const wbm_terrain *terrain, const wbm_plot *pad, int level) {
    return wbm_area_grown(pad->area, wbm_pad_reach(terrain, pad) + clearance_of(terrain) + apron_of(terrain, level));
}

wbm_area wbm_landform_influence(const wbm_terrain *terrain, wbm_area part, int level) {
    return wbm_area_grown(part, apron_of(terrain, level));
}

typedef struct footprint_search {
    wbm_tile_request request;
    wbm_area area, measured; /* What slopes must reach, and what paved ground must, to bear on the tile. */
    uint64_t sum;
} footprint_search;

void wbm_footprints_free(const wbm_allocator *allocator, wbm_footprint_list *footprints) {
    for (size_t i = 0; i < footprints->count; i++) wbm_drop(footprints->items[i]);
    WBM_ARRAY_FREE(allocator, footprints);
}

static wbm_status gather_footprints(footprint_search *search, wbm_error *error) {
    const wbm_landscape *landscape = search->request.landscape;
    wbm_footprint_list *list = &search->request.footprints;
    WBM_TRY(landscape->gather(landscape->user, search->measured, search->request.cancelled, list, error));
    for (size_t i = list->count; i-- > 0;) {
        const wbm_footprint *footprint = list->items[i];
        if (wbm_areas_touch(footprint->located.area, search->area) ||
            wbm_areas_touch(footprint->paved, search->measured)) {
            search->sum += wbm_hash_u64(footprint->hash, wbm_earth_slot(landscape, footprint));
        } else {
            list->items[i] = list->items[--list->count];
            wbm_drop(footprint);
        }
    }
    return WBM_OK;
}

wbm_area wbm_far_tile_reach(const wbm_terrain *terrain, wbm_tile_place place) {
    return wbm_area_grown(wbm_tile_area(terrain->cell, place), apron_of(terrain, place.level) + road_reach_of(terrain));
}

static double spacing_of(const wbm_tile_request *request) {
    return wbm_tile_width(request->landscape->terrain->cell, request->place.level) / WBM_TILE_CELLS;
}

/* Far footprints are made only for a tile that is not in the cache. */
static wbm_status hash_far_footprints(footprint_search *search, wbm_error *error) {
    const wbm_landscape *landscape = search->request.landscape;
    const wbm_area area = wbm_far_tile_reach(landscape->terrain, search->request.place);
    return landscape->far->footprints_key(landscape->user, area, spacing_of(&search->request), &search->sum, error);
}

static void free_request(wbm_tile_request *request) {
    const wbm_allocator *allocator = request->landscape->terrain->context->allocator;
    wbm_footprints_free(allocator, &request->footprints);
    WBM_ARRAY_FREE(allocator, &request->landforms);
}

/* Fills in the request, and gives its key. */
static wbm_status gather_request(footprint_search *search, uint64_t *key, wbm_error *error) {
    const wbm_landscape *landscape = search->request.landscape;
    const wbm_terrain *terrain = landscape->terrain;
    const wbm_plots *plots = landscape->plots;
    const wbm_tile_place place = search->request.place;
    search->area = wbm_area_grown(wbm_tile_area(terrain->cell, place), apron_of(terrain, place.level));
    search->measured = wbm_area_grown(search->area, road_reach_of(terrain));
    WBM_TRY((wbm_is_far_tile_level(landscape, place.level) ? hash_far_footprints : gather_footprints)(search, error));

    uint64_t pads = 0;
    WBM_TRY(wbm_pads_hash(landscape, wbm_area_grown(search->area, clearance_of(terrain)), &pads, error));
    search->request.has_pads = pads != 0;
    *key = wbm_hash_u64(wbm_hash_u64(wbm_hash_u64(terrain->hash, wbm_tile_place_hash(place)), search->sum), pads);
    wbm_landform_list *landforms = &search->request.landforms;
    WBM_TRY(wbm_landforms_within(terrain, &plots->landforms, NULL, search->area, landforms, error));
    for (size_t i = 0; i < landforms->count; i++) {
        const wbm_plot *plot = &landforms->items[i]->plot;
        *key = wbm_hash_u64(*key, plot->hash + wbm_plot_slot(plots, terrain, plot));
    }
    if (terrain->kind_count)
        *key = wbm_hash_u64(wbm_hash_u64(*key, landscape->seed), wbm_waters_hash(&plots->waters, search->area));
    return WBM_OK;
}

wbm_status wbm_landscape_tile_key(const wbm_landscape *landscape, wbm_tile_place place, uint64_t *key,
                                  wbm_error *error) {
    footprint_search search = {{.landscape = landscape, .place = place}};
    const wbm_status status = gather_request(&search, key, error);
    free_request(&search.request);
    return status;
}

typedef struct far_tile_job {
    wbm_tile_request request;
    wbm_arena arena;
    wbm_tile *tile;
    size_t *bytes;
} far_tile_job;

static wbm_status build_far_tile(void *user, wbm_error *error) {
    far_tile_job *job = user;
    const wbm_landscape *landscape = job->request.landscape;
    WBM_TRY(landscape->far->gather_footprints(landscape->user,
                                              wbm_far_tile_reach(landscape->terrain, job->request.place),
                                              spacing_of(&job->request), &job->arena, &job->request.footprints, error));
    return wbm_tile_build(&job->request, job->tile, job->bytes, error);
}

static wbm_status build_tile(const footprint_search *search, wbm_tile *tile, size_t *bytes, wbm_error *error) {
    const wbm_tile_request *request = &search->request;
    if (!search->sum || !wbm_is_far_tile_level(request->landscape, request->place.level))
        return wbm_tile_build(request, tile, bytes, error);
    far_tile_job job = {*request, {request->landscape->terrain->context->allocator}, tile, bytes};
    const wbm_status status = wbm_arena_run(&job.arena, build_far_tile, &job, error);
    wbm_arena_free(&job.arena);
    return status;
}

static wbm_status find_or_build(footprint_search *search, uint64_t *key, wbm_tile *tile, wbm_error *error) {
    const wbm_terrain *terrain = search->request.landscape->terrain;
    WBM_TRY(gather_request(search, key, error));
    *tile = wbm_tile_cache_find(terrain->cache, *key);
    if (tile->id) return WBM_OK;
    size_t bytes = 0;
    WBM_TRY(build_tile(search, tile, &bytes, error));
    return wbm_tile_cache_add(terrain->cache, terrain->hash, *key, bytes, tile, error);
}

wbm_status wbm_landscape_tile(const wbm_landscape *landscape, wbm_tile_place place, const atomic_bool *cancelled,
                              wbm_tile *tile, wbm_error *error) {
    const uint64_t place_hash = wbm_tile_place_hash(place);
    uint64_t key = 0;
    if (wbm_key_memo_find(landscape->memo, place_hash, &key)) {
        *tile = wbm_tile_cache_find(landscape->terrain->cache, key);
        if (tile->id) return WBM_OK;
    }
    footprint_search search = {{.landscape = landscape, .place = place, .cancelled = cancelled}};
    const wbm_status status = find_or_build(&search, &key, tile, error);
    free_request(&search.request);
    if (status != WBM_OK) return status;
    wbm_key_memo_put(landscape->memo, place_hash, key);
    return WBM_OK;
}
