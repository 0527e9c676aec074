/* Finds the triggers that objects enter and leave in a step.
 *
 * The test is continuous: the segment from where an object was to where it is gets clipped against each sphere, or
 * against each box by the slab method. So a fast object cannot jump over a trigger. Triggers are convex and never
 * move, so where an object last was says whether it was inside, and no pair needs any state. */
#include "base/error.h"
#include "scene/objects.h"

typedef struct volume {
    wbm_trigger trigger;
    wbm_transform frame;
    double radius; /* 0 for a box. */
    wbm_vec3 half;
    wbm_spatial_entry *entry;
} volume;

static wbm_status check_desc(const wbm_trigger_desc *desc, wbm_error *error) {
    const bool is_box = !wbm_vec3_equal(desc->box, (wbm_vec3){0});
    WBM_TRY(wbm_check_vec3(desc->at, WBM_MAX_COORDINATE, "at", error));
    WBM_TRY(wbm_check_vec3(desc->rotation, WBM_MAX_COORDINATE, "rotation", error));
    if (is_box == (desc->radius != 0)) {
        return wbm_fail(error, WBM_ERROR_INVALID, "", "needs %s of radius and box", is_box ? "just one" : "one");
    }
    if (!is_box) return wbm_check_positive(desc->radius, WBM_MAX_COORDINATE, "radius", error);
    WBM_TRY(wbm_check_vec3(desc->box, WBM_MAX_COORDINATE, "box", error));
    return wbm_check_positive(wbm_min(desc->box.x, wbm_min(desc->box.y, desc->box.z)), WBM_MAX_COORDINATE, "box",
                              error);
}

wbm_status wbm_objects_add_trigger(wbm_objects *objects, const wbm_trigger_desc *desc, wbm_trigger *trigger,
                                   wbm_error *error) {
    WBM_TRY(check_desc(desc, error));
    if (objects->triggers.count == WBM_MAX_OBJECTS) {
        return wbm_fail(error, WBM_ERROR_LIMIT, "", "one more trigger is past the limit of %d", WBM_MAX_OBJECTS);
    }
    volume *made = WBM_NEW(objects->allocator, volume);
    if (!made) return wbm_fail_memory(error);
    const double radius = desc->radius;
    *made = (volume){{objects->last_trigger + 1},
                     wbm_transform_make(desc->at, desc->rotation, (wbm_vec3){1, 1, 1}),
                     radius,
                     radius > 0 ? (wbm_vec3){radius, radius, radius} : wbm_scale(desc->box, 0.5)};
    const wbm_bounds bounds = wbm_transform_bounds(&made->frame, (wbm_bounds){wbm_scale(made->half, -1), made->half});
    made->entry = wbm_spatial_index_add(&objects->trigger_index, objects->allocator, wbm_area_of(bounds), made);
    if (!made->entry || !wbm_map_put(&objects->triggers, objects->allocator, made->trigger.id, made)) {
        wbm_spatial_index_remove(&objects->trigger_index, made->entry);
        wbm_free(objects->allocator, made);
        return wbm_fail_memory(error);
    }
    objects->last_trigger++;
    *trigger = made->trigger;
    return WBM_OK;
}

static void free_volume(wbm_objects *objects, volume *gone) {
    if (gone) wbm_spatial_index_remove(&objects->trigger_index, gone->entry);
    wbm_free(objects->allocator, gone);
}

void wbm_objects_remove_trigger(wbm_objects *objects, wbm_trigger trigger) {
    free_volume(objects, wbm_map_remove(&objects->triggers, trigger.id));
}

void wbm_triggers_free(wbm_objects *objects) {
    for (size_t i = 0; i < objects->triggers.capacity; i++) free_volume(objects, objects->triggers.entries[i].value);
    wbm_map_free(&objects->triggers, objects->allocator);
    wbm_spatial_index_free(&objects->trigger_index);
    WBM_ARRAY_FREE(objects->allocator, &objects->events);
}

static wbm_vec3 within(const volume *v, wbm_vec3 position) {
    const wbm_vec3 away = wbm_sub(position, v->frame.position);
    return (wbm_vec3){wbm_dot(away, v->frame.x), wbm_dot(away, v->frame.y), wbm_dot(away, v->frame.z)};
}

static bool holds(const volume *v, wbm_vec3 p) {
    if (v->radius > 0) return wbm_dot(p, p) <= v->radius * v->radius;
    return fabs(p.x) <= v->half.x && fabs(p.y) <= v->half.y && fabs(p.z) <= v->half.z;
}

/* The shares of a path between which it is inside. It misses if `from` is not below `to`. */
typedef struct interval {
    double from, to;
} interval;

