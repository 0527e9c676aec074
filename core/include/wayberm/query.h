/* Asking a snapshot what lies somewhere. The answers agree with the drawn meshes. Any thread, many at once. */
#ifndef WAYBERM_QUERY_H
#define WAYBERM_QUERY_H

#include "wayberm/profile.h"
#include "wayberm/world.h"

WBM_BEGIN_DECLS

/** Everything in it is borrowed from the snapshot. */
typedef struct wbm_hit {
    bool found;
    wbm_vec3 position;
    wbm_vec3 normal; /**< As it is shaded, on the side that a ray comes from. A model's is that of its flat face. */
    double distance; /**< Along a ray. */
    wbm_material material; /**< The terrain layer that weighs most, or the surface's; never paint. */
    double grip;
    wbm_road road;         /**< Null on the terrain, and on a junction's own ground, which has no `s` or lane either. */
    wbm_junction junction; /**< Where roads merge or fork, both are given. */
    double s, offset;      /**< On `road`. */
    wbm_section *section;
    const wbm_lane_desc *lane; /**< With its direction resolved in `lane_direction`; NULL off the lanes. */
    wbm_direction lane_direction;
    wbm_model model;    /**< The solid model that a ray hit. */
    double water_depth; /**< 0 on dry ground. */
} wbm_hit;

/** The topmost ground at a position, or with a height, the topmost at or below it, give or take a millimetre. */
WBM_API wbm_status wbm_snapshot_probe(const wbm_snapshot *snapshot, wbm_position position, wbm_hit *hit,
                                      wbm_error *error);

/** The first ground, shape, structure or solid model within `range`. `direction` may have any length but 0. Faces
 * are hit from either side, but a ray that starts on one and leaves it does not hit it. */
WBM_API wbm_status wbm_snapshot_raycast(const wbm_snapshot *snapshot, wbm_vec3 from, wbm_vec3 direction, double range,
                                        wbm_hit *hit, wbm_error *error);

/** The same against one copy of a model, whether or not it is `solid`. */
WBM_API wbm_status wbm_model_raycast(const wbm_registry *registry, const wbm_instance *copy, wbm_vec3 from,
                                     wbm_vec3 direction, double range, wbm_hit *hit, wbm_error *error);

WBM_END_DECLS
#endif
