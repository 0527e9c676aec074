/* Objects as the eye and rays meet them: in world space, through their parents. */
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

static wbm_transform world_transform(const wbm_objects *objects, const wbm_actor *actor, double share) {
    wbm_transform transform = own_transform(objects, actor, share);
    for (const wbm_actor *above = actor->parent; above; above = above->parent) {
        const wbm_transform outer = own_transform(objects, above, share);
        transform = wbm_transform_compose(&outer, &transform);
    }
    return transform;
}

static bool is_left_out(const wbm_actor *actor, wbm_object ignored) {
    while (actor && !actor->info.hidden && actor->object.id != ignored.id) actor = actor->parent;
    return actor != NULL;
}

wbm_status wbm_objects_show(wbm_objects *objects, double share, wbm_objects_view *view, wbm_error *error) {
    *view = (wbm_objects_view){0};
    WBM_TRY(wbm_check_range(share, 0, 1, "share", error));
    objects->instances.count = objects->lights.count = 0;
    for (size_t i = 0; i < objects->all.count; i++) {
        const wbm_actor *actor = objects->all.items[i];
        if (is_left_out(actor, (wbm_object){0})) continue;
        const wbm_instance copy = {actor->info.model, world_transform(objects, actor, share), actor->info.tint};
        if (copy.model.id && !WBM_PUSH(objects->allocator, &objects->instances, copy)) return wbm_fail_memory(error);
        if (!actor->info.has_light) continue;
        const wbm_light light = wbm_light_place(&actor->info.light, &copy.transform);
        if (!WBM_PUSH(objects->allocator, &objects->lights, light)) return wbm_fail_memory(error);
    }
    *view = (wbm_objects_view){objects->instances.items, objects->instances.count, objects->lights.items,
                               objects->lights.count};
    return WBM_OK;
}

/* Walks a hierarchy, parents first. NULL after the last. */
static const wbm_actor *next_member(const wbm_objects *objects, const wbm_actor *member) {
    if (member->info.first_child.id) return wbm_actor_of(objects, member->info.first_child);
    while (member && !member->info.next_sibling.id) member = member->parent;
    return member ? wbm_actor_of(objects, member->info.next_sibling) : NULL;
}

static wbm_area area_of_copy(const wbm_objects *objects, const wbm_instance *copy) {
    return wbm_area_of(wbm_transform_bounds(&copy->transform, wbm_model_get(objects->registry, copy->model)->bounds));
}

wbm_area wbm_hierarchy_area(const wbm_objects *objects, const wbm_actor *root) {
    wbm_area all = wbm_area_of(WBM_NO_BOUNDS);
    for (const wbm_actor *member = root; member; member = next_member(objects, member)) {
        if (!member->solid) continue;
        const wbm_area own =
            area_of_copy(objects, &(wbm_instance){member->info.model, world_transform(objects, member, 1)});
        all = (wbm_area){wbm_min(all.x0, own.x0), wbm_min(all.z0, own.z0), wbm_max(all.x1, own.x1),
                         wbm_max(all.z1, own.z1)};
    }
    return all;
}

typedef struct ray {
    const wbm_objects *objects;
    wbm_vec3 from, direction;
    double range;
    wbm_area area;
    wbm_object ignored, object;
    wbm_hit hit;
    wbm_status status;
    wbm_error *error;
} ray;

static void cast_at_hierarchy(void *user, void *root) {
    ray *r = user;
    for (const wbm_actor *member = root; member && r->status == WBM_OK; member = next_member(r->objects, member)) {
        if (!member->solid || is_left_out(member, r->ignored)) continue;
        const wbm_instance copy = {member->info.model, world_transform(r->objects, member, 1)};
        if (!wbm_areas_touch(area_of_copy(r->objects, &copy), r->area)) continue;
        wbm_hit hit = {0};
        r->status = wbm_model_raycast(r->objects->registry, &copy, r->from, r->direction, r->range, &hit, r->error);
        const bool is_first = !r->hit.found || hit.distance < r->hit.distance ||
                              (hit.distance == r->hit.distance && member->object.id < r->object.id);
        if (!hit.found || !is_first) continue;
        r->hit = hit;
        r->object = member->object;
    }
}

wbm_status wbm_objects_raycast(const wbm_objects *objects, wbm_vec3 from, wbm_vec3 direction, double range,
                               wbm_object ignored, wbm_hit *hit, wbm_object *object, wbm_error *error) {
    WBM_TRY(wbm_check_vec3(from, WBM_MAX_COORDINATE, "from", error));
    WBM_TRY(wbm_check_finite(direction.x + direction.y + direction.z, "direction", error));
    const wbm_vec3 to = wbm_along(from, wbm_unit_or(direction, WBM_UP), wbm_min(range, 4 * WBM_MAX_COORDINATE));
    const wbm_area area = wbm_area_of(wbm_bounds_with((wbm_bounds){from, from}, to));
    ray r = {objects, from, direction, range, area, ignored, .error = error};
    wbm_spatial_index_visit(&objects->sleeping, area, cast_at_hierarchy, &r);
    for (size_t i = 0; objects->solid_count && i < objects->awake.count; i++) {
        if (objects->awake.items[i]->solid_count) cast_at_hierarchy(&r, objects->awake.items[i]);
    }
    *hit = r.hit;
    *object = r.object;
    return r.status;
}
