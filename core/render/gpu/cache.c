/* The table of copies, and the sweep's listener. */
#include "render/gpu/cache.h"

#include <string.h>

static void destroy_copy(wbm_gpu_cache *cache, wbm_gpu_cache_entry *entry) {
    if (!entry->copy) return;
    switch (entry->type) {
    case WBM_RESOURCE_MESH: wbm_gpu_mesh_destroy(cache, entry->copy); break;
    case WBM_RESOURCE_MODEL: wbm_drawable_destroy(cache, entry->copy); break;
    default: wbm_gpu_tile_destroy(cache, entry->copy); break;
    }
    entry->copy = NULL;
}

static void forget_unused(void *user, const wbm_resource_info *resource) {
    wbm_gpu_cache *cache = user;
    const uint32_t index = wbm_resource_index(resource->id);
    if (resource->type == WBM_RESOURCE_TEXTURE) {
        wbm_textures_forget(cache->gpu, &cache->textures, (wbm_texture){resource->id});
    } else if (index < cache->by_index.count) {
        destroy_copy(cache, &cache->by_index.items[index]);
    }
}

static wbm_sweep_listener listener_of(wbm_gpu_cache *cache) { return (wbm_sweep_listener){forget_unused, cache, true}; }

wbm_status wbm_gpu_cache_open(wbm_gpu_cache *cache, wbm_gpu *gpu, wbm_error *error) {
    *cache = (wbm_gpu_cache){.gpu = gpu,
                             .vertices = {sizeof(wbm_gpu_vertex)},
                             .indices = {sizeof(uint32_t)},
                             .instances = {sizeof(wbm_gpu_instance)},
                             .materials = {sizeof(wbm_gpu_material), .item_texels = 2},
                             .tile_planes = {sizeof(uint32_t), .item_texels = 1},
                             .tile_indices = {sizeof(uint16_t)},
                             .far_lights = {sizeof(wbm_gpu_far_light), .item_texels = 4}};
    return wbm_registry_listen(gpu->registry, listener_of(cache), error);
}

void wbm_gpu_cache_close(wbm_gpu_cache *cache) {
    wbm_gpu *gpu = cache->gpu;
    wbm_registry_sweep(gpu->registry);
    wbm_registry_unlisten(gpu->registry, listener_of(cache));
    for (size_t i = 0; i < cache->by_index.count; i++) destroy_copy(cache, &cache->by_index.items[i]);
    wbm_heap *heaps[] = {&cache->vertices,    &cache->indices,      &cache->instances, &cache->materials,
                         &cache->tile_planes, &cache->tile_indices, &cache->far_lights};
    for (size_t i = 0; i < WBM_COUNT_OF(heaps); i++) wbm_heap_free(gpu, heaps[i]);
    wbm_textures_free(gpu, &cache->textures);
    wbm_patterns_free(gpu, &cache->patterns);
    WBM_ARRAY_FREE(gpu->allocator, &cache->by_index);
    WBM_ARRAY_FREE(gpu->allocator, &cache->pending);
    WBM_ARRAY_FREE(gpu->allocator, &cache->sorted);
}

wbm_gpu_cache_entry *wbm_gpu_cache_find(wbm_gpu_cache *cache, uint64_t id, wbm_resource_type type) {
    const size_t index = wbm_resource_index(id), count = cache->by_index.count;
    if (index >= count) {
        if (!WBM_GPU_RESERVE(cache->gpu, &cache->by_index, index + 1 - count)) return NULL;
        memset(&cache->by_index.items[count], 0, (index + 1 - count) * sizeof(wbm_gpu_cache_entry));
        cache->by_index.count = index + 1;
    }
    cache->by_index.items[index].id = id;
    cache->by_index.items[index].type = type;
    return &cache->by_index.items[index];
}
