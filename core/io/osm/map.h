/* An OpenStreetMap file as it was read. */
#pragma once

#include "base/containers/array.h"
#include "base/maths/earth.h"
#include "wayberm/osm.h"

enum { WBM_OSM_TYPE_COUNT = WBM_OSM_RELATION + 1 };

typedef struct wbm_osm_node {
    int64_t id;
    double latitude, longitude;
    uint32_t version;
    bool is_deleted;
} wbm_osm_node;

/* An element, and what else the file says of it. */
typedef struct wbm_osm_record {
    wbm_osm_element element;
    size_t first_tag;
    size_t first_ref, ref_count; /* In the map's `refs` for a way, and in its `members` for a relation. */
    unsigned long line;
    uint32_t version;
    bool is_deleted;
} wbm_osm_record;

typedef struct wbm_osm_records {
    wbm_osm_record *items; /* In the file's order. */
    size_t count, capacity;
    const wbm_osm_record **by_id;
} wbm_osm_records;

/* In degrees. Across the date line `east` is past 180. */
typedef struct wbm_osm_bounds {
    bool is_set;
    double south, west, north, east;
} wbm_osm_bounds;

struct wbm_osm_map {
    wbm_context *context;
    const char *path;
    WBM_ARRAY(char *) text_blocks; /* They hold the path, the tags and the roles. */
    WBM_ARRAY(wbm_osm_node) nodes; /* All of them, by id. */
    wbm_osm_records tagged_nodes, ways, relations;
    WBM_ARRAY(int64_t) refs; /* Of nodes; 0 for one that has no name. */
    WBM_ARRAY(wbm_osm_member) members;
    WBM_ARRAY(wbm_osm_tag) tags;
    wbm_osm_bounds bounds;
};

void wbm_osm_bounds_add(wbm_osm_bounds *bounds, double latitude, double longitude);

/* Whether the descriptor gives the map a place. */
wbm_status wbm_osm_check_placement(const wbm_osm_map *map, const wbm_osm_layout_desc *desc, wbm_error *error);

/* The index of a node, or WBM_OSM_MISSING. */
size_t wbm_osm_find_node(const wbm_osm_map *map, int64_t id);

static inline const char *wbm_osm_path(const wbm_osm_map *map) { return map->path; }

/* The records of one type, as constant as the map is. */
#define WBM_OSM_RECORDS(map, type)                                                                                     \
    ((type) == WBM_OSM_NODE ? &(map)->tagged_nodes : (type) == WBM_OSM_WAY ? &(map)->ways : &(map)->relations)
