/* Places on the Earth, and the projections that lay them on the ground, with the same bits on every system. Any thread,
 * but for the calls that take a world.
 *
 * All are on the WGS 84 ellipsoid. A projection's x is its easting, and its z is minus its northing. */
#ifndef WAYBERM_EARTH_H
#define WAYBERM_EARTH_H

#include "wayberm/field.h"
#include "wayberm/world.h"

WBM_BEGIN_DECLS

/** Metres east or west of its meridian, up to which a transverse Mercator projection is right to 2 cm. */
#define WBM_MAX_EASTING 8e6

/** In degrees. */
typedef struct wbm_coordinates {
    double latitude, longitude;
} wbm_coordinates;

typedef enum wbm_map_projection_kind {
    WBM_PROJECTION_TRANSVERSE_MERCATOR, /**< A world's own, and UTM. */
    WBM_PROJECTION_EQUIRECTANGULAR,     /**< A degree has everywhere the length that it has at the origin. */
    WBM_PROJECTION_WEB_MERCATOR,
    WBM_PROJECTION_DEGREES, /**< The easting is the longitude, and the northing is the latitude. */
} wbm_map_projection_kind;

typedef struct wbm_map_projection {
    wbm_map_projection_kind kind;
    wbm_coordinates origin;
    double scale;                         /**< At the origin. Default: 1. */
    double false_easting, false_northing; /**< Those of the origin. */
} wbm_map_projection;

/** `zone` is from 1 to 60. */
WBM_API wbm_map_projection wbm_projection_utm(int zone, bool is_southern);

/** Each longitude is taken within half a turn of the origin's, so the antimeridian is no edge. */
WBM_API wbm_xz wbm_project(const wbm_map_projection *projection, wbm_coordinates coordinates);
/** The longitude is from -180 to 180. */
WBM_API wbm_coordinates wbm_unproject(const wbm_map_projection *projection, wbm_xz position);

/** False for a world with no latitude. `projection` may be NULL. */
WBM_API bool wbm_world_projection(const wbm_world *world, wbm_map_projection *projection);
WBM_API bool wbm_snapshot_projection(const wbm_snapshot *snapshot, wbm_map_projection *projection);

/** These fail for a world with no latitude, and for a place that is out of range. */
WBM_API wbm_status wbm_world_locate(const wbm_world *world, wbm_coordinates coordinates, wbm_xz *position,
                                    wbm_error *error);
WBM_API wbm_status wbm_world_coordinates(const wbm_world *world, wbm_xz position, wbm_coordinates *coordinates,
                                         wbm_error *error);

/** Says that a map has been laid over an area with that projection. The world's problems then tell if it lies far from
 * the origin, or does not line up with the terrain's heightmap. It takes the place of any earlier map. */
WBM_API void wbm_world_note_map(wbm_world *world, const wbm_map_projection *projection, wbm_area area);

/** Where a field's heights lie on the Earth. Its position {x, z} is `origin + x * east + z * south` in `projection`. */
struct wbm_georeference {
    wbm_map_projection projection;
    wbm_xz origin, east, south;
    wbm_area area; /**< What its files cover, in the field's own metres. */
    double cell;   /**< The metres between their samples. */
};

/** That of the first georeferenced samples in an expression, borrowed from the field; or NULL. */
WBM_API const wbm_georeference *wbm_field_georeference(const wbm_field *field);

WBM_END_DECLS
#endif
