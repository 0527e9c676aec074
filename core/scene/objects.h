/* A set of objects from the inside. A hierarchy is a root, which has no parent, and all that it carries.
 *
 * As in a physics engine, a hierarchy is awake or asleep. Only those that are awake are tested against triggers, and
 * only those that sleep are in the spatial index. So a step costs nothing for what stands still. */
#pragma once

#include "base/array.h"
#include "base/map.h"
#include "scene/spatial_index.h"
#include "wayberm/objects.h"

#define WBM_NOT_LISTED SIZE_MAX

typedef struct wbm_actor {
    wbm_object_info info;
    wbm_object object;
    struct wbm_actor *parent, *root;
    wbm_object previous_sibling;
    size_t place_in_all;
    wbm_transform now, before; /* Within its parent. `before` counts only if it moved in the last step. */
    uint64_t moved_in_step;
    bool solid;

    /* These serve a root. */
    size_t place_in_awake;
    wbm_spatial_entry *entry; /* Of a sleeping hierarchy that has solid members. */
    size_t solid_count;       /* In its hierarchy. */
    uint64_t woken_in_step;
    wbm_vec3 tested_at, path_from; /* Where triggers last saw it, and where its path since then starts. */
    bool tested;
} wbm_actor;

typedef WBM_ARRAY(wbm_actor *) wbm_actors;

struct wbm_objects {
    wbm_registry *registry;
    const wbm_allocator *allocator;
    uint64_t last_id, step;
    bool in_step;

    wbm_map by_id;
    wbm_actors all;
    wbm_actors awake; /* The roots of hierarchies that have changed lately. It has room for all. */
    wbm_spatial_index sleeping;
    size_t solid_count;

    wbm_map triggers;
    wbm_spatial_index trigger_index;
    uint64_t last_tested_trigger, last_trigger; /* Ids. */
    WBM_ARRAY(wbm_trigger_event) events;
    size_t events_taken;

    WBM_ARRAY(wbm_instance) instances;
    WBM_ARRAY(wbm_light) lights;
};

static inline wbm_actor *wbm_actor_of(const wbm_objects *objects, wbm_object object) {
    return object.id ? wbm_map_get(&objects->by_id, object.id) : NULL;
}

/* Of the solid members of the hierarchy that `root` leads. */
wbm_area wbm_hierarchy_area(const wbm_objects *objects, const wbm_actor *root);

/* Adds what the roots have crossed to `events`, and notes where they are. False, with nothing changed, when out of
 * memory. */
bool wbm_triggers_test(wbm_objects *objects);
void wbm_triggers_free(wbm_objects *objects);
