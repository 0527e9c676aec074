/* Fills a map with what a reader finds, in any order, with repeated and deleted objects. A call that gives false is out
 * of memory. */
#pragma once

#include "base/containers/map.h"
#include "io/input/input.h"
#include "io/osm/map.h"

/* A file's own ids lie within this, and those that are made up for it beyond. */
#define WBM_OSM_LARGEST_ID 999999999999999999

/* The map's id for a file's node, as zero names no node. */
static inline int64_t wbm_osm_node_id(int64_t id) { return id ? id : WBM_OSM_LARGEST_ID + 1; }

/* Zeroed, but for its map. */
typedef struct wbm_osm_builder {
    wbm_osm_map *map;
    wbm_map texts; /* By their hashes: each is stored once. */
    char *free_text;
    size_t free_text_size;
    wbm_osm_type type;   /* Of the element that was begun last. */
    wbm_osm_record node; /* That element, if it is a node that has no tag yet. */
    bool is_node_waiting;
} wbm_osm_builder;

/* The map's own copy of a text, without the spaces round it, or NULL when out of memory. */
const char *wbm_osm_intern(wbm_osm_builder *builder, const char *text, size_t length);

/* Says what area the file covers, or covers too. */
void wbm_osm_add_bounds(wbm_osm_builder *builder, wbm_osm_bounds bounds);

/* Says where a node is. Its id is not 0. A node that has tags is begun as an element too. */
bool wbm_osm_add_node(wbm_osm_builder *builder, wbm_osm_node node);

/* Begins an element, of whose record the id, `line`, `version` and `is_deleted` are read. The three calls below add to
 * it, and their texts come from wbm_osm_intern. */
bool wbm_osm_begin(wbm_osm_builder *builder, wbm_osm_type type, wbm_osm_record record);
bool wbm_osm_add_tag(wbm_osm_builder *builder, wbm_osm_tag tag);
bool wbm_osm_add_ref(wbm_osm_builder *builder, int64_t node);
bool wbm_osm_add_member(wbm_osm_builder *builder, wbm_osm_member member);

/* Leaves one copy of each object, and readies the map for queries. */
bool wbm_osm_finish(wbm_osm_builder *builder);
/* A step of that. */
bool wbm_osm_join_at_antimeridian(wbm_osm_map *map);
/* Whether it was finished or not. The map stays. */
void wbm_osm_builder_free(wbm_osm_builder *builder);

/* The readers. */
wbm_status wbm_osm_read_xml(wbm_osm_builder *builder, const wbm_stream *stream, wbm_error *error);
wbm_status wbm_osm_read_pbf(wbm_osm_builder *builder, const wbm_input_file *input, wbm_error *error);
