/* Uploading a tile: its planes as they are, which shaders/terrain.vert reads by index, and its own triangles. */
#include "render/gpu/cache.h"

#include "render/gpu/tile_mesh.h"

#include <string.h>

/* How far shaders/terrain.vert lowers simplified ground for each metre from the eye. It may stray by as much. */
#define SINK 0.0026f
/* Further than this many metres, rough ground may stray more, up to some cells, to keep to a count of indices. */
#define BACKDROP 1000.0
#define MOST_TOLERANCE 1.0f
enum { BACKDROP_INDICES = 3 * 900 };

enum { MAX_PLANES = 2 + WBM_MAX_TERRAIN_MATERIALS / 4 };

typedef struct scratch {
    uint8_t planes[MAX_PLANES][WBM_TILE_VERTICES][4];
    wbm_tile_mesh mesh;
} scratch;

static uint32_t pack_planes(const wbm_tile_data *tile, scratch *work) {
    uint32_t weight_planes = 0;
    memcpy(work->planes[0], tile->heights, sizeof work->planes[0]);
    memcpy(work->planes[1], tile->normals, sizeof work->planes[1]);
    for (uint32_t material = 0; material < WBM_MAX_TERRAIN_MATERIALS; material++) {
        const uint8_t *weights = tile->weights[material];
        if (!weights) continue;
        for (; weight_planes <= material / 4; weight_planes++) {
            memset(work->planes[2 + weight_planes], 0, sizeof work->planes[0]);
        }
        for (size_t i = 0; i < WBM_TILE_VERTICES; i++) work->planes[2 + material / 4][i][material % 4] = weights[i];
    }
    return weight_planes;
}

static bool upload_triangles(wbm_gpu_cache *cache, const wbm_tile_mesh *mesh, wbm_heap_range *range) {
    return wbm_heap_alloc(cache->gpu, &cache->tile_indices, mesh->indices, mesh->count, range);
}

static bool upload_tile(wbm_gpu_cache *cache, const wbm_tile_data *tile, scratch *work, wbm_gpu_tile *cached) {
    cached->weight_planes = pack_planes(tile, work);
    const size_t texels = (size_t)(2 + cached->weight_planes) * WBM_TILE_VERTICES;
    if (!wbm_heap_alloc(cache->gpu, &cache->tile_planes, work->planes, texels, &cached->planes)) return false;
    if (tile->holes) {
        wbm_tile_mesh_whole(&work->mesh, tile->holes);
        cached->holed_without_skirt = work->mesh.count_without_skirt;
        return upload_triangles(cache, &work->mesh, &cached->holed);
    }
    wbm_tile_mesh_measure(&work->mesh, tile);
    for (size_t i = 0; i < WBM_SIMPLIFICATIONS; i++) {
        const int cells = WBM_WHOLE_TILE_CELLS << i;
        const bool is_backdrop = cells > WBM_TILE_CELLS && cells * tile->spacing > BACKDROP;
        float tolerance = SINK * (float)cells;
        do {
            wbm_tile_mesh_simplify(&work->mesh, tolerance);
            tolerance *= 1.4f;
        } while (is_backdrop && work->mesh.count > BACKDROP_INDICES && tolerance < MOST_TOLERANCE);
        if (!upload_triangles(cache, &work->mesh, &cached->simplified[i])) return false;
    }
    return true;
}

wbm_gpu_tile *wbm_gpu_cache_tile(wbm_gpu_cache *cache, wbm_tile tile) {
    wbm_gpu *gpu = cache->gpu;
    wbm_gpu_cache_entry *entry = wbm_gpu_cache_find(cache, tile.id, WBM_RESOURCE_TILE);
    if (!entry || entry->copy) return entry ? entry->copy : NULL;
    wbm_gpu_tile *made = WBM_NEW(gpu->allocator, wbm_gpu_tile);
    scratch *work = wbm_alloc(gpu->allocator, 1, sizeof *work);
    if (wbm_gpu_require(gpu, made && work) && upload_tile(cache, wbm_tile_get(gpu->registry, tile), work, made)) {
        entry->copy = made;
    } else if (made) {
        wbm_gpu_tile_destroy(cache, made);
    }
    wbm_free(gpu->allocator, work);
    return entry->copy;
}

bool wbm_gpu_cache_whole_tile(wbm_gpu_cache *cache) {
    if (cache->whole_tile.count) return true;
    wbm_tile_mesh *mesh = wbm_alloc(cache->gpu->allocator, 1, sizeof *mesh);
    if (!wbm_gpu_require(cache->gpu, mesh)) return false;
    wbm_tile_mesh_whole(mesh, NULL);
    upload_triangles(cache, mesh, &cache->whole_tile);
    wbm_free(cache->gpu->allocator, mesh);
    return cache->whole_tile.count > 0;
}

void wbm_gpu_tile_destroy(wbm_gpu_cache *cache, wbm_gpu_tile *tile) {
    wbm_heap_release(cache->gpu, &cache->tile_planes, &tile->planes);
    for (size_t i = 0; i < WBM_SIMPLIFICATIONS; i++)
        wbm_heap_release(cache->gpu, &cache->tile_indices, &tile->simplified[i]);
    wbm_heap_release(cache->gpu, &cache->tile_indices, &tile->holed);
    wbm_instance_batches_free(cache, &tile->scatter);
    wbm_free(cache->gpu->allocator, tile);
}
