/* Objects as rays and cars meet them, and the index that finds those near. */
#include "base/error.h"
#include "scene/objects.h"
#include "world/query/collision.h"

/* Metres round a hierarchy that has moved: about a second of a car's way in town. */
#define MOVING_MARGIN 12.0

/* Walks `top` and what it carries, parents first. NULL after the last. */
static const wbm_actor *next_member(const wbm_objects *objects, const wbm_actor *top, const wbm_actor *member) {
    if (member->info.first_child.id) return wbm_actor_of(objects, member->info.first_child);
    while (member != top && !member->info.next_sibling.id) member = member->parent;
    return member != top ? wbm_actor_of(objects, member->info.next_sibling) : NULL;
}

/* The same for those that collide. `*left` starts as the hierarchy's count of them, so a car's wheels are never
 * visited. */
static const wbm_actor *next_colliding(const wbm_objects *objects, const wbm_actor *top, const wbm_actor *member,
                                       size_t *left) {
    if (!*left) return NULL;
    member = member ? next_member(objects, top, member) : top;
    while (member && !member->collides) member = next_member(objects, top, member);
    --*left;
    return member;
}

static wbm_instance copy_of(const wbm_objects *objects, const wbm_actor *actor) {
    return (wbm_instance){actor->info.model, wbm_actor_transform(objects, actor, 1)};
}

static wbm_area colliding_area(const wbm_objects *objects, const wbm_actor *top) {
    wbm_area area = wbm_area_of(WBM_NO_BOUNDS);
    size_t left = top->root->colliding_count;
    for (const wbm_actor *member = NULL; (member = next_colliding(objects, top, member, &left));) {
        const wbm_instance copy = copy_of(objects, member);
        const wbm_bounds own = wbm_model_get(objects->registry, copy.model)->collision_bounds;
        area = wbm_area_union(area, wbm_area_of(wbm_transform_bounds(&copy.transform, own)));
    }
    return area;
}

void wbm_objects_unindex(wbm_objects *objects, wbm_actor *root) {
    wbm_spatial_index_remove(&objects->colliding, root->entry);
    objects->unindexed_count -= root->is_unindexed;
    root->entry = NULL;
    root->is_unindexed = false;
}

/* A member that is carried only ever widens its root's area, so that moving one never walks the others. Where memory
 * is short a hierarchy stays out of the index, which is only slower. */
void wbm_objects_index(wbm_objects *objects, const wbm_actor *actor) {
    wbm_actor *root = actor->root;
    wbm_area area = colliding_area(objects, root->entry ? actor : root);
    if (root->entry) {
        const wbm_area old = root->indexed;
        if (area.x0 >= old.x0 && area.z0 >= old.z0 && area.x1 <= old.x1 && area.z1 <= old.z1) return;
        area = wbm_area_grown(area, MOVING_MARGIN);
        if (actor != root) area = wbm_area_union(area, old);
    }
    wbm_objects_unindex(objects, root);
    root->indexed = area;
    root->entry = wbm_spatial_index_add(&objects->colliding, objects->allocator, area, root);
    root->is_unindexed = !root->entry;
    objects->unindexed_count += root->is_unindexed;
}

typedef wbm_status actor_visitor(void *user, const wbm_actor *actor, const wbm_instance *copy, wbm_error *error);

typedef struct search {
    const wbm_objects *objects;
    wbm_object ignored;
    actor_visitor *visit;
    void *user;
    wbm_error *error;
    wbm_status status;
} search;

static void search_hierarchy(void *user, void *thing) {
    search *work = user;
    const wbm_actor *root = thing;
    size_t left = root->colliding_count;
    for (const wbm_actor *member = NULL;
         work->status == WBM_OK && (member = next_colliding(work->objects, root, member, &left));) {
        if (wbm_actor_is_left_out(member, work->ignored)) continue;
        const wbm_instance copy = copy_of(work->objects, member);
        work->status = work->visit(work->user, member, &copy, work->error);
    }
}

