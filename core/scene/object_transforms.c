/* Objects as the eye meets them: in world space, through their parents. */
#include "base/error.h"
#include "scene/objects.h"

static wbm_vec3 turn_between(wbm_vec3 from, wbm_vec3 to, double share) {
    const wbm_vec3 axis = wbm_unit_or(wbm_between(from, to, share), wbm_unit_or(to, WBM_UP));
    return wbm_scale(axis, wbm_lerp(wbm_length(from), wbm_length(to), share));
}

static wbm_transform own_transform(const wbm_objects *objects, const wbm_actor *actor, double share) {
    const wbm_transform *a = &actor->before, *b = &actor->now;
    if (share == 1 || actor->moved_in_step != objects->step) return *b;
    return (wbm_transform){turn_between(a->x, b->x, share), turn_between(a->y, b->y, share),
                           turn_between(a->z, b->z, share), wbm_between(a->position, b->position, share)};
}

wbm_transform wbm_actor_transform(const wbm_objects *objects, const wbm_actor *actor, double share) {
    wbm_transform transform = own_transform(objects, actor, share);
    for (const wbm_actor *above = actor->parent; above; above = above->parent) {
        const wbm_transform outer = own_transform(objects, above, share);
        transform = wbm_transform_compose(&outer, &transform);
    }
    return transform;
}

bool wbm_actor_is_left_out(const wbm_actor *actor, wbm_object ignored) {
    while (actor && !actor->info.hidden && actor->object.id != ignored.id) actor = actor->parent;
    return actor != NULL;
}

wbm_status wbm_objects_show(wbm_objects *objects, double share, wbm_objects_view *view, wbm_error *error) {
    *view = (wbm_objects_view){0};
    WBM_TRY(wbm_check_range(share, 0, 1, "share", error));
    objects->instances.count = objects->lights.count = 0;
    for (size_t i = 0; i < objects->all.count; i++) {
        const wbm_actor *actor = objects->all.items[i];
        if (wbm_actor_is_left_out(actor, (wbm_object){0})) continue;
        const wbm_instance copy = {actor->info.model, wbm_actor_transform(objects, actor, share), actor->info.tint};
        if (copy.model.id && !WBM_PUSH(objects->allocator, &objects->instances, copy)) return wbm_fail_memory(error);
        if (!actor->info.has_light) continue;
        const wbm_light light = wbm_light_place(&actor->info.light, &copy.transform);
        if (!WBM_PUSH(objects->allocator, &objects->lights, light)) return wbm_fail_memory(error);
    }
    *view = (wbm_objects_view){objects->instances.items, objects->instances.count, objects->lights.items,
                               objects->lights.count};
    return WBM_OK;
}
