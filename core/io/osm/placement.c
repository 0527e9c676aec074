/* Where a map lies on the ground. */
#include "base/error.h"
#include "base/maths/vector.h"
#include "io/osm/map.h"

wbm_map_projection wbm_osm_projection(const wbm_osm_map *map, const wbm_osm_layout_desc *desc) {
    if (desc->projection) return *desc->projection;
    return (wbm_map_projection){WBM_PROJECTION_EQUIRECTANGULAR,
                                {wbm_or(desc->latitude, (map->bounds.south + map->bounds.north) / 2),
                                 wbm_or(desc->longitude, (map->bounds.west + map->bounds.east) / 2)}};
}

bool wbm_osm_locate(const wbm_osm_map *map, const wbm_osm_layout_desc *desc, int64_t node, wbm_xz *position) {
    const size_t index = wbm_osm_find_node(map, node);
    if (index == WBM_OSM_MISSING) return false;
    const wbm_osm_node *found = &map->nodes.items[index];
    const wbm_map_projection projection = wbm_osm_projection(map, desc);
    *position = wbm_project(&projection, (wbm_coordinates){found->latitude, found->longitude});
    return true;
}

static wbm_area area_of(const wbm_osm_map *map, const wbm_map_projection *projection) {
    const wbm_osm_bounds *bounds = &map->bounds;
    return wbm_area_between(wbm_project(projection, (wbm_coordinates){bounds->north, bounds->west}),
                            wbm_project(projection, (wbm_coordinates){bounds->south, bounds->east}));
}

/* The bounds would not do: those of a file that names none reach to the far ends of its ferries. */
void wbm_osm_note_map(const wbm_osm_map *map, const wbm_osm_layout_desc *desc, wbm_world *world) {
    wbm_area area = wbm_area_of(WBM_NO_BOUNDS);
    for (size_t i = 0; i < map->ways.count; i++) {
        const wbm_osm_record *way = &map->ways.items[i];
        for (size_t end = 0; end < 2 && desc->profiles[i] && way->ref_count; end++) {
            wbm_xz at;
            if (wbm_osm_locate(map, desc, map->refs.items[way->first_ref + end * (way->ref_count - 1)], &at))
                area = wbm_area_union(area, wbm_area_between(at, at));
        }
    }
    const wbm_map_projection projection = wbm_osm_projection(map, desc);
    if (area.x0 <= area.x1) wbm_world_note_map(world, &projection, area);
}

wbm_status wbm_osm_check_placement(const wbm_osm_map *map, const wbm_osm_layout_desc *desc, wbm_error *error) {
    WBM_TRY(wbm_check_magnitude(wbm_or(desc->latitude, 0), 90, "latitude", error));
    WBM_TRY(wbm_check_magnitude(wbm_or(desc->longitude, 0), 180, "longitude", error));
    if (!desc->projection) return WBM_OK;
    const wbm_coordinates origin = desc->projection->origin;
    const bool moves_north = wbm_or(desc->latitude, origin.latitude) != origin.latitude;
    if (moves_north || wbm_or(desc->longitude, origin.longitude) != origin.longitude) {
        return wbm_fail(error, WBM_ERROR_INVALID, moves_north ? "latitude" : "longitude",
                        "cannot move the origin of a world that has its own, at %.10g, %.10g; leave it out",
                        origin.latitude, origin.longitude);
    }
    const wbm_area area = area_of(map, desc->projection);
    if (!map->bounds.is_set || wbm_max(-area.x0, area.x1) <= WBM_MAX_EASTING) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_LIMIT, "file",
                    "\"%s\" lies at latitude %.2f, longitude %.2f, past the limit of %.0f km east or west of the "
                    "world's origin",
                    wbm_osm_path(map), map->bounds.south, map->bounds.west, WBM_MAX_EASTING / 1000);
}
