/* A set of objects from the inside. A hierarchy is a root, which has no parent, and all that it carries.
 *
 * As in a physics engine, a hierarchy is awake or asleep. Only those that are awake are tested against triggers, so a
 * step costs nothing for what stands still. One that collides is in a spatial index, with a margin once it has moved
 * (a fat bounding box), so that most moves leave the index as it is. */
#pragma once

#include "base/containers/array.h"
#include "base/containers/map.h"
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
    bool collides;                /* Its model does. */
    struct wbm_told_object *told; /* NULL until a list of changes has met it. */

    /* These serve a root. */
    size_t place_in_awake;
    size_t colliding_count;   /* In its hierarchy. */
    wbm_spatial_entry *entry; /* NULL until a member collides. */
    wbm_area indexed;         /* The entry's area. */
    bool is_unindexed;        /* Memory was too short for an entry. */
    uint64_t woken_in_step;
    wbm_vec3 tested_at, path_from; /* Where triggers last saw it, and where its path since then starts. */
    bool tested;
    bool is_noted; /* In the journal. */
} wbm_actor;

typedef WBM_ARRAY(wbm_actor *) wbm_actors;

/* What the next list of changes must look at. A zeroed one looks at everything. */
typedef struct wbm_object_journal {
    bool is_complete;            /* `noted` has every hierarchy that may have changed. */
    WBM_ARRAY(wbm_object) noted; /* Roots, which may be gone. */
    struct wbm_told_object *removed;
    size_t removed_count;
    WBM_ARRAY(wbm_object_change) changes;
} wbm_object_journal;

struct wbm_objects {
    wbm_registry *registry;
    const wbm_allocator *allocator;
    uint64_t last_id, step;
    bool in_step;

    wbm_map by_id;
    wbm_actors all;
    wbm_actors awake;            /* The roots of hierarchies that have changed lately. It has room for all. */
    wbm_spatial_index colliding; /* Of roots. */
    size_t unindexed_count;

    wbm_map triggers;
    wbm_spatial_index trigger_index;
    uint64_t last_tested_trigger, last_trigger; /* Ids. */
    WBM_ARRAY(wbm_trigger_event) events;
    size_t events_taken;

    WBM_ARRAY(wbm_instance) instances;
    WBM_ARRAY(wbm_light) lights;
    wbm_object_journal journal;
};

static inline wbm_actor *wbm_actor_of(const wbm_objects *objects, wbm_object object) {
    return object.id ? wbm_map_get(&objects->by_id, object.id) : NULL;
}

/* As it was a `share` of the way through the last step. */
wbm_transform wbm_actor_transform(const wbm_objects *objects, const wbm_actor *actor, double share);
/* Whether it, or something that carries it, is hidden or is `ignored`. */
bool wbm_actor_is_left_out(const wbm_actor *actor, wbm_object ignored);

/* Keeps the index true after an actor has moved or taken a model. */
void wbm_objects_index(wbm_objects *objects, const wbm_actor *actor);
void wbm_objects_unindex(wbm_objects *objects, wbm_actor *root);

/* These keep the journal true after an actor has changed in any way, and before it is freed. */
void wbm_object_changes_note(wbm_objects *objects, const wbm_actor *actor);
void wbm_object_changes_note_removal(wbm_objects *objects, const wbm_actor *actor);
void wbm_object_changes_free(wbm_objects *objects);

/* Adds what the roots have crossed to `events`, and notes where they are. False, with nothing changed, when out of
 * memory. */
bool wbm_triggers_test(wbm_objects *objects);
void wbm_triggers_free(wbm_objects *objects);
