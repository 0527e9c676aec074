/* Where a world's roads lie in plan, for fitting buildings and paths round them. These build no mesh: they read each
 * road's own line, to within 5 cm, before junctions adjust its heights. Any thread. */
#ifndef WAYBERM_ROAD_PLAN_H
#define WAYBERM_ROAD_PLAN_H

#include "wayberm/region.h"
#include "wayberm/world.h"

WBM_BEGIN_DECLS

typedef struct wbm_roads_near_desc {
    const wbm_region *region; /**< Or if NULL, `place`. */
    wbm_xz place;
    double reach; /**< From the edge of a road's ground. */
} wbm_roads_near_desc;

typedef struct wbm_road_near {
    wbm_road road;
    double distance; /**< From the edge of its ground, seen from above. Negative where they overlap. */
    double s;
    wbm_vec3 position; /**< Of its centreline there. */
    double low, high;  /**< Of its centreline, where that is within reach. */
} wbm_road_near;

/** Visits each road within reach, the nearest first. */
WBM_API wbm_status wbm_snapshot_visit_roads_near(const wbm_snapshot *snapshot, const wbm_roads_near_desc *desc,
                                                 void (*visit)(void *user, const wbm_road_near *near), void *user,
                                                 wbm_error *error);

typedef struct wbm_road_region_desc {
    wbm_area area;         /**< The region is complete within this, and may reach beyond it. */
    const wbm_road *roads; /**< Default: all, whatever their height. */
    size_t road_count;
    double verge;  /**< How much it takes in of the ground beyond the carriageway, where there is any. */
    double margin; /**< How far it reaches beyond the carriageway at least. */
} wbm_road_region_desc;

/** The carriageways, with corners of a radius of about 6 m where they meet. The caller destroys it. */
WBM_API wbm_status wbm_snapshot_road_region(const wbm_snapshot *snapshot, const wbm_road_region_desc *desc,
                                            wbm_region **region, wbm_error *error);

WBM_END_DECLS
#endif
