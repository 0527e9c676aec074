/* The first half of a frame: what each pass draws. Once its lists have grown, it allocates nothing. */
#include "render/renderer.h"

/* Metres by which a lamp may stick out of the roof's bounds, and still count as under it. */
#define ROOF_MARGIN 1.0

void wbm_gather_flock(wbm_renderer *renderer, const wbm_flock *flock, unsigned passes, float distance) {
    const wbm_preset *preset = &renderer->preset;
    const wbm_viewpoint *view = &renderer->view;
    if (distance > flock->range * preset->scatter_range) return;
    if (flock->reach < distance * view->pixel * preset->least_reach) return;
    for (int pass = WBM_PASS_CASCADE; pass < WBM_PASS_CASCADE + preset->cascades; pass++) {
        const float texel = 2 * view->lenses[pass].radius / (float)preset->shadow_size;
        if (flock->reach < 1.5f * texel) passes &= ~WBM_PASS_BIT(pass);
    }
    if (passes & WBM_PASS_BIT(WBM_PASS_CAMERA)) renderer->gpu.stats.instances += flock->instances.count;
    if (passes) wbm_batches_add_flock(&renderer->gpu, &renderer->batches, passes, flock);
}

static bool is_under_a_roof(const wbm_roads *roads, wbm_vec3 position) {
    const wbm_area place = wbm_area_grown(wbm_area_of((wbm_bounds){position, position}), ROOF_MARGIN);
    for (size_t i = 0; i < roads->roofs.count; i++) {
        const wbm_bounds *roof = &roads->roofs.items[i];
        if (position.y < roof->high.y + ROOF_MARGIN && wbm_areas_touch(wbm_area_of(*roof), place)) return true;
    }
    return false;
}

void wbm_gather_light(wbm_renderer *renderer, const wbm_light *light) {
    if (renderer->frame->mode != WBM_VIEW_SHADED) return;
    if (renderer->air.lamps > 0 || is_under_a_roof(&renderer->roads, light->position)) {
        wbm_lights_add(&renderer->gpu, &renderer->lights, &renderer->view, light);
    }
}

/* Gives the distance to it, if it is in sight. */
static float take_object(wbm_renderer *renderer, const wbm_instance *object, const wbm_model_data *model) {
    for (size_t i = 0; i < model->light_count; i++) {
        const wbm_light light = wbm_light_place(&model->lights[i], &object->transform);
        wbm_gather_light(renderer, &light);
    }
    const wbm_viewpoint *view = &renderer->view;
    const wbm_box box = wbm_viewpoint_box(view, wbm_transform_bounds(&object->transform, model->bounds));
    const float distance = wbm_box_distance(&box);
    if (!isfinite(box.centre[0] + box.centre[1] + box.centre[2] + box.half[0] + box.half[1] + box.half[2])) {
        return INFINITY;
    }
    const bool seen = wbm_lens_sees(&view->lenses[WBM_PASS_CAMERA], &box);
    /* The cascades are not placed yet: they depend on what is nearest. */
    if (seen || distance < renderer->preset.shadow_range) {
        wbm_store_add_copy(&renderer->store, wbm_store_model(&renderer->store, object->model), &object->transform,
                           INFINITY);
    }
    return seen ? distance : INFINITY;
}

static float take_objects(wbm_renderer *renderer) {
    const wbm_frame *frame = renderer->frame;
    wbm_registry *registry = renderer->gpu.registry;
    float nearest = INFINITY;
    for (size_t i = 0; i < frame->instance_count; i++) {
        /* Another thread may release it meanwhile, but only this one sweeps: so the copy lasts through the frame. */
        const wbm_instance *object = &frame->instances[i];
        if (wbm_resource_retain(registry, object->model.id) != WBM_OK) continue;
        const wbm_model_data *model = wbm_model_get(registry, object->model);
        if (model) nearest = fminf(nearest, take_object(renderer, object, model));
        wbm_resource_release(registry, object->model.id);
    }
    for (size_t i = 0; i < frame->light_count; i++) wbm_gather_light(renderer, &frame->lights[i]);
    wbm_flocks_upload(&renderer->store, &renderer->objects);
    return nearest;
}

void wbm_gather_frame(wbm_renderer *renderer) {
    wbm_viewpoint *view = &renderer->view;
    renderer->air = wbm_atmosphere_of(&renderer->frame->sky);
    wbm_viewpoint_begin(view, renderer->frame, &renderer->preset);
    wbm_batches_clear(&renderer->batches);
    wbm_lights_clear(&renderer->lights);

    wbm_roads_show(renderer, wbm_ground_update(renderer));
    /* Between letting go of the last frame's resources and taking this one's, so that a new world finds room. */
    wbm_registry_sweep(renderer->gpu.registry);

    float nearest = fminf(wbm_roads_survey(renderer), wbm_ground_nearest(renderer));
    nearest = fminf(nearest, take_objects(renderer));
    if (renderer->frame->mode == WBM_VIEW_SHADED) {
        wbm_viewpoint_add_cascades(view, &renderer->preset, renderer->air.light, isfinite(nearest) ? nearest : 0);
        if (renderer->roads.roofs.count) wbm_viewpoint_add_cover(view, &renderer->preset);
    }
    for (size_t i = 0; i < renderer->objects.list.count; i++) {
        wbm_gather_flock(renderer, &renderer->objects.list.items[i],
                         view->passes & (WBM_PASS_BIT(WBM_PASS_CAMERA) | WBM_CASCADE_BITS), 0);
    }
    wbm_roads_gather(renderer);
    wbm_ground_gather(renderer);
    wbm_waters_gather(renderer);
    wbm_lights_sort_into_clusters(&renderer->gpu, &renderer->lights);
    renderer->gpu.stats.lights = renderer->lights.list.count;
}
