#include "stream/objects.h"

#include "stream/resources/models.h"
#include "support/geometry.h"
#include "wayberm/junction_style.h"

/* Metres. */
#define SIGNAL_RANGE 400.0
/* How far a copy is drawn goes by its size, so one that has grown by this factor is made again. */
#define MOST_GROWTH 2.0
/* Radians, or about half a pixel. Each move costs Godot's main thread, and most of those far off would not show. */
#define LEAST_SEEN_MOVE 0.0005

static void remove_object(table *objects, recorder *to, uint64_t id) {
    shown_object *object = table_remove(objects, id);
    if (object) group_clear(to, &object->drawn);
    free(object);
}

static void redraw(shown_object *object, resource_cache *cache) {
    const wbm_instance *copy = &object->state.instance;
    group_clear(cache->to, &object->drawn);
    object->model = wbm_model_get(cache->to->registry, copy->model);
    object->drawn_scale = largest_scale(&copy->transform);
    object->drawn_pose = copy->transform;
    object->lags = false;
    if (object->model) model_add_copy(cache, copy, &object->drawn);
    group_show(cache->to, &object->drawn, true);
}

static void apply(table *objects, resource_cache *cache, const wbm_object_change *change) {
    shown_object *object = table_get(objects, change->object.id);
    if (!object) {
        object = NEW(shown_object);
        table_put(objects, change->object.id, object);
    }
    const wbm_instance *copy = &change->instance;
    const bool needs_materials = copy->tint.set != object->state.instance.tint.set;
    object->state = *change;
    object->has_moved = change->what & WBM_OBJECT_MOVED;
    object->is_moving |= object->has_moved;
    if (change->what & (WBM_OBJECT_ADDED | WBM_OBJECT_NEW_MODEL) || needs_materials ||
        largest_scale(&copy->transform) > MOST_GROWTH * object->drawn_scale) {
        redraw(object, cache);
        return;
    }
    object->lags |= object->has_moved && object->model;
    if (change->what & WBM_OBJECT_NEW_TINT) model_set_tint(cache->to, &object->drawn, copy->tint);
}

static void catch_up(shown_object *object, recorder *to, wbm_vec3 camera) {
    const wbm_transform *is = &object->state.instance.transform, *was = &object->drawn_pose;
    const double turn =
        length_of(minus(is->x, was->x)) + length_of(minus(is->y, was->y)) + length_of(minus(is->z, was->z));
    const double error = length_of(minus(is->position, was->position)) + turn * reach_of(object->model->bounds);
    if (error < LEAST_SEEN_MOVE * length_of(minus(is->position, camera))) return;
    group_move(to, &object->drawn, *is);
    object->drawn_pose = *is;
    object->lags = false;
}

void objects_apply(table *objects, resource_cache *cache, const wbm_object_change *changes, size_t count,
                   wbm_vec3 camera) {
    for (size_t i = 0; i < objects->entries.count; i++)
        ((shown_object *)objects->entries.items[i].value)->has_moved = false;
    for (size_t i = 0; i < count; i++) {
        if (changes[i].what == WBM_OBJECT_REMOVED) {
            remove_object(objects, cache->to, changes[i].object.id);
        } else {
            apply(objects, cache, &changes[i]);
        }
    }
    for (size_t i = 0; i < objects->entries.count; i++) {
        shown_object *object = objects->entries.items[i].value;
        if (object->lags) catch_up(object, cache->to, camera);
    }
}

void objects_clear(table *objects, recorder *to) {
    while (objects->entries.count) remove_object(objects, to, objects->entries.items[0].key);
    table_free(objects);
}

typedef struct signal_walk {
    table *lamps;
    resource_cache *cache;
} signal_walk;

static void mark_lamp(void *user, const wbm_signal_head *head) {
    const signal_walk *walk = user;
    if (!head->lamp.id) return;
    bool is_new;
    group *owner =
        groups_mark(walk->lamps, hash_bytes(head->lamp.id, &head->transform, sizeof head->transform), &is_new);
    if (is_new) model_add_copy(walk->cache, &(wbm_instance){head->lamp, head->transform}, owner);
}

wbm_status signals_update(table *lamps, resource_cache *cache, const wbm_road_view_frame *frame, wbm_vec3 camera,
                          double time, wbm_error *error) {
    signal_walk walk = {lamps, cache};
    wbm_status status = WBM_OK;
    for (size_t i = 0; frame->snapshot && wbm_snapshot_has_signals(frame->snapshot) && i < frame->cell_count; i++) {
        const wbm_view_cell *cell = &frame->cells[i];
        for (size_t k = 0; status == WBM_OK && !cell->place.level && k < cell->piece_count; k++) {
            const wbm_piece *piece = cell->pieces[k]->piece;
            if (piece->instance_count && distance_to_bounds(camera, piece->bounds) < SIGNAL_RANGE)
                status = wbm_snapshot_visit_piece_signal_heads(frame->snapshot, piece, time, mark_lamp, &walk, error);
        }
    }
    groups_sweep(cache->to, lamps);
    return status;
}
