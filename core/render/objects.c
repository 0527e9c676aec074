/* The part of a frame that is in no snapshot: instances and lights that may move, and the lit lamps of signals.
 * They are sorted anew each time. */
#include "render/renderer.h"

#include "wayberm/junction_style.h"

/* Metres: further off, a signal's lamp is smaller than a pixel. */
#define SIGNAL_RANGE 500.0

static void list_lamp(void *user, const wbm_signal_head *head) {
    wbm_renderer *renderer = user;
    if (head->lamp.id)
        WBM_GPU_PUSH(&renderer->gpu, &renderer->objects.lamps, (wbm_instance){head->lamp, head->transform});
}

static void list_lamps(wbm_renderer *renderer) {
    const wbm_snapshot *snapshot = renderer->roads.snapshot;
    const wbm_area near = wbm_area_around(wbm_xz_of(renderer->view.pose.position), SIGNAL_RANGE);
    renderer->objects.lamps.count = 0;
    if (!snapshot || !wbm_snapshot_signal_head_count(snapshot)) return;
    wbm_snapshot_visit_signal_heads(snapshot, &near, renderer->frame->world_time, list_lamp, renderer,
                                    wbm_gpu_error(&renderer->gpu));
}

float wbm_dynamic_objects_measure(wbm_renderer *renderer) {
    const wbm_frame *frame = renderer->frame;
    const wbm_viewpoint *view = &renderer->view;
    wbm_dynamic_objects *objects = &renderer->objects;
    float nearest = INFINITY;
    objects->list.count = 0;
    list_lamps(renderer);
    const size_t count = frame->instance_count + objects->lamps.count;
    if (!WBM_GPU_RESERVE(&renderer->gpu, &objects->list, count)) return nearest;
    for (size_t i = 0; i < count; i++) {
        const wbm_instance *instance =
            i < frame->instance_count ? &frame->instances[i] : &objects->lamps.items[i - frame->instance_count];
        wbm_drawable *drawable = wbm_gpu_cache_model(&renderer->cache, instance->model);
        if (!drawable) continue;
        const float radius = wbm_radius_of(drawable, &instance->transform);
        const wbm_vec3 offset = wbm_sub(instance->transform.position, view->pose.position);
        const wbm_view_aabb box = {{(float)offset.x, (float)offset.y, (float)offset.z}, {radius, radius, radius}};
        if (!isfinite(box.centre[0] + box.centre[1] + box.centre[2] + radius)) continue;
        const float distance = wbm_view_aabb_distance(&box);
        if (distance < nearest && wbm_viewpoint_sees(view, &box)) nearest = distance;
        objects->list.items[objects->list.count++] =
            (wbm_object_proxy){instance, drawable, box, distance, (uint32_t)i + 1};
    }
    return nearest;
}

static void gather_light(wbm_renderer *renderer, const wbm_light *light) {
    const wbm_bounded_light lamp = wbm_bound_light(light);
    wbm_gather_light(renderer, &lamp);
}

static void gather_object(wbm_renderer *renderer, const wbm_object_proxy *object) {
    const wbm_transform *transform = &object->instance->transform;
    const wbm_model_data *model = object->drawable->model;
    for (size_t i = 0; i < model->light_count; i++) {
        const wbm_light light = wbm_light_place(&model->lights[i], transform);
        gather_light(renderer, &light);
    }
    const float radius = object->box.half[0];
    const unsigned passes =
        wbm_viewpoint_cull(&renderer->view, &object->box, WBM_MODEL_DROP * radius,
                           wbm_passes_for(renderer, radius * object->drawable->coverage, object->distance));
    if (!passes) return;
    /* Copies that need the same detail make one batch. The seed is not its place, so that it keeps its looks as it
     * moves. */
    const unsigned level = wbm_select_lod(object->drawable, radius, wbm_lod_error_at(renderer, object->distance));
    const wbm_batch_item copy = {object->drawable, transform, .group = passes | level << WBM_PASS_COUNT,
                                 .seed = object->seed, .tint = object->instance->tint};
    wbm_instance_batches_add(&renderer->cache, &renderer->objects.batches, &copy);
}

void wbm_dynamic_objects_gather(wbm_renderer *renderer) {
    const wbm_frame *frame = renderer->frame;
    wbm_dynamic_objects *objects = &renderer->objects;
    for (size_t i = 0; i < frame->light_count; i++) gather_light(renderer, &frame->lights[i]);
    wbm_instance_batches_clear(&renderer->cache, &objects->batches);
    for (size_t i = 0; i < objects->list.count; i++) gather_object(renderer, &objects->list.items[i]);
    wbm_instance_batches_upload(&renderer->cache, &objects->batches);
    for (size_t i = 0; i < objects->batches.list.count; i++) {
        const wbm_instance_batch *batch = &objects->batches.list.items[i];
        wbm_gather_lod(renderer, batch, batch->group % WBM_PASS_BIT(WBM_PASS_COUNT), batch->group >> WBM_PASS_COUNT);
    }
}

void wbm_dynamic_objects_free(wbm_renderer *renderer) {
    wbm_instance_batches_free(&renderer->cache, &renderer->objects.batches);
    WBM_ARRAY_FREE(renderer->gpu.allocator, &renderer->objects.list);
    WBM_ARRAY_FREE(renderer->gpu.allocator, &renderer->objects.lamps);
}
