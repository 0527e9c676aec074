/* A world's terrain, and what shapes it besides the roads: earthworks, bridges, tunnels, pads and water.
 * To draw or export it, see tiles.h. */
#ifndef WAYBERM_TERRAIN_H
#define WAYBERM_TERRAIN_H

#include "wayberm/field.h"
#include "wayberm/profile.h"
#include "wayberm/world.h"

WBM_BEGIN_DECLS

#define WBM_MIN_TERRAIN_CELL 0.05
#define WBM_MAX_TERRAIN_CELL 1024.0
#define WBM_MAX_TERRAIN_HEIGHT 1e6 /**< Metres, up or down. The terrain is cut off there, and a problem says so. */
#define WBM_MAX_TERRAIN_LAYERS 12
#define WBM_MAX_TERRAIN_MATERIALS 16 /**< Of the layers, the earthworks, the pads and the strokes together. */
#define WBM_MAX_SCATTER_KINDS 64
#define WBM_MAX_SCATTER_MODELS 256    /**< Of one kind. */
#define WBM_MAX_SCATTER_PER_CELL 16.0 /**< Copies of one kind on one square of the finest grid. */
#define WBM_MAX_OUTLINE_POINTS 4096
#define WBM_MAX_PLOTS 65536        /**< Pads in one world, and as many bodies of water. */
#define WBM_MAX_RAY_CELLS 131072.0 /**< How far a ray is followed over the terrain, in its finest cells. */
#define WBM_MAX_STRUCTURE_POINTS 64
#define WBM_MAX_WALL_VERGE 12.0 /**< Past a wider verge no wall is built, and a problem says so. */
#define WBM_DEFAULT_WALL_ABOVE 2.0
/** As a road's `bridge` or `tunnel`, or a wall's `above`: however high or deep, build none. */
#define WBM_NEVER 1e30
#define WBM_MAX_ROAD_DISTANCE 200.0 /**< WBM_FIELD_ROAD_DISTANCE is never more. */

typedef struct wbm_layer_desc {
    wbm_material material; /**< Default: light grey. */
    wbm_field *where;      /**< How much it covers the earlier layers, from 0 to 1. Default: wholly. */
    bool on_earthworks;    /**< It also covers cuts and fills, which are otherwise bare. */
} wbm_layer_desc;

/** Copies of a model, strewn over the ground. They keep off roads, pads and water. */
typedef struct wbm_scatter_desc {
    const wbm_model *models; /**< Each copy picks one. */
    size_t model_count;
    double density;               /**< Copies per square metre, where `where` is 1. */
    wbm_field *where;             /**< From 0 to 1. Default: everywhere. */
    double scale_low, scale_high; /**< Default: 1. */
    double range;                 /**< How far away it is still drawn. Default: 75 to 150 times its size. */
} wbm_scatter_desc;

/** Retaining walls, which stand at the verge in place of cuts and fills. There are none unless a field is set. */
typedef struct wbm_wall_desc {
    wbm_material material; /**< Default: concrete. */
    wbm_optional above;    /**< Where the bare ground lies further over or under the road, or WBM_NEVER. Default: 2. */
} wbm_wall_desc;

typedef struct wbm_earthworks_desc {
    wbm_material material; /**< Of cuts, fills and the skirts under roads' edges. Default: bare earth. */
    double cut_slope;      /**< Degrees, from 10 to 75. Default: 45. */
    double fill_slope;     /**< Likewise. Default: 34. */
    double verge;          /**< Level ground beside a road. Default, and at least: one and a half cells. */
    wbm_wall_desc wall;
} wbm_earthworks_desc;

/** An outline that fits any road is drawn for the right half, and mirrored. Its `u` runs outward from the road's edge,
 * so a negative one lies under or over the road, and its `h` up from the edge. A straight line joins the last point to
 * its mirror image. */
typedef struct wbm_bridge_desc {
    wbm_material material; /**< Default: concrete. */
    const wbm_uh *deck;    /**< From the road's edge, over any parapet, to the underside. Default: a box girder. */
    size_t deck_count;
    const wbm_xz *pier; /**< A convex plan, with X along the road. It narrows to fit the deck. Default: a slab. */
    size_t pier_count;
    double span; /**< Metres between piers. Default: 30. */
} wbm_bridge_desc;

typedef struct wbm_tunnel_desc {
    wbm_material material;        /**< Default: concrete. */
    wbm_material portal_material; /**< Default: `material`. */
    const wbm_uh *lining;         /**< From the road's edge up to the roof, as a deck is drawn. Default: an arch. */
    size_t lining_count;
    const wbm_light_desc *light; /**< Hangs under the roof. Default: a warm lamp. */
    wbm_optional light_every;    /**< Metres, or 0 for no lights. Default: 16. */
} wbm_tunnel_desc;

