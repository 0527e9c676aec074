/* Strokes of a brush, which shape and paint a world's terrain. They apply in the order of adding, to the terrain's own
 * heights, before rivers, pads and roads. */
#ifndef WAYBERM_SCULPT_H
#define WAYBERM_SCULPT_H

#include "wayberm/world.h"

WBM_BEGIN_DECLS

#define WBM_MAX_STROKE_POINTS 4096
#define WBM_MIN_STROKE_RADIUS 0.1
#define WBM_MAX_STROKE_RADIUS 10000.0
#define WBM_MAX_STROKE_LENGTH 100000.0
#define WBM_MAX_SMOOTHED_RADII 500.0 /**< The length of a stroke that smooths, in its radii. */

/** Names a stroke of one world. Zero is null, and no id is used twice. */
typedef struct wbm_stroke {
    uint64_t id;
} wbm_stroke;

/** At a distance d from its line, a stroke has the strength (1 - d²/radius²)². It needs at least one of its four
 * effects, which apply in the order of these fields. */
typedef struct wbm_stroke_desc {
    const wbm_xz *points; /**< Joined by straight lines. One point makes a round dab. */
    size_t point_count;
    double radius;
    wbm_optional smooth;   /**< From 0 to 1: how far the ground moves towards the mean of its surroundings. */
    wbm_optional level;    /**< A height. */
    wbm_optional raise;    /**< Metres. Negative ones dig. */
    wbm_material material; /**< Covers the layers. It counts towards WBM_MAX_TERRAIN_MATERIALS. */
} wbm_stroke_desc;

/** These retain the material. An update replaces the whole description and keeps the stroke's place in the order. After
 * a failure the world is as it was. */
WBM_API wbm_status wbm_world_add_stroke(wbm_world *world, const wbm_stroke_desc *desc, wbm_stroke *stroke,
                                        wbm_error *error);
WBM_API wbm_status wbm_world_update_stroke(wbm_world *world, wbm_stroke stroke, const wbm_stroke_desc *desc,
                                           wbm_error *error);
WBM_API wbm_status wbm_world_remove_stroke(wbm_world *world, wbm_stroke stroke, wbm_error *error);

WBM_END_DECLS
#endif
