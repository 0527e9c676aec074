/* Junctions. Roads make them by themselves: where an end lies on another road's ground, and where centrelines cross. */
#ifndef WAYBERM_NETWORK_H
#define WAYBERM_NETWORK_H

#include "wayberm/world.h"

WBM_BEGIN_DECLS

#define WBM_MAX_JUNCTION_RADIUS 50.0

/** A road as it leaves a junction. One that passes through has two arms. */
typedef struct wbm_junction_arm {
    wbm_road road;
    double s;            /**< Where the junction's ground ends and the road's own begins, or else the road ends. */
    bool leaves_forward; /**< Towards rising `s`. */
} wbm_junction_arm;

typedef struct wbm_junction_info {
    wbm_junction junction;
    wbm_vec3 position;
    const wbm_junction_arm *arms; /**< Clockwise from the west, seen from above. */
    size_t arm_count;
} wbm_junction_info;

/** Calls `visit` for each junction, from west to east. What it is given stays valid while the snapshot is held. */
WBM_API wbm_status wbm_snapshot_visit_junctions(const wbm_snapshot *snapshot,
                                                void (*visit)(void *user, const wbm_junction_info *junction),
                                                void *user, wbm_error *error);

/** WBM_ERROR_STALE if the snapshot has no such junction. */
WBM_API wbm_status wbm_snapshot_junction(const wbm_snapshot *snapshot, wbm_junction junction, wbm_junction_info *info,
                                         wbm_error *error);

typedef struct wbm_junction_desc {
    wbm_position at;
    wbm_optional radius; /**< Of the kerb at a right-angled corner, where there is room. Default: 6. */
    bool crossings;      /**< Paints a pedestrian crossing over each arm. */
} wbm_junction_desc;

/** Settings for whichever junction is nearest to `at`, now and after any edit. For one junction, later ones win,
 * and a call with the same `at` replaces the earlier one. */
WBM_API wbm_status wbm_world_set_junction(wbm_world *world, const wbm_junction_desc *desc, wbm_error *error);

WBM_END_DECLS
#endif
