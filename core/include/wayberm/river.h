/* Rivers: a bed that is carved into the terrain, and water in it that only runs downhill. Their surfaces are among
 * those of wbm_snapshot_water. */
#ifndef WAYBERM_RIVER_H
#define WAYBERM_RIVER_H

#include "wayberm/terrain.h"

WBM_BEGIN_DECLS

#define WBM_MAX_RIVERS 1024 /**< In one world. */
#define WBM_MAX_RIVER_POINTS 16384
#define WBM_MAX_RIVER_LENGTH 100000.0
#define WBM_MAX_RIVER_WIDTH 1000.0
#define WBM_MAX_RIVER_DEPTH 100.0
/** A road crosses a stream that is no wider on a culvert, and a wider one on a bridge. */
#define WBM_CULVERT_WIDTH 4.0

/** Names a river of one world. Zero is null, and no id is used twice. */
typedef struct wbm_river {
    uint64_t id;
} wbm_river;

typedef struct wbm_river_point {
    wbm_xz place;
    double width, depth; /**< They ease from point to point. Default: the river's. */
} wbm_river_point;

/** It has either `points`, or `from` and `length`. */
typedef struct wbm_river_desc {
    const wbm_river_point *points; /**< From the source down. It runs through them in a smooth curve. */
    size_t point_count;
    wbm_river_point from;  /**< The source of a river that finds its own way down, */
    double length;         /**< for so far, unless it reaches other water first. */
    double width;          /**< Of the water. Default: 8. */
    double depth;          /**< In the middle. Default: 1. */
    wbm_material material; /**< Of the water. Default: clear blue. */
} wbm_river_desc;

/** These retain the material. An update replaces the whole description; after a failure the river is as it was. */
WBM_API wbm_status wbm_world_add_river(wbm_world *world, const wbm_river_desc *desc, wbm_river *river,
                                       wbm_error *error);
WBM_API wbm_status wbm_world_update_river(wbm_world *world, wbm_river river, const wbm_river_desc *desc,
                                          wbm_error *error);
WBM_API wbm_status wbm_world_remove_river(wbm_world *world, wbm_river river, wbm_error *error);

typedef struct wbm_river_sample {
    wbm_vec3 position; /**< On the surface, in the middle. */
    wbm_vec3 forward;  /**< Downstream along the surface, of length 1. */
    double width, depth;
    double speed; /**< Of the current, in m/s. */
} wbm_river_sample;

/** Its length as laid, seen from above; and the river at `s` metres from its source, which is clamped to that. They
 * give WBM_ERROR_STALE if the snapshot has no such river. Any thread. */
WBM_API wbm_status wbm_snapshot_river_length(const wbm_snapshot *snapshot, wbm_river river, double *length,
                                             wbm_error *error);
WBM_API wbm_status wbm_snapshot_river_at(const wbm_snapshot *snapshot, wbm_river river, double s,
                                         wbm_river_sample *sample, wbm_error *error);

WBM_END_DECLS
#endif
