/* Making, changing and removing objects, and the steps in which they move. */
#include "scene/objects.h"

#include "base/assert.h"
#include "base/error.h"
#include "registry/registry.h"

#define MAX_DEGREES 1e12 /* Beyond this a double no longer tells angles apart. */

wbm_status wbm_objects_create(wbm_registry *registry, wbm_objects **objects, wbm_error *error) {
    const wbm_allocator *allocator = wbm_registry_allocator(registry);
    *objects = WBM_NEW(allocator, wbm_objects);
    if (!*objects) return wbm_fail_memory(error);
    **objects = (wbm_objects){wbm_registry_retain(registry), allocator, .step = 1};
    return WBM_OK;
}

void wbm_objects_destroy(wbm_objects *objects) {
    if (!objects) return;
    wbm_registry *registry = objects->registry;
    const wbm_allocator *allocator = objects->allocator;
    while (objects->all.count) wbm_objects_remove(objects, objects->all.items[objects->all.count - 1]->object);
    wbm_triggers_free(objects);
    wbm_object_changes_free(objects);
    wbm_spatial_index_free(&objects->colliding);
    wbm_map_free(&objects->by_id, allocator);
    WBM_ARRAY_FREE(allocator, &objects->all);
    WBM_ARRAY_FREE(allocator, &objects->awake);
    WBM_ARRAY_FREE(allocator, &objects->instances);
    WBM_ARRAY_FREE(allocator, &objects->lights);
    wbm_free(allocator, objects);
    wbm_registry_release(registry);
}

size_t wbm_objects_count(const wbm_objects *objects) { return objects->all.count; }

const wbm_object_info *wbm_objects_get(const wbm_objects *objects, wbm_object object) {
    const wbm_actor *actor = wbm_actor_of(objects, object);
    return actor ? &actor->info : NULL;
}

static wbm_status find(const wbm_objects *objects, wbm_object object, wbm_actor **actor, wbm_error *error) {
    *actor = wbm_actor_of(objects, object);
    return *actor ? WBM_OK : wbm_fail(error, WBM_ERROR_STALE, "", "this object was removed");
}

static void wake(wbm_objects *objects, const wbm_actor *member) {
    wbm_actor *root = member->root;
    root->woken_in_step = objects->step;
    wbm_object_changes_note(objects, member);
    if (root->colliding_count) wbm_objects_index(objects, member);
    if (root->place_in_awake != WBM_NOT_LISTED) return;
    WBM_ASSERT(objects->awake.count < objects->awake.capacity);
    root->place_in_awake = objects->awake.count;
    objects->awake.items[objects->awake.count++] = root;
}

static void remove_from_awake(wbm_objects *objects, wbm_actor *root) {
    if (root->place_in_awake == WBM_NOT_LISTED) return;
    wbm_actor *last = objects->awake.items[--objects->awake.count];
    objects->awake.items[root->place_in_awake] = last;
    last->place_in_awake = root->place_in_awake;
    root->place_in_awake = WBM_NOT_LISTED;
}

static wbm_status check_pose(const wbm_object_pose *pose, wbm_error *error) {
    WBM_TRY(wbm_check_vec3(pose->position, WBM_MAX_COORDINATE, "position", error));
    WBM_TRY(wbm_check_vec3(pose->rotation, MAX_DEGREES, "rotation", error));
    return wbm_check_vec3(pose->scale, WBM_MAX_OBJECT_SCALE, "scale", error);
}

static void take_pose(wbm_actor *actor, wbm_object_pose pose) {
    const wbm_object_pose *old = &actor->info.pose;
    pose.scale =
        (wbm_vec3){wbm_nonzero_or(pose.scale.x, 1), wbm_nonzero_or(pose.scale.y, 1), wbm_nonzero_or(pose.scale.z, 1)};
    if (wbm_vec3_equal(pose.rotation, old->rotation) && wbm_vec3_equal(pose.scale, old->scale)) {
        actor->now.position = pose.position;
    } else {
        actor->now = wbm_transform_make(pose.position, pose.rotation, pose.scale);
    }
    actor->info.pose = pose;
}

