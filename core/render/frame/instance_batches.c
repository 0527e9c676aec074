/* Groups instances of models into batches, each of which is one instanced draw command.
 *
 * It is a counting sort: adding an instance counts it in its batch, and the upload turns the counts into places. It is
 * stable, so the same instances always give the same picture. */
#include "render/gpu/cache.h"

#include "base/assert.h"
#include "base/maths/vector.h"
#include "geometry/transform.h"

#include <float.h>
#include <string.h>

/* A drawable's batches are chained from its `latest_batch`, which is stale unless that batch is the drawable's own. */
static wbm_instance_batch *find_batch(wbm_gpu_cache *cache, wbm_instance_batches *batches, wbm_drawable *drawable,
                                      unsigned group, bool reflected) {
    wbm_instance_batch *list = batches->list.items;
    uint32_t latest = drawable->latest_batch;
    if (!latest || latest > batches->list.count || list[latest - 1].drawable != drawable) latest = 0;
    for (uint32_t at = latest; at; at = list[at - 1].earlier) {
        if (list[at - 1].group == group && list[at - 1].reflected == reflected) return &list[at - 1];
    }
    const wbm_instance_batch begun = {.drawable = drawable, .group = group, .reflected = reflected, .earlier = latest};
    if (!WBM_GPU_PUSH(cache->gpu, &batches->list, begun)) return NULL;
    drawable->latest_batch = (uint32_t)batches->list.count;
    return &batches->list.items[batches->list.count - 1];
}

void wbm_instance_batches_clear(wbm_gpu_cache *cache, wbm_instance_batches *batches) {
    batches->list.count = cache->pending.count = 0;
}

void wbm_instance_batches_add(wbm_gpu_cache *cache, wbm_instance_batches *batches, const wbm_batch_item *copy) {
    if (!copy->drawable || !copy->drawable->submesh_count || !WBM_GPU_RESERVE(cache->gpu, &cache->pending, 1)) return;
    const wbm_transform *transform = copy->transform;
    const bool reflected = wbm_transform_reflects(transform);
    wbm_instance_batch *batch = find_batch(cache, batches, copy->drawable, copy->group, reflected);
    if (!batch) return;

    wbm_pending_instance *pending = &cache->pending.items[cache->pending.count++];
    wbm_gpu_instance *instance = &pending->instance;
    pending->batch = (uint32_t)(batch - batches->list.items);
    instance->range = copy->range > 0 ? (float)wbm_min(copy->range, FLT_MAX) : FLT_MAX;
    instance->first_material = copy->drawable->materials.first;
    wbm_to_floats(transform->x, instance->axes[0]);
    wbm_to_floats(transform->y, instance->axes[1]);
    wbm_to_floats(transform->z, instance->axes[2]);
    const double position[] = {transform->position.x, transform->position.y, transform->position.z};
    for (int i = 0; i < 3; i++) {
        instance->whole[i] = (int32_t)wbm_clamp(position[i], -INT32_MAX, INT32_MAX);
        instance->rest[i] = (float)(position[i] - instance->whole[i]);
    }
    instance->seed = copy->seed ? copy->seed : (uint32_t)instance->whole[0] * 7919u + (uint32_t)instance->whole[2];
    instance->absorbed = copy->tint.set ? wbm_gpu_tint_pack(copy->tint.value) : 0;

    batch->instances.count++;
    batch->radius = (float)wbm_max(batch->radius, wbm_radius_of(copy->drawable, transform));
    batch->range = (float)wbm_max(batch->range, instance->range);
}

/* Translucent instances are drawn in order of distance, so their places must stay where the CPU can read them. */
static bool reserve_kept(wbm_gpu *gpu, wbm_instance_batches *batches) {
    size_t count = 0;
    for (size_t i = 0; i < batches->list.count; i++) {
        if (batches->list.items[i].drawable->is_translucent) count += batches->list.items[i].instances.count;
    }
    batches->kept.count = 0;
    return !count || WBM_GPU_RESERVE(gpu, &batches->kept, count);
}

static void keep_translucent(wbm_instance_batches *batches, const wbm_gpu_instance *sorted) {
    for (size_t i = 0; i < batches->list.count; i++) {
        wbm_instance_batch *batch = &batches->list.items[i];
        if (!batch->drawable->is_translucent) continue;
        batch->kept =
            memcpy(&batches->kept.items[batches->kept.count],
                   &sorted[batch->instances.first - batches->instances.first], batch->instances.count * sizeof *sorted);
        batches->kept.count += batch->instances.count;
    }
}

bool wbm_instance_batches_upload(wbm_gpu_cache *cache, wbm_instance_batches *batches) {
    wbm_gpu *gpu = cache->gpu;
    const size_t count = cache->pending.count;
    bool ready =
        gpu->failure.status == WBM_OK && WBM_GPU_RESERVE(gpu, &cache->sorted, count) && reserve_kept(gpu, batches);
    if (count > batches->instances.count || !count) {
        wbm_heap_release(gpu, &cache->instances, &batches->instances);
        ready = ready && wbm_heap_alloc(gpu, &cache->instances, NULL, count, &batches->instances);
    }
    if (!ready) batches->list.count = 0;
    if (!ready || !count) return ready;

    /* Each batch starts at its end, and filling it backwards leaves it at its start. */
    uint32_t end = batches->instances.first;
    for (size_t i = 0; i < batches->list.count; i++) {
        batches->list.items[i].instances.first = end += batches->list.items[i].instances.count;
    }
    for (size_t i = count; i-- > 0;) {
        const wbm_pending_instance *pending = &cache->pending.items[i];
        const uint32_t place = --batches->list.items[pending->batch].instances.first;
        cache->sorted.items[place - batches->instances.first] = pending->instance;
    }
    WBM_ASSERT(end == batches->instances.first + count &&
               batches->list.items[0].instances.first == batches->instances.first);
    keep_translucent(batches, cache->sorted.items);
    wbm_heap_write(gpu, &cache->instances, batches->instances.first, cache->sorted.items, count);
    return true;
}

void wbm_instance_batches_free(wbm_gpu_cache *cache, wbm_instance_batches *batches) {
    wbm_heap_release(cache->gpu, &cache->instances, &batches->instances);
    WBM_ARRAY_FREE(cache->gpu->allocator, &batches->list);
    WBM_ARRAY_FREE(cache->gpu->allocator, &batches->kept);
}
