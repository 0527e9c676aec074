/* Where a world lies on the Earth. */
#include "wayberm/earth.h"

#include "world/world.h"

/* Metres: a meridian's whole circle. A position further north or south has gone round the Earth. */
#define MAX_NORTHING 4e7

bool wbm_snapshot_projection(const wbm_snapshot *snapshot, wbm_map_projection *projection) {
    const wbm_world_desc *settings = &snapshot->settings;
    if (settings->latitude.set && projection)
        *projection = (wbm_map_projection){.origin = {settings->latitude.value, settings->longitude.value}};
    return settings->latitude.set;
}

bool wbm_world_projection(const wbm_world *world, wbm_map_projection *projection) {
    return wbm_snapshot_projection(world->snapshot, projection);
}

static wbm_status need_projection(const wbm_world *world, wbm_map_projection *projection, wbm_error *error) {
    if (wbm_world_projection(world, projection)) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_INVALID, "",
                    "this world has no place on the Earth; make it with a latitude and a longitude");
}

wbm_status wbm_world_locate(const wbm_world *world, wbm_coordinates coordinates, wbm_xz *position, wbm_error *error) {
    wbm_map_projection projection;
    WBM_TRY(need_projection(world, &projection, error));
    WBM_TRY(wbm_check_range(coordinates.latitude, -90, 90, "latitude", error));
    WBM_TRY(wbm_check_range(coordinates.longitude, -180, 180, "longitude", error));
    *position = wbm_project(&projection, coordinates);
    if (fabs(position->x) <= WBM_MAX_EASTING) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_LIMIT, "",
                    "latitude %.10g, longitude %.10g is past the limit of %.0f km east or west of the world's origin",
                    coordinates.latitude, coordinates.longitude, WBM_MAX_EASTING / 1000);
}

wbm_status wbm_world_coordinates(const wbm_world *world, wbm_xz position, wbm_coordinates *coordinates,
                                 wbm_error *error) {
    wbm_map_projection projection;
    WBM_TRY(need_projection(world, &projection, error));
    WBM_TRY(wbm_check_magnitude(position.x, WBM_MAX_EASTING, "position.x", error));
    WBM_TRY(wbm_check_magnitude(position.z, MAX_NORTHING, "position.z", error));
    *coordinates = wbm_unproject(&projection, position);
    return WBM_OK;
}