static wbm_status set_pose(wbm_objects *objects, wbm_object object, const wbm_object_pose *pose, bool jumps,
                           wbm_error *error) {
    wbm_actor *actor = NULL;
    WBM_TRY(find(objects, object, &actor, error));
    WBM_TRY(check_pose(pose, error));
    if (actor->moved_in_step != objects->step) actor->before = actor->now;
    actor->moved_in_step = objects->step;
    take_pose(actor, *pose);
    if (jumps || !objects->in_step) actor->before = actor->now;
    if (jumps) actor->path_from = pose->position;
    wake(objects, actor);
    return WBM_OK;
}

wbm_status wbm_objects_move(wbm_objects *objects, wbm_object object, const wbm_object_pose *pose, wbm_error *error) {
    return set_pose(objects, object, pose, false, error);
}

wbm_status wbm_objects_place(wbm_objects *objects, wbm_object object, const wbm_object_pose *pose, wbm_error *error) {
    return set_pose(objects, object, pose, true, error);
}

static void take_model(wbm_objects *objects, wbm_actor *actor, wbm_model model) {
    wbm_resource_retain(objects->registry, model.id);
    wbm_resource_release(objects->registry, actor->info.model.id);
    actor->info.model = model;
    actor->root->colliding_count -= actor->collides;
    actor->collides = model.id && wbm_model_get(objects->registry, model)->collides;
    actor->root->colliding_count += actor->collides;
    if (!actor->root->colliding_count) wbm_objects_unindex(objects, actor->root);
}

wbm_status wbm_objects_set_model(wbm_objects *objects, wbm_object object, wbm_model model, wbm_error *error) {
    wbm_actor *actor = NULL;
    WBM_TRY(find(objects, object, &actor, error));
    WBM_TRY(wbm_registry_check(objects->registry, model.id, WBM_RESOURCE_MODEL, "model", error));
    take_model(objects, actor, model);
    wake(objects, actor);
    return WBM_OK;
}

static wbm_status take_light(wbm_object_info *info, const wbm_light_desc *desc, wbm_error *error) {
    wbm_light light = {0};
    if (desc) WBM_TRY(wbm_within(wbm_light_make(desc, &light, error), error, "light", WBM_NO_INDEX));
    info->has_light = desc != NULL;
    info->light = light;
    return WBM_OK;
}

wbm_status wbm_objects_set_light(wbm_objects *objects, wbm_object object, const wbm_light_desc *light,
                                 wbm_error *error) {
    wbm_actor *actor = NULL;
    WBM_TRY(find(objects, object, &actor, error));
    wbm_object_changes_note(objects, actor);
    return take_light(&actor->info, light, error);
}

wbm_status wbm_objects_set_hidden(wbm_objects *objects, wbm_object object, bool hidden, wbm_error *error) {
    wbm_actor *actor = NULL;
    WBM_TRY(find(objects, object, &actor, error));
    actor->info.hidden = hidden;
    wbm_object_changes_note(objects, actor);
    return WBM_OK;
}

static wbm_status check_tint(wbm_optional_color tint, wbm_error *error) {
    return tint.set ? wbm_color_check(tint.value, "tint", error) : WBM_OK;
}

wbm_status wbm_objects_set_tint(wbm_objects *objects, wbm_object object, wbm_optional_color tint, wbm_error *error) {
    wbm_actor *actor = NULL;
    WBM_TRY(find(objects, object, &actor, error));
    WBM_TRY(check_tint(tint, error));
    actor->info.tint = tint;
    wbm_object_changes_note(objects, actor);
    return WBM_OK;
}

static wbm_status check_desc(const wbm_objects *objects, const wbm_object_desc *desc, wbm_error *error) {
    WBM_TRY(wbm_registry_check(objects->registry, desc->model.id, WBM_RESOURCE_MODEL, "model", error));
    WBM_TRY(check_pose(&desc->pose, error));
    WBM_TRY(check_tint(desc->tint, error));
    if (objects->all.count == WBM_MAX_OBJECTS) {
        return wbm_fail(error, WBM_ERROR_LIMIT, "", "one more object is past the limit of %d", WBM_MAX_OBJECTS);
    }
    wbm_actor *above = NULL;
    if (desc->parent.id) WBM_TRY(wbm_within(find(objects, desc->parent, &above, error), error, "parent", WBM_NO_INDEX));
    int depth = 0;
    for (; above; above = above->parent) depth++;
    if (depth <= WBM_MAX_OBJECT_DEPTH) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_LIMIT, "parent", "has parents past the limit of %d", WBM_MAX_OBJECT_DEPTH);
}

