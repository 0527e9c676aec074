/* The part of a frame that is in no snapshot: instances and lights that may move, and the lit lamps of signals.
 * They are sorted anew each time. */
#include "render/renderer.h"

#include "wayberm/junction_style.h"

/* Metres: further off, a signal's lamp is smaller than a pixel. */
#define SIGNAL_RANGE 500.0
/* Metres that such a lamp is taken to light, at most. */
#define SIGNAL_GLOW 30.0f

static void list_lamp(void *user, const wbm_signal_head *head) {
    wbm_renderer *renderer = user;
    if (head->lamp.id)
        WBM_GPU_PUSH(&renderer->gpu, &renderer->objects.lamps, (wbm_instance){head->lamp, head->transform});
}

static bool has_lamps_in_sight(const wbm_renderer *renderer, wbm_bounds bounds) {
    const wbm_view_aabb box = wbm_viewpoint_box(&renderer->view, bounds);
    return wbm_view_aabb_distance(&box) < SIGNAL_RANGE && wbm_viewpoint_sees_within(&renderer->view, box, SIGNAL_GLOW);
}

static void list_lamps(wbm_renderer *renderer) {
    const wbm_road_view_frame *shown = &renderer->shown;
    renderer->objects.lamps.count = 0;
    if (!shown->snapshot || !wbm_snapshot_has_signals(shown->snapshot)) return;
    for (size_t k = 0; k < shown->cell_count; k++) {
        const wbm_view_cell *cell = &shown->cells[k];
        if (cell->place.level > 0 || !has_lamps_in_sight(renderer, cell->bounds)) continue;
        for (size_t i = 0; i < cell->piece_count; i++) {
            const wbm_piece *piece = cell->pieces[i]->piece;
            if (!piece->junction.id || !piece->instance_count || !has_lamps_in_sight(renderer, piece->bounds)) continue;
            wbm_snapshot_visit_piece_signal_heads(shown->snapshot, piece, renderer->frame->world_time, list_lamp,
                                                  renderer, wbm_gpu_error(&renderer->gpu));
        }
    }
}

float wbm_dynamic_objects_measure(wbm_renderer *renderer) {
    const wbm_frame *frame = renderer->frame;
    wbm_viewpoint *view = &renderer->view;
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
        if (wbm_viewpoint_sees(view, &box)) {
            wbm_viewpoint_note_seen(view, &box);
            nearest = (float)wbm_min(nearest, distance);
        }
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