/* Visits at least the objects that collide within an area. */
static wbm_status search_area(search work, wbm_area area) {
    const wbm_objects *objects = work.objects;
    wbm_spatial_index_visit(&objects->colliding, area, search_hierarchy, &work);
    for (size_t i = 0; objects->unindexed_count && i < objects->all.count; i++) {
        if (objects->all.items[i]->is_unindexed) search_hierarchy(&work, objects->all.items[i]);
    }
    return work.status;
}

typedef struct ray {
    const wbm_registry *registry;
    wbm_vec3 from, direction;
    double range;
    wbm_object object;
    wbm_hit hit;
} ray;

static wbm_status cast_ray(void *user, const wbm_actor *actor, const wbm_instance *copy, wbm_error *error) {
    ray *cast = user;
    if (!wbm_model_get(cast->registry, copy->model)->solid) return WBM_OK;
    wbm_hit hit;
    WBM_TRY(wbm_model_raycast(cast->registry, copy, cast->from, cast->direction, cast->range, &hit, error));
    const bool is_first = !cast->hit.found || hit.distance < cast->hit.distance ||
                          (hit.distance == cast->hit.distance && actor->object.id < cast->object.id);
    if (hit.found && is_first) cast->hit = hit, cast->object = actor->object;
    return WBM_OK;
}

wbm_status wbm_objects_raycast(const wbm_objects *objects, wbm_vec3 from, wbm_vec3 direction, double range,
                               wbm_object ignored, wbm_hit *hit, wbm_object *object, wbm_error *error) {
    WBM_TRY(wbm_check_vec3(from, WBM_MAX_COORDINATE, "from", error));
    WBM_TRY(wbm_check_finite(direction.x + direction.y + direction.z, "direction", error));
    const wbm_vec3 to = wbm_along(from, wbm_unit_or(direction, WBM_UP), wbm_min(range, 4 * WBM_MAX_COORDINATE));
    ray cast = {objects->registry, from, direction, range};
    const wbm_status status = search_area((search){objects, ignored, cast_ray, &cast, error},
                                          wbm_area_between(wbm_xz_of(from), wbm_xz_of(to)));
    *hit = cast.hit;
    *object = cast.object;
    return status;
}

typedef struct object_cast {
    uint64_t step;
    wbm_boxcast box;
} object_cast;

static wbm_status cast_box(void *user, const wbm_actor *actor, const wbm_instance *copy, wbm_error *error) {
    object_cast *cast = user;
    const wbm_actor *root = actor->root;
    const bool moves = root->moved_in_step && root->moved_in_step + 1 >= cast->step;
    cast->box.subject.object = actor->object;
    cast->box.subject.velocity =
        moves ? wbm_scale(wbm_sub(root->now.position, root->before.position), WBM_STEPS_PER_SECOND) : (wbm_vec3){0};
    return wbm_boxcast_copy(&cast->box, copy, error);
}

wbm_status wbm_objects_boxcast(const wbm_objects *objects, const wbm_boxcast_desc *cast, wbm_object ignored,
                               wbm_box_contact *contact, wbm_error *error) {
    object_cast work = {objects->step};
    WBM_TRY(wbm_boxcast_begin(&work.box, objects->registry, cast, contact, error));
    return search_area((search){objects, ignored, cast_box, &work, error}, wbm_area_of(work.box.bounds));
}

typedef struct top_query {
    const wbm_registry *registry;
    wbm_vec3 position;
    wbm_hit *hit;
} top_query;

static wbm_status find_top(void *user, const wbm_actor *actor, const wbm_instance *copy, wbm_error *error) {
    const top_query *query = user;
    (void)actor;
    return wbm_copy_top(query->registry, copy, query->position, query->hit, error);
}

wbm_status wbm_objects_model_top(const wbm_objects *objects, wbm_vec3 position, wbm_object ignored, wbm_hit *hit,
                                 wbm_error *error) {
    WBM_TRY(wbm_check_vec3(position, WBM_MAX_COORDINATE, "position", error));
    top_query query = {objects->registry, position, hit};
    return search_area((search){objects, ignored, find_top, &query, error}, wbm_area_around(wbm_xz_of(position), 0));
}