static interval clip_to_slab(interval so_far, double start, double step, double half) {
    if (step == 0) return fabs(start) <= half ? so_far : (interval){1, 0};
    const double a = (-half - start) / step, b = (half - start) / step;
    return (interval){wbm_max(so_far.from, wbm_min(a, b)), wbm_min(so_far.to, wbm_max(a, b))};
}

static interval pass_through(const volume *v, wbm_vec3 start, wbm_vec3 end) {
    const wbm_vec3 step = wbm_sub(end, start);
    interval inside = {0, 1};
    if (v->radius == 0) {
        inside = clip_to_slab(inside, start.x, step.x, v->half.x);
        inside = clip_to_slab(inside, start.y, step.y, v->half.y);
        return clip_to_slab(inside, start.z, step.z, v->half.z);
    }
    const double squared = wbm_dot(step, step);
    if (squared == 0) return holds(v, start) ? inside : (interval){1, 0};
    const double middle = -wbm_dot(start, step) / squared;
    const wbm_vec3 nearest = wbm_along(start, step, middle);
    const double half = sqrt(wbm_max(v->radius * v->radius - wbm_dot(nearest, nearest), 0) / squared);
    return (interval){wbm_max(middle - half, 0), wbm_min(middle + half, 1)};
}

typedef struct tester {
    wbm_objects *objects;
    const wbm_actor *root;
    bool failed;
} tester;

static void note(tester *t, const volume *v, bool enters, double share) {
    const wbm_trigger_event event = {v->trigger, t->root->object, enters, wbm_clamp(share, 0, 1)};
    t->failed |= !WBM_PUSH(t->objects->allocator, &t->objects->events, event);
}

static void test_volume(void *user, void *thing) {
    tester *t = user;
    const volume *v = thing;
    const wbm_actor *root = t->root;
    const wbm_vec3 start = within(v, root->path_from), end = within(v, root->info.pose.position);
    const bool have_met = root->tested && v->trigger.id <= t->objects->last_tested_trigger;
    const bool was_in = have_met && holds(v, within(v, root->tested_at)), is_in = holds(v, end);
    const interval inside = pass_through(v, start, end);
    const bool passes = inside.from < inside.to;
    if (!was_in && (is_in || passes)) note(t, v, true, passes ? inside.from : 1);
    if (!is_in && (was_in || passes)) note(t, v, false, passes ? inside.to : 0);
}

static int compare_events(const void *left, const void *right) {
    const wbm_trigger_event *a = left, *b = right;
    if (a->share != b->share) return WBM_COMPARE(a->share, b->share);
    if (a->enters != b->enters) return WBM_COMPARE(a->enters, b->enters);
    if (a->object.id != b->object.id) return WBM_COMPARE(a->object.id, b->object.id);
    return WBM_COMPARE(a->trigger.id, b->trigger.id);
}

bool wbm_triggers_test(wbm_objects *objects) {
    const wbm_actors *tested = objects->last_tested_trigger == objects->last_trigger ? &objects->awake : &objects->all;
    if (objects->events_taken == objects->events.count) objects->events_taken = objects->events.count = 0;
    const size_t first = objects->events.count;
    tester t = {objects};
    for (size_t i = 0; objects->triggers.count && i < tested->count; i++) {
        t.root = tested->items[i];
        if (t.root->parent) continue;
        wbm_bounds way =
            wbm_bounds_with((wbm_bounds){t.root->path_from, t.root->path_from}, t.root->info.pose.position);
        if (t.root->tested) way = wbm_bounds_with(way, t.root->tested_at);
        wbm_spatial_index_visit(&objects->trigger_index, wbm_area_of(way), test_volume, &t);
    }
    if (t.failed) {
        objects->events.count = first;
        return false;
    }
    if (objects->events.count > first) {
        wbm_sort(objects->events.items + first, objects->events.count - first, sizeof(wbm_trigger_event),
                 compare_events);
    }
    objects->last_tested_trigger = objects->last_trigger;
    for (size_t i = 0; i < objects->awake.count; i++) {
        wbm_actor *root = objects->awake.items[i];
        root->tested_at = root->path_from = root->info.pose.position;
        root->tested = true;
    }
    return true;
}

bool wbm_objects_next_trigger_event(wbm_objects *objects, wbm_trigger_event *event) {
    while (objects->events_taken < objects->events.count) {
        *event = objects->events.items[objects->events_taken++];
        if (wbm_actor_of(objects, event->object) && wbm_map_get(&objects->triggers, event->trigger.id)) return true;
    }
    return false;
}
