/* Regions: parts of the ground plane, with any number of polygons and holes, and the operations that make one from
 * others. A region never changes, and suits any thread. Its context must outlive it.
 *
 * Corners lie on the vertex grid of 1/4096 m. In a region over 8 km across, the grid is coarser in proportion. */
#ifndef WAYBERM_REGION_H
#define WAYBERM_REGION_H

#include "wayberm/context.h"

WBM_BEGIN_DECLS

#define WBM_MAX_REGION_POINTS 4194304    /**< Of all that goes into one operation. */
#define WBM_MAX_REGION_CROSSINGS 1048576 /**< Of their sides with each other. */
#define WBM_MAX_REGION_OFFSET 1e5        /**< Metres, of an offset, a width or a tolerance. */

typedef struct wbm_region wbm_region;

/** The union of all of these. Rings may have either winding, and may cross themselves and each other. */
typedef struct wbm_region_desc {
    const wbm_polygon *polygons; /**< Each is what lies within an odd number of its rings. */
    size_t polygon_count;
    const wbm_contour *lines; /**< With square ends and mitred corners. */
    size_t line_count;
    double width; /**< Of the lines. */
    const wbm_region *const *regions;
    size_t region_count;
} wbm_region_desc;

/** The caller destroys each region that these give. It may be empty. */
WBM_API wbm_status wbm_region_create(wbm_context *context, const wbm_region_desc *desc, wbm_region **region,
                                     wbm_error *error);

typedef enum wbm_region_op { WBM_REGION_UNION, WBM_REGION_INTERSECTION, WBM_REGION_DIFFERENCE } wbm_region_op;

WBM_API wbm_status wbm_region_combine(const wbm_region *a, wbm_region_op op, const wbm_region *b, wbm_region **region,
                                      wbm_error *error);
/** Moves every side outward, or with a negative distance inward. Corners stay sharp, up to a turn of 120 degrees. */
WBM_API wbm_status wbm_region_offset(const wbm_region *source, double distance, wbm_region **region, wbm_error *error);
/** Leaves out the corners that it can without moving a side by more than the tolerance. */
WBM_API wbm_status wbm_region_simplify(const wbm_region *source, double tolerance, wbm_region **region,
                                       wbm_error *error);
WBM_API wbm_status wbm_region_move(const wbm_region *source, wbm_xz step, wbm_region **region, wbm_error *error);
/** Takes NULL. */
WBM_API void wbm_region_destroy(wbm_region *region);

/** Seen from above, outlines run counter-clockwise and holes clockwise. Rings may touch at a corner. */
typedef struct wbm_region_data {
    const wbm_polygon *polygons; /**< The largest first. */
    size_t polygon_count;
    const wbm_contour *rings; /**< Each polygon's outline, and then its holes. */
    size_t ring_count, point_count;
    wbm_area bounds; /**< All 0 if it is empty. */
    double area, perimeter;
} wbm_region_data;

WBM_API const wbm_region_data *wbm_region_get(const wbm_region *region);
WBM_API bool wbm_region_contains(const wbm_region *region, wbm_xz place);

/** The rectangle round a region that lies as most of its sides do. */
typedef struct wbm_region_box {
    wbm_xz center;
    wbm_xz forward; /**< A unit step along its length. */
    double length, width;
} wbm_region_box;

WBM_API wbm_region_box wbm_region_box_of(const wbm_region *region);

typedef enum wbm_roof_shape {
    WBM_ROOF_HIPPED,    /**< It rises from every side at one pitch. */
    WBM_ROOF_GABLED,    /**< The same, with an upright gable at the end of each wing. */
    WBM_ROOF_SKILLION,  /**< One plane. */
    WBM_ROOF_PYRAMIDAL, /**< This and the next are hipped where the middle does not see all of the outline. */
    WBM_ROOF_DOME,
} wbm_roof_shape;

/** A polygon with more corners gets one straight ridge in place of hips. */
#define WBM_MAX_HIPPED_CORNERS 128

typedef struct wbm_roof_desc {
    wbm_roof_shape shape;
    double height; /**< Of its top over the eaves, which lie at 0. */
    /** The yaw in which a skillion falls. With it, a gabled roof has one straight ridge, square to that. Default:
     * across the polygon's box. */
    wbm_optional direction;
} wbm_roof_desc;

/** Hands over the triangles of a roof on each polygon, counter-clockwise from outside. None comes after a failure. */
WBM_API wbm_status wbm_region_roof(const wbm_region *region, const wbm_roof_desc *desc,
                                   void (*visit)(void *user, const wbm_vec3 corners[3], bool is_gable), void *user,
                                   wbm_error *error);

WBM_END_DECLS
#endif
