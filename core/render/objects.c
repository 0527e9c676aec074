/* The part of a frame that is in no snapshot: instances and lights that may move, and so are sorted anew each time. */
#include "render/renderer.h"

float wbm_dynamic_objects_measure(wbm_renderer *renderer) {
    const wbm_frame *frame = renderer->frame;
    const wbm_viewpoint *view = &renderer->view;
    wbm_dynamic_objects *objects = &renderer->objects;
    float nearest = INFINITY;
    objects->list.count = 0;
    if (!WBM_GPU_RESERVE(&renderer->gpu, &objects->list, frame->instance_count)) return nearest;
    for (size_t i = 0; i < frame->instance_count; i++) {
        const wbm_instance *instance = &frame->instances[i];
        wbm_drawable *drawable = wbm_gpu_cache_model(&renderer->cache, instance->model);
        if (!drawable) continue;
        const float radius = wbm_radius_of(drawable, &instance->transform);
        const wbm_vec3 offset = wbm_sub(instance->transform.position, view->pose.position);
        const wbm_view_aabb box = {{(float)offset.x, (float)offset.y, (float)offset.z}, {radius, radius, radius}};
        if (!isfinite(box.centre[0] + box.centre[1] + box.centre[2] + radius)) continue;
        const float distance = wbm_view_aabb_distance(&box);
        if (distance < nearest && wbm_viewpoint_sees(view, &box)) nearest = distance;
        objects->list.items[objects->list.count++] = (wbm_object_proxy){instance, drawable, box, distance};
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
                                 .seed = (uint32_t)(object->instance - renderer->frame->instances) + 1,
                                 .tint = object->instance->tint};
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
}
