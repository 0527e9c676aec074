/* Roads from OpenStreetMap: load a map, pick a profile for each way, and add the roads that are laid out from them.
 * Part of wayberm::io. Any thread. */
#ifndef WAYBERM_OSM_H
#define WAYBERM_OSM_H

#include "wayberm/earth.h"
#include "wayberm/region.h"
#include "wayberm/road.h"

WBM_BEGIN_DECLS

#define WBM_MAX_OSM_BYTES 2000000000
#define WBM_MAX_OSM_ROAD_METRES 2e7 /**< Of all the ways that get a profile. */
#define WBM_OSM_LAYER_HEIGHT 6.0    /**< Metres from a road to one that passes over it. */
#define WBM_MAX_OSM_RANK 10
#define WBM_OSM_MISSING SIZE_MAX /**< The index of what a map lacks. */

typedef struct wbm_osm_map wbm_osm_map;

typedef struct wbm_osm_tag {
    const char *key, *value;
} wbm_osm_tag;

/** A node, a way or a relation. Each type has ids of its own. */
typedef struct wbm_osm_way {
    int64_t id;
    const wbm_osm_tag *tags;
    size_t tag_count;
} wbm_osm_way, wbm_osm_element;

typedef enum wbm_osm_type { WBM_OSM_NODE, WBM_OSM_WAY, WBM_OSM_RELATION } wbm_osm_type;

/** Of a relation. An extract often lacks the element that it names. */
typedef struct wbm_osm_member {
    wbm_osm_type type;
    int64_t id;
    const char *role; /**< "" if it has none. */
} wbm_osm_member;

/** Streams the file through the context's reader. The context must outlive the map. */
WBM_API wbm_status wbm_osm_load(wbm_context *context, const char *path, wbm_osm_map **map, wbm_error *error);
WBM_API void wbm_osm_destroy(wbm_osm_map *map);

/** Count and lend the ways, roads or not, in the file's order. */
WBM_API size_t wbm_osm_way_count(const wbm_osm_map *map);
WBM_API const wbm_osm_way *wbm_osm_get_way(const wbm_osm_map *map, size_t index);

/** The same for any type. Only the nodes that have tags are elements. NULL past the last. */
WBM_API size_t wbm_osm_count(const wbm_osm_map *map, wbm_osm_type type);
WBM_API const wbm_osm_element *wbm_osm_get(const wbm_osm_map *map, wbm_osm_type type, size_t index);
/** The index of an element, or WBM_OSM_MISSING. */
WBM_API size_t wbm_osm_find(const wbm_osm_map *map, wbm_osm_type type, int64_t id);

/** Lend the ids of a way's nodes, and a relation's members, by its index. */
WBM_API const int64_t *wbm_osm_way_nodes(const wbm_osm_map *map, size_t way, size_t *count);
WBM_API const wbm_osm_member *wbm_osm_members(const wbm_osm_map *map, size_t relation, size_t *count);

/** NULL if the element has no such tag. */
WBM_API const char *wbm_osm_tag_value(const wbm_osm_element *element, const char *key);

/** How a way is fitted to the terrain and to the others. */
typedef struct wbm_osm_class {
    double max_grade; /**< Percent, from 0.1 to 100. Default: 20. */
    int rank;         /**< From 0. Where two ways want different heights, the lower rank gives way. */
} wbm_osm_class;

typedef struct wbm_osm_layout_desc {
    /** One for each way, or NULL to leave it out. A way with `oneway=-1` is turned round before it gets its profile. */
    wbm_profile *const *profiles;
    wbm_optional latitude, longitude; /**< Of the world's origin. Default: the middle of the bounds, or of the nodes. */
    const wbm_map_projection *projection; /**< The world's, if it has one. It takes the place of those two. */
    const wbm_osm_class *classes;         /**< One for each way. May be NULL. */
} wbm_osm_layout_desc;

/** Where a layout with this description puts a node, tagged or not. False if the map lacks it. */
WBM_API bool wbm_osm_locate(const wbm_osm_map *map, const wbm_osm_layout_desc *desc, int64_t node, wbm_xz *position);

/** The projection that lays the map on the ground: the descriptor's, or an equirectangular one about its origin. */
WBM_API wbm_map_projection wbm_osm_projection(const wbm_osm_map *map, const wbm_osm_layout_desc *desc);
/** Calls wbm_world_note_map with that projection, and the area of the ways that have a profile. Only the world's own
 * thread may. */
WBM_API void wbm_osm_note_map(const wbm_osm_map *map, const wbm_osm_layout_desc *desc, wbm_world *world);

/** What a closed way or a multipolygon encloses, where such a layout puts it. `broken`, which may be NULL, counts the
 * members that are missing, lack nodes or close no ring: the region is that of the others. The caller destroys it. */
WBM_API wbm_status wbm_osm_region(const wbm_osm_map *map, const wbm_osm_layout_desc *desc, wbm_osm_type type,
                                  size_t index, wbm_region **region, size_t *broken, wbm_error *error);

typedef struct wbm_osm_sea_desc {
    const size_t *coasts; /**< The indices of ways that have the sea on their right. */
    size_t coast_count;
    wbm_xz middle; /**< Where a coast breaks off, it runs on straight away from here. */
    double reach;  /**< How far the sea reaches beyond the furthest coast. */
} wbm_osm_sea_desc;

WBM_API wbm_status wbm_osm_sea(const wbm_osm_map *map, const wbm_osm_layout_desc *desc, const wbm_osm_sea_desc *sea,
                               wbm_region **region, wbm_error *error);

/** A profile that the layout made from one of the caller's, by keeping only the inner sections of each side. */
typedef struct wbm_osm_narrowing {
    wbm_profile *profile, *original;
    size_t left_count, right_count;
} wbm_osm_narrowing;

/** A node of the map that a road passes. */
typedef struct wbm_osm_road_node {
    int64_t id; /**< Nodes that all but coincide have one id, and each that has tags is listed. */
    wbm_xz position;
    double distance;                /**< From the road's start, along the map's own line. */
    const wbm_osm_element *element; /**< NULL if it has no tags. */
    size_t way;                     /**< The index of the way by which the road goes on, or at its end arrives. */
} wbm_osm_road_node;

/** What a road is made of: its ends, and each node that has tags, is shared, or starts another way. */
typedef struct wbm_osm_road_nodes {
    const wbm_osm_road_node *items;
    size_t count;
} wbm_osm_road_nodes;

/** It borrows from the map and from the caller's profiles. */
typedef struct wbm_osm_layout {
    const wbm_road_desc *roads; /**< For wbm_world_add_road. */
    const size_t *ways;         /**< The index of the way that each road starts with. */
    size_t road_count;
    const wbm_osm_narrowing *narrowings;
    size_t narrowing_count;
    const wbm_osm_road_nodes *road_nodes; /**< For each road. */
} wbm_osm_layout;

WBM_API wbm_status wbm_osm_lay_out(const wbm_osm_map *map, const wbm_osm_layout_desc *desc, wbm_osm_layout **layout,
                                   wbm_error *error);
WBM_API void wbm_osm_layout_destroy(wbm_osm_layout *layout);

WBM_END_DECLS
#endif
