/* Copies of models, sorted so that all that are drawn alike lie together. */
#include "render/store.h"

#include "base/vector.h"

#include <float.h>

/* A drawable's flocks are chained from its `latest_flock`, which is stale unless that flock is the drawable's own. */
static wbm_flock *find_flock(wbm_store *store, wbm_flocks *flocks, wbm_drawable *drawable, unsigned group,
                             bool reflected) {
    wbm_flock *list = flocks->list.items;
    uint32_t latest = drawable->latest_flock;
    if (!latest || latest > flocks->list.count || list[latest - 1].drawable != drawable) latest = 0;
    for (uint32_t at = latest; at; at = list[at - 1].earlier) {
        if (list[at - 1].group == group && list[at - 1].reflected == reflected) return &list[at - 1];
    }
    const wbm_flock begun = {.drawable = drawable, .group = group, .reflected = reflected, .earlier = latest};
    if (!WBM_GPU_PUSH(store->gpu, &flocks->list, begun)) return NULL;
    drawable->latest_flock = (uint32_t)flocks->list.count;
    return &flocks->list.items[flocks->list.count - 1];
}

void wbm_flocks_clear(wbm_store *store, wbm_flocks *flocks) { flocks->list.count = store->pending.count = 0; }

void wbm_flocks_add(wbm_store *store, wbm_flocks *flocks, const wbm_copy *copy) {
    if (!copy->drawable || !copy->drawable->run_count || !WBM_GPU_RESERVE(store->gpu, &store->pending, 1)) return;
    const wbm_transform *transform = copy->transform;
    const bool reflected = wbm_dot(wbm_cross(transform->x, transform->y), transform->z) < 0;
    wbm_flock *flock = find_flock(store, flocks, copy->drawable, copy->group, reflected);
    if (!flock) return;

    wbm_pending_copy *pending = &store->pending.items[store->pending.count++];
    wbm_gpu_instance *instance = &pending->instance;
    pending->flock = (uint32_t)(flock - flocks->list.items);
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

    flock->instances.count++;
    flock->reach = (float)wbm_max(flock->reach, wbm_reach_of(copy->drawable, transform));
    flock->range = (float)wbm_max(flock->range, instance->range);
}

bool wbm_flocks_upload(wbm_store *store, wbm_flocks *flocks) {
    wbm_gpu *gpu = store->gpu;
    const size_t count = store->pending.count;
    bool ready = gpu->failure.status == WBM_OK && WBM_GPU_RESERVE(gpu, &store->sorted, count);
    if (count > flocks->instances.count || !count) {
        wbm_heap_give_back(gpu, &store->instances, &flocks->instances);
        ready = ready && wbm_heap_take(gpu, &store->instances, NULL, count, &flocks->instances);
    }
    if (!ready) flocks->list.count = 0;
    if (!ready || !count) return ready;

    /* Each flock starts at its end, and filling it backwards leaves it at its start. */
    uint32_t end = flocks->instances.first;
    for (size_t i = 0; i < flocks->list.count; i++) {
        flocks->list.items[i].instances.first = end += flocks->list.items[i].instances.count;
    }
    for (size_t i = count; i-- > 0;) {
        const wbm_pending_copy *pending = &store->pending.items[i];
        const uint32_t place = --flocks->list.items[pending->flock].instances.first;
        store->sorted.items[place - flocks->instances.first] = pending->instance;
    }
    wbm_heap_write(gpu, &store->instances, flocks->instances.first, store->sorted.items, count);
    return true;
}

void wbm_flocks_free(wbm_store *store, wbm_flocks *flocks) {
    wbm_heap_give_back(store->gpu, &store->instances, &flocks->instances);
    WBM_ARRAY_FREE(store->gpu->allocator, &flocks->list);
}
