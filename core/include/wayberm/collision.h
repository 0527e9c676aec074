/* What a car runs into and what its wheels stand on. These queries meet models' colliders too, which rays pass through.
 * They only find contacts: what happens then is the caller's. Those of a snapshot suit any thread, many at once. */
#ifndef WAYBERM_COLLISION_H
#define WAYBERM_COLLISION_H

#include "wayberm/objects.h"

WBM_BEGIN_DECLS

#define WBM_MAX_BOXCAST 500.0 /**< Metres, of the box's size and of its motion, along each axis. */

/** A box that moves in a straight line without turning. As a part does, it stands on `position` and turns about it. */
typedef struct wbm_boxcast_desc {
    wbm_vec3 position, rotation, size;
    wbm_vec3 motion; /**< With none, only overlaps are found. */
    /** Degrees from level, up to 90. It passes through floors and ceilings that are flatter. Default: it hits all. */
    double min_slope;
} wbm_boxcast_desc;

/** Its handles are borrowed from the snapshot or the objects. */
typedef struct wbm_box_contact {
    bool found;
    double share;      /**< How much of its motion the box makes before it touches, from 0 to 1. */
    double depth;      /**< Where it overlaps from the start, how far along `normal` it must go to be free. Else 0. */
    wbm_vec3 position; /**< The middle of where the two touch. */
    wbm_vec3 normal;   /**< Of length 1, towards the box. */
    wbm_model model;   /**< Null for the terrain, and for a road's own shapes and structures. */
    wbm_road road;     /**< That it belongs to or stands along, if any. */
    wbm_object object;
    wbm_vec3 velocity; /**< Of the object's topmost parent, as it moved in this step or else the last. */
} wbm_box_contact;

/** The deepest overlap, or with none the first touch, of the box with all that rays hit and with colliders. */
WBM_API wbm_status wbm_snapshot_boxcast(const wbm_snapshot *snapshot, const wbm_boxcast_desc *cast,
                                        wbm_box_contact *contact, wbm_error *error);

/** The same against objects, but for `ignored` and what it carries. `contact` holds what was found before, or is
 * zeroed, and gives way only to a deeper or an earlier one. */
WBM_API wbm_status wbm_objects_boxcast(const wbm_objects *objects, const wbm_boxcast_desc *cast, wbm_object ignored,
                                       wbm_box_contact *contact, wbm_error *error);

/** The highest top of a collider or a solid model at or below `position`. It fills the hit's `position`, `normal`,
 * `grip` and `model`. */
WBM_API wbm_status wbm_snapshot_model_top(const wbm_snapshot *snapshot, wbm_vec3 position, wbm_hit *hit,
                                          wbm_error *error);

/** The same among objects, but for `ignored` and what it carries. `hit` holds what was found before, or is zeroed, and
 * is overwritten only by a higher one. */
WBM_API wbm_status wbm_objects_model_top(const wbm_objects *objects, wbm_vec3 position, wbm_object ignored,
                                         wbm_hit *hit, wbm_error *error);

WBM_END_DECLS
#endif
