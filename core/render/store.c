/* The table of copies, the sweep's listener, and materials, models and instances. */
#include "render/store.h"

#include "base/vector.h"

#include <float.h>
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
    store->by_index.items[index].type = type;
    return &store->by_index.items[index];
}

static uint32_t quantise(double share, uint32_t top) { return (uint32_t)(share * top + 0.5); }

static uint32_t pack_color(wbm_color color) {
    return quantise(color.r, 255) | quantise(color.g, 255) << 8 | quantise(color.b, 255) << 16;
}

wbm_gpu_material wbm_store_material(wbm_store *store, wbm_material material) {
    const wbm_material_data *data = wbm_material_get(store->gpu->registry, material);
    store->patterns.wanted |= 1u << data->pattern;
    const uint32_t color_layer = wbm_textures_layer(store->gpu, &store->textures, data->texture, true);
    const uint32_t normal_layer = wbm_textures_layer(store->gpu, &store->textures, data->normal_map, false);
    return (wbm_gpu_material){
        pack_color(data->color) | quantise(data->opacity, 255) << 24,
        pack_color(data->emissive) | (uint32_t)data->pattern << 24 | quantise(data->metallic, 15) << 28,
        quantise(data->roughness, 255) | color_layer << 8 | normal_layer << 20,
        (float)wbm_min(1 / data->tile, FLT_MAX),
    };
}

static unsigned pipeline_of(const wbm_registry *registry, const wbm_mesh_part *part, const wbm_material *materials) {
    const wbm_material_data *first = wbm_material_get(registry, materials[part->slot]);
    const wbm_material_data *second = wbm_material_get(registry, materials[part->blend_slot]);
    const wbm_texture_data *texture = wbm_texture_get(registry, first->texture);
    const bool textured = texture || first->normal_map.id || second->texture.id || second->normal_map.id;
    unsigned pipeline = textured ? WBM_PIPELINE_TEXTURED : 0;
    if (part->kind == WBM_KIND_MARKING) return pipeline | WBM_PIPELINE_MARKING;
    if (first != second) pipeline |= WBM_PIPELINE_BLEND;
    if (part->kind == WBM_KIND_SHEET) pipeline |= WBM_PIPELINE_TWO_SIDED;
    if (first->opacity < 1) return pipeline | WBM_PIPELINE_TRANSLUCENT;
    return texture && texture->has_alpha ? pipeline | WBM_PIPELINE_CUTOUT | WBM_PIPELINE_TWO_SIDED : pipeline;
}

static bool upload_materials(wbm_store *store, const wbm_material *materials, size_t count, wbm_range *range) {
    wbm_gpu *gpu = store->gpu;
    wbm_gpu_material *packed = wbm_alloc(gpu->allocator, count, sizeof *packed);
    if (!wbm_gpu_require(gpu, packed)) return false;
    for (size_t i = 0; i < count; i++) packed[i] = wbm_store_material(store, materials[i]);
    /* After a failure a material may have lost its texture, and must not be kept so. */
    const bool uploaded = gpu->failure.status == WBM_OK && wbm_heap_take(gpu, &store->materials, packed, count, range);
    wbm_free(gpu->allocator, packed);
    return uploaded;
}

wbm_drawable *wbm_drawable_create(wbm_store *store, wbm_mesh mesh, const wbm_material *materials, size_t count) {
    wbm_gpu *gpu = store->gpu;
    const wbm_stored_mesh *stored = wbm_store_mesh(store, mesh);
    if (!stored) return NULL;
    wbm_drawable *made = wbm_alloc_zeroed(gpu->allocator, 1, sizeof *made + stored->part_count * sizeof(wbm_run));
    if (!wbm_gpu_require(gpu, made) || !upload_materials(store, materials, count, &made->materials)) {
        wbm_free(gpu->allocator, made);
        return NULL;
    }
    made->mesh = stored;
    for (size_t i = 0; i < stored->part_count; i++) {
        const wbm_mesh_part *part = &stored->parts[i];
        const unsigned pipeline = pipeline_of(gpu->registry, part, materials);
        if (!made->run_count || made->runs[made->run_count - 1].pipeline != pipeline) {
            made->runs[made->run_count++] = (wbm_run){part->first_index, 0, pipeline};
        }
        made->runs[made->run_count - 1].index_count += part->index_count;
    }
    return made;
}

void wbm_drawable_destroy(wbm_store *store, wbm_drawable *drawable) {
    if (!drawable) return;
    wbm_heap_give_back(store->gpu, &store->materials, &drawable->materials);
    wbm_free(store->gpu->allocator, drawable);
}

