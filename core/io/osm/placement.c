/* Where a map lies on the ground. */
#include "base/error.h"
#include "io/osm/map.h"

wbm_projection wbm_osm_projection(const wbm_osm_map *map, const wbm_osm_layout_desc *desc) {
    if (desc->projection) return *desc->projection;
    return (wbm_projection){WBM_PROJECTION_EQUIRECTANGULAR,
                            {wbm_or(desc->latitude, (map->bounds.south + map->bounds.north) / 2),
                             wbm_or(desc->longitude, (map->bounds.west + map->bounds.east) / 2)}};
}

bool wbm_osm_locate(const wbm_osm_map *map, const wbm_osm_layout_desc *desc, int64_t node, wbm_xz *position) {
    const size_t index = wbm_osm_find_node(map, node);
    if (index == WBM_OSM_MISSING) return false;
    const wbm_osm_node *found = &map->nodes.items[index];
    const wbm_projection projection = wbm_osm_projection(map, desc);
    *position = wbm_project(&projection, (wbm_coordinates){found->latitude, found->longitude});
    return true;
}
