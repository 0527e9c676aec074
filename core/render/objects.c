/* The part of a frame that is in no snapshot: instances and lights that may move, and so are sorted anew each time. */
#include "render/renderer.h"

float wbm_objects_survey(wbm_renderer *renderer) {
    const wbm_frame *frame = renderer->frame;
    const wbm_viewpoint *view = &renderer->view;
    wbm_objects *objects = &renderer->objects;
    float nearest = INFINITY;
    objects->list.count = 0;
    if (!WBM_GPU_RESERVE(&renderer->gpu, &objects->list, frame->instance_count)) return nearest;
    for (size_t i = 0; i < frame->instance_count; i++) {
        const wbm_instance *instance = &frame->instances[i];
        wbm_drawable *drawable = wbm_store_model(&renderer->store, instance->model);
        if (!drawable) continue;
        const float reach = wbm_reach_of(drawable, &instance->transform);
        const wbm_vec3 offset = wbm_sub(instance->transform.position, view->pose.position);
        const wbm_box box = {{(float)offset.x, (float)offset.y, (float)offset.z}, {reach, reach, reach}};
        if (!isfinite(box.centre[0] + box.centre[1] + box.centre[2] + reach)) continue;
        const float distance = wbm_box_distance(&box);
        if (distance < nearest && wbm_viewpoint_sees(view, &box)) nearest = distance;
        objects->list.items[objects->list.count++] = (wbm_shown_object){instance, drawable, box, distance};
    }
    return nearest;
}

static void gather_light(wbm_renderer *renderer, const wbm_light *light) {
    const wbm_lamp lamp = wbm_lamp_of(light);
    wbm_gather_lamp(renderer, &lamp);
}

static void gather_object(wbm_renderer *renderer, const wbm_shown_object *object) {
    const wbm_transform *transform = &object->instance->transform;
    const wbm_model_data *model = object->drawable->model;
    for (size_t i = 0; i < model->light_count; i++) {
        const wbm_light light = wbm_light_place(&model->lights[i], transform);
        gather_light(renderer, &light);
    }
    const float reach = object->box.half[0];
    const unsigned passes =
        wbm_viewpoint_cull(&renderer->view, &object->box, WBM_MODEL_DROP * reach,
                           wbm_passes_for(renderer, reach * object->drawable->bulk, object->distance));
    if (!passes) return;
    /* Copies that need the same detail make one flock. The seed is not its place, so that it keeps its looks as it
     * moves. */
    const unsigned level = wbm_level_for(object->drawable, reach, wbm_unseen_at(renderer, object->distance));
    const wbm_copy copy = {object->drawable, transform, .group = passes | level << WBM_PASS_COUNT,
                           .seed = (uint32_t)(object->instance - renderer->frame->instances) + 1};
    wbm_flocks_add(&renderer->store, &renderer->objects.flocks, &copy);
}

void wbm_objects_gather(wbm_renderer *renderer) {
    const wbm_frame *frame = renderer->frame;
    wbm_objects *objects = &renderer->objects;
    for (size_t i = 0; i < frame->light_count; i++) gather_light(renderer, &frame->lights[i]);
    wbm_flocks_clear(&renderer->store, &objects->flocks);
    for (size_t i = 0; i < objects->list.count; i++) gather_object(renderer, &objects->list.items[i]);
    wbm_flocks_upload(&renderer->store, &objects->flocks);
    for (size_t i = 0; i < objects->flocks.list.count; i++) {
        const wbm_flock *flock = &objects->flocks.list.items[i];
        wbm_gather_level(renderer, flock, flock->group % WBM_PASS_BIT(WBM_PASS_COUNT), flock->group >> WBM_PASS_COUNT);
    }
}

void wbm_renderer_free_objects(wbm_renderer *renderer) {
    wbm_flocks_free(&renderer->store, &renderer->objects.flocks);
    WBM_ARRAY_FREE(renderer->gpu.allocator, &renderer->objects.list);
}