const wbm_drawable *wbm_store_model(wbm_store *store, wbm_model model) {
    const wbm_stored *entry = wbm_store_entry(store, model.id, WBM_RESOURCE_MODEL);
    if (!entry || entry->copy) return entry ? entry->copy : NULL;
    const wbm_model_data *data = wbm_model_get(store->gpu->registry, model);
    wbm_drawable *made = wbm_drawable_create(store, data->mesh, data->materials, data->material_count);
    if (!made) return NULL;
    const wbm_vec3 low = data->bounds.low, high = data->bounds.high;
    made->reach =
        (float)wbm_length((wbm_vec3){wbm_max(-low.x, high.x), wbm_max(-low.y, high.y), wbm_max(-low.z, high.z)});
    store->by_index.items[wbm_resource_index(model.id)].copy = made;
    return made;
}

void wbm_store_add_copy(wbm_store *store, const wbm_drawable *drawable, const wbm_transform *transform, double range) {
    if (!drawable || !drawable->run_count) return;
    const bool reflected = wbm_dot(wbm_cross(transform->x, transform->y), transform->z) < 0;
    /* No two drawables have the same first material, and the count keeps the order total. */
    wbm_pending_copy copy = {
        .drawable = drawable,
        .order = ((uint64_t)drawable->materials.first << 1 | reflected) << 32 | store->pending.count,
        .instance = {.range = (float)wbm_min(range, FLT_MAX), .first_material = drawable->materials.first}};
    wbm_to_floats(transform->x, copy.instance.axes[0]);
    wbm_to_floats(transform->y, copy.instance.axes[1]);
    wbm_to_floats(transform->z, copy.instance.axes[2]);
    const double position[] = {transform->position.x, transform->position.y, transform->position.z};
    for (int i = 0; i < 3; i++) {
        copy.instance.whole[i] = (int32_t)wbm_clamp(position[i], -INT32_MAX, INT32_MAX);
        copy.instance.rest[i] = (float)(position[i] - copy.instance.whole[i]);
    }
    WBM_GPU_PUSH(store->gpu, &store->pending, copy);
}

static int compare_copies(const void *a, const void *b) {
    return WBM_COMPARE(((const wbm_pending_copy *)a)->order, ((const wbm_pending_copy *)b)->order);
}

static void sort_pending(wbm_store *store) {
    const wbm_pending_copy *copies = store->pending.items;
    size_t in_order = 1;
    while (in_order < store->pending.count && copies[in_order - 1].order < copies[in_order].order) in_order++;
    if (in_order < store->pending.count) {
        wbm_sort(store->pending.items, store->pending.count, sizeof *copies, compare_copies);
    }
}

static float longest_axis(const wbm_gpu_instance *instance) {
    double longest = 0;
    for (int i = 0; i < 3; i++) longest = wbm_max(longest, wbm_length(wbm_from_floats(instance->axes[i])));
    return (float)longest;
}

static bool group_pending(wbm_store *store, wbm_flocks *flocks) {
    const wbm_pending_copy *copies = store->pending.items;
    for (size_t i = 0; i < store->pending.count; i++) {
        const wbm_pending_copy *copy = &copies[i];
        if (i == 0 || copy->order >> 32 != copies[i - 1].order >> 32) {
            const wbm_flock begun = {
                copy->drawable, {flocks->instances.first + (uint32_t)i}, .reflected = copy->order >> 32 & 1};
            if (!WBM_GPU_PUSH(store->gpu, &flocks->list, begun)) return false;
        }
        wbm_flock *flock = &flocks->list.items[flocks->list.count - 1];
        flock->instances.count++;
        flock->reach = fmaxf(flock->reach, copy->drawable->reach * longest_axis(&copy->instance));
        flock->range = fmaxf(flock->range, copy->instance.range);
        store->sorted.items[i] = copy->instance;
    }
    return true;
}

bool wbm_flocks_upload(wbm_store *store, wbm_flocks *flocks) {
    wbm_gpu *gpu = store->gpu;
    const size_t count = store->pending.count;
    bool ready = gpu->failure.status == WBM_OK && WBM_GPU_RESERVE(gpu, &store->sorted, count);
    flocks->list.count = 0;
    if (count > flocks->instances.count || !count) {
        wbm_heap_give_back(gpu, &store->instances, &flocks->instances);
        ready = ready && wbm_heap_take(gpu, &store->instances, NULL, count, &flocks->instances);
    }
    sort_pending(store);
    ready = ready && group_pending(store, flocks);
    if (ready && count) wbm_heap_write(gpu, &store->instances, flocks->instances.first, store->sorted.items, count);
    if (!ready) flocks->list.count = 0;
    store->pending.count = 0;
    return ready;
}

void wbm_flocks_free(wbm_store *store, wbm_flocks *flocks) {
    wbm_heap_give_back(store->gpu, &store->instances, &flocks->instances);
    WBM_ARRAY_FREE(store->gpu->allocator, &flocks->list);
}