static void attach(wbm_objects *objects, wbm_actor *actor) {
    actor->parent = wbm_actor_of(objects, actor->info.parent);
    actor->root = actor->parent ? actor->parent->root : actor;
    if (!actor->parent) return;
    wbm_actor *sibling = wbm_actor_of(objects, actor->parent->info.first_child);
    if (sibling) sibling->previous_sibling = actor->object;
    actor->info.next_sibling = actor->parent->info.first_child;
    actor->parent->info.first_child = actor->object;
}

static void detach(wbm_objects *objects, const wbm_actor *actor) {
    if (!actor->parent) return;
    wbm_actor *previous = wbm_actor_of(objects, actor->previous_sibling);
    wbm_actor *next = wbm_actor_of(objects, actor->info.next_sibling);
    *(previous ? &previous->info.next_sibling : &actor->parent->info.first_child) = actor->info.next_sibling;
    if (next) next->previous_sibling = actor->previous_sibling;
}

wbm_status wbm_objects_spawn(wbm_objects *objects, const wbm_object_desc *desc, wbm_object *object, wbm_error *error) {
    const wbm_allocator *allocator = objects->allocator;
    wbm_object_info info = {.parent = desc->parent, .hidden = desc->hidden, .tint = desc->tint};
    WBM_TRY(check_desc(objects, desc, error));
    WBM_TRY(take_light(&info, desc->light, error));
    wbm_actor *actor = WBM_NEW(allocator, wbm_actor);
    if (!actor || !WBM_RESERVE(allocator, &objects->all, 1) ||
        !WBM_RESERVE(allocator, &objects->awake, objects->all.count + 1 - objects->awake.count) ||
        !wbm_map_put(&objects->by_id, allocator, objects->last_id + 1, actor)) {
        wbm_free(allocator, actor);
        return wbm_fail_memory(error);
    }
    *object = (wbm_object){++objects->last_id};
    *actor = (wbm_actor){info, *object, .place_in_all = objects->all.count, .place_in_awake = WBM_NOT_LISTED,
                         .path_from = desc->pose.position};
    objects->all.items[objects->all.count++] = actor;
    attach(objects, actor);
    take_model(objects, actor, desc->model);
    take_pose(actor, desc->pose);
    wake(objects, actor);
    return WBM_OK;
}

void wbm_objects_remove(wbm_objects *objects, wbm_object object) {
    wbm_actor *actor = wbm_actor_of(objects, object);
    if (!actor) return;
    while (actor->info.first_child.id) wbm_objects_remove(objects, actor->info.first_child);
    detach(objects, actor);
    take_model(objects, actor, (wbm_model){0});
    remove_from_awake(objects, actor);
    WBM_ASSERT(!actor->entry && !actor->is_unindexed);
    WBM_ASSERT(objects->all.items[actor->place_in_all] == actor);
    wbm_actor *last = objects->all.items[--objects->all.count];
    objects->all.items[actor->place_in_all] = last;
    last->place_in_all = actor->place_in_all;
    wbm_map_remove(&objects->by_id, object.id);
    wbm_object_changes_note_removal(objects, actor);
    wbm_free(objects->allocator, actor);
}

void wbm_objects_begin_step(wbm_objects *objects) {
    objects->step++;
    objects->in_step = true;
}

wbm_status wbm_objects_end_step(wbm_objects *objects, wbm_error *error) {
    objects->in_step = false;
    if (!wbm_triggers_test(objects)) return wbm_fail_memory(error);
    for (size_t i = objects->awake.count; i-- > 0;) {
        wbm_actor *root = objects->awake.items[i];
        if (root->woken_in_step != objects->step) remove_from_awake(objects, root);
    }
    return WBM_OK;
}
