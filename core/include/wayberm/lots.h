/* Lots: plots of land along a road, each levelled for a model that faces it. A row of them is decor of its road. */
#ifndef WAYBERM_LOTS_H
#define WAYBERM_LOTS_H

#include "wayberm/decor.h"

WBM_BEGIN_DECLS

#define WBM_MIN_LOT_SIZE 2.0 /**< Metres, of the frontage and of the depth. */
#define WBM_MAX_LOT_SIZE 500.0
#define WBM_MAX_LOT_MODELS 256

typedef enum wbm_lot_sides { WBM_LOTS_BOTH, WBM_LOTS_RIGHT, WBM_LOTS_LEFT } wbm_lot_sides;

/** The plots overlap no road, no water and no plot of a row that was added earlier. None lies where the road is far
 * over or under the ground, or where levelling would take a cliff. Each commit divides the land anew where it has
 * changed. */
typedef struct wbm_lots_desc {
    const char *name; /**< Its models have it too. */
    wbm_road road;
    wbm_lot_sides side;
    wbm_optional from, to; /**< Values of `s`. On a closed road `to` may be the smaller. Default: the whole road. */
    double frontage;       /**< Along the road's edge. Default: 20. */
    double depth;          /**< From that edge. Default: 30. */
    wbm_optional
        setback; /**< From that edge to a model's front, which is its +X. Default: 5, or a sixth of the depth. */
    const wbm_model *models; /**< Each plot picks one that fits. With none, the ground is left as it is. */
    size_t model_count;
} wbm_lots_desc;

/** These copy the description, and retain the models. An update keeps the row's place in the order. Remove a row with
 * wbm_world_remove_decor. `lots` may be NULL. */
WBM_API wbm_status wbm_world_add_lots(wbm_world *world, const wbm_lots_desc *desc, wbm_decor *lots, wbm_error *error);
WBM_API wbm_status wbm_world_update_lots(wbm_world *world, wbm_decor lots, const wbm_lots_desc *desc, wbm_error *error);

typedef struct wbm_lot {
    const wbm_xz *outline; /**< It starts with its front, by rising `s`. */
    size_t outline_count;
    wbm_vec3 position; /**< The middle of its model's footprint on the levelled ground, or else its own middle. */
    double rotation;   /**< The yaw in degrees that turns +X to face the road. */
    double s;          /**< At the middle of its front. */
    wbm_side side;
    wbm_model model;  /**< May be null. */
    wbm_decor placed; /**< What the snapshot's placed models call that. It cannot be edited. */
} wbm_lot;

/** Count and lend the plots of a row: those on the right and then those on the left, each along the road. Any thread.
 */
WBM_API size_t wbm_snapshot_lot_count(const wbm_snapshot *snapshot, wbm_decor lots);
WBM_API const wbm_lot *wbm_snapshot_lot(const wbm_snapshot *snapshot, wbm_decor lots, size_t index);

WBM_END_DECLS
#endif
