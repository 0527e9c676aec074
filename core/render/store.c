/* The table of copies, and the sweep's listener. */
#include "render/store.h"

#include <string.h>

static void destroy_copy(wbm_store *store, wbm_stored *entry) {
    if (!entry->copy) return;
    switch (entry->type) {
    case WBM_RESOURCE_MESH: wbm_stored_mesh_destroy(store, entry->copy); break;
    case WBM_RESOURCE_MODEL: wbm_drawable_destroy(store, entry->copy); break;
    default: wbm_stored_tile_destroy(store, entry->copy); break;
    }
    entry->copy = NULL;
}

static void forget_unused(void *user, const wbm_resource_info *resource) {
    wbm_store *store = user;
    const uint32_t index = wbm_resource_index(resource->id);
    if (resource->type == WBM_RESOURCE_TEXTURE) {
        wbm_textures_forget(store->gpu, &store->textures, (wbm_texture){resource->id});
    } else if (index < store->by_index.count) {
        destroy_copy(store, &store->by_index.items[index]);
    }
}

static wbm_sweep_listener listener_of(wbm_store *store) { return (wbm_sweep_listener){forget_unused, store, true}; }

wbm_status wbm_store_open(wbm_store *store, wbm_gpu *gpu, wbm_error *error) {
    *store = (wbm_store){.gpu = gpu,
                         .vertices = {sizeof(wbm_gpu_vertex)},
                         .indices = {sizeof(uint32_t)},
                         .instances = {sizeof(wbm_gpu_instance)},
                         .materials = {sizeof(wbm_gpu_material), .holds_texels = true},
                         .tile_planes = {sizeof(uint32_t), .holds_texels = true},
                         .tile_indices = {sizeof(uint16_t)}};
    return wbm_registry_listen(gpu->registry, listener_of(store), error);
}

void wbm_store_close(wbm_store *store) {
    wbm_gpu *gpu = store->gpu;
    wbm_registry_sweep(gpu->registry);
    wbm_registry_unlisten(gpu->registry, listener_of(store));
    for (size_t i = 0; i < store->by_index.count; i++) destroy_copy(store, &store->by_index.items[i]);
    wbm_heap *heaps[] = {&store->vertices,  &store->indices,     &store->instances,
                         &store->materials, &store->tile_planes, &store->tile_indices};
    for (size_t i = 0; i < WBM_COUNT_OF(heaps); i++) wbm_heap_free(gpu, heaps[i]);
    wbm_textures_free(gpu, &store->textures);
    wbm_patterns_free(gpu, &store->patterns);
    WBM_ARRAY_FREE(gpu->allocator, &store->by_index);
    WBM_ARRAY_FREE(gpu->allocator, &store->pending);
    WBM_ARRAY_FREE(gpu->allocator, &store->sorted);
}

wbm_stored *wbm_store_entry(wbm_store *store, uint64_t id, wbm_resource_type type) {
    const size_t index = wbm_resource_index(id), count = store->by_index.count;
    if (index >= count) {
        if (!WBM_GPU_RESERVE(store->gpu, &store->by_index, index + 1 - count)) return NULL;
        memset(&store->by_index.items[count], 0, (index + 1 - count) * sizeof(wbm_stored));
        store->by_index.count = index + 1;
    }
    store->by_index.items[index].id = id;
    store->by_index.items[index].type = type;
    return &store->by_index.items[index];
}