/** For a road or a stretch. Each field that is set overrides the one of that name in the terrain's description. */
typedef struct wbm_road_style_desc {
    wbm_earthworks_desc earthworks;
    wbm_bridge_desc bridge;
    wbm_tunnel_desc tunnel;
} wbm_road_style_desc;

typedef struct wbm_terrain_desc {
    wbm_field *height;            /**< Default: level, at 0. */
    double cell;                  /**< The finest grid, kept to 16 significant bits. Default: 1. */
    const wbm_layer_desc *layers; /**< The first lies everywhere. Default: one of grass. */
    size_t layer_count;
    const wbm_scatter_desc *scatter;
    size_t scatter_count;
    wbm_earthworks_desc earthworks;
    wbm_bridge_desc bridge;
    wbm_tunnel_desc tunnel;
} wbm_terrain_desc;

/** Replaces the terrain, or with NULL takes it away. Retains the fields, materials and models. */
WBM_API wbm_status wbm_world_set_terrain(wbm_world *world, const wbm_terrain_desc *desc, wbm_error *error);

/** The height of the finest triangles, after pads and roads have shaped them, or of a retaining wall that covers
 * them; 0 with no terrain. Any thread. */
WBM_API wbm_status wbm_snapshot_height(const wbm_snapshot *snapshot, wbm_xz place, double *height, wbm_error *error);

/** Counts the scattered copies in the snapshot's area, and builds its tiles for that if there is scatter. Any thread.
 */
WBM_API wbm_status wbm_snapshot_count_scatter(const wbm_snapshot *snapshot, size_t *count, wbm_error *error);

/** Name a pad or a body of water of one world. Zero is null, and no id is used twice. */
typedef struct wbm_pad {
    uint64_t id;
} wbm_pad;

typedef struct wbm_water {
    uint64_t id;
} wbm_water;

/** A level plot. Later pads lie over earlier ones, and roads over all of them. */
typedef struct wbm_pad_desc {
    const wbm_xz *outline; /**< In either winding. It may not cross itself. */
    size_t outline_count;
    wbm_optional height;   /**< Default: the terrain's mean along the outline. */
    wbm_optional blend;    /**< The width of the slope around it. Default: 8. */
    wbm_material material; /**< Default: the terrain's layers. */
} wbm_pad_desc;

/** These retain the material. An update replaces the whole description; after a failure the pad is as it was. */
WBM_API wbm_status wbm_world_add_pad(wbm_world *world, const wbm_pad_desc *desc, wbm_pad *pad, wbm_error *error);
WBM_API wbm_status wbm_world_update_pad(wbm_world *world, wbm_pad pad, const wbm_pad_desc *desc, wbm_error *error);
WBM_API wbm_status wbm_world_remove_pad(wbm_world *world, wbm_pad pad, wbm_error *error);

/** Water that fills what lies below its level. */
typedef struct wbm_water_desc {
    double level;
    const wbm_xz *outline; /**< As a pad's. Default: everywhere. */
    size_t outline_count;
    wbm_material material; /**< Default: clear blue. */
} wbm_water_desc;

WBM_API wbm_status wbm_world_add_water(wbm_world *world, const wbm_water_desc *desc, wbm_water *water,
                                       wbm_error *error);
WBM_API wbm_status wbm_world_update_water(wbm_world *world, wbm_water water, const wbm_water_desc *desc,
                                          wbm_error *error);
WBM_API wbm_status wbm_world_remove_water(wbm_world *world, wbm_water water, wbm_error *error);

/** A corner of a river's surface. */
typedef struct wbm_water_corner {
    double height;
    wbm_xz flow; /**< The current, in m/s. */
    double foam; /**< From 0 for calm water to 1 in the steepest rapids. */
} wbm_water_corner;

/** A sheet, which the terrain hides wherever it is higher: a sea, a lake, or a short length of a river. */
typedef struct wbm_water_surface {
    double level; /**< Of a river: about halfway along. */
    wbm_material material;
    const wbm_xz *outline; /**< None for a sea, which has no edge. */
    size_t outline_count;
    const uint32_t *indices; /**< Triangles that fill the outline, counter-clockwise from above. */
    size_t index_count;
    const wbm_water_corner *corners; /**< NULL for level water. A river has one for each corner of the outline. */
} wbm_water_surface;

/** A corner of the outline, at its height. */
WBM_API wbm_vec3 wbm_water_position(const wbm_water_surface *water, size_t corner);

/** Count and lend the surfaces: those of level water in the order of adding, and then those of the rivers. Where one
 * joins another it comes later, and dives under it. Any thread. */
WBM_API size_t wbm_snapshot_water_count(const wbm_snapshot *snapshot);
WBM_API const wbm_water_surface *wbm_snapshot_water(const wbm_snapshot *snapshot, size_t index);

WBM_END_DECLS
#endif
