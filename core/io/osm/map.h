/* An OpenStreetMap file as it was read. */
#pragma once

#include "base/array.h"
#include "wayberm/osm.h"

#define WBM_OSM_MISSING SIZE_MAX

typedef struct wbm_osm_node {
    int64_t id;
    double latitude, longitude;
    uint32_t version;
    bool is_deleted;
} wbm_osm_node;

typedef struct wbm_osm_way_data {
    wbm_osm_way way;
    size_t first_tag, first_ref, ref_count;
    unsigned long line;
    uint32_t version;
    bool is_deleted;
} wbm_osm_way_data;

/* In degrees. Across the date line `east` is past 180. */
typedef struct wbm_osm_bounds {
    bool is_set;
    double south, west, north, east;
} wbm_osm_bounds;

struct wbm_osm_map {
    wbm_context *context;
    WBM_ARRAY(char) text;          /* The file's path, then each tag's key and value, each with its zero. */
    WBM_ARRAY(wbm_osm_node) nodes; /* By id, once read. */
    WBM_ARRAY(wbm_osm_way_data) ways;
    WBM_ARRAY(int64_t) refs; /* Of nodes; 0 for one that has no name. */
    wbm_osm_tag *tags;
    size_t tag_count;
    wbm_osm_bounds bounds;
};

/* Appends what the stream holds, repeated and deleted objects included. */
wbm_status wbm_osm_read_xml(wbm_osm_map *map, const wbm_stream *stream, wbm_error *error);

void wbm_osm_bounds_add(wbm_osm_bounds *bounds, double latitude, double longitude);

/* The index of a node, or WBM_OSM_MISSING. */
size_t wbm_osm_find_node(const wbm_osm_map *map, int64_t id);

static inline const char *wbm_osm_path(const wbm_osm_map *map) { return map->text.items; }

/* The same meridian, within half a turn of `near`. */
static inline double wbm_longitude_near(double longitude, double near) {
    return longitude + (longitude - near > 180 ? -360 : longitude - near < -180 ? 360 : 0);
}
