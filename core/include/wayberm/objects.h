/* Things that move about in a world, and the triggers that they set off. One thread at a time uses a set of them.
 *
 * A game moves its objects between wbm_objects_begin_step and wbm_objects_end_step. A step costs nothing for an object
 * that stands still. */
#ifndef WAYBERM_OBJECTS_H
#define WAYBERM_OBJECTS_H

#include "wayberm/query.h"

WBM_BEGIN_DECLS

#define WBM_STEPS_PER_SECOND 60
#define WBM_MAX_OBJECTS 1000000 /**< At once; triggers likewise. */
#define WBM_MAX_OBJECT_SCALE 1e6
#define WBM_MAX_OBJECT_DEPTH 16 /**< Parents, one above another. */

typedef struct wbm_objects wbm_objects;

/** Zero is null, and no id is used twice in one set. */
typedef struct wbm_object {
    uint64_t id;
} wbm_object;

typedef struct wbm_trigger {
    uint64_t id;
} wbm_trigger;

/** Retains the registry. */
WBM_API wbm_status wbm_objects_create(wbm_registry *registry, wbm_objects **objects, wbm_error *error);
WBM_API void wbm_objects_destroy(wbm_objects *objects);

/** As for wbm_transform_make; within the parent, if there is one. */
typedef struct wbm_object_pose {
    wbm_vec3 position, rotation;
    wbm_vec3 scale; /**< Default: 1 on each axis. */
} wbm_object_pose;

typedef struct wbm_object_desc {
    wbm_model model; /**< Retained. May be null. */
    const wbm_light_desc *light;
    wbm_object_pose pose;
    wbm_object parent; /**< Carries it, and takes it along when it is removed. Only the topmost sets off triggers. */
    bool hidden;       /**< Neither it nor what it carries is shown, or hit by rays or cars. */
    wbm_optional_color tint; /**< As in wbm_instance. What it carries has its own. */
} wbm_object_desc;

WBM_API wbm_status wbm_objects_spawn(wbm_objects *objects, const wbm_object_desc *desc, wbm_object *object,
                                     wbm_error *error);
/** One that is gone already is fine. Triggers do not hear of it. */
WBM_API void wbm_objects_remove(wbm_objects *objects, wbm_object object);
WBM_API size_t wbm_objects_count(const wbm_objects *objects);

typedef struct wbm_object_info {
    wbm_model model;
    bool has_light;
    wbm_light light; /**< Within the object. */
    wbm_object_pose pose;
    wbm_object parent, first_child, next_sibling;
    bool hidden;
    wbm_optional_color tint;
} wbm_object_info;

/** Borrowed until the object is removed. NULL if it is gone. */
WBM_API const wbm_object_info *wbm_objects_get(const wbm_objects *objects, wbm_object object);

/** Triggers see the way from where it was, and within a step it is drawn gliding along it. */
WBM_API wbm_status wbm_objects_move(wbm_objects *objects, wbm_object object, const wbm_object_pose *pose,
                                    wbm_error *error);
/** The same, but in a jump. */
WBM_API wbm_status wbm_objects_place(wbm_objects *objects, wbm_object object, const wbm_object_pose *pose,
                                     wbm_error *error);
WBM_API wbm_status wbm_objects_set_model(wbm_objects *objects, wbm_object object, wbm_model model, wbm_error *error);
/** NULL puts it out. */
WBM_API wbm_status wbm_objects_set_light(wbm_objects *objects, wbm_object object, const wbm_light_desc *light,
                                         wbm_error *error);
WBM_API wbm_status wbm_objects_set_hidden(wbm_objects *objects, wbm_object object, bool hidden, wbm_error *error);
WBM_API wbm_status wbm_objects_set_tint(wbm_objects *objects, wbm_object object, wbm_optional_color tint,
                                        wbm_error *error);

/** A ball or a box with its middle at `at`. An object is in it while its position is. */
typedef struct wbm_trigger_desc {
    wbm_vec3 at;
    double radius;
    wbm_vec3 box, rotation; /**< Its extent along its own X, Y and Z, in place of a radius. */
} wbm_trigger_desc;

/** Objects that are in it already enter it at the end of the next step. */
WBM_API wbm_status wbm_objects_add_trigger(wbm_objects *objects, const wbm_trigger_desc *desc, wbm_trigger *trigger,
                                           wbm_error *error);
WBM_API void wbm_objects_remove_trigger(wbm_objects *objects, wbm_trigger trigger);

WBM_API void wbm_objects_begin_step(wbm_objects *objects);
/** Finds what the objects crossed since the last step ended. After a failure it may be called again. */
WBM_API wbm_status wbm_objects_end_step(wbm_objects *objects, wbm_error *error);

typedef struct wbm_trigger_event {
    wbm_trigger trigger;
    wbm_object object;
    bool enters;  /**< Or else leaves. */
    double share; /**< How far through the step, from 0 to 1. */
} wbm_trigger_event;

/** Takes the earliest event that waits, if any. Those whose object or trigger has gone since are passed over. */
WBM_API bool wbm_objects_next_trigger_event(wbm_objects *objects, wbm_trigger_event *event);

/** For a wbm_frame or a wbm_export_desc. Borrowed until the next wbm_objects_show. */
typedef struct wbm_objects_view {
    const wbm_instance *instances;
    size_t instance_count;
    const wbm_light *lights; /**< The objects' own, in world space. */
    size_t light_count;
} wbm_objects_view;

/** The objects as they were a `share` of the way through the last step: with 1, as they are. */
WBM_API wbm_status wbm_objects_show(wbm_objects *objects, double share, wbm_objects_view *view, wbm_error *error);

typedef enum wbm_object_event {
    WBM_OBJECT_ADDED = 1,   /**< Or no longer hidden. It comes alone. */
    WBM_OBJECT_REMOVED = 2, /**< Or hidden. It comes alone, and with nothing but the id. */
    WBM_OBJECT_MOVED = 4,   /**< By itself, or with what carries it. */
    WBM_OBJECT_NEW_MODEL = 8,
    WBM_OBJECT_NEW_TINT = 16,
    WBM_OBJECT_NEW_LIGHT = 32,
} wbm_object_event;

/** An object as it is now shown, and how that differs from the last time. */
typedef struct wbm_object_change {
    wbm_object object;
    unsigned what;         /**< A set of wbm_object_event. */
    wbm_instance instance; /**< In world space. Its model may be null. */
    bool has_light;
    wbm_light light; /**< Within the object: see wbm_light_place. Its model's lights are the model's. */
} wbm_object_change;

/** For a host that keeps a node for each object: what differs from the last call, with each object at most once, and
 * `share` as for wbm_objects_show. The first call adds them all, and later ones cost nothing for what stands still.
 * The list is borrowed until the next call, and its models until the objects next change. After a failure no change is
 * lost. A set of objects has one such follower. */
WBM_API wbm_status wbm_objects_take_changes(wbm_objects *objects, double share, const wbm_object_change **changes,
                                            size_t *count, wbm_error *error);

/** As wbm_snapshot_raycast, against the objects whose models are `solid`, but for `ignored` and what it carries. */
WBM_API wbm_status wbm_objects_raycast(const wbm_objects *objects, wbm_vec3 from, wbm_vec3 direction, double range,
                                       wbm_object ignored, wbm_hit *hit, wbm_object *object, wbm_error *error);

WBM_END_DECLS
#endif
